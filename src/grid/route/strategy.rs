//! Which algorithm finds a route, and what it heads for.
//!
//! Invariant: the strategy follows from the terrain and the arguments, never from what is cached.

use super::objective::Reach;
use super::overlay_search::OverlaySearch;
use super::request::{Request, Strategy};
use super::{SearchMode, Settings};
use crate::base::memory::{self, AllocResult, Growable};
use crate::base::sort::sort_by_key;
use crate::cells::{DiagonalPolicy, Island, Position, RouteStatus};
use crate::grid::Grid;
use crate::grid::agent::Agent;
use crate::grid::algo::alt::{AltTarget, Landmarks};
use crate::grid::algo::goals::Goals;
use crate::grid::algo::nearest_reachable::{least_distance, nearest_on_island};
use crate::grid::algo::ring_scan::count_nearest;
use crate::grid::caches::{Tables, Wanted};
use crate::search::{ClosestNode, IslandPolicy, Node, Progress, UNLIMITED};

/// How far one jump usually raises a node's priority at most, in cells.
const JUMP_SPAN: f64 = 128.0;
/// How many single steps' worth one arc usually raises a node's priority at most.
const STEPS_PER_ARC: f64 = 40.0;
/// By how much a search that need not find the cheapest route overrates the distance.
const GREED: f64 = 4.0;
/// Jumps and landmarks serve a search only if it may end at no more cells than this.
const MAX_ENDS: u64 = 4096;

impl Request {
    /// Returns how far one step usually raises a node's priority at most, which sizes the queue.
    pub fn choose_strategy(&mut self, grid: &mut Grid, settings: &Settings) -> AllocResult<f64> {
        let Settings { agent, mode, partial, .. } = settings;
        let (weights, config) = (grid.weight_stats(agent)?, grid.config);
        let step_span = (weights.typical_max() + weights.min_weight)
            * config.diagonal_length()
            * config.cell_size;
        self.set_reach(grid, self.goals.shape.range);
        if settings.is_standard() {
            self.step_cost = config.cell_size;
            return Ok(step_span);
        }
        self.step_cost = weights.min_weight * config.cell_size;

        // Without a range, the fast mode jumps only to one goal that it is sure to reach if it must.
        let mut may_jump = true;
        if *mode == SearchMode::Fast && self.goals.shape.is_cell() && settings.turns.is_none() {
            let is_apart = *partial && self.consult_islands(grid, settings)?;
            let may_fall_short = is_apart || *partial && agent.names_cells();
            may_jump = self.goals.single().is_some() && !may_fall_short;
        } else if *partial
            || *mode == SearchMode::Prepared
            || agent.names_cells()
            || self.goals.all().len() > 1
        {
            self.aim(grid, settings)?;
            if self.is_settled {
                return Ok(step_span);
            }
        }

        let is_uniform = weights.is_uniform() || settings.ignores_weights;
        let mut span = step_span;
        if let Some(turns) = settings.turns {
            self.strategy = Strategy::Turns(turns);
        } else if let Some(kind) = mode.overlay(is_uniform, &grid.terrain.layout) {
            let search =
                OverlaySearch::new(grid, agent, kind, self.start, &self.goals, self.reach)?;
            (self.strategy, span) = (Strategy::Overlay(search), step_span * STEPS_PER_ARC);
        } else if may_jump
            && is_uniform
            && agent.stop_at.is_empty()
            && grid.allows_jumps(agent)?
            && let Some(jps) = self.choose_jps(grid, settings)?
        {
            (self.strategy, self.step_cost, span) = (jps, 1.0, JUMP_SPAN);
        } else if settings.ignores_weights {
            // Any route will do, so the search heads straight for the goal.
            self.step_cost = GREED * step_span;
        }
        if *mode == SearchMode::Prepared {
            self.alt = self.aim_landmarks(grid, settings)?;
        }
        Ok(span)
    }

    fn choose_jps(&self, grid: &mut Grid, settings: &Settings) -> AllocResult<Option<Strategy>> {
        if self.single().is_some() {
            return Ok(Some(Strategy::Jps));
        }
        // A backward search that is cut short has no partial route to give, which only this mode may
        // trade for speed, and not with `maxVisited`.
        let is_whole = settings.mode == SearchMode::Auto && settings.max_visited == UNLIMITED;
        if settings.partial && !is_whole {
            return Ok(None);
        }
        let ends = self.list_ends(grid, settings)?;
        Ok(ends.map(|ends| Strategy::BackwardJps { ends, are_queued: false }))
    }

    /// The open cells at which the route may end, in rising order, unless they may be too many.
    fn list_ends(&self, grid: &mut Grid, settings: &Settings) -> AllocResult<Option<Vec<Node>>> {
        let view = grid.view(&settings.agent, Some(self.start))?;
        let (layout, goals) = (view.layout, &self.goals);
        let Some(cells) = goals.cells_within(self.reach.squared, &layout, MAX_ENDS) else {
            return Ok(None);
        };
        let mut ends = Vec::new();
        for node in cells.map(|cell| layout.node(cell)).filter(|&node| view.is_open(node)) {
            ends.try_push(node)?;
        }
        sort_by_key(&mut ends, |&end| end);
        ends.dedup();
        if goals.shape.needs_sight && !self.falls_short() {
            ends.retain(|&end| goals.is_in_sight(layout.position(end), &view));
        }
        Ok(Some(ends))
    }

    /// Whether the route is known to end out of the goals' range.
    pub(super) fn falls_short(&self) -> bool {
        self.reach.squared > self.goals.shape.range
    }

    fn set_reach(&mut self, grid: &Grid, squared: u32) {
        self.reach = Reach::new(squared, &grid.config);
    }

    /// The only cell at which the route may end, if there is just one.
    pub(super) fn single(&self) -> Option<Position> {
        self.goals.single().filter(|_| self.reach.squared == 0)
    }

    fn island(&self, grid: &mut Grid, settings: &Settings) -> AllocResult<Island> {
        Ok(grid.passability(settings.agent.footprint)?.islands()?.at(self.start))
    }

    /// Finds out how near to the goals the route can come, so that the search can head for there.
    fn aim(&mut self, grid: &mut Grid, settings: &Settings) -> AllocResult {
        self.knows_islands = true;
        let (island, shape) = (self.island(grid, settings)?, self.goals.shape);
        let mut view = grid.view(&settings.agent, Some(self.start))?;
        if shape.is_cell() && view.avoided().is_empty() && view.stops().next().is_none() {
            // Goals on other islands would only lead the search astray.
            let mut goals = memory::collected(self.goals.all().iter().copied())?;
            goals.retain(|&goal| view.passability.is_on(island, view.layout.node(goal)));
            if !goals.is_empty() {
                if goals.len() < self.goals.all().len() && view.passability.is_symmetric() {
                    self.goals = Goals::many(&goals, shape)?;
                }
                return Ok(());
            }
        }

        let limit = if settings.partial { u32::MAX } else { shape.range + 1 };
        let least = least_distance(&mut view, self.start, island, &self.goals, limit)?;
        drop(view);
        match least {
            None => *self = Self::refused(RouteStatus::Unreachable),
            Some(least) if least > shape.range => {
                self.closest = Some(ClosestNode::new(self.start, least));
                self.set_reach(grid, least);
            }
            Some(_) => {}
        }
        Ok(())
    }

    fn aim_landmarks(
        &self,
        grid: &mut Grid,
        settings: &Settings,
    ) -> AllocResult<Option<Box<AltTarget>>> {
        let (island, layout) = (self.island(grid, settings)?, grid.terrain.layout);
        let ends = match self.strategy {
            _ if !Landmarks::serve(island, &layout) => None,
            Strategy::BackwardJps { .. } => Some(memory::filled(self.start, 1)?),
            _ => self.list_ends(grid, settings)?,
        };
        let Some(mut ends) = ends else {
            return Ok(None);
        };
        let wanted = Wanted { landmarks: true, ..Wanted::default() };
        let Tables { view, landmarks, .. } =
            grid.tables(&settings.agent, Some(self.start), wanted)?;
        ends.retain(|&end| view.passability.is_on(island, end));
        Ok(landmarks.map(|landmarks| Box::new(landmarks.target(&ends))))
    }

    /// Says whether every goal lies off the start's island, and takes what shortcut that allows.
    /// Only the first call does anything.
    pub fn consult_islands(&mut self, grid: &mut Grid, settings: &Settings) -> AllocResult<bool> {
        if std::mem::replace(&mut self.knows_islands, true) || self.is_settled {
            return Ok(false);
        }
        let island = self.island(grid, settings)?;
        let passability = grid.passability(settings.agent.footprint)?;
        let (layout, shape) = (passability.layout, self.goals.shape);
        if self.goals.all().iter().any(|&goal| passability.is_on(island, layout.node(goal)))
            || !shape.is_cell()
                && nearest_on_island(passability, island, &self.goals, shape.range + 1).is_some()
        {
            return Ok(false);
        }

        let fills_island =
            !settings.agent.names_cells() && settings.turns.is_none() && passability.is_symmetric();
        let ending = island_policy(settings).hopeless(fills_island.then_some(island.size));
        match (&mut self.closest, self.goals.single(), ending) {
            (None, _, Some((progress, visited))) => *self = Self::settled(progress.into(), visited),
            // A partial route is still searched for, but only until it is known to be the closest.
            (Some(closest), Some(goal), Some((Progress::Exhausted, visited))) if fills_island => {
                if let Some((least, ties)) = count_nearest(passability, island, goal) {
                    (closest.least_distance, closest.most_ties) = (least, Some(ties));
                }
                self.known_visited = settings.is_standard().then_some(visited);
            }
            _ => {}
        }
        Ok(true)
    }
}

impl Grid {
    /// Whether JPS can serve an agent, weights aside.
    pub(super) fn allows_jumps(&mut self, agent: &Agent) -> AllocResult<bool> {
        let has_usual_lengths =
            self.config.diagonal_cost.is_none() || self.config.diagonal == DiagonalPolicy::Never;
        Ok(has_usual_lengths && self.passability(agent.footprint)?.is_plain())
    }
}

pub fn island_policy(settings: &Settings) -> IslandPolicy {
    IslandPolicy { counts_as_astar: settings.is_standard(), max_visited: settings.max_visited }
}
