//! The plain data that goes in and out. The package's TypeScript types are generated from these.
//!
//! Coordinates are floats, as in JavaScript, because checking them is the core's job.

use crate::cells::{Cell, CellPatch, RouteStatus, WorldPoint};
use tsify::Tsify;

/// A point on the ground, in world units.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, Tsify)]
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
    pub(super) fn split(self) -> (Cell, CellPatch) {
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

/// The outcome of a search: plain data that the caller owns.
#[derive(Clone, Debug, PartialEq, Tsify)]
pub struct RouteResult {
    /// How the search ended.
    pub status: RouteStatus,
    /// The chain of neighbouring cells, both ends included. Empty without a route.
    pub cells: Vec<Cell>,
    /// The route in world units. Empty without a route.
    pub points: Vec<WorldPoint>,
    /// The sum of the steps' costs, or `null` without a route.
    #[tsify(type = "number | null")]
    pub cost: Option<f64>,
    /// How many cells the search expanded, the goal included.
    pub visited: u32,
    /// The grid's revision at the time of the search.
    pub revision: f64,
    /// The links that it takes, in order. Absent if there are none.
    #[tsify(optional)]
    pub links: Vec<RouteLink>,
}

/// A link that a route takes.
#[derive(Clone, Copy, Debug, PartialEq, Tsify)]
pub struct RouteLink {
    /// What `addLink` returned.
    pub id: f64,
    /// Its kind.
    pub kind: u8,
    /// It leads from `points[index]` to the next point. Without `smooth` and `exactEnds` that is its
    /// place in `cells` too, as it always is in a batch.
    pub index: u32,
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
