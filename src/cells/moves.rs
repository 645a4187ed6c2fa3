//! Which of the eight steps from a cell may be taken, and which of the eight into it.
//!
//! Steps are directed. A search from a start reads the steps `leaving` a cell, and a search back from a
//! goal reads those `entering` it. Anything that relies on the two being the same asks `is_symmetric`.

use super::{ClosedSteps, DIRECTIONS, DiagonalPolicy, Layout};
use crate::base::bits::Bits;
use crate::search::{Node, NodeState, Store};
use wide::f64x2;

/// Cells and the directed steps between neighbours: a map as the algorithms in this folder see it.
pub trait CellGraph {
    fn layout(&self) -> &Layout;

    /// The cell beside this one in one of the [`DIRECTIONS`], open or not.
    fn neighbour(&self, node: Node, direction: u32) -> Option<Node>;

    /// A bit for each neighbour that a step from this cell may enter. None for a blocked cell.
    fn leaving(&self, node: Node) -> u8;

    /// A bit for each neighbour from which a step may enter this cell. None for a blocked cell.
    fn entering(&self, node: Node) -> u8;

    /// Whether `entering` always equals `leaving`. The two ways may still differ in cost.
    fn is_symmetric(&self) -> bool;

    fn weight(&self, node: Node) -> f64;

    fn step_cost(&self, from: Node, to: Node, direction: u32) -> f64;
}

/// The mask of moves for each pattern of open cells in a 3 × 3 square.
type MoveTable = [u8; 512];

static TABLES: [MoveTable; 3] =
    [table(DiagonalPolicy::Never), table(DiagonalPolicy::NoCut), table(DiagonalPolicy::Always)];

const fn table(policy: DiagonalPolicy) -> MoveTable {
    let mut moves = [0; 512];
    let mut entry = 0;
    while entry < 512 * 8 {
        let (square, direction) = (entry / 8, entry % 8);
        if allows(policy, square, DIRECTIONS[direction]) {
            moves[square] |= 1 << direction;
        }
        entry += 1;
    }
    moves
}

/// Where a neighbour stands in the pattern of a 3 × 3 square.
const fn bit_of(x: i32, z: i32) -> i32 {
    (z + 1) * 3 + x + 1
}

const fn allows(policy: DiagonalPolicy, square: usize, (x, z): (i32, i32)) -> bool {
    const fn is_open(square: usize, x: i32, z: i32) -> bool {
        square >> bit_of(x, z) & 1 == 1
    }
    let straight = x == 0 || z == 0;
    let corner_is_passable = match policy {
        DiagonalPolicy::Never => false,
        DiagonalPolicy::NoCut => is_open(square, x, 0) && is_open(square, 0, z),
        DiagonalPolicy::Always => true,
    };
    is_open(square, x, z) && (straight || corner_is_passable)
}

/// Reads moves straight from the open cells, so an edit is one flipped bit. Only closed steps are stored.
#[derive(Clone, Copy)]
pub struct Moves<'a> {
    open: &'a Bits,
    stride: u32,
    table: &'static MoveTable,
    closed: &'a [[u8; 2]],
}

impl<'a> Moves<'a> {
    pub fn new(open: &'a Bits, stride: u32, policy: DiagonalPolicy) -> Self {
        Self { open, stride, table: &TABLES[policy as usize], closed: &[] }
    }

    pub fn without(self, closed: &'a ClosedSteps) -> Self {
        Self { closed: closed.masks(), ..self }
    }

    /// The steps out of a cell and those into it that are closed, whichever cells are open.
    #[inline(always)]
    pub fn closed(&self, node: Node) -> [u8; 2] {
        self.closed.get(node as usize).copied().unwrap_or_default()
    }

    /// The steps out of an open cell.
    #[inline(always)]
    pub fn leaving(&self, node: Node) -> u8 {
        self.table[self.square(node)] & !self.closed(node)[0]
    }

    /// The steps into an open cell, each as the direction of the neighbour that it comes from.
    #[inline(always)]
    pub fn entering(&self, node: Node) -> u8 {
        // A step and its reverse depend on the same cells being open, under every diagonal policy.
        self.table[self.square(node)] & !self.closed(node)[1]
    }

    /// Where no step is closed: the allowed moves, and the open neighbours whether or not a move may enter them.
    #[inline(always)]
    pub fn leaving_and_open(&self, node: Node) -> (u8, u8) {
        let square = self.square(node);
        (self.table[square], TABLES[DiagonalPolicy::Always as usize][square])
    }

    /// The moves from a cell whose neighbours are not laid out around it.
    pub fn among(&self, is_open: impl Fn(u32) -> bool) -> u8 {
        let bits = (0..)
            .zip(DIRECTIONS)
            .map(|(direction, (x, z))| usize::from(is_open(direction)) << bit_of(x, z));
        self.table[bits.sum::<usize>()]
    }

    #[inline(always)]
    fn square(&self, node: Node) -> usize {
        let row = |middle: Node| self.open.window_from(middle - 1) as usize & 0b111;
        row(node - self.stride) | row(node) << 3 | row(node + self.stride) << 6
    }
}

/// The eight neighbours' values in the order of [`DIRECTIONS`], given a reader of three in a row.
#[inline(always)]
pub fn around(node: Node, stride: u32, three_from: impl Fn(Node) -> [f64; 3]) -> [f64; 8] {
    let above = three_from(node - stride - 1);
    let beside = three_from(node - 1);
    let below = three_from(node + stride - 1);
    [beside[2], below[2], below[1], below[0], beside[0], above[0], above[1], above[2]]
}

/// The costs of eight steps from a cell that was reached at `cost`, and a bit for each that beats what
/// `store` knows, or with `OR_TIES` equals it. All are compared into a mask, because a branch for each is
/// mispredicted too often.
#[inline(always)]
pub fn relax_around<const OR_TIES: bool>(
    store: &impl Store,
    node: Node,
    stride: u32,
    cost: f64,
    steps: &[f64; 8],
) -> ([f64; 8], u8) {
    let known =
        around(node, stride, |first| store.three_states(first).map(NodeState::cost_to_beat));
    let (mut costs, mut improved) = ([0.0; 8], 0);
    for first in [0, 2, 4, 6] {
        let pair = |values: &[f64; 8]| f64x2::from_array([values[first], values[first + 1]]);
        let totals = f64x2::splat(cost) + pair(steps);
        [costs[first], costs[first + 1]] = totals.to_array();
        let beats =
            if OR_TIES { totals.simd_le(pair(&known)) } else { totals.simd_lt(pair(&known)) };
        improved |= (beats.to_bitmask() as u8) << first;
    }
    (costs, improved)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cells::{Footprint, Passability, Terrain};
    use strum::VariantArray;

    #[test]
    fn a_step_enters_a_cell_exactly_when_it_leaves_the_neighbour() {
        for (seed, &policy) in DiagonalPolicy::VARIANTS.iter().cycle().take(30).enumerate() {
            let terrain = Terrain::random(&mut fastrand::Rng::with_seed(seed as u64), 20);
            let passability = Passability::new(&terrain, Footprint::CELL, policy).unwrap();
            let (layout, open, moves) = (terrain.layout, &terrain.open, passability.moves());
            for node in layout.nodes().filter(|&node| open.get(node)) {
                for (direction, &step) in DIRECTIONS.iter().enumerate() {
                    let other = layout.node(layout.position(node).moved(step, 1));
                    let comes =
                        open.get(other) && moves.leaving(other) >> ((direction + 4) % 8) & 1 == 1;
                    assert_eq!(moves.entering(node) >> direction & 1 == 1, comes, "seed {seed}");
                }
            }
        }
    }
}
