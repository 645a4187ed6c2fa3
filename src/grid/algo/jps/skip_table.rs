//! A table that lets a JPS sweep pass over cells without scanning from them. Like the jump distances of
//! JPS+ it is worked out ahead, but it looks only one word of cells away, so an edit stays cheap.
//!
//! Most scans end at a nearby wall and find nothing. A clear bit in a cell's byte promises that: for a
//! straight direction, that its scan meets a wall within one window; for a sweep's own direction, that
//! it may go on.
//!
//! Invariant: only steps that would do nothing are skipped, so the table changes no answer.

use super::pruning::{halts, sides_of, sweep_directions};
use super::scan_bitmaps::{BitOrder, STRIDE, ScanBitmaps};
use crate::base::bits::{Bits, low_bits, ones};
use crate::base::memory::{self, AllocResult, Growable};
use crate::cells::{DIRECTIONS, DiagonalPolicy, Layout, Moves, Position};
use crate::search::Node;

/// One piece of building clears this much memory, or works out a square of cells of this side.
const PIECE_BYTES: usize = 256 << 10;
const SQUARE: u32 = 80;

/// The length of a jump that has to be scanned for.
pub const FAR: u8 = u8::MAX;

pub struct SkipTable {
    /// A bit for each of the [`DIRECTIONS`]. Those of blocked cells mean nothing.
    pub bytes: Vec<u8>,
    /// With four neighbours, two bytes for each cell: how far its jump toward +x goes, and that toward
    /// −x. 0 for a dead end, and [`FAR`] if one window does not tell.
    pub jumps: Vec<u8>,
    /// Laid out along each sweep direction, the cells whose byte gives that sweep anything to do.
    stops: Bits,
    stop_orders: [BitOrder; 8],
    /// How many squares of the map have been worked out, row by row.
    squares_built: u32,
    /// While a square's bytes are filled in, `stops` waits, and is then made in one pass.
    defers_stops: bool,
    layout: Layout,
    policy: DiagonalPolicy,
}

impl SkipTable {
    /// Only takes the memory. The table is of no use until it [is whole](Self::is_whole).
    #[cold]
    pub fn new(layout: Layout, policy: DiagonalPolicy) -> AllocResult<Self> {
        let (mut stop_orders, mut length) = ([BitOrder::default(); 8], 0);
        for direction in ones(sweep_directions(policy).into()) {
            stop_orders[direction as usize] =
                BitOrder::new(direction as usize, &layout, &mut length);
        }
        let (bytes, stops) =
            (memory::with_capacity(layout.node_count())?, Bits::with_room(length)?);
        let sides = if policy == DiagonalPolicy::Never { 2 } else { 0 };
        Ok(Self {
            bytes,
            jumps: memory::with_capacity(sides * layout.node_count())?,
            stops,
            stop_orders,
            squares_built: 0,
            defers_stops: false,
            layout,
            policy,
        })
    }

    pub fn is_whole(&self) -> bool {
        let Layout { width, height, .. } = self.layout;
        self.squares_built == width.div_ceil(SQUARE) * height.div_ceil(SQUARE)
    }

    /// Does one piece of the work on a table that is not whole. Edits may come between pieces.
    #[cold]
    pub fn build_some(&mut self, bitmaps: &ScanBitmaps, moves: Moves) {
        if !memory::zero_some(&mut self.bytes, PIECE_BYTES)
            || !memory::zero_some(&mut self.jumps, PIECE_BYTES)
            || !self.stops.clear_some(PIECE_BYTES)
        {
            return;
        }
        let layout = self.layout;
        let columns = layout.width.div_ceil(SQUARE);
        let (left, top) =
            (self.squares_built % columns * SQUARE, self.squares_built / columns * SQUARE);
        let (width, height) = (SQUARE.min(layout.width - left), SQUARE.min(layout.height - top));
        let low = Position { x: left as i32, z: top as i32 };
        let rows = (0..height).map(|row| layout.node(low) + row * layout.stride);
        let nodes = rows.flat_map(|first| first..first + width);

        self.defers_stops = true;
        nodes.clone().for_each(|node| self.refresh_sweeps(moves, node));
        for direction in self.straight_directions() {
            let (x, z) = DIRECTIONS[direction];
            let corner = low
                .moved((i32::from(x < 0), 0), width as i32 - 1)
                .moved((0, i32::from(z < 0)), height as i32 - 1);
            let (lines, length) = if x == 0 { (width, height) } else { (height, width) };
            for line in 0..lines as i32 {
                self.refresh_line(
                    bitmaps,
                    direction,
                    corner.moved((z.abs(), x.abs()), line),
                    length,
                );
            }
        }
        self.defers_stops = false;
        nodes.for_each(|node| {
            if self.bytes[node as usize] != 0 {
                self.refresh_stops(node);
            }
        });
        self.squares_built += 1;
    }

    /// Catches up with a cell that has opened or closed. The work is bounded by one window.
    pub fn update(&mut self, bitmaps: &ScanBitmaps, moves: Moves, changed: Position) {
        if self.squares_built == 0 {
            return;
        }
        let layout = self.layout;
        let around = DIRECTIONS.iter().chain(&[(0, 0)]).map(|&step| changed.moved(step, 1));
        for cell in around.filter(|&cell| layout.contains(cell)) {
            self.refresh_sweeps(moves, layout.node(cell));
        }
        for direction in self.straight_directions() {
            let (x, z) = DIRECTIONS[direction];
            let backward = &bitmaps.orders[(direction / 2 + 2) % 4];
            for last in [-1, 0, 1].map(|side| changed.moved((z, x), side)) {
                if layout.contains(last) {
                    // Only a scan that gets this far can notice the change.
                    let behind =
                        bitmaps.bits.window_from(backward.index(last) + 1) & low_bits(STRIDE + 1);
                    let count = behind.trailing_ones();
                    self.refresh_line(
                        bitmaps,
                        direction,
                        last.moved((-x, -z), count as i32),
                        count + 1,
                    );
                }
            }
        }
    }

    /// A window of the cells from `first` on at which a sweep has anything to do.
    #[inline(always)]
    pub fn stops_from(&self, first: Position, direction: u32) -> u64 {
        self.stops.window_from(self.stop_orders[direction as usize % 8].index(first))
    }

    pub fn heap_bytes(&self) -> usize {
        self.bytes.heap_bytes() + self.jumps.heap_bytes() + self.stops.heap_bytes()
    }

    fn straight_directions(&self) -> impl Iterator<Item = usize> + use<> {
        ones((0b0101_0101 & !sweep_directions(self.policy)).into())
            .map(|direction| direction as usize)
    }

    fn refresh_sweeps(&mut self, moves: Moves, node: Node) {
        self.assign(node, sweep_directions(self.policy), halts(self.policy, moves.leaving(node)));
    }

    /// Sets the bits in `mask` of a cell's byte to those of `bits`.
    #[inline(always)]
    fn assign(&mut self, node: Node, mask: u8, bits: u8) {
        let byte = &mut self.bytes[node as usize];
        let before = std::mem::replace(byte, *byte & !mask | bits);
        if !self.defers_stops && before & mask != bits {
            self.refresh_stops(node);
        }
    }

    fn refresh_stops(&mut self, node: Node) {
        let (cell, byte) = (self.layout.position(node), self.bytes[node as usize]);
        for direction in ones(sweep_directions(self.policy).into()) {
            let is_stop = byte & (1 << direction | sides_of(direction)) != 0;
            self.stops.set(self.stop_orders[direction as usize].index(cell), is_stop);
        }
    }

    /// Sets one straight direction's bit for `count` cells along it. The cells up to a scan's stop
    /// all share that stop, so one scan serves them all.
    fn refresh_line(
        &mut self,
        bitmaps: &ScanBitmaps,
        direction: usize,
        first: Position,
        count: u32,
    ) {
        let order = &bitmaps.orders[direction / 2];
        let (x, z) = DIRECTIONS[direction];
        let mut node = self.layout.node(first);
        let mut done = 0;
        while done < count {
            let reach = count - done + STRIDE;
            let stop = bitmaps.scan(
                order,
                order.index(first) + done,
                self.policy == DiagonalPolicy::Always,
                reach,
            );
            for passed in 0..stop.distance.min(count - done) {
                let left = stop.distance - passed;
                let is_dead_end = stop.is_wall && left <= STRIDE;
                if let Some(jump) = self.jumps.get_mut(2 * node as usize + direction / 4) {
                    *jump = if left > STRIDE { FAR } else { u8::from(!is_dead_end) * left as u8 };
                }
                self.assign(node, 1 << direction, u8::from(!is_dead_end) << direction);
                node = node.wrapping_add_signed(z * self.layout.stride as i32 + x);
            }
            done += stop.distance;
        }
    }
}
