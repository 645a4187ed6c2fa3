//! Dial's bucket queue ("Algorithm 360: Shortest-Path Forest with Topological Ordering", 1969), for
//! searches without estimates.
//!
//! Invariant: a bucket is no wider than the cheapest step, so no node can improve on another in its own
//! bucket, and nothing is ever sorted. Costs come out the same as with the other queues, but nodes of
//! nearly equal cost are visited in another order.

use super::queue::bucket_of;
use super::{Entry, Node, Queue};
use crate::base::memory::{self, AllocResult, Growable};

/// Past this, the queue would spend its time on empty buckets.
const MAX_BUCKETS: f64 = 2000.0;

/// With more to a usual step, most of the buckets would be empty.
const MAX_BUCKETS_PER_STEP: f64 = 100.0;

#[derive(Default)]
pub struct DialQueue {
    buckets_per_unit: f64,
    /// A ring that reaches past the most expensive step, and is a power of two long.
    buckets: Vec<Vec<Node>>,
    next_slot: usize,
    waiting: usize,
    current: Vec<Node>,
}

impl DialQueue {
    /// `None` if the steps differ too widely for this queue.
    pub fn for_steps(min_step: f64, usual_step: f64, max_step: f64) -> AllocResult<Option<Self>> {
        // A little narrower than a step, to be safe from rounding.
        let buckets_per_unit = 1.001 / min_step;
        let reach = max_step * buckets_per_unit;
        if !(0.0..MAX_BUCKETS).contains(&reach) || usual_step > MAX_BUCKETS_PER_STEP * min_step {
            return Ok(None);
        }
        let buckets = memory::filled(Vec::new(), (reach as usize + 3).next_power_of_two())?;
        Ok(Some(Self { buckets_per_unit, buckets, ..Self::default() }))
    }

    #[inline(always)]
    fn slot_of(&self, bucket: u64) -> usize {
        bucket as usize & (self.buckets.len() - 1)
    }
}

impl Queue for DialQueue {
    #[inline(always)]
    fn push(&mut self, entry: Entry) -> AllocResult {
        let slot = self.slot_of(bucket_of(entry, self.buckets_per_unit));
        self.waiting += 1;
        self.buckets[slot].try_push(entry.node())
    }

    /// Adds nothing if the node stays in its bucket. That cannot be predicted, so there is no branch.
    #[inline(always)]
    fn decrease(&mut self, entry: Entry, old_priority: f64) -> AllocResult {
        let old = Entry::new(old_priority, 0, entry.node());
        let [new, old] = [entry, old].map(|entry| bucket_of(entry, self.buckets_per_unit));
        let slot = self.slot_of(new);
        let bucket = &mut self.buckets[slot];
        bucket.try_push(entry.node())?;
        bucket.truncate(bucket.len() - usize::from(new == old));
        self.waiting += usize::from(new != old);
        Ok(())
    }

    fn pop(&mut self, is_open: impl Fn(Node) -> bool) -> AllocResult<Option<Node>> {
        loop {
            match self.current.pop() {
                Some(node) if is_open(node) => return Ok(Some(node)),
                Some(_) => continue,
                None if self.waiting == 0 => return Ok(None),
                None => {}
            }
            std::mem::swap(&mut self.current, &mut self.buckets[self.next_slot]);
            self.next_slot = self.slot_of(self.next_slot as u64 + 1);
            self.waiting -= self.current.len();

            // Dropped without a branch, since which entries are outdated cannot be predicted.
            let mut kept = 0;
            for index in 0..self.current.len() {
                let node = self.current[index];
                self.current[kept] = node;
                kept += usize::from(is_open(node));
            }
            self.current.truncate(kept);
        }
    }

    fn upcoming(&self) -> &[Node] {
        &self.current
    }

    fn clear(&mut self) {
        self.buckets.iter_mut().for_each(Vec::clear);
        self.current.clear();
        (self.next_slot, self.waiting) = (0, 0);
    }

    fn heap_bytes(&self) -> usize {
        self.current.heap_bytes() + self.buckets.iter().map(Growable::heap_bytes).sum::<usize>()
    }
}
