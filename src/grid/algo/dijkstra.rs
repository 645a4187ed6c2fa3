//! Dijkstra's algorithm ("A Note on Two Problems in Connexion with Graphs", 1959): a search with no
//! goal, which spreads from its starts in order of cost. Ranges and flow fields are made of it.
//!
//! Invariant: a cell is visited once, at its cheapest cost. Run backward, the search follows the steps
//! that enter each cell, and so finds costs *to* its starts.

use super::astar::{GridSpace, Objective};
use super::turns::{TurnSpace, Turns};
use crate::base::memory::AllocResult;
use crate::cells::WeightStats;
use crate::grid::view::View;
use crate::search::{
    BlockingSearch, DialQueue, Heap, Node, PagedStore, Search, UNLIMITED, with_dial,
};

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
        if let Some(dial) = self.dial(view, weights)? {
            return with_dial(dial, search, |search| {
                search.restart(view.layout.node_count(), starts)?;
                search.step(&mut space, UNLIMITED).map(drop)
            });
        }
        search.frontier.queue.set_span(weights.typical_max() * unit * view.diagonal);
        search.restart(view.layout.node_count(), starts)?;
        search.step(&mut space, UNLIMITED).map(drop)
    }

    /// Forward and sorted. A cell may be visited once for each facing, and first at its cheapest cost.
    pub fn run_with_turns(view: &View, turns: Turns, start: Node, visitor: Visitor) -> AllocResult {
        let mut search = Search::<Heap, PagedStore>::default();
        turns.begin(&mut search, view.layout.node_count(), start)?;
        let objective = Visiting { dijkstra: Self::default(), visitor };
        search.step(&mut TurnSpace { view, turns, goal: None, objective }, UNLIMITED).map(drop)
    }

    /// Leaves every cell's cost to the goals, and its next step, in the store of `search`.
    pub fn fill_backward(
        view: &View,
        weights: WeightStats,
        goals: &[Node],
        search: &mut BlockingSearch,
    ) -> AllocResult {
        let dijkstra = Self { backward: true, ..Self::default() };
        let Some(dial) = dijkstra.dial(view, weights)? else {
            return dijkstra.run(view, weights, goals, search, &mut |_, _| Ok(false));
        };
        with_dial(dial, search, |search| {
            search.restart(view.layout.node_count(), goals)?;
            search.frontier.store.stop_tracking(view.layout.node_count());
            search.step(&mut GridSpace::new(view, Backward), UNLIMITED).map(drop)
        })
    }

    /// The quicker queue, if the options and the weights allow it. A link may cost less than any step.
    fn dial(self, view: &View, weights: WeightStats) -> AllocResult<Option<DialQueue>> {
        let unit = view.config.cell_size;
        if self.sorted || view.passability.links.is_some() {
            return Ok(None);
        }
        let usual = weights.typical_max() * unit;
        DialQueue::for_steps(
            weights.min_weight * unit,
            usual,
            weights.max_weight * unit * view.diagonal,
        )
    }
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
    fn is_backward(&self) -> bool {
        self.dijkstra.backward
    }
}

/// A backward search with no choices to make, which is a tenth quicker.
struct Backward;

impl Objective for Backward {
    fn visit(&mut self, _: Node, _: f64) -> AllocResult<bool> {
        Ok(false)
    }

    #[inline(always)]
    fn is_backward(&self) -> bool {
        true
    }
}
