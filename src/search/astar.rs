//! A* (Hart, Nilsson and Raphael, "A Formal Basis for the Heuristic Determination of Minimum Cost
//! Paths", 1968), budgeted and resumable. With no estimates it is Dijkstra's algorithm, and a blocking
//! search is one step with no budget.
//!
//! Invariant: nodes are expanded in order of cost plus estimate, then rank, then number, and a closed
//! node is never opened again. So a node's cost is the cheapest when it is expanded, provided that the
//! heuristic is consistent: no estimate falls by more than the step costs.

use super::{Entry, Node, Queue, Store};
use crate::base::memory::{self, AllocResult, Growable, OutOfMemory};

/// A budget that no search uses up.
pub const UNLIMITED: u32 = u32::MAX;

/// A map as one search sees it. It is passed to each step, so a paused search borrows nothing.
pub trait Space {
    type Error: From<OutOfMemory>;

    /// Sees each node once, when its cost is final, and says whether the search ends there.
    fn visit(&mut self, node: Node, cost: f64) -> Result<bool, Self::Error>;

    /// Calls [`Frontier::reach`] for each successor to which `node` offers a strictly cheaper way.
    /// Steps are directed: a search from the goals backward offers predecessors.
    fn expand<Q: Queue, S: Store>(
        &mut self,
        node: Node,
        cost: f64,
        frontier: &mut Frontier<Q, S>,
    ) -> Result<(), Self::Error>;
}

/// The heuristic (*h*): what is thought to remain from a node to the goal.
#[derive(Clone, Copy, Debug, Default)]
pub struct Estimate {
    pub remaining: f64,
    /// Breaks ties between equal totals; the lowest goes first.
    pub rank: u32,
}

impl Estimate {
    /// Breaks ties toward the node with less to go, as far as an `f32` can tell.
    pub fn ranked(remaining: f64) -> Self {
        Self { remaining, rank: (remaining as f32).to_bits() }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Progress {
    /// The budget ran out while open nodes remain.
    #[default]
    Paused,
    Found {
        goal: Node,
        cost: f64,
    },
    Exhausted,
}

/// The open list and the node store, through which a [`Space`] offers successors.
#[derive(Default)]
pub struct Frontier<Q, S> {
    pub store: S,
    pub queue: Q,
}

impl<Q: Queue, S: Store> Frontier<Q, S> {
    pub fn improves(&self, node: Node, cost: f64) -> bool {
        self.store.state(node).is_improved_by(cost)
    }

    /// Records a way to `node` that [`improves`](Self::improves) on what is known.
    #[inline(always)]
    pub fn reach(
        &mut self,
        node: Node,
        parent: Node,
        cost: f64,
        estimate: Estimate,
    ) -> AllocResult {
        debug_assert!(self.improves(node, cost));
        self.store.reach(node, parent, cost)?;
        self.queue.push(Entry::new(cost + estimate.remaining, estimate.rank, node))
    }
}

/// After an error, a search must [`restart`](Self::restart) before it is used again.
#[derive(Default)]
pub struct Search<Q, S> {
    /// The node that was next in line when the budget ran out.
    held: Option<Node>,
    node_count: usize,
    visited: u32,
    progress: Progress,
    pub frontier: Frontier<Q, S>,
}

impl<Q: Queue, S: Store> Search<Q, S> {
    /// Begins anew, from all of `starts` at no cost, in a space of `node_count` nodes.
    pub fn restart(&mut self, node_count: usize, starts: &[Node]) -> AllocResult {
        self.held = None;
        self.node_count = node_count;
        self.visited = 0;
        self.progress = Progress::Paused;
        self.frontier.queue.clear();
        self.frontier.store.reset(node_count)?;
        for &start in starts {
            if self.frontier.improves(start, 0.0) {
                self.frontier.reach(start, start, 0.0, Estimate::default())?;
            }
        }
        Ok(())
    }

    /// Begins another stage in the same space. `visited` goes on counting.
    pub fn start_over(&mut self, start: Node) -> AllocResult {
        let visited = self.visited;
        self.restart(self.node_count, &[start])?;
        self.visited = visited;
        Ok(())
    }

    /// Expands up to `budget` more nodes.
    #[inline(never)]
    pub fn step<M: Space>(&mut self, space: &mut M, budget: u32) -> Result<Progress, M::Error> {
        if self.progress != Progress::Paused {
            return Ok(self.progress);
        }
        let mut spent = 0;
        let mut next = self.held.take();
        self.progress = loop {
            if next.is_none() {
                let Frontier { store, queue } = &mut self.frontier;
                next = queue.pop(|node| !store.state(node).is_closed())?;
            }
            let Some(node) = next.take() else {
                break Progress::Exhausted;
            };
            if spent == budget {
                self.held = Some(node);
                break Progress::Paused;
            }
            spent += 1;
            let cost = self.frontier.store.close(node);
            if space.visit(node, cost)? {
                break Progress::Found { goal: node, cost };
            }
            space.expand(node, cost, &mut self.frontier)?;
        };
        self.visited += spent;
        Ok(self.progress)
    }

    pub fn progress(&self) -> Progress {
        self.progress
    }

    /// How many nodes have been expanded, a goal included.
    pub fn visited(&self) -> u32 {
        self.visited
    }

    /// What a reached node was given as its parent.
    pub fn parent(&self, node: Node) -> Node {
        self.frontier.store.parent(node)
    }

    /// The nodes from a start to `end`.
    pub fn reconstruct_path(&self, end: Node) -> AllocResult<Vec<Node>> {
        let mut path = memory::with_capacity(64)?;
        let mut node = end;
        loop {
            path.try_push(node)?;
            let parent = self.frontier.store.parent(node);
            if parent == node {
                path.reverse();
                return Ok(path);
            }
            node = parent;
        }
    }

    pub fn heap_bytes(&self) -> usize {
        self.frontier.queue.heap_bytes() + self.frontier.store.heap_bytes()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::{BucketQueue, DenseStore, DialQueue, Heap, PagedStore};
    use fastrand::Rng;

    const NODES: usize = 200;

    /// A random directed graph, which notes the cost at which each node is expanded.
    struct Edges {
        edges: Vec<(Node, Node, f64)>,
        costs: Vec<f64>,
    }

    impl Space for Edges {
        type Error = OutOfMemory;

        fn visit(&mut self, node: Node, cost: f64) -> AllocResult<bool> {
            assert!(std::mem::replace(&mut self.costs[node as usize], cost).is_infinite());
            Ok(false)
        }

        fn expand<Q: Queue, S: Store>(
            &mut self,
            node: Node,
            cost: f64,
            frontier: &mut Frontier<Q, S>,
        ) -> AllocResult {
            for &(_, to, step) in self.edges.iter().filter(|edge| edge.0 == node) {
                if frontier.improves(to, cost + step) {
                    frontier.reach(to, node, cost + step, Estimate::default())?;
                }
            }
            Ok(())
        }
    }

    fn equals_bellman_ford<Q: Queue + Default, S: Store + Default>(queue: Q) {
        let mut search = Search::<Q, S>::default();
        search.frontier.queue = queue;
        for seed in 0..30 {
            let mut random = Rng::with_seed(seed);
            let mut node = || random.u32(..NODES as Node);
            let edges: Vec<_> =
                (0..2 * NODES).map(|_| (node(), node(), 1.0 + f64::from(node()) / 8.0)).collect();
            let mut expected = vec![f64::INFINITY; NODES];
            expected[0] = 0.0;
            for &(from, to, step) in edges.iter().cycle().take(NODES * edges.len()) {
                expected[to as usize] = expected[to as usize].min(expected[from as usize] + step);
            }

            let mut space = Edges { edges, costs: vec![f64::INFINITY; NODES] };
            search.restart(NODES, &[0]).unwrap();
            while search.step(&mut space, random.u32(..9)).unwrap() == Progress::Paused {}
            assert_eq!(space.costs, expected, "seed {seed}");
            let reached = expected.iter().filter(|cost| cost.is_finite()).count();
            assert_eq!(search.visited() as usize, reached);
        }
    }

    #[test]
    fn every_queue_and_store_finds_the_cheapest_costs_in_any_slices() {
        equals_bellman_ford::<_, DenseStore>(BucketQueue::default());
        equals_bellman_ford::<_, PagedStore>(Heap::default());
        equals_bellman_ford::<_, DenseStore>(
            DialQueue::for_steps(1.0, 26.0, 26.0).unwrap().unwrap(),
        );
    }
}
