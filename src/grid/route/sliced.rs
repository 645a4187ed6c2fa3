//! A search that is spread over many calls. It owns its queue and store, so any number can be live.

use super::{Request, Route, SearchMode, SearchOptions, Settings};
use crate::base::check;
use crate::base::error::Result;
use crate::base::memory::Growable;
use crate::grid::{Cell, Grid, RouteStatus};
use crate::search::{Heap, Node, Paged, Queue, Search, Store};

pub struct PathSearch<Q = Heap, S = Paged> {
    settings: Settings,
    ends: (Option<Node>, Option<Node>),
    request: Request,
    search: Search<Q, S>,
    edition: f64,
    /// False until the first step, which plans.
    is_under_way: bool,
    is_over: bool,
    /// The one step that would take a new search to where this one is, or 0 if it has taken none.
    pub replay_budget: u32,
    /// False once memory has run out in the middle of a step, until the search has been replayed.
    is_sound: bool,
}

impl<Q: Queue, S: Store> PathSearch<Q, S> {
    pub fn new(
        grid: &mut Grid,
        start: Cell,
        goal: Cell,
        options: &SearchOptions,
        mut search: Search<Q, S>,
    ) -> Result<Self> {
        let ends = grid.terrain.layout.locate_ends(start, goal)?;
        let settings = Settings::new(options, grid)?;
        let mut request = Request::to_one(grid, &settings, ends.0, ends.1)?;
        request.begin(grid, &mut search)?;
        let is_over = request.is_settled;
        Ok(Self {
            settings,
            ends,
            request,
            search,
            edition: grid.edition,
            is_under_way: false,
            is_over,
            replay_budget: 0,
            is_sound: true,
        })
    }

    /// Expands up to `max_nodes` more nodes, and says whether the search is over.
    pub fn step(&mut self, grid: &mut Grid, max_nodes: f64) -> Result<bool> {
        grid.check_edition(self.edition)?;
        let budget = check::integer("maxNodes", max_nodes, 1.0, f64::INFINITY)? as u32;
        self.recover(grid)?;
        self.advance(grid, budget)
    }

    #[inline(never)]
    fn recover(&mut self, grid: &mut Grid) -> Result<()> {
        if self.is_sound {
            return Ok(());
        }
        self.is_under_way = false;
        self.request = Request::to_one(grid, &self.settings, self.ends.0, self.ends.1)?;
        self.request.begin(grid, &mut self.search)?;
        if self.replay_budget > 0 {
            self.advance(grid, self.replay_budget)?;
        }
        self.is_sound = true;
        Ok(())
    }

    #[inline(never)]
    fn advance(&mut self, grid: &mut Grid, budget: u32) -> Result<bool> {
        self.is_sound = false;
        if !self.is_under_way && !self.request.is_settled {
            self.request.plan(grid, &self.settings)?;
            // The standard mode goes on expanding, so that it ends when the original's search would.
            if self.settings.mode != SearchMode::Standard {
                self.request.consult_islands(grid, &self.settings)?;
            }
        }
        self.is_under_way = true;
        self.is_over = self.request.step(grid, &self.settings, &mut self.search, budget)?;
        (self.is_sound, self.replay_budget) = (true, self.search.visited().max(1));
        Ok(self.is_over)
    }

    /// The result so far. The search can go on afterwards.
    pub fn finish(&mut self, grid: &mut Grid) -> Result<Route> {
        grid.check_edition(self.edition)?;
        self.recover(grid)?;
        let mut outcome = self.request.outcome(grid, &self.settings, &self.search)?;
        // Even if the goal is known to be blocked, a partial route is not yet the final one.
        if !self.is_over {
            outcome.status = RouteStatus::BudgetExceeded;
        }
        Ok(grid.present(outcome, &self.settings, None)?)
    }

    pub fn heap_bytes(&self) -> usize {
        size_of::<Self>() + self.search.heap_bytes() + self.settings.agent.avoid.heap_bytes()
    }
}
