//! What the kernel asks of a priority queue.

use super::Node;
use crate::base::memory::AllocResult;

/// A queued node. Entries order by priority, then rank, then node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Entry {
    /// The bits of a float that is not negative, which order as the float does.
    priority: u64,
    rank_and_node: u64,
}

impl Entry {
    pub fn new(priority: f64, rank: u32, node: Node) -> Self {
        debug_assert!(priority.is_sign_positive());
        Self {
            priority: priority.to_bits(),
            rank_and_node: u64::from(rank) << 32 | u64::from(node),
        }
    }

    pub fn priority(self) -> f64 {
        f64::from_bits(self.priority)
    }

    pub fn node(self) -> Node {
        self.rank_and_node as Node
    }

    /// The same as `<`, without a branch to mispredict on ties.
    pub fn precedes(self, other: Self) -> bool {
        self.priority < other.priority + u64::from(self.rank_and_node < other.rank_and_node)
    }
}

/// Adding this leaves a rounded value in the low bits, which is cheaper than a cast in wasm.
const ROUNDER: f64 = (1u64 << 52) as f64;

/// The bucket of priority 0. Its low bits are all clear.
pub(super) const FIRST_BUCKET: u64 = ROUNDER.to_bits();

pub(super) fn bucket_of(entry: Entry, buckets_per_unit: f64) -> u64 {
    (entry.priority() * buckets_per_unit + ROUNDER).to_bits()
}

/// A node is queued again whenever its cost improves, so a queue holds outdated entries too.
pub trait Queue {
    fn push(&mut self, entry: Entry) -> AllocResult;

    /// The same for a node that may be waiting at `old_priority`, which is infinite if it is not.
    #[inline(always)]
    fn decrease(&mut self, entry: Entry, _old_priority: f64) -> AllocResult {
        self.push(entry)
    }

    /// Removes and returns the first node that `is_open`, dropping outdated entries on the way.
    fn pop(&mut self, is_open: impl Fn(Node) -> bool) -> AllocResult<Option<Node>>;

    /// Nodes that `pop` is about to give, from the last to the first, as far as that is quick to tell.
    fn upcoming(&self) -> &[Node] {
        &[]
    }

    fn clear(&mut self);

    fn heap_bytes(&self) -> usize;
}
