//! Dijkstra's algorithm ("A Note on Two Problems in Connexion with Graphs", 1959): a search with no
//! goal, which spreads from its starts in order of cost. Ranges and flow fields are made of it.
//!
//! Invariant: a cell is visited once, at its cheapest cost. Run backward, the search follows the steps
//! that enter each cell, and so finds costs *to* its starts.

use super::astar::{GridSpace, Objective, costs_of_entering};
use crate::base::memory::AllocResult;
use crate::cells::{Moves, WeightStats};
use crate::grid::view::{View, Weights};
use crate::search::{BlockingSearch, DenseStore, DialQueue, Frontier, Node, Search, UNLIMITED};
use std::f64::consts::SQRT_2;

/// With more to a usual step, most of Dial's buckets would be empty.
const MAX_BUCKETS_PER_STEP: f64 = 100.0;

/// Sees each reached node with its cost, and says whether to stop.
pub type Visitor<'a> = &'a mut dyn FnMut(Node, f64) -> AllocResult<bool>;

#[derive(Clone, Copy, Default)]
pub struct Dijkstra {
    /// Finds the cost from each cell to the starts, and not from the starts to each cell.
    pub backward: bool,
    /// Visits by cost, then by node. Without this, nodes of nearly equal cost come in any order.
    pub sorted: bool,
}

impl Dijkstra {
    pub fn run(
        self,
        view: &View,
        weights: WeightStats,
        starts: &[Node],
        search: &mut BlockingSearch,
        visitor: Visitor,
    ) -> AllocResult {
        let unit = view.config.cell_size;
        let mut space = GridSpace::new(view, Visiting { dijkstra: self, visitor });
        if let Some(dial) = self.dial(weights, unit)? {
            return with_dial(dial, search, |search| {
                search.restart(view.layout.node_count(), starts)?;
                search.step(&mut space, UNLIMITED).map(drop)
            });
        }
        search.frontier.queue.set_span(weights.typical_max() * unit * SQRT_2);
        search.restart(view.layout.node_count(), starts)?;
        search.step(&mut space, UNLIMITED).map(drop)
    }

    /// Leaves every cell's cost to the goals, and its next step, in the store of `search`.
    pub fn fill_backward(
        view: &View,
        weights: WeightStats,
        goals: &[Node],
        search: &mut BlockingSearch,
    ) -> AllocResult {
        let dijkstra = Self { backward: true, ..Self::default() };
        let Some(dial) = dijkstra.dial(weights, view.config.cell_size)? else {
            return dijkstra.run(view, weights, goals, search, &mut |_, _| Ok(false));
        };
        with_dial(dial, search, |search| {
            search.restart(view.layout.node_count(), goals)?;
            search.frontier.store.stop_tracking(view.layout.node_count());
            search.step(&mut GridSpace::new(view, Backward), UNLIMITED).map(drop)
        })
    }

    /// The quicker queue, if the options and the weights allow it.
    fn dial(self, weights: WeightStats, unit: f64) -> AllocResult<Option<DialQueue>> {
        let cheapest_step = weights.min_weight * unit;
        if self.sorted || weights.typical_max() * unit > MAX_BUCKETS_PER_STEP * cheapest_step {
            return Ok(None);
        }
        DialQueue::for_steps(cheapest_step, weights.max_weight * unit * SQRT_2)
    }
}

/// Lends the store of `search` to a search on another queue.
fn with_dial(
    dial: DialQueue,
    search: &mut BlockingSearch,
    job: impl FnOnce(&mut Search<DialQueue, DenseStore>) -> AllocResult,
) -> AllocResult {
    let mut unsorted = Search::default();
    unsorted.frontier = Frontier { queue: dial, store: std::mem::take(&mut search.frontier.store) };
    let outcome = job(&mut unsorted);
    search.frontier.store = unsorted.frontier.store;
    outcome
}

struct Visiting<'a> {
    dijkstra: Dijkstra,
    visitor: Visitor<'a>,
}

impl Objective for Visiting<'_> {
    fn visit(&mut self, node: Node, cost: f64) -> AllocResult<bool> {
        (self.visitor)(node, cost)
    }

    #[inline(always)]
    fn moves(&self, moves: &Moves, node: Node) -> u8 {
        if self.dijkstra.backward { moves.entering(node) } else { moves.leaving(node) }
    }

    #[inline(always)]
    fn step_costs(&self, weights: &Weights, node: Node, stride: u32, cell_size: f64) -> [f64; 8] {
        if self.dijkstra.backward {
            Backward.step_costs(weights, node, stride, cell_size)
        } else {
            costs_of_entering(weights.around(node, stride), cell_size)
        }
    }
}

/// A backward search with no choices to make, which is a tenth quicker.
struct Backward;

impl Objective for Backward {
    fn visit(&mut self, _: Node, _: f64) -> AllocResult<bool> {
        Ok(false)
    }

    #[inline(always)]
    fn moves(&self, moves: &Moves, node: Node) -> u8 {
        moves.entering(node)
    }

    /// Every step from a neighbour enters this node.
    #[inline(always)]
    fn step_costs(&self, weights: &Weights, node: Node, _stride: u32, cell_size: f64) -> [f64; 8] {
        costs_of_entering([weights.at(node); 8], cell_size)
    }
}
