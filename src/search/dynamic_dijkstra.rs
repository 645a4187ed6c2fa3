//! Keeps a table of cheapest costs from some sources up to date through edits (Ramalingam and Reps, "On
//! the Computational Complexity of Dynamic Graph Problems", 1996). It forgets each cost that no
//! neighbour bears out any more, and then spreads costs from the rim of that gap and from the edits.
//! So it works only on the nodes whose cost changes, and their neighbours.
//!
//! Invariant: a cost that is too low belongs to a suspect, or rests on one. A cost that a neighbour or
//! a source could lower belongs to a candidate, or that neighbour is queued. With all three lists
//! empty, the table is the one that Dijkstra's algorithm gives, to the bit. The work can be paused
//! anywhere, and further edits noticed in between. A step may cost nothing, so only an offer from a
//! strictly cheaper node bears a cost out: nodes cannot then vouch for each other in a ring.

use super::{BucketQueue, Entry, Node, Queue};
use crate::base::bits::Bits;
use crate::base::memory::{AllocResult, Growable};

/// The costs that are kept up. They begin infinite.
pub trait CostTable {
    /// Infinite without a route. It is asked about the blocked border around a grid too.
    fn get(&self, node: Node) -> f64;

    fn set(&mut self, node: Node, cost: f64);

    /// What an open node costs as a source, or infinity if it is none.
    fn source_cost(&self, node: Node) -> f64;
}

/// A map as one table sees it.
pub trait Spread {
    /// Shows each node whose cost may rest on this one's, with the cost of the step between them.
    fn each_onward(&self, node: Node, visit: impl FnMut(Node, f64) -> AllocResult) -> AllocResult;

    /// The least that a node costs as a source, or by way of another that costs under `limit`.
    /// Infinite if it is blocked.
    fn best_offer(&self, table: &impl CostTable, node: Node, limit: f64) -> f64;

    /// Rises with the cost, from 0. Nodes of one priority are worked on in the order that they came,
    /// so few of them should be able to lower each other.
    fn priority(&self, cost: f64) -> f64;

    /// A node that would cost more has no route.
    fn max_cost(&self) -> f64;
}

/// The work that is left to do on one table. After an error, the table must be made anew.
pub struct DynamicDijkstra {
    suspects: Vec<Node>,
    candidates: Vec<Node>,
    queue: Box<BucketQueue>,
    is_queued: Bits,
    /// Orders the entries of one bucket as they came, so that the queue has nothing to sort.
    pushes: u32,
}

impl DynamicDijkstra {
    pub fn new(node_count: usize) -> AllocResult<Self> {
        Ok(Self {
            suspects: Vec::new(),
            candidates: Vec::new(),
            queue: Box::default(),
            is_queued: Bits::new(node_count)?,
            pushes: 0,
        })
    }

    /// Makes room for a map that has gained nodes.
    pub fn cover(&mut self, node_count: usize) -> AllocResult {
        self.is_queued.extend_to(node_count)
    }

    /// Notes a node that has changed in any way, or one of whose steps has.
    pub fn notice(&mut self, node: Node) -> AllocResult {
        self.suspects.try_push(node)?;
        self.candidates.try_push(node)
    }

    /// Notes a source of a table that is still empty, which is less work than [`notice`](Self::notice).
    pub fn add_source(&mut self, source: Node) -> AllocResult {
        self.candidates.try_push(source)
    }

    /// Works on up to `budget` nodes, takes those off it, and says whether the table is now right.
    pub fn run(
        &mut self,
        spread: &impl Spread,
        table: &mut impl CostTable,
        budget: &mut u32,
    ) -> AllocResult<bool> {
        while *budget > 0 {
            if let Some(node) = self.suspects.pop() {
                self.forget_if_unfounded(spread, table, node)?;
            } else if let Some(node) = self.candidates.pop() {
                let cost = spread.best_offer(table, node, f64::INFINITY);
                self.lower(spread, table, node, cost)?;
            } else if let Some(node) = self.queue.pop(|node| self.is_queued.get(node))? {
                self.is_queued.set(node, false);
                let cost = table.get(node);
                spread.each_onward(
                    node,
                    #[inline(always)]
                    |next, step| self.lower(spread, table, next, cost + step),
                )?;
            } else {
                self.queue.clear();
                self.suspects.clear_for_reuse();
                self.candidates.clear_for_reuse();
                self.pushes = 0;
                return Ok(true);
            }
            *budget -= 1;
        }
        Ok(false)
    }

    fn forget_if_unfounded(
        &mut self,
        spread: &impl Spread,
        table: &mut impl CostTable,
        node: Node,
    ) -> AllocResult {
        let cost = table.get(node);
        if cost == f64::INFINITY || spread.best_offer(table, node, cost) <= cost {
            return Ok(());
        }
        table.set(node, f64::INFINITY);
        self.candidates.try_push(node)?;
        spread.each_onward(node, |next, step| {
            let may_rest_on_it = (cost + step..f64::INFINITY).contains(&table.get(next));
            if may_rest_on_it { self.suspects.try_push(next) } else { Ok(()) }
        })
    }

    #[inline(always)]
    fn lower(
        &mut self,
        spread: &impl Spread,
        table: &mut impl CostTable,
        node: Node,
        cost: f64,
    ) -> AllocResult {
        if cost >= table.get(node) || cost > spread.max_cost() {
            return Ok(());
        }
        table.set(node, cost);
        self.is_queued.set(node, true);
        self.pushes = self.pushes.wrapping_add(1);
        self.queue.push(Entry::new(spread.priority(cost), self.pushes, node))
    }

    pub fn heap_bytes(&self) -> usize {
        size_of::<BucketQueue>()
            + self.suspects.heap_bytes()
            + self.candidates.heap_bytes()
            + self.queue.heap_bytes()
            + self.is_queued.heap_bytes()
    }
}
