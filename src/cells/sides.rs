//! Closed sides: thin walls and one-way steps between cells, and the moves that they rule out.
//!
//! A cell holds a bit for each side that it cannot be left by. A diagonal step has two ways round by
//! sides, and needs both of them open, or one where corners may be cut.
//!
//! Invariant: whether a step is closed depends only on the cells of its own bounding box. So to every
//! cache, a changed side is just a changed cell.

use super::{DiagonalPolicy, Layout, Position, Terrain, directions_within};
use crate::base::bits::{Bits, ones};
use crate::base::check;
use crate::base::error::Result;
use crate::base::memory::{AllocResult, Growable};
use crate::search::Node;

impl Terrain {
    pub fn check_sides(&self, sides: f64) -> Result<u8> {
        Ok(check::integer("closedSides", sides, 0.0, ((1 << self.side_count) - 1).into())? as u8)
    }
}

/// The closed sides of all cells. Directions index `DIRECTIONS`, and those of sides are even.
#[derive(Clone, Copy)]
pub struct Sides<'a> {
    bytes: &'a [u8],
    offsets: [i32; 8],
}

impl<'a> Sides<'a> {
    /// `None` if no side can be closed.
    pub fn of(terrain: &'a Terrain) -> Option<Self> {
        Some(Self { bytes: terrain.sides.values()?, offsets: terrain.layout.offsets() })
    }

    fn beyond(&self, node: Node, direction: usize) -> Node {
        node.wrapping_add_signed(self.offsets[direction % 8])
    }

    pub fn is_closed(&self, node: Node, direction: usize) -> bool {
        self.bytes.get(node as usize).is_some_and(|sides| sides >> (direction % 8 / 2) & 1 == 1)
    }

    fn both_ways(&self, node: Node, direction: usize) -> [bool; 2] {
        let other = self.beyond(node, direction);
        [self.is_closed(node, direction), self.is_closed(other, direction + 4)]
    }

    /// Whether a side is closed both ways, and so stops sight.
    pub fn is_wall(&self, node: Node, direction: usize) -> bool {
        self.both_ways(node, direction) == [true; 2]
    }

    /// Whether walls stop a ray in any of the eight directions.
    pub fn stops_ray(&self, node: Node, direction: usize, policy: DiagonalPolicy) -> bool {
        if direction.is_multiple_of(2) {
            return self.is_wall(node, direction);
        }
        let walls =
            |node| (0..4).fold(0, |all, side| all | u8::from(self.is_wall(node, 2 * side)) << side);
        self.ruled_out(node, policy, walls) >> direction & 1 == 1
    }

    /// The steps out of a cell that some sides of each cell rule out.
    #[inline(always)]
    fn ruled_out(&self, node: Node, policy: DiagonalPolicy, sides_of: impl Fn(Node) -> u8) -> u8 {
        let (own, near) =
            (sides_of(node), [0, 2, 4, 6].map(|side| sides_of(self.beyond(node, side))));
        (0..4).fold(0, |mask, side| {
            let next = (side + 1) % 4;
            let (one, other) = (own >> side | near[side] >> next, own >> next | near[next] >> side);
            let corner = if policy == DiagonalPolicy::Always { one & other } else { one | other };
            mask | (own >> side & 1 | (corner & 1) << 1) << (2 * side)
        })
    }

    /// The steps out of a cell that are closed to an agent of one cell. None leads out of the grid.
    pub(super) fn closed_steps(
        &self,
        cell: Position,
        layout: &Layout,
        policy: DiagonalPolicy,
    ) -> u8 {
        let last = layout.bounds().high;
        let inside = directions_within(cell.x == 0, cell.x == last.x)
            & directions_within(cell.z == 0, cell.z == last.z).rotate_left(2);
        inside & self.ruled_out(layout.node(cell), policy, |node| self.bytes[node as usize])
    }

    /// The same for a large agent, given where it straddles no closed side. It fits nowhere else, so
    /// only a step that may cut corners is left to rule out.
    pub(super) fn closed_corners(&self, node: Node, undivided: &Bits) -> u8 {
        let is_undivided = |direction| undivided.get(self.beyond(node, direction));
        [1, 3, 5, 7].into_iter().filter(|_| undivided.get(node)).fold(0, |mask, direction| {
            let has_way = is_undivided(direction - 1) || is_undivided(direction + 1);
            mask | u8::from(is_undivided(direction) && !has_way) << direction
        })
    }

    /// Whether a large agent's square lies inside the grid, with no closed side inside it.
    pub fn is_undivided(&self, at: Node, size: u32, layout: &Layout) -> bool {
        let is_open = |node, direction| self.both_ways(node, direction) == [false; 2];
        layout.contains(layout.position(at).moved((1, 1), size as i32 - 1))
            && (0..size * size).all(|index| {
                let (x, z) = (index % size, index / size);
                let node = at + z * layout.stride + x;
                (x == size - 1 || is_open(node, 0)) && (z == size - 1 || is_open(node, 2))
            })
    }

    /// The same for every cell at once, by erosion.
    pub(super) fn undivided(&self, size: u32, layout: &Layout) -> AllocResult<Bits> {
        let eroded = |direction, across, along| -> AllocResult<Bits> {
            let mut bits = Bits::new(layout.node_count())?;
            for node in layout.nodes() {
                bits.set(node, self.both_ways(node, direction) == [false; 2]);
            }
            bits.erode(along);
            for _ in 2..size {
                bits.erode(across);
                bits.erode(along);
            }
            Ok(bits)
        };
        let (mut both, other) = (eroded(0, 1, layout.stride)?, eroded(2, layout.stride, 1)?);
        layout.nodes().filter(|&node| !other.get(node)).for_each(|node| both.set(node, false));
        Ok(both)
    }
}

/// For each node, the steps that one kind of agent may not take out of it, and those into it.
#[derive(Default)]
pub struct ClosedSteps {
    /// Empty until there is room.
    masks: Vec<[u8; 2]>,
    count: i32,
    /// How many of them have an open reverse.
    one_way: i32,
}

impl ClosedSteps {
    pub fn masks(&self) -> &[[u8; 2]] {
        &self.masks
    }

    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    pub fn is_symmetric(&self) -> bool {
        self.one_way == 0
    }

    pub fn make_room(&mut self, layout: &Layout) -> AllocResult {
        self.masks.extend_to(layout.node_count(), [0; 2])
    }

    /// Sets the closed steps out of a cell, for which there is room, and returns those that it had.
    pub fn replace(&mut self, node: Node, mask: u8, layout: &Layout) -> u8 {
        let [before, entering] = self.masks[node as usize];
        self.masks[node as usize][0] = mask;
        for direction in ones((before ^ mask).into()) {
            let next = node.wrapping_add_signed(layout.offsets()[direction as usize % 8]);
            self.masks[next as usize][1] ^= 1 << ((direction + 4) % 8);
            self.count += if mask >> direction & 1 == 1 { 1 } else { -1 };
            self.one_way += if (mask ^ entering) >> direction & 1 == 1 { 1 } else { -1 };
        }
        before
    }

    pub fn heap_bytes(&self) -> usize {
        self.masks.heap_bytes()
    }
}
