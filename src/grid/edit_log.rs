//! Where the latest edits fell, so that what was worked out before them need only look there.
//!
//! Invariant: every cell that changed after generation `complete_after` lies in an entry that is no
//! older than that change. Older edits are forgotten, and whoever needs them starts afresh.

use crate::base::memory::Growable;
use crate::cells::{Footprint, Layout, Position};

/// An entry takes in further cells of its edit while it stays within this many a side.
const MAX_SIDE: i32 = 8;

const MIN_ENTRIES: usize = 32;
const MAX_ENTRIES: usize = 4096;
const CELLS_PER_ENTRY: usize = 256;

/// A rectangle around cells that one edit changed.
#[derive(Clone, Copy)]
pub struct EditedBox {
    generation: f64,
    low: Position,
    high: Position,
}

impl EditedBox {
    /// The lowest and highest cell that the edit may have opened, closed or weighted for this agent.
    /// The lowest may lie outside the grid.
    pub fn covering(&self, footprint: Footprint) -> [Position; 2] {
        [self.low.moved((-1, -1), footprint.size as i32 - 1), self.high]
    }

    /// The fewest steps from `cell` to one whose way in the edit may have changed.
    pub fn steps_from(&self, cell: Position, footprint: Footprint) -> i32 {
        let [low, high] = self.covering(footprint);
        let gap = (low.x - cell.x).max(cell.x - high.x).max(low.z - cell.z).max(cell.z - high.z);
        // A diagonal step depends on the cells beside it.
        (gap - 1).max(0)
    }
}

#[derive(Default)]
pub struct EditLog {
    complete_after: f64,
    /// Oldest first.
    entries: Vec<EditedBox>,
}

impl EditLog {
    /// Notes a cell changed by the edit that leads to `generation`.
    pub fn record(&mut self, generation: f64, cell: Position, layout: &Layout) {
        if generation <= self.complete_after {
            return;
        }
        if let Some(last) = self.entries.last_mut().filter(|last| last.generation == generation) {
            let low = Position { x: last.low.x.min(cell.x), z: last.low.z.min(cell.z) };
            let high = Position { x: last.high.x.max(cell.x), z: last.high.z.max(cell.z) };
            if (high.x - low.x).max(high.z - low.z) < MAX_SIDE {
                (last.low, last.high) = (low, high);
                return;
            }
        }
        let capacity = (layout.size() / CELLS_PER_ENTRY).clamp(MIN_ENTRIES, MAX_ENTRIES);
        if self.entries.len() == capacity {
            self.complete_after = self.entries[capacity / 2 - 1].generation;
            self.entries.drain(..capacity / 2);
        }
        // An edit that is under way cannot fail any more.
        if self.entries.try_push(EditedBox { generation, low: cell, high: cell }).is_err() {
            self.forget_through(generation);
        }
    }

    /// Gives up on all edits up to the one that leads to `generation`.
    pub fn forget_through(&mut self, generation: f64) {
        self.complete_after = generation;
        self.entries.clear();
    }

    /// The edits after `generation`, unless some are forgotten.
    pub fn after(&self, generation: f64) -> Option<&[EditedBox]> {
        let first = self.entries.partition_point(|entry| entry.generation <= generation);
        (generation >= self.complete_after).then(|| &self.entries[first..])
    }

    pub fn heap_bytes(&self) -> usize {
        self.entries.heap_bytes()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_holds_every_later_change_or_says_that_it_does_not() {
        let (random, layout) = (&mut fastrand::Rng::with_seed(1), Layout::new(60, 60));
        let (mut log, mut changes, mut answered) = (EditLog::default(), Vec::new(), 0);
        for generation in 1..400 {
            for _ in 0..[1, 2, 9, 70][random.usize(..30).saturating_sub(26)] {
                let cell = Position { x: random.i32(0..60), z: random.i32(0..20) };
                log.record(generation.into(), cell, &layout);
                changes.push((generation, cell));
            }
            assert!(log.entries.len() <= MIN_ENTRIES);
            let since = generation - random.i32(0..20).min(generation);
            let Some(boxes) = log.after(since.into()) else { continue };
            answered += 1;
            for &(_, cell) in changes.iter().filter(|change| change.0 > since) {
                assert!(boxes.iter().any(|edited| edited.steps_from(cell, Footprint::CELL) == 0));
            }
        }
        assert!((150..390).contains(&answered), "{answered}");
    }
}
