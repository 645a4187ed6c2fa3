//! Dijkstra's algorithm ("A Note on Two Problems in Connexion with Graphs", 1959) over any [`View`]:
//! forward for ranges, and backward for flow fields.
//!
//! Invariant: a node is visited once, at its cheapest cost. Backward, its parent is the cheapest of the
//! nodes that bear that cost out, and of those the lowest, whichever queue is used.

use super::view::{StepCosts, StepSink, StepsInto, View};
use crate::base::bits::ones;
use crate::base::memory::{AllocResult, OutOfMemory};
use crate::cells::relax_around;
use crate::geometry::Point;
use crate::search::{
    BlockingSearch, DialQueue, Entry, Estimate, Frontier, Node, Queue, Space, Store, UNLIMITED,
    with_dial, with_search,
};

const BATCH: usize = 32;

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
    let (stride, offsets) =
        view.layout().map(|cells| (cells.stride, cells.offsets())).unwrap_or_default();
    let batch = Batch { entries: [StepsInto::default(); BATCH], left: 0, stride, offsets };
    let mut space = Backward { limits: Limits { view, max_cost, has_free_steps: false }, batch };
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
    Ok(space.limits.has_free_steps)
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
    limits: Limits<'a, V>,
    batch: Batch,
}

/// The steps into the nodes that are next in line, from the last to the first. Priced together, their square
/// roots overlap, where one node at a time would wait for each behind a mispredicted branch.
struct Batch {
    entries: [StepsInto; BATCH],
    left: usize,
    stride: u32,
    offsets: [i32; 8],
}

impl Batch {
    /// Moves on to the entry of a node that has just left the queue.
    #[inline(always)]
    fn seek(&mut self, view: &impl View, node: Node, queue: &impl Queue) {
        while self.left > 0 {
            self.left -= 1;
            if self.entries[self.left % BATCH].node == node {
                return;
            }
        }
        self.refill(view, node, queue.upcoming());
    }

    #[inline(never)]
    fn refill(&mut self, view: &impl View, node: Node, upcoming: &[Node]) {
        self.left = upcoming.len().min(BATCH - 1);
        let nodes = upcoming[upcoming.len() - self.left..].iter().chain([&node]);
        for (entry, &node) in self.entries.iter_mut().zip(nodes) {
            (entry.node, entry.moves) = (node, None);
        }
        view.price_steps(&mut self.entries[..=self.left]);
    }
}

struct Limits<'a, V> {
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
        let (view, batch) = (self.limits.view, &mut self.batch);
        if V::HAS_BATCHES {
            batch.seek(view, node, &frontier.queue);
        }
        let mut sink = Predecessors { space: &mut self.limits, node, cost, frontier };
        if !V::HAS_BATCHES {
            return view.steps::<true>(node, &mut sink);
        }
        let StepsInto { moves: Some(moves), costs, .. } = &batch.entries[batch.left % BATCH] else {
            return Self::expand_unpriced(&mut self.limits, node, cost, frontier);
        };
        for direction in ones((moves & sink.wants_around(batch.stride, costs)).into())
            .map(|bit| bit as usize % 8)
        {
            sink.take(
                node.wrapping_add_signed(batch.offsets[direction]),
                costs[direction],
                Point::default,
            )?;
        }
        Ok(())
    }
}

impl<V: View> Backward<'_, V> {
    #[inline(never)]
    fn expand_unpriced<Q: Queue, S: Store>(
        space: &mut Limits<V>,
        node: Node,
        cost: f64,
        frontier: &mut Frontier<Q, S>,
    ) -> AllocResult {
        space.view.unpriced_steps(node, &mut Predecessors { space, node, cost, frontier })
    }
}

struct Predecessors<'a, 'b, V, Q, S> {
    space: &'a mut Limits<'b, V>,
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
        let Frontier { store, queue } = self.frontier;
        let known = store.state(before);
        if known.is_improved_by(total) {
            store.reach(before, self.node, total)?;
            return queue.decrease(Entry::new(total, 0, before), known.cost_to_beat());
        }
        let parent = store.parent(before);
        if total > self.cost && (self.cost, self.node) < (store.state(parent).cost(), parent) {
            store.reach(before, self.node, total)?;
        }
        Ok(())
    }
}
