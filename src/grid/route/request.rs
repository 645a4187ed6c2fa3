//! One request for a route: planned once, then run in any number of steps.

use super::goals::Goals;
use super::target::{Approach, Target};
use super::{SearchMode, Settings};
use crate::base::memory::Allocated;
use crate::grid::heuristic::Metric;
use crate::grid::islands::Island;
use crate::grid::jump::{self, Jumps};
use crate::grid::layout::Position;
use crate::grid::nearest::nearest_on_island;
use crate::grid::squares::{STEPS_PER_LEAP, Squares};
use crate::grid::steps::Steps;
use crate::grid::{Grid, RouteStatus};
use crate::hierarchy::Journey;
use crate::search::{Node, Progress, Queue, Search, Store, UNLIMITED};
use std::f64::consts::SQRT_2;

/// How far one jump usually raises a node's priority at most, in cells.
const JUMP_SPAN: f64 = 128.0;

const STEPS_PER_JUMP: u32 = 64;
const SHORT_SEARCH: u32 = 500;

/// How to search. It follows from the terrain and the arguments, never from what is cached.
#[derive(Clone, Copy, Default)]
struct Plan {
    jumps: bool,
    /// What the estimate takes a straight step to cost.
    step_cost: f64,
    /// What a unit of the landmark tables costs, if they are used.
    landmark_unit: Option<f64>,
}

pub struct Outcome {
    pub status: RouteStatus,
    /// Every cell of the route. Empty without one.
    pub nodes: Vec<Node>,
    pub cost: Option<f64>,
    pub visited: u32,
}

#[derive(Default)]
pub struct Request {
    start: Node,
    /// For a partial route this keeps blocked goals, which are aimed at but never reached.
    goals: Goals,
    approach: Option<Approach>,
    plan: Plan,
    /// If the search goes by the hierarchy.
    journey: Option<Journey>,
    /// The status and `visited`, when they are known without the search.
    known_status: Option<RouteStatus>,
    known_visited: Option<u32>,
    /// Whether there is nothing left to search for.
    pub is_settled: bool,
    /// Whether the islands have been asked, and so have nothing more to tell.
    pub knows_islands: bool,
}

impl Request {
    fn refused(status: RouteStatus) -> Self {
        Self {
            known_status: Some(status),
            known_visited: Some(0),
            is_settled: true,
            ..Self::default()
        }
    }

    fn accepted(
        settings: &Settings,
        start: Node,
        goals: Goals,
        known_status: Option<RouteStatus>,
    ) -> Self {
        Self {
            start,
            goals,
            known_status,
            approach: settings.partial.then(|| Approach::new(start)),
            ..Self::default()
        }
    }

    /// An end that is `None` lies outside.
    #[inline(never)]
    pub fn to_one(
        grid: &mut Grid,
        settings: &Settings,
        start: Option<Node>,
        goal: Option<Node>,
    ) -> Allocated<Self> {
        let Some((start, goal)) = start.zip(goal) else {
            return Ok(Self::refused(RouteStatus::OutsideGrid));
        };
        let view = grid.view(&settings.agent, Some(start))?;
        let goal_status = (!view.is_open(goal)).then_some(RouteStatus::BlockedGoal);
        Ok(match goal_status {
            _ if !view.is_open(start) => Self::refused(RouteStatus::BlockedStart),
            Some(status) if !settings.partial => Self::refused(status),
            _ => {
                Self::accepted(settings, start, Goals::one(view.layout.position(goal)), goal_status)
            }
        })
    }

    pub fn to_any(
        grid: &mut Grid,
        settings: &Settings,
        start: Option<Node>,
        mut goals: Vec<Position>,
    ) -> Allocated<Self> {
        let Some(start) = start else {
            return Ok(Self::refused(RouteStatus::OutsideGrid));
        };
        let view = grid.view(&settings.agent, Some(start))?;
        let is_open = |goal: &Position| view.is_open(view.layout.node(*goal));
        let goal_status = (!goals.iter().any(is_open)).then_some(RouteStatus::Unreachable);
        goals.retain(|goal| settings.partial || is_open(goal));
        Ok(match goals[..] {
            _ if !view.is_open(start) => Self::refused(RouteStatus::BlockedStart),
            [] => Self::refused(RouteStatus::Unreachable),
            _ => Self::accepted(settings, start, Goals::many(goals)?, goal_status),
        })
    }

    /// Chooses how to search. Returns how far one step usually raises a node's priority at most.
    #[inline(never)]
    pub fn plan(&mut self, grid: &mut Grid, settings: &Settings) -> Allocated<f64> {
        let Settings { agent, mode, partial, .. } = settings;
        let weights = grid.summary(agent)?;
        let cell_size = grid.config.cell_size;
        let step_span = (weights.usual_ceiling() + weights.lightest) * SQRT_2 * cell_size;
        if *mode == SearchMode::Standard {
            self.plan = Plan { step_cost: cell_size, ..Plan::default() };
            return Ok(step_span);
        }

        let is_prepared = *mode == SearchMode::Prepared;
        let is_apart = (*partial || is_prepared) && self.consult_islands(grid, settings)?;
        let goal = self.goals.single().filter(|_| !is_apart);
        // The clusters know nothing of avoided cells, and a coarse route cannot be a partial one.
        let suits_clusters =
            agent.avoid.is_empty() && !(*partial && settings.max_visited != UNLIMITED);
        if let Some(goal) = goal.filter(|_| *mode == SearchMode::Hierarchical && suits_clusters) {
            let (hierarchy, view) = grid.clustered_view(agent)?;
            let goal = view.layout.node(goal);
            self.journey = Some(Journey::new(hierarchy, &Squares(&view), self.start, goal)?);
            self.plan = Plan { step_cost: weights.lightest * cell_size, ..Plan::default() };
            return Ok(step_span * STEPS_PER_LEAP);
        }

        // A partial route may end at any cell, and jumps pass most cells by.
        let may_fall_short = *partial && !agent.avoid.is_empty();
        let jumps =
            goal.is_some() && !may_fall_short && (weights.is_uniform() || settings.ignores_weights);
        let step_cost = if jumps { 1.0 } else { weights.lightest * cell_size };
        self.plan = Plan { jumps, step_cost, landmark_unit: None };

        if is_prepared && goal.is_some() {
            grid.load_landmarks(agent)?;
            let island = grid.floor(agent.body)?.islands()?.at(self.start);
            let cell_cost = if weights.is_uniform() { step_cost } else { cell_size };
            self.plan.landmark_unit =
                grid.caches.landmarks[0].scale_on(island).map(|scale| cell_cost / scale);
        }
        Ok(if jumps { JUMP_SPAN } else { step_span })
    }

    /// Says whether every goal lies off the start's island, and takes what shortcut that allows.
    /// Only the first call does anything.
    #[inline(never)]
    pub fn consult_islands(&mut self, grid: &mut Grid, settings: &Settings) -> Allocated<bool> {
        if std::mem::replace(&mut self.knows_islands, true) || self.is_settled {
            return Ok(false);
        }
        let floor = grid.floor(settings.agent.body)?;
        let island = floor.islands()?.at(self.start);
        let layout = floor.layout;
        if self.goals.all().iter().any(|&goal| floor.is_on(island, layout.node(goal))) {
            return Ok(false);
        }

        let is_standard = settings.mode == SearchMode::Standard;
        // A search that cannot arrive expands exactly its island, unless avoided cells shrink that.
        let fills_island = settings.agent.avoid.is_empty();
        match (&mut self.approach, self.goals.single()) {
            (None, _) if !is_standard => *self = Self::refused(RouteStatus::Unreachable),
            (None, _) if fills_island => self.settle_as_flooded(island, settings.max_visited),
            (Some(approach), Some(goal))
                if fills_island && (!is_standard || island.size <= settings.max_visited) =>
            {
                approach.best_possible = nearest_on_island(floor, island, goal);
                self.known_visited = is_standard.then_some(island.size);
            }
            _ => {}
        }
        Ok(true)
    }

    fn settle_as_flooded(&mut self, island: Island, max_visited: u32) {
        let (status, visited) = island.flooded(max_visited);
        (self.known_status, self.known_visited) = (Some(status), Some(visited));
        self.is_settled = true;
    }

    /// Roughly how many nodes this search expands in the time of so many single steps. A jump over
    /// open ground is far dearer than a step, but a short search should never run out.
    pub fn in_own_nodes(&self, steps: u32) -> u32 {
        if self.plan.jumps { steps.min(SHORT_SEARCH + steps / STEPS_PER_JUMP) } else { steps }
    }

    pub fn begin<Q: Queue, S: Store>(
        &mut self,
        grid: &Grid,
        search: &mut Search<Q, S>,
    ) -> Allocated {
        search.restart(grid.terrain.layout.node_count(), &[self.start])
    }

    /// Expands up to `budget` more nodes, and says whether the search is over.
    #[inline(never)]
    pub fn step<Q: Queue, S: Store>(
        &mut self,
        grid: &mut Grid,
        settings: &Settings,
        search: &mut Search<Q, S>,
        budget: u32,
    ) -> Allocated<bool> {
        if self.is_settled {
            return Ok(true);
        }
        let Plan { jumps, step_cost, landmark_unit } = self.plan;
        // Other queries may have pushed these tables out of the cache since the last step.
        if landmark_unit.is_some() {
            grid.load_landmarks(&settings.agent)?;
        }
        if jumps {
            grid.floor(settings.agent.body)?.prepare_jumps(false)?;
        }

        let (hierarchy, view) = match self.journey {
            Some(_) => {
                grid.clustered_view(&settings.agent).map(|(tables, view)| (Some(tables), view))?
            }
            None => (None, grid.view(&settings.agent, Some(self.start))?),
        };
        let single = self.goals.single().map(|goal| (view.layout.node(goal), goal));
        let tables = view.landmarks.zip(landmark_unit).zip(single);
        let target = Target {
            layout: view.layout,
            metric: Metric::new(
                view.config.diagonal,
                step_cost,
                if jumps { jump::DIAGONAL } else { SQRT_2 },
            ),
            goals: &self.goals,
            single,
            bound: tables.map(|((landmarks, unit), (goal, _))| landmarks.toward(goal, unit)),
            approach: self.approach.as_mut(),
        };
        let budget = budget.min(settings.max_visited - search.visited());
        let progress = match (self.journey.as_mut().zip(hierarchy), &view.floor.lanes, single) {
            (Some((journey, hierarchy)), ..) => journey.step(
                hierarchy,
                &Squares(&view),
                Steps::new(&view, target),
                search,
                budget,
            )?,
            (_, Some(lanes), Some((_, goal))) if jumps => {
                let start = view.layout.position(self.start);
                let before = search.visited();
                let progress =
                    search.step(&mut Jumps::new(&view, lanes, start, goal, target), budget)?;
                view.floor.jumps_expanded =
                    view.floor.jumps_expanded.saturating_add(search.visited() - before);
                progress
            }
            _ => search.step(&mut Steps::new(&view, target), budget)?,
        };
        Ok(progress != Progress::Paused || search.visited() == settings.max_visited)
    }

    /// The answer as it stands, which is `budget-exceeded` while the search is not over.
    #[inline(never)]
    pub fn outcome<Q: Queue, S: Store>(
        &self,
        grid: &mut Grid,
        settings: &Settings,
        search: &Search<Q, S>,
    ) -> Allocated<Outcome> {
        let nearest = self.approach.as_ref().map(|approach| (approach.node, approach.cost));
        let came_nearest = self.approach.as_ref().is_some_and(Approach::is_final);
        let (status, end) = match search.progress() {
            _ if self.is_settled || came_nearest => (RouteStatus::Unreachable, nearest),
            Progress::Found { goal, cost } => (RouteStatus::Found, Some((goal, cost))),
            Progress::Exhausted => (RouteStatus::Unreachable, nearest),
            Progress::Paused => (RouteStatus::BudgetExceeded, nearest),
        };
        let mut outcome = Outcome {
            status: self.known_status.unwrap_or(status),
            nodes: Vec::new(),
            cost: None,
            visited: self.known_visited.unwrap_or(search.visited()),
        };
        if let Some((end, mut cost)) = end {
            outcome.nodes = search.trail(end)?;
            if self.plan.jumps {
                let length;
                (outcome.nodes, length) =
                    jump::fill_in(&outcome.nodes, &grid.terrain.layout, grid.config.diagonal)?;
                cost = length * grid.summary(&settings.agent)?.lightest * grid.config.cell_size;
            }
            outcome.cost = Some(cost);
        }
        Ok(outcome)
    }
}
