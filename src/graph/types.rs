//! The plain data that goes in and out, and the limits. The entry's TypeScript types are generated from these.

use crate::cells::{RouteStatus, WorldPoint};
use tsify::Tsify;

/// The most ids that a graph gives out, those of removed nodes and edges included.
pub const MAX_NODES: usize = 1 << 23;
pub const MAX_EDGES: usize = 1 << 24;

/// Above any edge's length, and so low that no sum of costs overflows.
pub const MAX_COST: f64 = 1e120;

/// An edge to add.
#[derive(Clone, Copy, Debug, Default, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct EdgeOptions {
    /// The id of the node that it leaves.
    pub from: f64,
    /// The id of the node that it enters.
    pub to: f64,
    /// From 0. By default, the distance between the two.
    #[tsify(optional)]
    pub cost: Option<f64>,
    /// Whether it can also be taken back, at the same cost. Default `false`.
    #[tsify(optional)]
    pub two_way: bool,
    /// From 0 to 63: what a `filter` prices or excludes it by. Default 0.
    #[tsify(optional)]
    pub kind: f64,
    /// Whether it cannot be taken. Default `false`.
    #[tsify(optional)]
    pub blocked: bool,
}

/// What a graph is made from.
#[derive(Clone, Debug, Default, Tsify)]
pub struct GraphData {
    /// x, y and z for each node. A node's id is its place in this list.
    #[tsify(type = "ArrayLike<number>")]
    pub positions: Vec<f64>,
    /// An edge's id is its place in this list.
    #[tsify(type = "readonly EdgeOptions[]")]
    pub edges: Vec<EdgeOptions>,
}

/// A change to one edge. It needs at least one field.
#[derive(Clone, Copy, Debug, Default, Tsify)]
pub struct EdgePatch {
    /// From 0.
    #[tsify(optional)]
    pub cost: Option<f64>,
    /// A blocked edge cannot be taken either way. It keeps its cost.
    #[tsify(optional)]
    pub blocked: Option<bool>,
}

/// An edge as it is now.
#[derive(Clone, Copy, Debug, PartialEq, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct GraphEdge {
    /// The node that it leaves.
    pub from: u32,
    /// The node that it enters.
    pub to: u32,
    /// What taking it costs, before any filter.
    pub cost: f64,
    /// Whether it can also be taken back.
    pub two_way: bool,
    /// From 0 to 63.
    pub kind: u8,
    /// Whether it cannot be taken.
    pub blocked: bool,
}

/// The outcome of a search: plain data that the caller owns.
#[derive(Clone, Debug, PartialEq, Tsify)]
pub struct GraphRoute {
    /// How the search ended.
    pub status: RouteStatus,
    /// The ids of its nodes, both ends included. Empty without a route.
    pub nodes: Vec<u32>,
    /// The ids of its edges. `edges[i]` leads from `nodes[i]` to the next.
    pub edges: Vec<u32>,
    /// The nodes' positions.
    pub points: Vec<WorldPoint>,
    /// The sum of the edges' costs, or `null` without a route.
    #[tsify(type = "number | null")]
    pub cost: Option<f64>,
    /// How many nodes the search expanded, the goal included.
    pub visited: u32,
    /// The graph's revision at the time of the search.
    pub revision: f64,
}

/// A node, and the cheapest cost of reaching it.
#[derive(Clone, Copy, Debug, PartialEq, Tsify)]
pub struct NodeCost {
    /// Its id.
    pub node: u32,
    /// The cheapest cost from the start.
    pub cost: f64,
}
