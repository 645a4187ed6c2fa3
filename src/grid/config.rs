//! A grid's fixed configuration, with its defaults, and where that puts its cells in the world.

use super::WorldXZ;
use crate::base::check;
use crate::base::error::Result;
use crate::cells::{
    Cell, DiagonalPolicy, Layout, Position, WorldPoint, check_cell_size, check_origin, check_side,
    check_weight,
};
use serde::Serialize;
use std::f64::consts::SQRT_2;
use tsify::Tsify;

/// What a new grid is made from.
#[derive(Clone, Copy, Debug, Default, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct WayfinderOptions {
    /// Cells along x, from 1 to 4,096.
    pub width: f64,
    /// Cells along z, from 1 to 4,096.
    pub height: f64,
    /// A cell's side in world units, from 0.001 to 1,000. Default 1.
    #[tsify(optional)]
    pub cell_size: Option<f64>,
    /// The grid's lowest corner. Default 0, 0.
    #[tsify(optional)]
    pub origin: Option<WorldXZ>,
    /// Default `'no-cut'`.
    #[tsify(optional)]
    pub diagonal: Option<DiagonalPolicy>,
    /// The weight that every cell starts with, from 1 to 1,000. Default 1.
    #[tsify(optional)]
    pub default_cost: Option<f64>,
    /// What a diagonal step counts as, from 1 to 2. Default √2.
    #[tsify(optional)]
    pub diagonal_cost: Option<f64>,
}

/// A grid's configuration, with every default filled in.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct GridConfig {
    /// Cells along x.
    pub width: u32,
    /// Cells along z.
    pub height: u32,
    /// A cell's side in world units.
    pub cell_size: f64,
    /// The grid's lowest corner.
    pub origin: WorldXZ,
    /// Which diagonal steps exist.
    pub diagonal: DiagonalPolicy,
    /// The weight that every cell started with.
    pub default_cost: f64,
    /// What a diagonal step counts as. Absent if that is √2.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub diagonal_cost: Option<f64>,
}

impl GridConfig {
    pub fn resolve(options: &WayfinderOptions) -> Result<Self> {
        Ok(Self {
            width: check_side("width", options.width)?,
            height: check_side("height", options.height)?,
            cell_size: check_cell_size(options.cell_size)?,
            origin: check_origin(options.origin)?,
            diagonal: options.diagonal.unwrap_or_default(),
            default_cost: check_weight("defaultCost", options.default_cost.unwrap_or(1.0))?,
            diagonal_cost: (options.diagonal_cost.filter(|&cost| cost != SQRT_2))
                .map(|cost| check::number("diagonalCost", cost, 1.0, 2.0))
                .transpose()?,
        })
    }

    pub(super) fn diagonal_length(&self) -> f64 {
        self.diagonal_cost.unwrap_or(SQRT_2)
    }

    pub(crate) fn layout(&self) -> Layout {
        Layout::new(self.width, self.height)
    }

    pub fn size(&self) -> usize {
        self.width as usize * self.height as usize
    }

    /// The name of the first field in which `other` differs.
    pub(super) fn difference(&self, other: &Self) -> Option<&'static str> {
        let fields = [
            ("width", self.width == other.width),
            ("height", self.height == other.height),
            ("cellSize", self.cell_size == other.cell_size),
            ("origin", self.origin == other.origin),
            ("diagonal", self.diagonal == other.diagonal),
            ("defaultCost", self.default_cost == other.default_cost),
            ("diagonalCost", self.diagonal_cost == other.diagonal_cost),
        ];
        fields.iter().find(|(_, equal)| !equal).map(|(name, _)| *name)
    }
}

// Between cells and world coordinates. The order of operations here is part of the contract.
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
