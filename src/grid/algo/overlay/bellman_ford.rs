//! The cheapest costs inside a small rectangle from many sources at once: the Bellman–Ford algorithm,
//! with a source in each SIMD lane. It sweeps from each corner in turn, as the fast sweeping method does
//! (Zhao, 2005), and visits only the cells beside one that has changed.
//!
//! Costs are 16-bit integers where rounding is allowed and they fit, and otherwise floats.
//!
//! Invariant: a cell that a neighbour could lower, in any lane, is marked as pending.

use crate::base::bits::{low_bits, ones};
use crate::base::memory::{self, AllocResult, OutOfMemory};
use crate::cells::{Position, Rect};
use crate::grid::algo::jps::DIAGONAL;
use crate::grid::view::View;
use wide::bytemuck::{Pod, cast};
use wide::{f64x2, u16x8};

/// Cells are numbered in rows of this many, after one row that is left empty.
const STRIDE: usize = 64;
pub const CELLS: usize = STRIDE * STRIDE;

/// From a cell to its neighbour in each direction.
const OFFSETS: [isize; 8] = [1, 65, 64, 63, -1, -65, -64, -63];

/// A cell's costs fill one cache line.
const VECTORS: usize = 4;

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

/// A bit for each cell of each row.
type CellSet = [u64; STRIDE];

/// A rectangle of up to 61 × 61 cells, and the costs that were last worked out in it.
pub struct BellmanFord {
    rect: Rect,
    /// Units for a weight of 1, if the costs are integers.
    scale: Option<f64>,
    max_weight: f64,
    open: CellSet,
    /// The cells at which [`trace`](Self::trace) stops.
    ends: CellSet,
    steps: Box<[Steps; CELLS]>,
    costs: Box<[[u16x8; VECTORS]; CELLS]>,
    /// How many of the vectors the last run used.
    vectors: usize,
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
            max_weight: 0.0,
            open: [0; STRIDE],
            ends: [0; STRIDE],
            steps: boxed()?,
            costs: boxed()?,
            vectors: 0,
            predecessors: boxed()?,
        })
    }

    /// Reads the steps between the cells of a rectangle, which lies inside the grid.
    pub fn load(&mut self, view: &View, rect: Rect, may_round: bool) {
        let (width, height) = (rect.width(), rect.height() as usize);
        let first_of = |row: usize| view.layout.node(rect.low.moved((0, 1), row as i32 - 1));
        let (mut total, mut count, mut least, mut most) = (0.0, 0.0, f64::INFINITY, 0.0);
        for row in 1..height + 1 {
            let half = |from: u32| view.passability.open.window_from(first_of(row) + from) as u32;
            let cells = u64::from(half(0)) | u64::from(half(32.min(width))) << 32;
            self.open[row] = cells & low_bits(width);
            for weight in ones(self.open[row]).map(|x| view.weights.at(first_of(row) + x)) {
                (total, count) = (total + weight, count + 1.0);
                least = if weight < least { weight } else { least };
                most = if weight > most { weight } else { most };
            }
        }
        let usual = USUAL_COST * count / (total * f64::from(width + rect.height()));
        self.scale = may_round.then_some(usual.max(MIN_STEP / least));
        (self.rect, self.max_weight) = (rect, most);

        for row in 1..height + 1 {
            let rows = directions_within(row == 1, row == height).rotate_left(2);
            for column in ones(self.open[row]) {
                let (node, index) = (first_of(row) + column, row * STRIDE + column as usize);
                let columns = directions_within(column == 0, column == width - 1);
                let (moves, weight) =
                    (view.moves().entering(node) & rows & columns, view.weights.at(node));
                let is_step =
                    u16x8::splat(moves.into()) & u16x8::from_array([1, 2, 4, 8, 16, 32, 64, 128]);
                let offsets = u16x8::from_array(OFFSETS.map(|offset| offset as u16));
                let from =
                    u16x8::splat(index as u16) + (offsets & !is_step.simd_eq(u16x8::splat(0)));
                self.steps[index % CELLS] = Steps {
                    straight: self.splat(weight),
                    diagonal: self.splat(weight * DIAGONAL),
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

    /// Works out the costs from the first few of some open cells, and returns from how many. Each has
    /// the lane of its index.
    pub fn run(&mut self, view: &View, sources: &[Position]) -> usize {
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
        self.vectors = count.div_ceil(L::COUNT);
        let none = self.splat(f64::INFINITY);
        for row in 1..height + 1 {
            self.costs[row * STRIDE..][..width].fill([none; VECTORS]);
            self.predecessors[row * STRIDE..][..width].fill([0; 4]);
        }
        let mut pending: CellSet = [0; STRIDE];
        for (lane, &source) in sources[..count].iter().enumerate() {
            let (index, words) = (self.index(source), 8 / L::COUNT);
            let vector = &mut self.costs[index][lane / L::COUNT];
            vector.as_mut_array()[lane % L::COUNT * words..][..words].fill(0);
            for row in &mut pending[index / STRIDE - 1..][..3] {
                *row |= 0b111 << (index % STRIDE) >> 1;
            }
        }
        match self.vectors {
            ..=2 if L::COUNT > 2 => self.sweep::<L, 2>(pending),
            3 if L::COUNT > 2 => self.sweep::<L, 3>(pending),
            _ => self.sweep::<L, VECTORS>(pending),
        }
        count
    }

    #[inline(never)]
    fn sweep<L: Lanes, const USED: usize>(&mut self, mut pending: CellSet) {
        let height = self.rect.height() as usize;
        for sweep in 0.. {
            let (mut is_settled, is_forward) = (true, (sweep + 1) % 4 < 2);
            for offset in 0..height {
                let row = if sweep % 2 == 0 { 1 + offset } else { height - offset } % STRIDE;
                let open = self.open[row];
                let (mut ahead, mut changed) = (pending[row] & open, 0);
                is_settled &= ahead == 0;
                while ahead != 0 {
                    let column = if is_forward { ahead.trailing_zeros() } else { ahead.ilog2() };
                    let has_fallen =
                        self.relax::<L, USED>((row * STRIDE + column as usize) % CELLS);
                    let bit = 1 << column;
                    changed |= u64::from(has_fallen) << column;
                    ahead ^= bit;
                    let next = open & !ahead & if is_forward { bit << 1 } else { bit >> 1 };
                    if next != 0 {
                        ahead |= next * u64::from(has_fallen);
                    }
                }
                pending[row] = if is_forward { changed >> 1 } else { changed << 1 };
                let beside = changed | changed << 1 | changed >> 1;
                pending[(row - 1) % STRIDE] |= beside;
                pending[(row + 1) % STRIDE] |= beside;
            }
            if is_settled {
                return;
            }
        }
    }

    /// Says whether any cost fell.
    #[inline(always)]
    fn relax<L: Lanes, const USED: usize>(&mut self, index: usize) -> bool {
        let Steps { straight, diagonal, from } = &self.steps[index];
        let from = from.map(|from| &self.costs[usize::from(from) % CELLS]);
        let (mut costs, mut differences) = (self.costs[index], u16x8::splat(0));
        for (vector, cost) in costs.iter_mut().enumerate().take(USED) {
            let at = |direction: usize| cast::<_, L>(from[direction][vector]);
            let least =
                |first| at(first).lesser(at(first + 2)).lesser(at(first + 6).lesser(at(first + 4)));
            let offer = least(0).plus(cast(*straight)).lesser(least(1).plus(cast(*diagonal)));
            let lowered: u16x8 = cast(offer.lesser(cast(*cost)));
            differences |= lowered ^ std::mem::replace(cost, lowered);
        }
        self.costs[index][..USED].copy_from_slice(&costs[..USED]);
        differences != u16x8::splat(0)
    }

    /// Whether a step from some cell could have reached the greatest integer.
    fn may_have_saturated(&self) -> bool {
        // Adding one turns no route into 0.
        let mut most = u16x8::splat(0);
        for row in 1..self.rect.height() as usize + 1 {
            for &costs in self.costs[row * STRIDE..][..self.rect.width() as usize].as_flattened() {
                most = most.max(costs + u16x8::splat(1));
            }
        }
        most.plus(self.splat(self.max_weight * DIAGONAL)).reduce_max() == u16::MAX
    }

    /// The weighted length of the cheapest route from a lane's source to a cell, or infinity.
    #[inline(always)]
    pub fn cost(&self, lane: usize, cell: Position) -> f64 {
        self.read(&self.costs[self.index(cell)], lane)
    }

    /// The same to the cheapest of some cells, for each lane.
    pub fn least_costs(&self, cells: Rect) -> impl Fn(usize) -> f64 {
        let mut least = [self.splat(f64::INFINITY); VECTORS];
        for cell in cells.cells() {
            for (least, &cost) in least.iter_mut().zip(&self.costs[self.index(cell)]) {
                *least = match self.scale {
                    Some(_) => cost.lesser(*least),
                    None => cast(cast::<_, f64x2>(cost).lesser(cast(*least))),
                };
            }
        }
        move |lane| self.read(&least, lane)
    }

    #[inline(always)]
    fn read(&self, costs: &[u16x8; VECTORS], lane: usize) -> f64 {
        match (self.scale, costs[lane / 8 % VECTORS].as_array()[lane % 8]) {
            (None, _) => cast::<_, f64x2>(costs[lane / 2 % VECTORS]).as_array()[lane % 2],
            (_, u16::MAX) => f64::INFINITY,
            (Some(scale), cost) => f64::from(cost) / scale,
        }
    }

    /// Names the cells at which a trace stops. Every source must be among them.
    pub fn set_ends(&mut self, ends: &[Position]) {
        self.ends = [0; STRIDE];
        for &end in ends {
            let index = self.index(end);
            self.ends[index / STRIDE] |= 1 << (index % STRIDE);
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
                lanes |= offer.plus(step).equal_lanes(cost) << (vector * L::COUNT);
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
        self.ends[index / STRIDE % STRIDE] >> (index % STRIDE) & 1 == 1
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
