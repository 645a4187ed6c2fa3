//! The plain data and limits that the maps of cells share. TypeScript types are generated from these.
//!
//! Coordinates are floats, as in JavaScript, because checking them is the core's job.

use crate::base::check::{self, MAX_SAFE_INTEGER};
use crate::base::error::{Result, error};
use crate::search::Progress;
use serde::Serialize;
use strum::VariantArray;
use tsify::Tsify;

/// A cell's integer column and row, counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Tsify)]
pub struct Cell {
    /// The column.
    pub x: f64,
    /// The row.
    pub z: f64,
}

/// A point in world units, with Y up.
#[derive(Clone, Copy, Debug, PartialEq, Tsify)]
pub struct WorldPoint {
    /// Along the ground.
    pub x: f64,
    /// Upward.
    pub y: f64,
    /// Along the ground.
    pub z: f64,
}

/// A change to one cell. It needs at least one field.
#[derive(Clone, Copy, Debug, Default, PartialEq, Tsify)]
pub struct CellPatch {
    /// A blocked cell cannot be entered. It keeps its cost.
    #[tsify(optional)]
    pub blocked: Option<bool>,
    /// The weight of a step into the cell, from 1 to 1,000.
    #[tsify(optional)]
    pub cost: Option<f64>,
    /// The kind of ground, from 0 to 63, which a `filter` can price or exclude.
    #[tsify(optional)]
    pub area: Option<f64>,
}

/// A point on the ground, in world units.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Tsify)]
pub struct WorldXZ {
    /// Along the grid's rows.
    pub x: f64,
    /// Along the grid's columns.
    pub z: f64,
}

/// A cell, and the change to make to it.
#[derive(Clone, Copy, Debug, PartialEq, Tsify)]
pub struct CellEdit {
    #[serde(flatten)]
    pub cell: Cell,
    #[serde(flatten)]
    pub patch: CellPatch,
}

impl CellEdit {
    pub fn split(self) -> (Cell, CellPatch) {
        (self.cell, self.patch)
    }
}

/// A cell and its terrain.
#[derive(Clone, Copy, Debug, PartialEq, Tsify)]
pub struct CellState {
    /// The column.
    pub x: f64,
    /// The row.
    pub z: f64,
    /// Whether it cannot be entered.
    pub blocked: bool,
    /// The weight of a step into it.
    pub cost: f64,
}

/// A cell, and the cheapest cost of reaching it.
#[derive(Clone, Copy, Debug, PartialEq, Tsify)]
pub struct CellCost {
    /// The column.
    pub x: f64,
    /// The row.
    pub z: f64,
    /// The cheapest cost from the start.
    pub cost: f64,
}

/// The options of `visibleCells`.
#[derive(Clone, Debug, Default, Tsify)]
pub struct VisibilityOptions {
    /// Areas that block sight, as blocked cells do.
    #[tsify(optional, type = "readonly number[]")]
    pub opaque: Vec<f64>,
}

/// How a search ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify, VariantArray)]
#[serde(rename_all = "kebab-case")]
pub enum RouteStatus {
    Found,
    Unreachable,
    BudgetExceeded,
    OutsideGrid,
    BlockedStart,
    BlockedGoal,
}

/// New contents for every cell, row by row. It needs at least one field.
#[derive(Clone, Debug, Default, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct TerrainPatch {
    /// Booleans, or 0 and 1.
    #[tsify(optional, type = "ArrayLike<boolean | number>")]
    pub blocked: Option<Vec<u8>>,
    /// Weights from 1 to 1,000.
    #[tsify(optional, type = "ArrayLike<number>")]
    pub costs: Option<Vec<f64>>,
    /// Integers from 0 to 63.
    #[tsify(optional, type = "ArrayLike<number>")]
    pub areas: Option<Vec<u8>>,
    /// A bit for each side that the cell cannot be left by: on squares, 1 is +x, 2 is +z, 4 is −x and 8 is −z.
    #[tsify(optional, type = "ArrayLike<number>")]
    pub closed_sides: Option<Vec<u8>>,
}

/// A copy of every cell's contents, row by row.
#[derive(Clone, Debug, PartialEq, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct TerrainArrays {
    /// 1 for a blocked cell, else 0.
    #[tsify(type = "Uint8Array")]
    pub blocked: Vec<u8>,
    /// Each cell's weight.
    #[tsify(type = "Float64Array")]
    pub costs: Vec<f64>,
    /// Each cell's area.
    #[tsify(type = "Uint8Array")]
    pub areas: Vec<u8>,
    /// Each cell's closed sides, as `setTerrain` takes them. Absent if there are none.
    #[tsify(optional, type = "Uint8Array")]
    pub closed_sides: Option<Vec<u8>>,
}

/// The bounds on input. All are inclusive.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Limits {
    /// The most cells on a side.
    pub dimension: u32,
    /// The most cells in a grid.
    pub cells: u32,
    /// The highest weight.
    pub cost: f64,
    /// The farthest that `origin` and `y` may be from 0.
    pub coordinate: f64,
    /// The smallest `cellSize`.
    pub cell_size_min: f64,
    /// The largest `cellSize`.
    pub cell_size_max: f64,
}

pub const LIMITS: Limits = Limits {
    dimension: 4096,
    cells: 4096 * 4096,
    cost: 1000.0,
    coordinate: 1_000_000.0,
    cell_size_min: 0.001,
    cell_size_max: 1000.0,
};

/// Which diagonal steps exist: none, those with both cells beside them open, or all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Tsify, VariantArray)]
#[serde(rename_all = "kebab-case")]
pub enum DiagonalPolicy {
    Never,
    #[default]
    NoCut,
    Always,
}

pub fn check_weight(name: &'static str, weight: f64) -> Result<f64> {
    check::number(name, weight, 1.0, LIMITS.cost)
}

pub fn check_coordinate(name: &'static str, coordinate: f64) -> Result<f64> {
    check::number(name, coordinate, -LIMITS.coordinate, LIMITS.coordinate)
}

pub fn check_side(name: &'static str, cells: f64) -> Result<u32> {
    Ok(check::integer(name, cells, 1.0, LIMITS.dimension.into())? as u32)
}

pub fn check_cell_size(size: Option<f64>) -> Result<f64> {
    check::number("cellSize", size.unwrap_or(1.0), LIMITS.cell_size_min, LIMITS.cell_size_max)
}

pub fn check_origin(origin: Option<WorldXZ>) -> Result<WorldXZ> {
    let WorldXZ { x, z } = origin.unwrap_or_default();
    Ok(WorldXZ { x: check_coordinate("origin.x", x)?, z: check_coordinate("origin.z", z)? })
}

pub fn check_revision(revision: f64) -> Result<f64> {
    check::integer("revision", revision, 0.0, MAX_SAFE_INTEGER)
}

pub fn next_revision(revision: f64) -> Result<f64> {
    if revision < MAX_SAFE_INTEGER {
        return Ok(revision + 1.0);
    }
    Err(error!(LimitReached, "The revision is used up. Restore a snapshot that has a lower one."))
}

impl From<Progress> for RouteStatus {
    fn from(progress: Progress) -> Self {
        match progress {
            Progress::Found { .. } => Self::Found,
            Progress::Exhausted => Self::Unreachable,
            Progress::Paused => Self::BudgetExceeded,
        }
    }
}
