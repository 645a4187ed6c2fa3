//! Where the latest edits fell, so that what was worked out before them need only look there.
//!
//! Invariant: every entry that was recorded for a generation after `complete_after` is still there.
//! Older ones are forgotten, and whoever needs them starts afresh.

use super::memory::Growable;

pub struct EditLog<T> {
    complete_after: f64,
    /// Oldest first, each with the generation that its edit led to.
    entries: Vec<(f64, T)>,
}

impl<T> EditLog<T> {
    /// A log that knows nothing of how a map came to be at this generation.
    pub fn starting_at(generation: f64) -> Self {
        Self { complete_after: generation, entries: Vec::new() }
    }

    /// Notes a part of the edit that leads to `generation`. The older half of a full log is dropped.
    pub fn record(&mut self, generation: f64, entry: T, capacity: usize) {
        if generation <= self.complete_after {
            return;
        }
        if self.entries.len() >= capacity {
            self.complete_after = self.entries[capacity / 2 - 1].0;
            self.entries.drain(..capacity / 2);
        }
        // An edit that is under way cannot fail any more.
        if self.entries.try_push((generation, entry)).is_err() {
            *self = Self::starting_at(generation);
        }
    }

    /// The newest entry, if it is a part of the edit that leads to `generation`.
    pub fn last_of(&mut self, generation: f64) -> Option<&mut T> {
        self.entries.last_mut().filter(|last| last.0 == generation).map(|last| &mut last.1)
    }

    /// The edits after `generation`, unless some are forgotten.
    pub fn after(&self, generation: f64) -> Option<&[(f64, T)]> {
        let first = self.entries.partition_point(|entry| entry.0 <= generation);
        (generation >= self.complete_after).then(|| &self.entries[first..])
    }

    pub fn heap_bytes(&self) -> usize {
        self.entries.heap_bytes()
    }
}
