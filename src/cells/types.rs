//! The plain data and limits that grids and planets share. TypeScript types are generated from these.
//!
//! Coordinates are floats, as in JavaScript, because checking them is the core's job.

use crate::base::check::{self, MAX_SAFE_INTEGER};
use crate::base::error::Result;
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
    /// A bit for each side that the cell cannot be left by: 1 is +x, 2 is +z, 4 is −x and 8 is −z.
    #[tsify(optional, type = "ArrayLike<number>")]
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

pub fn check_revision(revision: f64) -> Result<f64> {
    check::integer("revision", revision, 0.0, MAX_SAFE_INTEGER)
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
