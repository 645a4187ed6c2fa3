//! `findPath`, from top to bottom: validate, choose a strategy, search, build the result.
//!
//! Every route comes this way. A batch solves many [`Request`]s, and a sliced search advances one by
//! itself.
//!
//! Invariant: the strategy follows from the terrain and the arguments, never from what is cached.

use super::objective::{ClosestNode, GoalObjective, Goals};
use super::result::Outcome;
use super::{Route, SearchMode, SearchOptions, Settings, WorldSearchOptions};
use crate::base::error::Result;
use crate::base::memory::AllocResult;
use crate::cells::{Cell, GridClusters, Position, RouteStatus, STEPS_PER_ABSTRACT_EDGE};
use crate::grid::agent::{Agent, locate_all};
use crate::grid::algo::astar::{DistanceHeuristic, GridSpace};
use crate::grid::algo::jps;
use crate::grid::algo::ring_scan::nearest_on_island;
use crate::grid::caches::{Tables, Wanted};
use crate::grid::{AgentOptions, Grid, WorldXZ};
use crate::hierarchy::HpaSearch;
use crate::search::{
    BlockingSearch, IslandPolicy, IslandSearch, Node, Progress, Queue, Search, Store, UNLIMITED,
    with_search,
};
use std::f64::consts::SQRT_2;

/// How far one jump usually raises a node's priority at most, in cells.
const JUMP_SPAN: f64 = 128.0;
/// A jump over open cells takes about as long as this many single steps.
const STEPS_PER_JUMP: u32 = 64;
/// A search of no more jump points than this never waits for the islands.
const SHORT_SEARCH: u32 = 500;

impl Grid {
    pub fn find_path(&mut self, start: Cell, goal: Cell, options: &SearchOptions) -> Result<Route> {
        let (start, goal) = self.terrain.layout.locate_ends(start, goal)?;
        let settings = Settings::new(options, self)?;
        let outcome = Request::to_one(self, &settings, start, goal)?.solve(self, &settings)?;
        Ok(Route::new(self, outcome, &settings, None)?)
    }

    pub fn find_world_path(
        &mut self,
        start: WorldXZ,
        goal: WorldXZ,
        options: &WorldSearchOptions,
    ) -> Result<Route> {
        let settings = Settings::new(&options.search, self)?;
        let node_at = |point, names| -> Result<_> {
            let position = self
                .config
                .locate(self.config.anchor(point, settings.agent.footprint.size), names)?;
            Ok(position.map(|position| self.terrain.layout.node(position)))
        };
        let from = node_at(start, ["start.x", "start.z"])?;
        let to = node_at(goal, ["goal.x", "goal.z"])?;
        let outcome = Request::to_one(self, &settings, from, to)?.solve(self, &settings)?;
        Ok(Route::new(self, outcome, &settings, options.exact_ends.then_some([start, goal]))?)
    }

    pub fn find_path_to_any(
        &mut self,
        start: Cell,
        goals: &[Cell],
        options: &SearchOptions,
    ) -> Result<Route> {
        let start = self.terrain.layout.locate(start, ["start.x", "start.z"])?;
        let goals = locate_all("goals", goals, &self.terrain.layout)?;
        let settings = Settings::new(options, self)?;
        let outcome = Request::to_any(self, &settings, start, goals)?.solve(self, &settings)?;
        Ok(Route::new(self, outcome, &settings, None)?)
    }

    pub fn prepare_some(&mut self, mode: SearchMode, options: &AgentOptions) -> Result<bool> {
        self.prepare(mode, options).map(|()| true)
    }

    /// Builds now whatever a search in this mode might otherwise build on first use.
    pub fn prepare(&mut self, mode: SearchMode, options: &AgentOptions) -> Result<()> {
        let agent = Agent::new(options, &self.terrain.layout)?;
        let agent = Agent { avoid: Vec::new(), ..agent };
        let is_uniform = self.weight_stats(&agent)?.is_uniform();
        let wanted = Wanted {
            jps: is_uniform && matches!(mode, SearchMode::Fast | SearchMode::Prepared),
            landmarks: mode == SearchMode::Prepared,
            hierarchy: mode == SearchMode::Hierarchical,
        };
        let Tables { view, jps, hierarchy, .. } = self.tables(&agent, None, wanted)?;
        view.passability.islands()?;
        if let Some(jps) = jps {
            jps.build_skip_table(view.passability)?;
        }
        if let Some(hierarchy) = hierarchy {
            hierarchy.prepare(&GridClusters(&view))?;
        }
        Ok(with_search(|search| search.restart(view.layout.node_count(), &[]))?)
    }
}

/// Which algorithm searches. A* and JPS may each have ALT for their heuristic.
#[derive(Default)]
enum Strategy {
    #[default]
    AStar,
    Jps,
    Hpa(HpaSearch),
}

/// One request for a route, and all that its search keeps beside the kernel's queue and store.
#[derive(Default)]
pub struct Request {
    start: Node,
    /// For a partial route this keeps blocked goals, which are aimed at but never reached.
    goals: Goals,
    /// If the route may be partial.
    closest: Option<ClosestNode>,
    strategy: Strategy,
    /// What the distance heuristic takes a straight step to cost.
    step_cost: f64,
    /// What a unit of the landmark tables costs, if ALT is used.
    landmark_unit: Option<f64>,
    /// The status and `visited`, when they are known without the search.
    known_status: Option<RouteStatus>,
    known_visited: Option<u32>,
    /// Whether there is nothing left to search for.
    is_settled: bool,
    /// Whether the islands have been asked, and so have nothing more to tell.
    knows_islands: bool,
}

// 1. Validate the ends.
impl Request {
    /// An end that is `None` lies outside.
    pub fn to_one(
        grid: &mut Grid,
        settings: &Settings,
        start: Option<Node>,
        goal: Option<Node>,
    ) -> AllocResult<Self> {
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
    ) -> AllocResult<Self> {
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
            _ => Self::accepted(settings, start, Goals::many(goals), goal_status),
        })
    }

    fn accepted(
        settings: &Settings,
        start: Node,
        goals: Goals,
        known_status: Option<RouteStatus>,
    ) -> Self {
        let closest = settings.partial.then(|| ClosestNode::new(start));
        Self { start, goals, closest, known_status, ..Self::default() }
    }

    fn refused(status: RouteStatus) -> Self {
        Self::settled(status, 0)
    }

    fn settled(status: RouteStatus, visited: u32) -> Self {
        let (known_status, known_visited) = (Some(status), Some(visited));
        Self { known_status, known_visited, is_settled: true, ..Self::default() }
    }

    pub fn is_settled(&self) -> bool {
        self.is_settled
    }

    /// Takes steps 2 to 4 in one call.
    pub fn solve(mut self, grid: &mut Grid, settings: &Settings) -> AllocResult<Outcome> {
        // Chosen before the shared search is taken, because building landmarks needs that too.
        let span = if self.is_settled { 0.0 } else { self.choose_strategy(grid, settings)? };
        with_search(|search| {
            if !self.is_settled {
                search.frontier.queue.set_span(span);
                self.begin(grid, search)?;
                island_policy(settings).run(&mut Blocking {
                    request: &mut self,
                    grid,
                    settings,
                    search,
                })?;
            }
            self.outcome(grid, settings, search)
        })
    }
}

// 2. Choose a strategy.
impl Request {
    /// Returns how far one step usually raises a node's priority at most, which sizes the queue.
    pub fn choose_strategy(&mut self, grid: &mut Grid, settings: &Settings) -> AllocResult<f64> {
        let Settings { agent, mode, partial, .. } = settings;
        let weights = grid.weight_stats(agent)?;
        let cell_size = grid.config.cell_size;
        let step_span = (weights.typical_max() + weights.min_weight) * SQRT_2 * cell_size;
        if *mode == SearchMode::Standard {
            self.step_cost = cell_size;
            return Ok(step_span);
        }

        let is_prepared = *mode == SearchMode::Prepared;
        let is_apart = (*partial || is_prepared) && self.consult_islands(grid, settings)?;
        self.step_cost = weights.min_weight * cell_size;
        // Everything but plain A* needs one goal, which it may hope to reach.
        let Some(goal) = self.goals.single().filter(|_| !is_apart) else {
            return Ok(step_span);
        };

        // The clusters know nothing of avoided cells, and an abstract path cannot be a partial one.
        let suits_hpa = agent.avoid.is_empty() && !(*partial && settings.max_visited != UNLIMITED);
        if *mode == SearchMode::Hierarchical && suits_hpa {
            let view = grid.view(agent, None)?;
            let (cluster_count, goal) = (view.layout.cluster_count(), view.layout.node(goal));
            self.strategy = Strategy::Hpa(HpaSearch::new(
                cluster_count,
                &GridClusters(&view),
                self.start,
                goal,
            )?);
            return Ok(step_span * STEPS_PER_ABSTRACT_EDGE);
        }

        // A partial route may end at any cell, and jumps pass most cells by.
        let may_fall_short = *partial && !agent.avoid.is_empty();
        let suits_jps = !may_fall_short
            && (weights.is_uniform() || settings.ignores_weights)
            && grid.passability(agent.footprint)?.moves().is_symmetric();
        if suits_jps {
            (self.strategy, self.step_cost) = (Strategy::Jps, 1.0);
        }

        if is_prepared {
            let island = grid.passability(agent.footprint)?.islands()?.at(self.start);
            let wanted = Wanted { landmarks: true, ..Wanted::default() };
            let landmarks = grid.tables(agent, Some(self.start), wanted)?.landmarks;
            let scale = landmarks.and_then(|landmarks| landmarks.scale_on(island));
            let cell_cost = if weights.is_uniform() { self.step_cost } else { cell_size };
            self.landmark_unit = scale.map(|scale| cell_cost / scale);
        }
        Ok(if suits_jps { JUMP_SPAN } else { step_span })
    }

    /// Says whether every goal lies off the start's island, and takes what shortcut that allows.
    /// Only the first call does anything.
    pub fn consult_islands(&mut self, grid: &mut Grid, settings: &Settings) -> AllocResult<bool> {
        if std::mem::replace(&mut self.knows_islands, true) || self.is_settled {
            return Ok(false);
        }
        let passability = grid.passability(settings.agent.footprint)?;
        let island = passability.islands()?.at(self.start);
        let layout = passability.layout;
        if self.goals.all().iter().any(|&goal| passability.is_on(island, layout.node(goal))) {
            return Ok(false);
        }

        let fills_island = settings.agent.avoid.is_empty() && passability.moves().is_symmetric();
        let ending = island_policy(settings).hopeless(fills_island.then_some(island.size));
        match (&mut self.closest, self.goals.single(), ending) {
            (None, _, Some((progress, visited))) => *self = Self::settled(progress.into(), visited),
            // A partial route is still searched for, but only until it is known to be the closest.
            (Some(closest), Some(goal), Some((Progress::Exhausted, visited))) if fills_island => {
                closest.best_possible = nearest_on_island(passability, island, goal);
                self.known_visited = (settings.mode == SearchMode::Standard).then_some(visited);
            }
            _ => {}
        }
        Ok(true)
    }
}

fn island_policy(settings: &Settings) -> IslandPolicy {
    IslandPolicy {
        counts_as_astar: settings.mode == SearchMode::Standard,
        max_visited: settings.max_visited,
    }
}

// 3. Search.
impl Request {
    pub fn begin<Q: Queue, S: Store>(&self, grid: &Grid, search: &mut Search<Q, S>) -> AllocResult {
        search.restart(grid.terrain.layout.node_count(), &[self.start])
    }

    /// Expands up to `budget` more nodes, within `maxVisited`.
    pub fn advance<Q: Queue, S: Store>(
        &mut self,
        grid: &mut Grid,
        settings: &Settings,
        search: &mut Search<Q, S>,
        budget: u32,
    ) -> AllocResult<Progress> {
        if self.is_settled {
            return Ok(Progress::Exhausted);
        }
        // Borrowed at every step, since other queries may have evicted them since the last.
        let wanted = Wanted {
            jps: matches!(self.strategy, Strategy::Jps),
            landmarks: self.landmark_unit.is_some(),
            hierarchy: matches!(self.strategy, Strategy::Hpa(_)),
        };
        let Tables { view, jps, landmarks, hierarchy } =
            grid.tables(&settings.agent, Some(self.start), wanted)?;

        let single = self.goals.single().map(|goal| (view.layout.node(goal), goal));
        let alt = landmarks.zip(self.landmark_unit).zip(single);
        let diagonal_length = if wanted.jps { jps::DIAGONAL } else { SQRT_2 };
        let objective = GoalObjective {
            layout: view.layout,
            distance: DistanceHeuristic::new(view.config.diagonal, self.step_cost, diagonal_length),
            goals: &self.goals,
            single,
            alt: alt.map(|((landmarks, unit), (goal, _))| landmarks.toward(goal, unit)),
            closest: self.closest.as_mut(),
        };

        let budget = budget.min(settings.max_visited - search.visited());
        match (&mut self.strategy, hierarchy, jps.zip(single)) {
            (Strategy::Hpa(hpa), Some(hierarchy), _) => {
                let low_level = GridSpace::new(&view, objective);
                hpa.step(hierarchy, &GridClusters(&view), low_level, search, budget)
            }
            (Strategy::Jps, _, Some((jps, (_, goal)))) => {
                let ends = [view.layout.position(self.start), goal];
                jps.step(&view, ends, objective, search, budget)
            }
            _ => search.step(&mut GridSpace::new(&view, objective), budget),
        }
    }
}

/// A request as the [`IslandPolicy`] drives it to its end.
struct Blocking<'a> {
    request: &'a mut Request,
    grid: &'a mut Grid,
    settings: &'a Settings,
    search: &'a mut BlockingSearch,
}

impl IslandSearch for Blocking<'_> {
    fn labelling_work(&mut self) -> AllocResult<u32> {
        let steps = self.grid.passability(self.settings.agent.footprint)?.island_work();
        Ok(match self.request.strategy {
            Strategy::Jps => steps.min(SHORT_SEARCH + steps / STEPS_PER_JUMP),
            _ => steps,
        })
    }

    fn advance(&mut self, budget: u32) -> AllocResult<(Progress, u32)> {
        let progress = self.request.advance(self.grid, self.settings, self.search, budget)?;
        Ok((progress, self.search.visited()))
    }

    fn consult_islands(&mut self) -> AllocResult<bool> {
        self.request.consult_islands(self.grid, self.settings)?;
        Ok(self.request.is_settled)
    }
}

// 4. Build the result: here its cells and cost, and in `Route::new` its points.
impl Request {
    /// The answer as it stands, which is `budget-exceeded` while the search is not over.
    pub fn outcome<Q: Queue, S: Store>(
        &self,
        grid: &mut Grid,
        settings: &Settings,
        search: &Search<Q, S>,
    ) -> AllocResult<Outcome> {
        let closest = self.closest.as_ref().map(|closest| (closest.node, closest.cost));
        let is_closest_final = self.closest.as_ref().is_some_and(ClosestNode::is_final);
        let (status, end) = match search.progress() {
            _ if self.is_settled || is_closest_final => (RouteStatus::Unreachable, closest),
            Progress::Found { goal, cost } => (RouteStatus::Found, Some((goal, cost))),
            progress => (progress.into(), closest),
        };
        let mut outcome = Outcome {
            status: self.known_status.unwrap_or(status),
            nodes: Vec::new(),
            cost: None,
            visited: self.known_visited.unwrap_or(search.visited()),
        };
        if let Some((end, mut cost)) = end {
            outcome.nodes = search.reconstruct_path(end)?;
            if matches!(self.strategy, Strategy::Jps) {
                let length;
                (outcome.nodes, length) =
                    jps::fill_in(&outcome.nodes, &grid.terrain.layout, grid.config.diagonal)?;
                cost =
                    length * grid.weight_stats(&settings.agent)?.min_weight * grid.config.cell_size;
            }
            outcome.cost = Some(cost);
        }
        Ok(outcome)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::RouteResult;
    use crate::grid::test_map::{Map, is_close};
    use fastrand::Rng;

    #[test]
    fn routes_equal_the_contract_to_the_bit() {
        let mut found = 0;
        for seed in 0..400 {
            let mut random = Rng::with_seed(seed);
            let map = Map::random(&mut random, 70);
            let mut grid = map.to_grid();
            for _ in 0..4 {
                let (start, goal) = (random.usize(..map.size()), random.usize(..map.size()));
                if map.blocked[start] || map.blocked[goal] {
                    continue;
                }
                let route = RouteResult::from(
                    grid.find_path(map.cell(start), map.cell(goal), &SearchOptions::default())
                        .unwrap(),
                );
                let actual = (route.cost.map(|cost| (route.cells, cost)), route.visited);
                assert_eq!(actual, map.search_by_the_book(start, goal), "seed {seed}");
                found += usize::from(route.status == RouteStatus::Found);
            }
        }
        assert!(found > 800);
    }

    /// Pruning mistakes show only in rare patterns of walls, so this runs very many searches.
    #[test]
    fn fast_and_prepared_routes_are_the_cheapest() {
        for seed in 0..900 {
            let mut random = Rng::with_seed(seed);
            let mut map = Map::random(&mut random, if seed % 6 == 0 { 180 } else { 40 });
            if seed % 5 != 0 {
                map.weights.fill(1.7);
            }
            let mut grid = map.to_grid();
            let start = random.usize(..map.size());
            if map.blocked[start] {
                continue;
            }
            let costs = map.costs_from(start);
            for mode in [SearchMode::Fast, SearchMode::Prepared].repeat(40) {
                let goal = random.usize(..map.size());
                let options = SearchOptions { mode, ..Default::default() };
                let route = RouteResult::from(
                    grid.find_path(map.cell(start), map.cell(goal), &options).unwrap(),
                );
                assert!(
                    is_close(route.cost.unwrap_or(f64::INFINITY), costs[goal]),
                    "seed {seed}, {mode:?}"
                );
                if let Some(cost) = route.cost {
                    assert!(is_close(map.chain_cost(&route.cells), cost), "seed {seed}, {mode:?}");
                    assert_eq!(route.cells.last(), Some(&map.cell(goal)));
                }
            }
        }
    }
}
