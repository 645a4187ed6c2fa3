//! The cheapest costs inside a small rectangle from many sources at once: the Bellman–Ford algorithm,
//! with a source in each SIMD lane. It sweeps from each corner in turn, as the fast sweeping method does
//! (Zhao, 2005), and visits only the cells beside one that has changed.
//!
//! Invariant: a cell that a neighbour could lower, in any lane, is marked as pending.

use crate::base::bits::{low_bits, ones};
use crate::base::memory::{self, AllocResult, OutOfMemory};
use crate::cells::{DIRECTIONS, Position, Rect};
use crate::grid::algo::jps::DIAGONAL;
use crate::grid::view::View;
use std::ops::Add;
use wide::{f64x2, i32x4};

/// Cells are numbered in rows of this many, after one that is left empty.
const STRIDE: usize = 64;
const CELLS: usize = STRIDE * STRIDE;

/// A cell's costs fill one cache line.
const VECTORS: usize = 4;

/// From a cell to its neighbour in each direction.
const OFFSETS: [isize; 8] = [1, 65, 64, 63, -1, -65, -64, -63];

/// Costs from a few sources, side by side.
pub trait Lanes: Copy + Add<Output = Self> {
    const COUNT: usize;
    /// The cost of a cell that has no route. Any step may be added to it.
    const NONE: f64;

    /// What to multiply weights by, if no route costs more than `most`.
    fn scale(most: f64) -> f64;

    fn splat(cost: f64) -> Self;

    fn from_fn(cost: impl Fn(usize) -> f64) -> Self;

    fn lane(self, index: usize) -> f64;

    fn lesser(self, other: Self) -> Self;

    /// A bit for each lane in which the two agree.
    fn equal_lanes(self, other: Self) -> u32;
}

/// For cheapest routes.
impl Lanes for f64x2 {
    const COUNT: usize = 2;
    const NONE: f64 = f64::INFINITY;

    fn scale(_: f64) -> f64 {
        1.0
    }

    fn splat(cost: f64) -> Self {
        Self::splat(cost)
    }

    fn from_fn(cost: impl Fn(usize) -> f64) -> Self {
        Self::from_array(std::array::from_fn(cost))
    }

    fn lane(self, index: usize) -> f64 {
        self.to_array()[index]
    }

    fn lesser(self, other: Self) -> Self {
        self.fast_min(other)
    }

    fn equal_lanes(self, other: Self) -> u32 {
        self.simd_eq(other).to_bitmask()
    }
}

/// Twice as quick, with each step rounded up to a billionth of the rectangle's total weight.
impl Lanes for i32x4 {
    const COUNT: usize = 4;
    const NONE: f64 = 1_073_000_000.0;

    fn scale(most: f64) -> f64 {
        (Self::NONE - 2.0 * CELLS as f64) / most
    }

    fn splat(cost: f64) -> Self {
        Self::splat(cost.ceil() as i32)
    }

    fn from_fn(cost: impl Fn(usize) -> f64) -> Self {
        Self::from_array(std::array::from_fn(|lane| cost(lane) as i32))
    }

    fn lane(self, index: usize) -> f64 {
        self.to_array()[index].into()
    }

    fn lesser(self, other: Self) -> Self {
        self.min(other)
    }

    fn equal_lanes(self, other: Self) -> u32 {
        self.simd_eq(other).to_bitmask()
    }
}

/// The steps into a cell.
#[derive(Clone, Copy)]
struct Steps<L> {
    straight: L,
    diagonal: L,
    /// The neighbour in each direction. Where there is no step it is the cell itself, which offers
    /// nothing cheaper, so no branch is needed.
    from: [u16; 8],
}

/// A rectangle of up to 61 × 61 cells, and the costs that were last worked out in it.
pub struct BellmanFord<L> {
    rect: Rect,
    scale: f64,
    /// A bit for each open cell of each row.
    open: [u64; STRIDE],
    steps: Box<[Steps<L>; CELLS]>,
    costs: Box<[[L; VECTORS]; CELLS]>,
    /// For each lane, the direction of a cell's predecessor, as three planes of 16 bits. 0 if unknown.
    predecessors: Box<[u64; CELLS]>,
}

fn boxed<T: Copy>(value: T) -> AllocResult<Box<[T; CELLS]>> {
    memory::filled(value, CELLS)?.try_into().map_err(|_| OutOfMemory)
}

impl<L: Lanes> BellmanFord<L> {
    /// How many sources one run takes.
    pub const SOURCES: usize = VECTORS * L::COUNT;

    pub fn new() -> AllocResult<Self> {
        let none = L::splat(L::NONE);
        Ok(Self {
            rect: Rect::default(),
            scale: 1.0,
            open: [0; STRIDE],
            steps: boxed(Steps { straight: none, diagonal: none, from: [0; 8] })?,
            costs: boxed([none; VECTORS])?,
            predecessors: boxed(0)?,
        })
    }

    /// Reads the steps between the cells of a rectangle, which lies inside the grid.
    pub fn load(&mut self, view: &View, rect: Rect) {
        let (width, height) = (rect.width() as usize, rect.height() as usize);
        let first_of = |row: usize| view.layout.node(rect.low.moved((0, 1), row as i32 - 1));
        let mut total = 0.0;
        for row in 1..height + 1 {
            let half = |from: u32| view.passability.open.window_from(first_of(row) + from) as u32;
            let cells = u64::from(half(0)) | u64::from(half(32.min(rect.width()))) << 32;
            self.open[row] = cells & low_bits(rect.width());
            total += ones(self.open[row]).map(|x| view.weights.at(first_of(row) + x)).sum::<f64>();
        }
        (self.rect, self.scale) = (rect, L::scale(total.max(1.0) * DIAGONAL));

        for row in 1..height + 1 {
            let rows = directions_within(row == 1, row == height).rotate_left(2);
            for column in ones(self.open[row]) {
                let (node, index) = (first_of(row) + column, row * STRIDE + column as usize);
                let columns = directions_within(column == 0, column as usize == width - 1);
                let moves = view.moves().entering(node) & rows & columns;
                let weight = view.weights.at(node) * self.scale;
                self.steps[index % CELLS] = Steps {
                    straight: L::splat(weight),
                    diagonal: L::splat(weight * DIAGONAL),
                    from: std::array::from_fn(|direction| {
                        let is_step = isize::from(moves >> direction & 1);
                        index.wrapping_add_signed(is_step * OFFSETS[direction]) as u16
                    }),
                };
            }
        }
    }

    /// Works out the costs from up to [`SOURCES`](Self::SOURCES) open cells, each in its own lane.
    pub fn run(&mut self, sources: &[Position]) {
        let (width, height) = (self.rect.width() as usize, self.rect.height() as usize);
        for row in 1..height + 1 {
            self.costs[row * STRIDE..][..width].fill([L::splat(L::NONE); VECTORS]);
            self.predecessors[row * STRIDE..][..width].fill(0);
        }
        let mut pending = [0; STRIDE];
        for (lane, &source) in sources.iter().enumerate() {
            let index = self.index(source);
            self.costs[index][lane / L::COUNT] =
                L::from_fn(|other| if other == lane % L::COUNT { 0.0 } else { L::NONE });
            for row in index / STRIDE - 1..index / STRIDE + 2 {
                pending[row % STRIDE] |= 0b111 << (index % STRIDE) >> 1;
            }
        }
        for sweep in 0.. {
            let mut is_settled = true;
            for offset in 0..height {
                let row = if sweep % 2 == 0 { 1 + offset } else { height - offset } % STRIDE;
                if pending[row] & self.open[row] != 0 {
                    is_settled = false;
                    let changed = self.sweep_row(row, &mut pending[row], (sweep + 1) % 4 < 2);
                    let beside = changed | changed << 1 | changed >> 1;
                    pending[(row - 1) % STRIDE] |= beside;
                    pending[(row + 1) % STRIDE] |= beside;
                }
            }
            if is_settled {
                return;
            }
        }
    }

    /// Returns a bit for each cell that has changed, and leaves pending those that it has passed.
    #[inline(always)]
    fn sweep_row(&mut self, row: usize, pending: &mut u64, is_forward: bool) -> u64 {
        let open = self.open[row];
        let (mut ahead, mut changed) = (*pending & open, 0);
        while ahead != 0 {
            let column = if is_forward { ahead.trailing_zeros() } else { ahead.ilog2() };
            let bit = u64::from(self.relax((row * STRIDE + column as usize) % CELLS)) << column;
            changed |= bit;
            ahead = ahead ^ 1 << column | open & if is_forward { bit << 1 } else { bit >> 1 };
        }
        *pending = if is_forward { changed >> 1 } else { changed << 1 };
        changed
    }

    /// Says whether any cost fell.
    #[inline(always)]
    fn relax(&mut self, index: usize) -> bool {
        let Steps { straight, diagonal, from } = self.steps[index];
        let mut equal = u32::MAX;
        for vector in 0..VECTORS {
            let at = |direction: usize| self.costs[usize::from(from[direction]) % CELLS][vector];
            let least =
                |first| at(first).lesser(at(first + 2)).lesser(at(first + 6).lesser(at(first + 4)));
            let before = self.costs[index][vector];
            let after = before.lesser((least(0) + straight).lesser(least(1) + diagonal));
            equal &= after.equal_lanes(before);
            self.costs[index][vector] = after;
        }
        equal != (1 << L::COUNT) - 1
    }

    /// The weighted length of the cheapest route from a lane's source to a cell, or infinity.
    pub fn cost(&self, lane: usize, cell: Position) -> f64 {
        self.unscaled(&self.costs[self.index(cell)], lane)
    }

    /// The same to the cheapest of some cells, for each lane.
    pub fn least_costs(&self, cells: Rect) -> impl Iterator<Item = f64> {
        let least = cells.cells().fold([L::splat(L::NONE); VECTORS], |least, cell| {
            std::array::from_fn(|vector| least[vector].lesser(self.costs[self.index(cell)][vector]))
        });
        (0..Self::SOURCES).map(move |lane| self.unscaled(&least, lane))
    }

    fn unscaled(&self, costs: &[L; VECTORS], lane: usize) -> f64 {
        let cost = costs[lane / L::COUNT % VECTORS].lane(lane % L::COUNT);
        if cost < L::NONE { cost / self.scale } else { f64::INFINITY }
    }

    /// The direction of the cell before this one on that route. Among equally cheap routes, it picks a
    /// cell on the rectangle's border, and then a straight step.
    #[inline(always)]
    pub fn predecessor(&mut self, lane: usize, cell: Position) -> usize {
        let index = self.index(cell);
        if self.predecessors[index] == 0 {
            self.predecessors[index] = self.find_predecessors(cell);
        }
        let planes = self.predecessors[index] >> lane;
        (planes & 1 | planes >> 15 & 2 | planes >> 30 & 4) as usize
    }

    #[inline(never)]
    fn find_predecessors(&self, cell: Position) -> u64 {
        let (index, inside) = (self.index(cell), self.rect.grown(-1, -1));
        let Steps { straight, diagonal, from } = self.steps[index];
        let (mut planes, mut on_border) = (1 << 63, 0);
        for direction in [1, 3, 5, 7, 0, 2, 4, 6] {
            let step = if direction % 2 == 0 { straight } else { diagonal };
            let before = &self.costs[usize::from(from[direction]) % CELLS];
            let mut lanes = 0;
            for (vector, (&before, &cost)) in before.iter().zip(&self.costs[index]).enumerate() {
                lanes |= u64::from((before + step).equal_lanes(cost)) << (vector * L::COUNT);
            }
            if inside.contains(cell.moved(DIRECTIONS[direction], 1)) {
                lanes &= !on_border;
            } else {
                on_border |= lanes;
            }
            let bits = direction as u64;
            planes = planes & !(lanes * 0x1_0001_0001)
                | lanes * (bits & 1 | (bits & 2) << 15 | (bits & 4) << 30);
        }
        planes
    }

    fn index(&self, cell: Position) -> usize {
        ((cell.z - self.rect.low.z + 1) as usize * STRIDE + (cell.x - self.rect.low.x) as usize)
            % CELLS
    }
}

/// The directions that do not lead out of a rectangle on x. Turned left by two bits, the same on z.
pub fn directions_within(is_first: bool, is_last: bool) -> u8 {
    !(if is_first { 0b0011_1000 } else { 0 } | if is_last { 0b1000_0011 } else { 0 })
}
