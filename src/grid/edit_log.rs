//! A grid's entries in its [`EditLog`]: boxes around the cells that changed.

use crate::base::edit_log::EditLog;
use crate::cells::{Footprint, Layout, Position};

/// An entry takes in further cells of its edit while it stays within this many a side.
const MAX_SIDE: i32 = 8;

const MIN_ENTRIES: usize = 32;
const MAX_ENTRIES: usize = 4096;
const CELLS_PER_ENTRY: usize = 256;

/// A rectangle around cells that one edit changed.
#[derive(Clone, Copy)]
pub struct EditedBox {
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

impl EditLog<EditedBox> {
    /// Notes a cell changed by the edit that leads to `generation`.
    pub fn record_cell(&mut self, generation: f64, cell: Position, layout: &Layout) {
        if let Some(last) = self.last_of(generation) {
            let low = Position { x: last.low.x.min(cell.x), z: last.low.z.min(cell.z) };
            let high = Position { x: last.high.x.max(cell.x), z: last.high.z.max(cell.z) };
            if (high.x - low.x).max(high.z - low.z) < MAX_SIDE {
                (last.low, last.high) = (low, high);
                return;
            }
        }
        let capacity = (layout.size() / CELLS_PER_ENTRY).clamp(MIN_ENTRIES, MAX_ENTRIES);
        self.record(generation, EditedBox { low: cell, high: cell }, capacity);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_holds_every_later_change_or_says_that_it_does_not() {
        let (random, layout) = (&mut fastrand::Rng::with_seed(1), Layout::new(60, 60));
        let (mut log, mut changes, mut answered) = (EditLog::starting_at(0.0), Vec::new(), 0);
        for generation in 1..400 {
            for _ in 0..[1, 2, 9, 70][random.usize(..30).saturating_sub(26)] {
                let cell = Position { x: random.i32(0..60), z: random.i32(0..20) };
                log.record_cell(generation.into(), cell, &layout);
                changes.push((generation, cell));
            }
            assert!(log.heap_bytes() <= MIN_ENTRIES * size_of::<(f64, EditedBox)>());
            let since = generation - random.i32(0..20).min(generation);
            let Some(boxes) = log.after(since.into()) else { continue };
            answered += 1;
            for &(_, cell) in changes.iter().filter(|change| change.0 > since) {
                assert!(
                    boxes.iter().any(|(_, edited)| edited.steps_from(cell, Footprint::CELL) == 0)
                );
            }
        }
        assert!((150..390).contains(&answered), "{answered}");
    }
}
