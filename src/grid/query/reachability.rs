//! Whether cells are connected, without building a route.

use crate::base::error::Result;
use crate::base::memory::AllocResult;
use crate::cells::{Cell, Footprint, RouteStatus};
use crate::grid::agent::Agent;
use crate::grid::route::{Request, Settings};
use crate::grid::{Grid, SearchOptions};
use crate::search::Node;

impl Grid {
    /// The lowest row-major index among the cells connected to this one, unless it is blocked.
    pub fn island_at(&mut self, cell: Cell) -> Result<Option<u32>> {
        let layout = self.terrain.layout;
        let node = layout.require(cell)?;
        let island = self.passability(Footprint::CELL)?.island_at(node)?;
        Ok(island.map(|island| layout.index(island.lowest)))
    }

    pub fn is_reachable(
        &mut self,
        start: Cell,
        goal: Cell,
        options: &SearchOptions,
    ) -> Result<bool> {
        let (start, goal) = self.terrain.layout.locate_ends(start, goal)?;
        let settings = Settings {
            goal_shape: options.goal_shape()?,
            ..Settings::for_reachability(Agent::new(&options.agent, &self.terrain.layout)?)
        };
        settings.check_sight(1, &self.terrain.layout)?;
        match start.zip(goal) {
            Some((start, goal)) => Ok(self.connects(start, goal, &settings)?),
            None => Ok(false),
        }
    }

    pub(super) fn connects(
        &mut self,
        start: Node,
        goal: Node,
        settings: &Settings,
    ) -> AllocResult<bool> {
        let passability = self.passability(settings.agent.footprint)?;
        if !settings.agent.names_cells()
            && settings.goal_shape.is_cell()
            && passability.is_symmetric()
        {
            return Ok(passability
                .island_at(start)?
                .is_some_and(|island| passability.is_on(island, goal)));
        }
        // The islands know nothing of ranges, of the cells that a query names, or of direction.
        let outcome =
            Request::to_one(self, settings, Some(start), Some(goal))?.solve(self, settings)?;
        Ok(outcome.status == RouteStatus::Found)
    }
}
