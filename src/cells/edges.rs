//! Opening and closing the sides between cells.

use super::{Cell, CellAddress, EditListener, Layout, Position, Terrain};
use crate::base::error::{Result, error};
use crate::base::memory;
use crate::base::sort::sort_by_key;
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

/// Which side of one cell faces another, if they share one.
type SideBetween<'a> = &'a dyn Fn(Position, Position) -> Option<usize>;

impl EdgeEdit {
    /// Each cell, with the bit of its side that faces the other.
    fn sides(
        &self,
        layout: &Layout,
        side_between: SideBetween,
        advice: &'static str,
    ) -> Result<[(Node, u8); 2]> {
        let (from, to) = require_ends(self.from, self.to, layout)?;
        let (one, other) = (layout.position(from), layout.position(to));
        let Some((out, back)) = side_between(one, other).zip(side_between(other, one)) else {
            let Cell { x, z } = self.to;
            let error = error!(InvalidInput, " shares no side with (", x, ", ", z, "). ", advice);
            return Err(self.from.name_in(error));
        };
        Ok([(from, 1 << out), (to, 1 << back)])
    }
}

/// Checks the cells `from` and `to`, which have to be inside.
pub fn require_ends(from: Cell, to: Cell, layout: &Layout) -> Result<(Node, Node)> {
    let require = |cell: Cell, names, name: &'static str| {
        layout.require(cell.checked(names)?).map_err(|error| error.after(&[name.into()]))
    };
    Ok((require(from, ["from.x", "from.z"], "from: ")?, require(to, ["to.x", "to.z"], "to: ")?))
}

impl Terrain {
    /// Makes all of the edits, in their order, or none. `advice` ends the refusal of cells that are apart.
    pub fn set_edges(
        &mut self,
        edits: &[EdgeEdit],
        side_between: SideBetween,
        advice: &'static str,
        listener: &mut dyn EditListener,
    ) -> Result<()> {
        let mut sides = memory::with_capacity(2 * edits.len())?;
        for (index, edit) in edits.iter().enumerate() {
            let both = edit
                .sides(&self.layout, side_between, advice)
                .map_err(|error| error.in_entry("edges", index))?;
            let count = 1 + usize::from(edit.two_way.unwrap_or(true));
            sides.extend(both[..count].iter().map(|&(node, bit)| (node, index, bit)));
        }
        sort_by_key(&mut sides, |&(node, index, _)| (node, index));

        let mut changes = memory::with_capacity(sides.len())?;
        for of_cell in sides.chunk_by(|one, other| one.0 == other.0) {
            let (node, mut data) = (of_cell[0].0, self.get(of_cell[0].0));
            for &(_, index, bit) in of_cell {
                data.sides =
                    if edits[index].blocked { data.sides | bit } else { data.sides & !bit };
            }
            changes.push((node, data));
        }
        self.commit(changes.len(), &|_, index| changes[index], listener)
    }
}
