//! The plain data that goes in and out. The package's TypeScript types are generated from these.
//!
//! Coordinates are floats, as in JavaScript, because checking them is the core's job.

use crate::cells::{Cell, RouteStatus, WorldPoint};
pub use crate::cells::{
    CellCost, CellEdit, CellState, EdgeEdit, TerrainArrays, VisibilityOptions, WorldXZ,
};
use tsify::Tsify;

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
