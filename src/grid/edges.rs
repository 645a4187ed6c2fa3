//! Opening and closing the sides between cells.

use super::Grid;
use crate::base::error::{Result, error};
use crate::base::memory::{self, AllocResult};
use crate::base::sort::sort_by_key;
use crate::cells::{Cell, CellAddress, Layout, direction_of};
use crate::search::Node;
use tsify::Tsify;

/// A change to the step between two cells that share a side.
#[derive(Clone, Copy, Debug, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct EdgeEdit {
    /// The cell that the step leaves.
    pub from: Cell,
    /// The cell that it enters.
    pub to: Cell,
    /// Whether the step is closed.
    pub blocked: bool,
    /// Whether the step back changes too. Default `true`.
    #[tsify(optional)]
    pub two_way: Option<bool>,
}

impl EdgeEdit {
    /// Each cell, with the bit of its side that faces the other.
    fn sides(&self, layout: &Layout) -> Result<[(Node, u8); 2]> {
        let (from, to) = require_ends(self.from, self.to, layout)?;
        let (one, other) = (layout.position(from), layout.position(to));
        match direction_of((other.x - one.x, other.z - one.z)) {
            Some(direction @ (0 | 2 | 4 | 6)) => {
                Ok([(from, 1 << (direction / 2)), (to, 1 << ((direction + 4) % 8 / 2))])
            }
            _ => Err(self.from.name_in(error!(
                InvalidInput,
                " shares no side with (",
                self.to.x,
                ", ",
                self.to.z,
                "). Use addLink() to join cells that are apart."
            ))),
        }
    }
}

/// Checks the cells `from` and `to`, which have to be inside.
pub(super) fn require_ends(from: Cell, to: Cell, layout: &Layout) -> Result<(Node, Node)> {
    let require = |cell: Cell, names, name: &'static str| {
        layout.require(cell.checked(names)?).map_err(|error| error.after(&[name.into()]))
    };
    Ok((require(from, ["from.x", "from.z"], "from: ")?, require(to, ["to.x", "to.z"], "to: ")?))
}

impl Grid {
    /// Makes all of the edits, in their order, or none.
    pub fn set_edges(&mut self, edits: &[EdgeEdit]) -> Result<f64> {
        let mut sides = memory::with_capacity(2 * edits.len())?;
        for (index, edit) in edits.iter().enumerate() {
            let both =
                edit.sides(&self.terrain.layout).map_err(|error| error.in_entry("edges", index))?;
            let count = 1 + usize::from(edit.two_way.unwrap_or(true));
            sides.extend(both[..count].iter().map(|&(node, bit)| (node, index, bit)));
        }
        sort_by_key(&mut sides, |&(node, index, _)| (node, index));

        let mut changes = memory::with_capacity(sides.len())?;
        for of_cell in sides.chunk_by(|one, other| one.0 == other.0) {
            let (node, mut data) = (of_cell[0].0, self.terrain.get(of_cell[0].0));
            for &(_, index, bit) in of_cell {
                data.sides =
                    if edits[index].blocked { data.sides | bit } else { data.sides & !bit };
            }
            changes.push((node, data));
        }
        self.edit(|terrain, listeners| {
            terrain.commit(changes.len(), &|_, index| changes[index], listeners)
        })
    }

    pub fn get_closed_sides(&self, cell: Cell) -> Result<u8> {
        Ok(self.terrain.sides.get(self.terrain.layout.require(cell)?))
    }

    /// Those of every cell, row by row, if any side is closed.
    pub(super) fn closed_sides(&self) -> AllocResult<Option<Vec<u8>>> {
        let sides = &self.terrain.sides;
        (!sides.is_all(0)).then(|| sides.to_rows(&self.terrain.layout)).transpose()
    }
}
