//! Dijkstra's algorithm ("A Note on Two Problems in Connexion with Graphs", 1959) over any [`View`]:
//! forward for ranges, and backward for flow fields.
//!
//! Invariant: a node is visited once, at its cheapest cost. Backward, its parent is the cheapest of the
//! nodes that bear that cost out, and of those the lowest, whichever queue is used.

use super::view::{StepCosts, StepSink, View};
use crate::base::memory::{AllocResult, OutOfMemory};
use crate::cells::relax_around;
use crate::geometry::Point;
use crate::search::{
    BlockingSearch, DialQueue, Estimate, Frontier, Node, Queue, Space, Store, UNLIMITED, with_dial,
    with_search,
};

/// Shows `visit` every node that costs at most `max_cost` to reach from an open one, cheapest first.
pub fn spread_from(
    view: &impl View,
    node_count: usize,
    start: Node,
    max_cost: f64,
    visit: &mut dyn FnMut(Node, f64) -> AllocResult,
) -> AllocResult {
    with_search(|search| {
        search.frontier.queue.set_span(view.step_costs().usual);
        search.restart(node_count, &[start])?;
        search.step(&mut Forward { view, max_cost, visit }, UNLIMITED).map(drop)
    })
}

/// Leaves in the store of `search` each node's cost to some open goals, and its next step. Says whether
/// any step added nothing to a cost, in which case the parents depend on the order of the search.
pub fn fill_backward(
    view: &impl View,
    node_count: usize,
    goals: &[Node],
    max_cost: f64,
    search: &mut BlockingSearch,
) -> AllocResult<bool> {
    let StepCosts { least, usual, most } = view.step_costs();
    let mut space = Backward { view, max_cost, has_free_steps: false };
    match DialQueue::for_steps(least, usual, most)? {
        Some(dial) => with_dial(dial, search, |search| {
            search.restart(node_count, goals)?;
            search.frontier.store.stop_tracking(node_count);
            search.step(&mut space, UNLIMITED).map(drop)
        })?,
        None => {
            search.frontier.queue.set_span(usual);
            search.restart(node_count, goals)?;
            search.step(&mut space, UNLIMITED)?;
        }
    }
    Ok(space.has_free_steps)
}

struct Forward<'a, V> {
    view: &'a V,
    max_cost: f64,
    visit: &'a mut dyn FnMut(Node, f64) -> AllocResult,
}

impl<V: View> Space for Forward<'_, V> {
    type Error = OutOfMemory;

    fn visit(&mut self, node: Node, cost: f64) -> AllocResult<bool> {
        if cost <= self.max_cost {
            (self.visit)(node, cost)?;
        }
        Ok(cost > self.max_cost)
    }

    fn expand<Q: Queue, S: Store>(
        &mut self,
        node: Node,
        cost: f64,
        frontier: &mut Frontier<Q, S>,
    ) -> AllocResult {
        if self.view.nodes().is_stop(node) {
            return Ok(());
        }
        self.view.steps::<false>(node, &mut Successors { node, cost, frontier })
    }
}

struct Successors<'a, Q, S> {
    node: Node,
    cost: f64,
    frontier: &'a mut Frontier<Q, S>,
}

impl<Q: Queue, S: Store> StepSink for Successors<'_, Q, S> {
    #[inline(always)]
    fn wants(&self, next: Node, step: f64) -> bool {
        self.frontier.improves(next, self.cost + step)
    }

    #[inline(always)]
    fn wants_around(&self, stride: u32, steps: &[f64; 8]) -> u8 {
        relax_around::<false>(&self.frontier.store, self.node, stride, self.cost, steps).1
    }

    #[inline(always)]
    fn take(&mut self, next: Node, step: f64, _: impl FnOnce() -> Point) -> AllocResult {
        self.frontier.reach(next, self.node, self.cost + step, Estimate::default())
    }
}

struct Backward<'a, V> {
    view: &'a V,
    max_cost: f64,
    has_free_steps: bool,
}

impl<V: View> Space for Backward<'_, V> {
    type Error = OutOfMemory;

    fn visit(&mut self, _: Node, _: f64) -> AllocResult<bool> {
        Ok(false)
    }

    #[inline(always)]
    fn expand<Q: Queue, S: Store>(
        &mut self,
        node: Node,
        cost: f64,
        frontier: &mut Frontier<Q, S>,
    ) -> AllocResult {
        let view = self.view;
        view.steps::<true>(node, &mut Predecessors { space: self, node, cost, frontier })
    }
}

struct Predecessors<'a, 'b, V, Q, S> {
    space: &'a mut Backward<'b, V>,
    node: Node,
    cost: f64,
    frontier: &'a mut Frontier<Q, S>,
}

impl<V: View, Q: Queue, S: Store> StepSink for Predecessors<'_, '_, V, Q, S> {
    #[inline(always)]
    fn wants(&self, before: Node, step: f64) -> bool {
        self.cost + step <= self.frontier.store.state(before).cost_to_beat()
    }

    #[inline(always)]
    fn wants_around(&self, stride: u32, steps: &[f64; 8]) -> u8 {
        relax_around::<true>(&self.frontier.store, self.node, stride, self.cost, steps).1
    }

    #[inline(always)]
    fn take(&mut self, before: Node, step: f64, _: impl FnOnce() -> Point) -> AllocResult {
        let total = self.cost + step;
        if total > self.space.max_cost || self.space.view.nodes().is_stop(before) {
            return Ok(());
        }
        self.space.has_free_steps |= total == self.cost;
        if self.frontier.improves(before, total) {
            return self.frontier.reach(before, self.node, total, Estimate::default());
        }
        let store = &mut self.frontier.store;
        let parent = store.parent(before);
        if total > self.cost && (self.cost, self.node) < (store.state(parent).cost(), parent) {
            store.reach(before, self.node, total)?;
        }
        Ok(())
    }
}
