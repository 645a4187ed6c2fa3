//! A map's search, as [`SlicedSearch`] drives it. It owns its queue and store, so any number can be live.

use super::find_path::{Request, SettingsOf};
use super::map::Map;
use crate::base::error::Result;
use crate::cells::RouteStatus;
use crate::search::{Heap, Node, PagedStore, Progress, Resumable, Search, SlicedSearch};

pub struct PathSearch<M: Map> {
    settings: SettingsOf<M>,
    ends: Option<[Node; 2]>,
    request: Request<M>,
    search: Search<Heap, PagedStore>,
    /// False until the first step, which chooses the strategy.
    is_under_way: bool,
    is_over: bool,
}

pub fn begin_path<M: Map>(
    map: &mut M,
    start: M::Place,
    goal: M::Place,
    options: &M::SearchOptions,
) -> Result<SlicedSearch<PathSearch<M>>> {
    let (ends, settings) = (map.locate_ends(start, goal)?, map.settings(options)?);
    let request = Request::refused(RouteStatus::Unreachable);
    let (search, is_under_way, is_over) = Default::default();
    SlicedSearch::new(map, PathSearch { settings, ends, request, search, is_under_way, is_over })
}

impl<M: Map> Resumable for PathSearch<M> {
    type Map = M;
    type Path = M::Route;

    fn restart(&mut self, map: &mut M) -> Result<()> {
        self.request = Request::to_one(map, &self.settings, self.ends)?;
        (self.is_under_way, self.is_over) = (false, self.request.is_settled);
        Ok(self.request.begin(map, &mut self.search)?)
    }

    fn advance(&mut self, map: &mut M, budget: u32) -> Result<bool> {
        if !self.is_under_way && !self.request.is_settled {
            self.request.choose_strategy(map, &self.settings)?;
            // Plain A* goes on expanding, so that no step has to label the islands.
            if !self.request.counts_as_astar {
                self.request.consult_islands(map, &self.settings)?;
            }
        }
        self.is_under_way = true;
        let progress = self.request.advance(map, &self.settings, &mut self.search, budget)?;
        self.is_over = progress != Progress::Paused || self.visited() == self.settings.max_visited;
        Ok(self.is_over)
    }

    fn visited(&self) -> u32 {
        self.search.visited()
    }

    fn build_result(&self, map: &mut M) -> Result<M::Route> {
        let mut outcome = self.request.outcome(map, &self.settings, &self.search)?;
        // Even if the goal is known to be blocked, a partial route is not yet the final one.
        if !self.is_over {
            outcome.status = RouteStatus::BudgetExceeded;
        }
        Ok(map.route(outcome, &self.settings.own)?)
    }

    fn heap_bytes(&self) -> usize {
        self.search.heap_bytes() + self.request.heap_bytes() + self.settings.agent.heap_bytes()
    }
}
