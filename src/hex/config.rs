//! A hex board's fixed configuration, with its defaults, and where that puts its cells in the world.

use super::axial::HexLayout;
use crate::base::check;
use crate::base::error::Result;
use crate::cells::{
    LIMITS, Layout, Position, WorldPoint, WorldXZ, check_cell_size, check_origin, check_side,
    check_weight,
};
use serde::Serialize;
use tsify::Tsify;

/// From a hex's centre to a corner, and from one line of hexes to the next, in units of `cellSize`.
const CORNER: f64 = 0.577_350_269_189_625_7;
const PITCH: f64 = 0.866_025_403_784_438_6;

/// What a new hex board is made from.
#[derive(Clone, Copy, Debug, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct HexOptions {
    /// Columns, from 1 to 4,096.
    pub width: f64,
    /// Rows, from 1 to 4,096.
    pub height: f64,
    /// Which rows or columns are shifted.
    pub layout: HexLayout,
    /// The distance between neighbours' centres, from 0.001 to 1,000. Default 1.
    #[tsify(optional)]
    pub cell_size: Option<f64>,
    /// The lowest corner of the box around the board. Default 0, 0.
    #[tsify(optional)]
    pub origin: Option<WorldXZ>,
    /// The weight that every cell starts with, from 1 to 1,000. Default 1.
    #[tsify(optional)]
    pub default_cost: Option<f64>,
}

/// A hex board's configuration, with every default filled in.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct HexConfig {
    /// Columns.
    pub width: u32,
    /// Rows.
    pub height: u32,
    /// Which rows or columns are shifted.
    pub layout: HexLayout,
    /// The distance between neighbours' centres.
    pub cell_size: f64,
    /// The lowest corner of the box around the board.
    pub origin: WorldXZ,
    /// The weight that every cell started with.
    pub default_cost: f64,
}

impl HexConfig {
    pub fn resolve(options: &HexOptions) -> Result<Self> {
        Ok(Self {
            width: check_side("width", options.width)?,
            height: check_side("height", options.height)?,
            layout: options.layout,
            cell_size: check_cell_size(options.cell_size)?,
            origin: check_origin(options.origin)?,
            default_cost: check_weight("defaultCost", options.default_cost.unwrap_or(1.0))?,
        })
    }

    pub(super) fn cells(&self) -> Layout {
        Layout::new(self.width, self.height)
    }

    pub(super) fn centre(&self, cell: Position, y: f64) -> WorldPoint {
        let [along, line] = self.layout.turned([cell.x, cell.z]);
        let shift = if self.layout.is_shifted(line.into()) { 1.0 } else { 0.5 };
        let [x, z] =
            self.layout.turned([f64::from(along) + shift, CORNER + f64::from(line) * PITCH]);
        WorldPoint {
            x: self.origin.x + x * self.cell_size,
            y,
            z: self.origin.z + z * self.cell_size,
        }
    }

    /// Checks a caller's point, and gives the cell with the nearest centre unless that is outside.
    pub(super) fn locate(&self, point: WorldXZ) -> Result<Option<Position>> {
        let x = (check::finite("x", point.x)? - self.origin.x) / self.cell_size;
        let z = (check::finite("z", point.z)? - self.origin.z) / self.cell_size;
        if x.abs().max(z.abs()) > 2.0 * f64::from(LIMITS.dimension) {
            return Ok(None);
        }
        // The nearest centre lies on one of the two lines beside the point.
        let [along, across] = self.layout.turned([x, z]);
        let first = ((across - CORNER) / PITCH).floor();
        let [(one_gap, one), (other_gap, other)] = [first, first + 1.0].map(|line| {
            let along = along - if self.layout.is_shifted(line as i64) { 0.5 } else { 0.0 };
            let gaps = [along - along.floor() - 0.5, across - CORNER - line * PITCH];
            let [x, z] = self.layout.turned([along.floor() as i32, line as i32]);
            (gaps[0] * gaps[0] + gaps[1] * gaps[1], Position { x, z })
        });
        Ok(Some(if one_gap < other_gap { one } else { other })
            .filter(|&cell| self.cells().contains(cell)))
    }
}
