//! A store with a slot for every node: the fastest, and reused from search to search.

use super::{Node, NodeState, Store};
use crate::base::memory::{self, AllocResult, Growable};

/// A navmesh gains nodes with every tile, so its stores leave room for them, untouched until it is
/// needed. Other maps keep their size, and each kind of map is a binary of its own.
const HAS_HEADROOM: bool = cfg!(feature = "navmesh");

const NODES_PER_PART: usize = 1 << 15;

#[derive(Default)]
pub struct DenseStore {
    states: Vec<NodeState>,
    parents: Vec<Node>,
    /// The slots to put back, so that a reset costs what the last search did and not the whole map.
    touched: Vec<Node>,
    /// If not 0, `touched` is not kept, and a reset puts back this many slots from the first.
    untracked: usize,
}

impl DenseStore {
    /// Until the next reset, saves the bookkeeping of a search that will cover its whole map.
    pub fn stop_tracking(&mut self, node_count: usize) {
        self.untracked = node_count;
    }

    /// Does a small part of what a first reset does, and says whether nothing of that is left.
    pub fn cover_some(&mut self, node_count: usize) -> AllocResult<bool> {
        self.reserve(node_count)?;
        self.cover(node_count.min(self.states.len() + NODES_PER_PART))?;
        Ok(self.states.len() >= node_count)
    }

    fn reserve(&mut self, node_count: usize) -> AllocResult {
        if self.states.capacity().min(self.parents.capacity()) < node_count {
            // Freed first, so that the old and new arrays never add up.
            *self = Self::default();
            let capacity = node_count + if HAS_HEADROOM { node_count / 2 } else { 0 };
            self.parents = memory::with_capacity(capacity)?;
            self.states = memory::with_capacity(capacity)?;
        }
        Ok(())
    }

    /// The states and parents of `count` nodes in a row.
    pub fn stretch(&self, first: Node, count: usize) -> (&[NodeState], &[Node]) {
        (&self.states[first as usize..][..count], &self.parents[first as usize..][..count])
    }
}

impl Store for DenseStore {
    fn reset(&mut self, node_count: usize) -> AllocResult {
        self.reserve(node_count)?;
        self.cover(node_count)?;
        if self.untracked > 0 {
            self.states[..std::mem::take(&mut self.untracked)].fill(NodeState::UNREACHED);
        }
        for &node in &self.touched {
            self.states[node as usize] = NodeState::UNREACHED;
        }
        self.touched.clear_for_reuse();
        Ok(())
    }

    #[inline(always)]
    fn cover(&mut self, node_count: usize) -> AllocResult {
        if self.states.len() < node_count {
            self.parents.extend_to(node_count, 0)?;
            self.states.extend_to(node_count, NodeState::UNREACHED)?;
        }
        Ok(())
    }

    fn state(&self, node: Node) -> NodeState {
        self.states[node as usize]
    }

    fn three_states(&self, first: Node) -> [NodeState; 3] {
        let states = &self.states[first as usize..first as usize + 3];
        [states[0], states[1], states[2]]
    }

    fn parent(&self, node: Node) -> Node {
        self.parents[node as usize]
    }

    #[inline(always)]
    fn reach(&mut self, node: Node, parent: Node, cost: f64) -> AllocResult {
        if self.untracked == 0 {
            self.touched.try_push(node)?;
        }
        self.states[node as usize] = NodeState::open(cost);
        self.parents[node as usize] = parent;
        Ok(())
    }

    fn close(&mut self, node: Node) -> f64 {
        self.states[node as usize].close()
    }

    fn heap_bytes(&self) -> usize {
        self.states.heap_bytes() + self.parents.heap_bytes() + self.touched.heap_bytes()
    }
}

#[cfg(all(test, feature = "navmesh"))]
mod tests {
    use super::*;

    #[test]
    fn a_map_that_grows_a_little_keeps_its_arrays_and_finds_them_clean() {
        let mut store = DenseStore::default();
        store.reset(100_000).unwrap();
        let capacity = store.states.capacity();
        for node_count in (100_000..140_000).step_by(1000) {
            store.reach(node_count as Node - 1, 0, 1.0).unwrap();
            store.reset(node_count + 1000).unwrap();
            assert_eq!(
                (store.states.capacity(), store.states.len()),
                (capacity, node_count + 1000)
            );
            assert!(store.states.iter().all(|state| !state.is_reached()));
        }
    }
}
