//! An overlay graph (Holzer, Schulz and Wagner, "Engineering Multilevel Overlay Graphs for Shortest-Path
//! Queries", 2008). The map is cut into square blocks that share their border lines. Some cells of each
//! line are *gates*, and each block stores the cheapest routes between its gates, as *arcs*. A search
//! crosses most blocks by one arc, and goes cell by cell only near its ends.
//!
//! | Kind | Blocks | Gates | Routes |
//! | --- | --- | --- | --- |
//! | Exact | 15 cells | All that a cheapest route can use | The cheapest |
//! | Sparse | 15 cells, and 60 | A few, as in HPA*. Those of large blocks are gates of small ones too. | Nearly so |
//!
//! Invariant: a block follows from the terrain alone. It is built when it is first needed, and dropped
//! when one of its cells or gates changes, so no answer depends on which blocks there are.

mod bellman_ford;
mod block;
mod gates;
mod short_routes;
mod space;

pub use space::{Detail, OverlaySpace};

use crate::base::bits::low_bits;
use crate::base::lru::HeapBytes;
use crate::base::memory::{self, AllocResult, Growable};
use crate::cells::{Layout, Position, Rect};
use crate::grid::agent::AgentProfile;
use crate::grid::view::View;
use crate::search::Node;
use bellman_ford::BellmanFord;
use block::{Block, Gates, Square};
use gates::{Line, Spacing};
use std::cell::RefCell;

/// The side of a small block, in steps. With it, a line of a large block fits one word.
const SIDE: i32 = 15;

/// A large block has 2² small ones on a side.
const LEVEL_SHIFT: usize = 2;

const SPACINGS: [Spacing; 2] =
    [Spacing { depth: 4, detour: 1.2 }, Spacing { depth: 8, detour: 1.55 }];

#[derive(Clone, Copy, PartialEq)]
pub enum OverlayKind {
    Exact,
    Sparse,
}

impl OverlayKind {
    fn levels(self) -> usize {
        if self == Self::Exact { 1 } else { SPACINGS.len() }
    }

    /// How far outside a block a cell may lie, and still bear on its gates.
    fn depth(self, level: usize) -> i32 {
        if self == Self::Exact { gates::EXACT_DEPTH } else { SPACINGS[level].depth }
    }
}

/// How the blocks of one size are laid out. A block's `Position` is its column and row.
#[derive(Clone, Copy)]
struct Tiling {
    side: i32,
    last: Position,
}

impl Tiling {
    fn new(layout: &Layout, level: usize) -> Self {
        let (side, last) = (SIDE << (LEVEL_SHIFT * level), layout.bounds().high);
        Self { side, last: Position { x: (last.x - 1) / side, z: (last.z - 1) / side } }
    }

    fn count(self) -> usize {
        self.index(self.last) + 1
    }

    fn index(self, block: Position) -> usize {
        (block.z * (self.last.x + 1) + block.x) as usize
    }

    fn all(self) -> Rect {
        Rect { low: Position::default(), high: self.last }
    }

    fn square(self, block: Position) -> Square {
        Square { low: Position { x: block.x * self.side, z: block.z * self.side }, side: self.side }
    }

    /// The blocks that hold any of some cells.
    #[inline(always)]
    fn blocks_over(self, Rect { low, high }: Rect) -> Rect {
        let low = Position { x: (low.x - 1) / self.side, z: (low.z - 1) / self.side };
        let high = Position { x: high.x / self.side, z: high.z / self.side };
        Rect { low, high }.clipped_to(self.all())
    }
}

#[derive(Default)]
struct Slot {
    block: Option<Block>,
    /// Whether there is a block, and its gates are known to be right.
    is_current: bool,
    /// The gates of its first line along x, and of that along z, if they are known.
    lines: [Option<u64>; 2],
}

struct Level {
    tiling: Tiling,
    slots: Vec<Slot>,
    /// Every block before this one is current.
    first_stale: usize,
}

pub struct Overlay {
    pub profile: AgentProfile,
    pub kind: OverlayKind,
    /// From the small blocks to the large.
    levels: Vec<Level>,
    block_bytes: usize,
}

thread_local! {
    /// Scratch that all overlays share.
    static SOLVER: RefCell<Option<BellmanFord>> = const { RefCell::new(None) };
}

fn with_solver<T>(job: impl FnOnce(&mut BellmanFord) -> AllocResult<T>) -> AllocResult<T> {
    SOLVER.with_borrow_mut(|solver| match solver {
        Some(solver) => job(solver),
        none => job(none.insert(BellmanFord::new()?)),
    })
}

impl Overlay {
    pub fn new(profile: AgentProfile, kind: OverlayKind, layout: &Layout) -> AllocResult<Self> {
        let mut levels = memory::with_capacity(kind.levels())?;
        for level in 0..kind.levels() {
            let tiling = Tiling::new(layout, level);
            let slots = memory::collected((0..tiling.count()).map(|_| Slot::default()))?;
            levels.push(Level { tiling, slots, first_stale: 0 });
        }
        Ok(Self { profile, kind, levels, block_bytes: 0 })
    }

    /// Catches up with a change to one cell of the terrain.
    pub fn update(&mut self, layout: &Layout, changed: Node) {
        let high = layout.position(changed);
        let changed =
            Rect { low: high.moved((1, 1), 1 - self.profile.footprint.size as i32), high };
        for (index, Level { tiling, slots, first_stale }) in self.levels.iter_mut().enumerate() {
            let depth = self.kind.depth(index);
            for block in tiling.blocks_over(changed.grown(depth, depth)).cells() {
                let (square, slot) = (tiling.square(block), &mut slots[tiling.index(block)]);
                let (across, along) = changed.gap(square.rect());
                if across == 0 && along == 0 {
                    self.block_bytes -= slot.block.take().map_or(0, |block| block.heap_bytes());
                }
                let (x, z) = changed.gap(Rect::of(square.low));
                for (line, (beside, away)) in slot.lines.iter_mut().zip([(across, z), (along, x)]) {
                    *line = line.filter(|_| beside.max(away) > depth as u32);
                }
                slot.is_current = false;
                *first_stale = tiling.index(block).min(*first_stale);
            }
        }
    }

    /// Builds one block, and says whether all are now current.
    pub fn build_some(&mut self, view: &View) -> AllocResult<bool> {
        let mut has_built = false;
        for level in 0..self.levels.len() {
            let tiling = self.levels[level].tiling;
            for index in self.levels[level].first_stale..tiling.count() {
                self.levels[level].first_stale = index;
                if self.levels[level].slots[index].is_current {
                    continue;
                }
                if has_built {
                    return Ok(false);
                }
                let columns = tiling.last.x + 1;
                let block = Position { x: index as i32 % columns, z: index as i32 / columns };
                self.refresh(view, level, block)?;
                has_built = true;
            }
            self.levels[level].first_stale = tiling.count();
        }
        Ok(true)
    }

    /// The view must avoid no cell within the level's depth of the block.
    #[inline(always)]
    fn block(&mut self, view: &View, level: usize, block: Position) -> AllocResult<&Block> {
        let index = self.levels[level].tiling.index(block);
        if !self.levels[level].slots[index].is_current {
            self.refresh(view, level, block)?;
        }
        self.levels[level].slots[index].block.as_ref().ok_or(memory::OutOfMemory)
    }

    #[cold]
    fn refresh(&mut self, view: &View, level: usize, block: Position) -> AllocResult {
        let tiling = self.levels[level].tiling;
        let mut gates: Gates = [0; 4];
        for (line, (x, z)) in [(0, 0), (0, 1), (0, 0), (1, 0)].into_iter().enumerate() {
            gates[line] = self.line_gates(view, level, block.moved((x, z), 1), line / 2)?;
        }
        for (line, end) in [(2, 0), (3, tiling.side)] {
            gates[0] |= (gates[line] & 1) << end;
            gates[1] |= (gates[line] >> tiling.side) << end;
            gates[line] &= low_bits(tiling.side as u32) - 1;
        }

        let slot = &mut self.levels[level].slots[tiling.index(block)];
        if slot.block.as_ref().is_none_or(|known| known.gates != gates) {
            let (square, is_exact) = (tiling.square(block), self.kind == OverlayKind::Exact);
            let built = with_solver(|solver| Block::build(view, square, gates, is_exact, solver))?;
            self.block_bytes += built.heap_bytes();
            self.block_bytes -= slot.block.replace(built).map_or(0, |block| block.heap_bytes());
        }
        slot.is_current = true;
        Ok(())
    }

    /// The gates of a block's first line along x (axis 0) or along z. The map's edges have none.
    fn line_gates(
        &mut self,
        view: &View,
        level: usize,
        block: Position,
        axis: usize,
    ) -> AllocResult<u64> {
        let tiling = self.levels[level].tiling;
        if !tiling.all().contains(block) || [block.z, block.x][axis] == 0 {
            return Ok(0);
        }
        if let Some(gates) = self.levels[level].slots[tiling.index(block)].lines[axis] {
            return Ok(gates);
        }
        let (first, along) = tiling.square(block).line(2 * axis);
        let mut gates = 0;
        if level == 0 {
            for offset in 0..SIDE + 1 {
                let cell = first.moved(along, offset);
                let is_open = view.layout.contains(cell) && view.is_open(view.layout.node(cell));
                gates |= u64::from(is_open) << offset;
            }
        } else {
            let corner = Position { x: block.x << LEVEL_SHIFT, z: block.z << LEVEL_SHIFT };
            for part in 0..1 << LEVEL_SHIFT {
                let below = self.line_gates(view, level - 1, corner.moved(along, part), axis)?;
                gates |= below << (part * SIDE);
            }
        }
        let line = Line { first, along, length: tiling.side };
        let gates = with_solver(|solver| match self.kind {
            OverlayKind::Exact => gates::pick_exact(view, line, gates, solver),
            OverlayKind::Sparse => gates::pick_sparse(view, line, gates, SPACINGS[level], solver),
        })?;
        self.levels[level].slots[tiling.index(block)].lines[axis] = Some(gates);
        Ok(gates)
    }
}

impl HeapBytes for Overlay {
    fn heap_bytes(&self) -> usize {
        self.block_bytes + self.levels.iter().map(|level| level.slots.heap_bytes()).sum::<usize>()
    }
}
