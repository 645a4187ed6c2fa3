//! Searches that run to their end in one call.

use super::workspace::with_search;
use super::{Cell, Grid, Request, RouteResult, SearchOptions, WorldXZ};
use crate::base::error::Result;
use crate::search::UNLIMITED;

impl Grid {
    pub fn find_path(
        &mut self,
        start: Cell,
        goal: Cell,
        options: &SearchOptions,
    ) -> Result<RouteResult> {
        self.solve(&Request::between_cells(self, start, goal, options)?)
    }

    pub fn find_world_path(
        &mut self,
        start: WorldXZ,
        goal: WorldXZ,
        options: &SearchOptions,
    ) -> Result<RouteResult> {
        self.solve(&Request::between_points(self, start, goal, options)?)
    }

    fn solve(&mut self, request: &Request) -> Result<RouteResult> {
        with_search(|search| {
            search.frontier.queue.set_span(request.span(self)?);
            request.begin(self, search)?;
            request.step(self, search, UNLIMITED)?;
            Ok(request.result(self, search)?)
        })
    }
}
