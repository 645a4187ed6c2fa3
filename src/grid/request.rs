//! One request for a route: checked once, then run in any number of steps.

use super::config::check_coordinate;
use super::heuristic::Metric;
use super::moves::Moves;
use super::steps::Steps;
use super::weights::Weights;
use super::{Cell, Grid, RouteResult, RouteStatus, WorldXZ};
use crate::base::check;
use crate::base::error::Result;
use crate::base::memory::{self, Allocated};
use crate::search::{Node, Progress, Queue, Search, Store};
use std::f64::consts::SQRT_2;
use tsify::Tsify;

/// The options of a search.
#[derive(Clone, Debug, Default, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct SearchOptions {
    /// The most cells to expand, from 1 to the grid's size. By default there is no limit.
    #[tsify(optional)]
    pub max_visited: Option<f64>,
    /// The height of the returned points. Default 0.
    #[tsify(optional)]
    pub y: Option<f64>,
}

pub struct Request {
    /// The start and goal, or why there is nothing to search.
    ends: Result<(Node, Node), RouteStatus>,
    max_visited: u32,
    y: f64,
}

impl Request {
    pub fn between_cells(
        grid: &Grid,
        start: Cell,
        goal: Cell,
        options: &SearchOptions,
    ) -> Result<Self> {
        let layout = &grid.terrain.layout;
        let start = layout.locate(start, ["start.x", "start.z"])?;
        let goal = layout.locate(goal, ["goal.x", "goal.z"])?;
        Self::new(grid, start, goal, options)
    }

    pub fn between_points(
        grid: &Grid,
        start: WorldXZ,
        goal: WorldXZ,
        options: &SearchOptions,
    ) -> Result<Self> {
        let node = |position| grid.terrain.layout.node(position);
        let start = grid.config.locate(start, ["start.x", "start.z"])?.map(node);
        let goal = grid.config.locate(goal, ["goal.x", "goal.z"])?.map(node);
        Self::new(grid, start, goal, options)
    }

    fn new(
        grid: &Grid,
        start: Option<Node>,
        goal: Option<Node>,
        options: &SearchOptions,
    ) -> Result<Self> {
        let size = grid.config.size() as f64;
        let max_visited =
            check::integer("maxVisited", options.max_visited.unwrap_or(size), 1.0, size)?;
        let ends = match start.zip(goal) {
            None => Err(RouteStatus::OutsideGrid),
            Some((start, _)) if !grid.terrain.open.get(start) => Err(RouteStatus::BlockedStart),
            Some((_, goal)) if !grid.terrain.open.get(goal) => Err(RouteStatus::BlockedGoal),
            Some(ends) => Ok(ends),
        };
        Ok(Self {
            ends,
            max_visited: max_visited as u32,
            y: check_coordinate("y", options.y.unwrap_or(0.0))?,
        })
    }

    /// How far one step usually raises a node's priority at most.
    pub fn span(&self, grid: &mut Grid) -> Allocated<f64> {
        let heaviest = grid.census.summary(&grid.terrain)?.usual_ceiling();
        Ok((heaviest + 1.0) * SQRT_2 * grid.config.cell_size)
    }

    pub fn begin<Q: Queue, S: Store>(&self, grid: &Grid, search: &mut Search<Q, S>) -> Allocated {
        match self.ends {
            Ok((start, _)) => search.restart(grid.terrain.layout.node_count(), &[start]),
            Err(_) => search.restart(0, &[]),
        }
    }

    /// Expands up to `budget` more nodes, and says whether the search is over.
    pub fn step<Q: Queue, S: Store>(
        &self,
        grid: &Grid,
        search: &mut Search<Q, S>,
        budget: u32,
    ) -> Allocated<bool> {
        let Ok((_, goal)) = self.ends else {
            return Ok(true);
        };
        let Grid { config, terrain, .. } = grid;
        let mut steps = Steps {
            layout: terrain.layout,
            moves: Moves::new(&terrain.open, terrain.layout.stride, config.diagonal),
            weights: Weights::of(terrain),
            cell_size: config.cell_size,
            metric: Metric::new(config.diagonal, config.cell_size),
            goal,
            goal_position: terrain.layout.position(goal),
        };
        let progress = search.step(&mut steps, budget.min(self.max_visited - search.visited()))?;
        Ok(progress != Progress::Paused || search.visited() == self.max_visited)
    }

    pub fn result<Q: Queue, S: Store>(
        &self,
        grid: &Grid,
        search: &Search<Q, S>,
    ) -> Allocated<RouteResult> {
        let mut trail = Vec::new();
        let (status, cost) = match (self.ends, search.progress()) {
            (Err(status), _) => (status, None),
            (_, Progress::Paused) => (RouteStatus::BudgetExceeded, None),
            (_, Progress::Exhausted) => (RouteStatus::Unreachable, None),
            (_, Progress::Found { goal, cost }) => {
                trail = memory::with_capacity(64)?;
                search.trace(goal, &mut trail)?;
                (RouteStatus::Found, Some(cost))
            }
        };
        let layout = &grid.terrain.layout;
        let cells = memory::collected(trail.iter().map(|&node| Cell::from(layout.position(node))))?;
        let points = memory::collected(cells.iter().map(|&cell| grid.config.centre(cell, self.y)))?;
        Ok(RouteResult {
            status,
            cells,
            points,
            cost,
            visited: search.visited(),
            revision: grid.revision,
        })
    }
}
