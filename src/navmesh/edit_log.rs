//! Where the latest commits changed the ground, so that a crowd need only look there.
//!
//! Invariant: every change to the ground after revision `complete_after` lies within an entry, in XZ.

use crate::base::memory::Growable;
use crate::geometry::{Bounds, MAX_COORDINATE, Point};

const MAX_ENTRIES: usize = 128;

pub struct EditLog {
    complete_after: f64,
    /// Oldest first, each with the revision that it led to.
    entries: Vec<(f64, Bounds)>,
}

impl Default for EditLog {
    /// A mesh that was loaded knows nothing of the commits before its first.
    fn default() -> Self {
        Self { complete_after: f64::INFINITY, entries: Vec::new() }
    }
}

impl EditLog {
    pub fn begin_commit(&mut self, revision: f64) {
        self.complete_after = self.complete_after.min(revision - 1.0);
    }

    pub fn record(&mut self, revision: f64, bounds: Bounds) {
        if self.entries.len() == MAX_ENTRIES {
            self.complete_after = self.entries[MAX_ENTRIES / 2 - 1].0;
            self.entries.drain(..MAX_ENTRIES / 2);
        }
        let column = bounds.expanded(Point { y: 2.0 * MAX_COORDINATE, ..Point::default() });
        if self.entries.try_push((revision, column)).is_err() {
            self.complete_after = revision;
        }
    }

    pub fn may_have_touched(&self, revision: f64, bounds: &Bounds) -> bool {
        let mut later = self.entries.iter().rev().take_while(|entry| entry.0 > revision);
        revision < self.complete_after || later.any(|entry| entry.1.intersects(bounds))
    }
}
