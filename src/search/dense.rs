//! A store with a slot for every node: the fastest, and reused from search to search.

use super::store::UNREACHED;
use super::{Node, Store};
use crate::base::memory::{self, Allocated, Growable};

#[derive(Default)]
pub struct Dense {
    costs: Vec<f64>,
    parents: Vec<Node>,
    /// The slots to put back, so that a reset costs what the last search did and not the whole map.
    touched: Vec<Node>,
    /// If not 0, `touched` is not kept, and a reset puts back this many slots from the first.
    untracked: usize,
}

impl Dense {
    /// Until the next reset, saves the bookkeeping of a search that will cover its whole map.
    pub fn stop_tracking(&mut self, node_count: usize) {
        self.untracked = node_count;
    }

    /// The costs and parents of `count` nodes in a row.
    pub fn stretch(&self, first: Node, count: usize) -> (&[f64], &[Node]) {
        (&self.costs[first as usize..][..count], &self.parents[first as usize..][..count])
    }
}

impl Store for Dense {
    fn reset(&mut self, node_count: usize) -> Allocated {
        if self.costs.len() < node_count {
            // Freed first, so that the old and new arrays never add up.
            *self = Self::default();
            self.parents = memory::filled(0, node_count)?;
            self.costs = memory::filled(UNREACHED, node_count)?;
        }
        if self.untracked > 0 {
            self.costs[..std::mem::take(&mut self.untracked)].fill(UNREACHED);
        }
        for &node in &self.touched {
            self.costs[node as usize] = UNREACHED;
        }
        self.touched.clear_for_reuse();
        Ok(())
    }

    #[inline(always)]
    fn cover(&mut self, node_count: usize) -> Allocated {
        if self.costs.len() < node_count {
            self.parents.extend_to(node_count, 0)?;
            self.costs.extend_to(node_count, UNREACHED)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn cost(&self, node: Node) -> f64 {
        self.costs[node as usize]
    }

    #[inline(always)]
    fn three_costs(&self, first: Node) -> [f64; 3] {
        let costs = &self.costs[first as usize..first as usize + 3];
        [costs[0], costs[1], costs[2]]
    }

    #[inline(always)]
    fn parent(&self, node: Node) -> Node {
        self.parents[node as usize]
    }

    #[inline(always)]
    fn reach(&mut self, node: Node, parent: Node, cost: f64) -> Allocated {
        if self.untracked == 0 {
            self.touched.try_push(node)?;
        }
        self.costs[node as usize] = cost;
        self.parents[node as usize] = parent;
        Ok(())
    }

    #[inline(always)]
    fn close(&mut self, node: Node) -> f64 {
        let cost = &mut self.costs[node as usize];
        std::mem::replace(cost, -*cost)
    }

    fn heap_bytes(&self) -> usize {
        self.costs.heap_bytes() + self.parents.heap_bytes() + self.touched.heap_bytes()
    }
}
