//! Between cells and world coordinates. The order of operations here is part of the contract.

use super::config::check_coordinate;
use super::layout::Position;
use super::{Cell, Grid, GridConfig, WorldPoint, WorldXZ};
use crate::base::check;
use crate::base::error::Result;

impl GridConfig {
    /// Checks a caller's point, and gives the cell that holds it unless it is outside.
    pub(super) fn locate(
        &self,
        point: WorldXZ,
        names: [&'static str; 2],
    ) -> Result<Option<Position>> {
        let x = self.index_along(check::finite(names[0], point.x)?, self.origin.x, self.width);
        let z = self.index_along(check::finite(names[1], point.z)?, self.origin.z, self.height);
        Ok(x.zip(z).map(|(x, z)| Position { x, z }))
    }

    fn index_along(&self, coordinate: f64, origin: f64, count: u32) -> Option<i32> {
        let end = origin + f64::from(count) * self.cell_size;
        let index = ((coordinate - origin) / self.cell_size).floor() as i32;
        // Just below the end, the division can round up to `count`.
        (origin..end).contains(&coordinate).then_some(index.min(count as i32 - 1))
    }

    /// The centre of the square that an agent of `size` covers from `cell`.
    #[inline]
    pub(super) fn centre(&self, cell: Cell, size: u32, y: f64) -> WorldPoint {
        let half = 0.5 * f64::from(size);
        WorldPoint {
            x: self.origin.x + (cell.x + half) * self.cell_size,
            y,
            z: self.origin.z + (cell.z + half) * self.cell_size,
        }
    }

    /// From the centre of an agent's square to the matching point in its own cell.
    pub(super) fn anchor(&self, point: WorldXZ, size: u32) -> WorldXZ {
        let shift = 0.5 * f64::from(size - 1) * self.cell_size;
        WorldXZ { x: point.x - shift, z: point.z - shift }
    }
}

impl Grid {
    pub fn world_to_cell(&self, point: WorldXZ) -> Result<Option<Cell>> {
        Ok(self.config.locate(point, ["x", "z"])?.map(Cell::from))
    }

    pub fn cell_to_world(&self, cell: Cell, y: f64) -> Result<WorldPoint> {
        self.check_cell(cell)?;
        Ok(self.config.centre(cell, 1, check_coordinate("y", y)?))
    }
}
