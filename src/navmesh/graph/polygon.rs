//! A polygon as searches see it: its sides, and what lies beyond each.

use crate::navmesh::space::{Edge, Point, edges, holds};
use crate::navmesh::tiling::TileKey;
use crate::search::Node;

/// A polygon's place in the graph. Slots are reused, so they never leave the core.
pub type Slot = u32;

/// In place of a neighbour: there is none.
pub const WALL: Slot = Slot::MAX;
/// In place of a neighbour: the tile beyond is missing.
pub const NOT_LOADED: Slot = Slot::MAX - 1;

/// From one corner to the next. An edge with several neighbours is split into a side for each.
#[derive(Clone, Copy)]
pub struct Side {
    pub from: Point,
    pub neighbour: Slot,
    /// The node of crossing this side outward, if it has a neighbour.
    pub node: Node,
    /// Breaks ties between nodes.
    pub rank: u32,
    /// The border of its tile that it lies along.
    pub border: Option<u8>,
    /// Whether `from` is where an edge was split, and no corner of the polygon.
    pub is_split: bool,
    /// Whether it leads into a part of its cluster that has no other way out.
    pub is_blind: bool,
}

impl Side {
    #[inline(always)]
    pub fn is_joined(&self) -> bool {
        self.neighbour < NOT_LOADED
    }
}

/// A link, seen from the polygon at one of its ends.
#[derive(Clone, Copy)]
pub struct Jump {
    pub id: f64,
    /// From this end to the other.
    pub span: Edge,
    pub cost: f64,
    pub radius: f64,
    pub neighbour: Slot,
    pub node: Node,
    pub rank: u32,
    pub kind: u8,
    /// False at the landing of a one-way link.
    pub leads_out: bool,
}

#[derive(Default)]
pub struct Polygon {
    pub sides: Vec<Side>,
    /// By rising id.
    pub jumps: Vec<Jump>,
    pub area: u8,
    pub cluster: u32,
    /// Breaks ties between polygons.
    pub rank: u32,
    /// How far outside a point may be left by rounding.
    pub slack: f64,
    pub id: f64,
    pub tile: TileKey,
    /// Its number in its tile's shape.
    pub number: u32,
}

impl Polygon {
    #[inline(always)]
    pub fn after(&self, side: usize) -> usize {
        if side + 1 == self.sides.len() { 0 } else { side + 1 }
    }

    #[inline(always)]
    pub fn before(&self, side: usize) -> usize {
        if side == 0 { self.sides.len() - 1 } else { side - 1 }
    }

    #[inline(always)]
    pub fn edge(&self, side: usize) -> Edge {
        Edge { from: self.sides[side].from, to: self.sides[self.after(side)].from }
    }

    pub fn edges(&self) -> impl Iterator<Item = Edge> + Clone {
        edges(self.sides.len(), |index| self.sides[index].from)
    }

    /// A measure of its size, by which to fit a queue.
    pub fn rough_perimeter(&self) -> f64 {
        self.edges().map(|edge| edge.vector().rough_length()).sum()
    }

    /// For each side and then each jump, its node if there is a polygon beyond.
    pub fn gates(&self) -> impl Iterator<Item = Option<Node>> {
        let sides = self.sides.iter().map(|side| (side.neighbour, side.node));
        let gates = sides.chain(self.jumps.iter().map(|jump| (jump.neighbour, jump.node)));
        gates.map(|(neighbour, node)| (neighbour < NOT_LOADED).then_some(node))
    }

    #[inline(never)]
    pub fn holds(&self, point: Point) -> bool {
        holds(self.edges(), point, self.slack)
    }
}
