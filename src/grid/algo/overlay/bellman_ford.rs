//! The cheapest costs inside a small rectangle from many sources at once: the Bellman–Ford algorithm,
//! with a source in each SIMD lane. It sweeps from each side in turn, as the fast sweeping method does
//! (Zhao, 2005), and visits only the cells beside one that has changed.
//!
//! Costs are 16-bit integers where rounding is allowed and they fit, and otherwise floats.
//!
//! Invariant: a cell's cost is at least that of the route by way of some neighbour. With floats, a cell
//! that a neighbour could lower is marked as pending, so the costs end up the cheapest.

use crate::base::bits::{low_bits, ones};
use crate::base::memory::{self, AllocResult, OutOfMemory};
use crate::cells::{Position, Rect, directions_within};
use crate::grid::algo::jps::DIAGONAL;
use crate::grid::view::View;
use wide::bytemuck::{Pod, cast};
use wide::{f64x2, u16x8};

/// Cells are numbered in rows of this many. A power of two would put a column in one set of the cache.
const STRIDE: usize = 65;
pub const CELLS: usize = 4096;

/// From a cell to its neighbour in each direction.
const OFFSETS: [i16; 8] = [1, 66, 65, 64, -1, -66, -65, -64];

/// A cell's costs fill one cache line.
const VECTORS: usize = 4;

/// With integers, later sweeps pass a fall on only if it is worth over so many of the cheapest step.
/// That halves the work, and adds 0.2% to a route.
const EXACT_SWEEPS: usize = 4;
const TOLERANCE: f64 = 8.0;

/// The cheapest step is rounded to no fewer units than this.
const MIN_STEP: f64 = 12.0;
/// Otherwise, going along the width and the height at the mean weight takes this many.
const USUAL_COST: f64 = 20_000.0;

/// Costs from a few sources, side by side. Either kind is stored as the bits of a `u16x8`.
trait Lanes: Pod {
    const COUNT: usize;

    fn plus(self, other: Self) -> Self;

    fn lesser(self, other: Self) -> Self;

    /// A bit for each lane in which the two agree.
    fn equal_lanes(self, other: Self) -> u32;
}

impl Lanes for f64x2 {
    const COUNT: usize = 2;

    fn plus(self, other: Self) -> Self {
        self + other
    }

    fn lesser(self, other: Self) -> Self {
        self.fast_min(other)
    }

    fn equal_lanes(self, other: Self) -> u32 {
        self.simd_eq(other).to_bitmask()
    }
}

/// The maximum stands for no route.
impl Lanes for u16x8 {
    const COUNT: usize = 8;

    fn plus(self, other: Self) -> Self {
        self.saturating_add(other)
    }

    fn lesser(self, other: Self) -> Self {
        self.min(other)
    }

    fn equal_lanes(self, other: Self) -> u32 {
        self.simd_eq(other).to_bitmask()
    }
}

/// The steps into a cell.
#[derive(Clone, Copy, Default)]
struct Steps {
    straight: u16x8,
    diagonal: u16x8,
    /// The neighbour in each direction. Where there is no step it is the cell itself, which offers
    /// nothing cheaper, so no branch is needed.
    from: [u16; 8],
}

/// A bit for each cell of each row, or of each column. Both count from 1, so every cell has neighbours.
type CellSet = [u64; 64];

fn transposed(set: &CellSet) -> CellSet {
    let mut result = [0; 64];
    for (line, &cells) in set.iter().enumerate() {
        ones(cells).for_each(|across| result[across as usize % 64] |= 1 << line);
    }
    result
}

/// A rectangle of up to 61 × 61 cells, and the costs that were last worked out in it.
pub struct BellmanFord {
    rect: Rect,
    /// Units for a weight of 1, if the costs are integers.
    scale: Option<f64>,
    min_weight: f64,
    max_weight: f64,
    diagonal: f64,
    /// By rows, and by columns.
    open: [CellSet; 2],
    /// The cells at which [`trace`](Self::trace) stops.
    ends: [u64; CELLS / 64],
    steps: Box<[Steps; CELLS]>,
    costs: Box<[[u16x8; VECTORS]; CELLS]>,
    /// For each lane, the direction of a cell's predecessor, as three planes of bits. The fourth word
    /// is 0 until they are needed.
    predecessors: Box<[[u32; 4]; CELLS]>,
}

fn boxed<T: Copy + Default>() -> AllocResult<Box<[T; CELLS]>> {
    memory::filled(T::default(), CELLS)?.try_into().map_err(|_| OutOfMemory)
}

impl BellmanFord {
    pub fn new() -> AllocResult<Self> {
        Ok(Self {
            rect: Rect::default(),
            scale: None,
            min_weight: 0.0,
            max_weight: 0.0,
            diagonal: 0.0,
            open: [[0; 64]; 2],
            ends: [0; 64],
            steps: boxed()?,
            costs: boxed()?,
            predecessors: boxed()?,
        })
    }

    /// Reads the steps between the cells of a rectangle, which lies inside the grid.
    pub fn load(&mut self, view: &View, rect: Rect, may_round: bool) {
        let (width, height) = (rect.width(), rect.height() as usize);
        let first_of = |row: usize| view.layout.node(rect.low.moved((-1, row as i32 - 1), 1));
        let mut open = [0; 64];
        let (mut total, mut count, mut least, mut most) = (0.0, 0.0, f64::INFINITY, 0.0);
        for (row, open) in (1..).zip(&mut open[1..height + 1]) {
            let half = |from: u32| view.passability.open.window_from(first_of(row) + from) as u32;
            let cells = u64::from(half(0)) | u64::from(half(32.min(width))) << 32;
            *open = cells & low_bits(width) << 1;
            for weight in ones(*open).map(|x| view.weights.at(first_of(row) + x)) {
                (total, count) = (total + weight, count + 1.0);
                least = if weight < least { weight } else { least };
                most = if weight > most { weight } else { most };
            }
        }
        let usual = USUAL_COST * count / (total * f64::from(width + rect.height()));
        self.scale = may_round.then_some(usual.max(MIN_STEP / least));
        (self.rect, self.open) = (rect, [open, transposed(&open)]);
        (self.min_weight, self.max_weight) = (least, most);
        let diagonal = view.config.diagonal_cost.unwrap_or(DIAGONAL);
        self.diagonal = diagonal;

        for (row, &open) in (1..).zip(&open[1..height + 1]) {
            let rows = directions_within(row == 1, row == height).rotate_left(2);
            for column in ones(open) {
                let (node, index) = (first_of(row) + column, row * STRIDE + column as usize);
                let columns = directions_within(column == 1, column == width);
                let (moves, weight) =
                    (view.moves().entering(node) & rows & columns, view.weights.at(node));
                let is_step =
                    u16x8::splat(moves.into()) & u16x8::from_array([1, 2, 4, 8, 16, 32, 64, 128]);
                let offsets = u16x8::from_array(OFFSETS.map(|offset| offset as u16));
                let from =
                    u16x8::splat(index as u16) + (offsets & !is_step.simd_eq(u16x8::splat(0)));
                self.steps[index % CELLS] = Steps {
                    straight: self.splat(weight),
                    diagonal: self.splat(weight * diagonal),
                    from: from.to_array(),
                };
            }
        }
    }

    fn splat(&self, cost: f64) -> u16x8 {
        match self.scale {
            Some(scale) => u16x8::splat((cost * scale + 0.5) as u16),
            None => cast(f64x2::splat(cost)),
        }
    }

    /// Works out the costs from each of some open cells, and shows `visit` its index and its lane.
    pub fn each_source(
        &mut self,
        view: &View,
        sources: &[Position],
        visit: &mut dyn FnMut(&mut Self, usize, usize) -> AllocResult,
    ) -> AllocResult {
        let mut first = 0;
        while first < sources.len() {
            let lanes = self.run(view, &sources[first..]);
            (0..lanes).try_for_each(|lane| visit(self, first + lane, lane))?;
            first += lanes;
        }
        Ok(())
    }

    /// Takes as many of the sources as there are lanes, and returns how many that is.
    fn run(&mut self, view: &View, sources: &[Position]) -> usize {
        if self.scale.is_some() {
            let count = self.run_in::<u16x8>(sources);
            if !self.may_have_saturated() {
                return count;
            }
            self.load(view, self.rect, false);
        }
        self.run_in::<f64x2>(sources)
    }

    fn run_in<L: Lanes>(&mut self, sources: &[Position]) -> usize {
        let (width, height) = (self.rect.width() as usize, self.rect.height() as usize);
        let count = sources.len().min(VECTORS * L::COUNT);
        let none = self.splat(f64::INFINITY);
        for row in 1..height + 1 {
            self.costs[row * STRIDE + 1..][..width].fill([none; VECTORS]);
            self.predecessors[row * STRIDE + 1..][..width].fill([0; 4]);
        }
        let mut pending: CellSet = [0; 64];
        for (lane, &source) in sources[..count].iter().enumerate() {
            let (index, words) = (self.index(source), 8 / L::COUNT);
            let vector = &mut self.costs[index][lane / L::COUNT];
            vector.as_mut_array()[lane % L::COUNT * words..][..words].fill(0);
            for row in &mut pending[index / STRIDE - 1..][..3] {
                *row |= 0b111 << (index % STRIDE) >> 1;
            }
        }
        match count.div_ceil(L::COUNT) {
            ..=2 if L::COUNT > 2 => self.sweep::<L, 2>(pending),
            3 if L::COUNT > 2 => self.sweep::<L, 3>(pending),
            _ => self.sweep::<L, VECTORS>(pending),
        }
        count
    }

    #[inline(never)]
    fn sweep<L: Lanes, const USED: usize>(&mut self, mut pending: CellSet) {
        for sweep in 0.. {
            let (count, line_step, cell_step) = match sweep % 2 {
                0 => (self.rect.height() as usize, STRIDE, 1),
                _ => (self.rect.width() as usize, 1, STRIDE),
            };
            let tolerance = if L::COUNT == 2 || sweep < EXACT_SWEEPS {
                u16x8::splat(0)
            } else {
                self.splat(TOLERANCE * self.min_weight)
            };
            let is_forward = (sweep + sweep / 4 + 1) % 4 < 2;
            for offset in 0..count {
                let line = if sweep % 4 < 2 { 1 + offset } else { count - offset } % 64;
                let open = self.open[sweep % 2][line];
                let (mut ahead, mut changed) = (pending[line] & open, 0);
                while ahead != 0 {
                    let at = if is_forward { ahead.trailing_zeros() } else { ahead.ilog2() };
                    let index = line * line_step + at as usize * cell_step;
                    let has_fallen = u64::from(self.relax::<L, USED>(index % CELLS, tolerance));
                    changed |= has_fallen << at;
                    ahead ^= 1 << at;
                    // Tested apart, so that the next cell need not wait for this one's answer.
                    let next = open & !ahead & if is_forward { 2 << at } else { 1 << at >> 1 };
                    if next != 0 {
                        ahead |= next * has_fallen;
                    }
                }
                pending[line] = if is_forward { changed >> 1 } else { changed << 1 };
                let beside = changed | changed << 1 | changed >> 1;
                pending[(line - 1) % 64] |= beside;
                pending[(line + 1) % 64] |= beside;
            }
            let mut left = 0;
            for (pending, open) in pending.iter_mut().zip(&self.open[sweep % 2]) {
                *pending &= open;
                left |= *pending;
            }
            if left == 0 {
                return;
            }
            pending = transposed(&pending);
        }
    }

    /// Says whether any cost fell by more than `tolerance`.
    #[inline(always)]
    fn relax<L: Lanes, const USED: usize>(&mut self, index: usize, tolerance: u16x8) -> bool {
        let Steps { straight, diagonal, from } = &self.steps[index];
        let from = from.map(|from| &self.costs[usize::from(from) % CELLS]);
        let (mut costs, mut falls) = (self.costs[index], u16x8::splat(0));
        for (vector, cost) in costs.iter_mut().enumerate().take(USED) {
            let at = |direction: usize| cast::<_, L>(from[direction][vector]);
            let least =
                |first| at(first).lesser(at(first + 2)).lesser(at(first + 6).lesser(at(first + 4)));
            let offer = least(0).plus(cast(*straight)).lesser(least(1).plus(cast(*diagonal)));
            let lowered: u16x8 = cast(offer.lesser(cast(*cost)));
            let before = std::mem::replace(cost, lowered);
            falls = falls.max(if L::COUNT == 2 { before ^ lowered } else { before - lowered });
        }
        self.costs[index][..USED].copy_from_slice(&costs[..USED]);
        falls.saturating_sub(tolerance) != u16x8::splat(0)
    }

    /// Whether a step from some cell could have reached the greatest integer.
    fn may_have_saturated(&self) -> bool {
        // Adding one turns no route into 0.
        let mut most = u16x8::splat(0);
        for row in 1..self.rect.height() as usize + 1 {
            for &costs in
                self.costs[row * STRIDE + 1..][..self.rect.width() as usize].as_flattened()
            {
                most = most.max(costs + u16x8::splat(1));
            }
        }
        most.plus(self.splat(self.max_weight * (self.diagonal + TOLERANCE))).reduce_max()
            == u16::MAX
    }

    /// The weighted length of the cheapest route from a lane's source to a cell, or infinity.
    #[inline(always)]
    pub fn cost(&self, lane: usize, cell: Position) -> f64 {
        let costs = &self.costs[self.index(cell)];
        match (self.scale, costs[lane / 8 % VECTORS].as_array()[lane % 8]) {
            (None, _) => cast::<_, f64x2>(costs[lane / 2 % VECTORS]).as_array()[lane % 2],
            (_, u16::MAX) => f64::INFINITY,
            (Some(scale), cost) => f64::from(cost) / scale,
        }
    }

    /// Names the cells at which a trace stops. Every source must be among them.
    pub fn set_ends(&mut self, ends: &mut dyn Iterator<Item = Position>) {
        self.ends = [0; 64];
        for end in ends {
            let index = self.index(end);
            self.ends[index / 64] |= 1 << (index % 64);
        }
    }

    /// Follows the route to a cell that has one back to the first of the ends. If that is `source`, it
    /// returns the direction of each step back.
    #[inline(always)]
    pub fn trace<'a>(
        &mut self,
        (lane, source): (usize, Position),
        cell: Position,
        directions: &'a mut [u8; CELLS],
    ) -> Option<&'a [u8]> {
        let (mut index, mut count) = (self.index(cell), 0);
        loop {
            if self.predecessors[index][3] == 0 {
                self.predecessors[index] = match self.scale {
                    Some(_) => self.find_predecessors::<u16x8>(index),
                    None => self.find_predecessors::<f64x2>(index),
                };
            }
            let [ones, twos, fours, _] = self.predecessors[index].map(|plane| plane >> lane & 1);
            let direction = ones + 2 * twos + 4 * fours;
            directions[count % CELLS] = direction as u8;
            count += 1;
            index = usize::from(self.steps[index].from[direction as usize]) % CELLS;
            if self.is_end(index) {
                return (index == self.index(source)).then(|| &directions[..count]);
            }
        }
    }

    /// Among equally cheap routes, it picks one by way of an end, and then a straight step.
    #[inline(never)]
    fn find_predecessors<L: Lanes>(&self, index: usize) -> [u32; 4] {
        let Steps { straight, diagonal, from } = self.steps[index];
        let (mut planes, mut by_an_end) = ([0, 0, 0, 1], 0);
        for direction in [1, 3, 5, 7, 0, 2, 4, 6] {
            let step = cast(if direction % 2 == 0 { straight } else { diagonal });
            let before = usize::from(from[direction]) % CELLS;
            let mut lanes = 0;
            for vector in 0..VECTORS {
                let [offer, cost] = [before, index].map(|at| cast::<_, L>(self.costs[at][vector]));
                let offer = offer.plus(step);
                lanes |= offer.lesser(cost).equal_lanes(offer) << (vector * L::COUNT);
            }
            let is_end = u32::from(self.is_end(before)).wrapping_neg();
            lanes &= is_end | !by_an_end;
            by_an_end |= lanes & is_end;
            for (bit, plane) in planes[..3].iter_mut().enumerate() {
                *plane = if direction >> bit & 1 == 1 { *plane | lanes } else { *plane & !lanes };
            }
        }
        planes
    }

    fn is_end(&self, index: usize) -> bool {
        self.ends[index / 64 % 64] >> (index % 64) & 1 == 1
    }

    fn index(&self, cell: Position) -> usize {
        let (column, row) = (cell.x - self.rect.low.x + 1, cell.z - self.rect.low.z + 1);
        (row as usize * STRIDE + column as usize) % CELLS
    }
}
