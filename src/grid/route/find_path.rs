//! `findPath`, from top to bottom: validate, choose a strategy, search, build the result.
//!
//! Every route comes this way. A batch solves many [`Request`]s, and a sliced search advances one by
//! itself.

use super::objective::{GoalObjective, Reach};
use super::overlay_search::OverlaySearch;
use super::request::{Request, Strategy};
use super::result::{Outcome, links_taken};
use super::strategy::island_policy;
use super::{Route, SearchOptions, Settings, WorldSearchOptions};
use crate::base::error::Result;
use crate::base::memory::{self, AllocResult, Growable};
use crate::cells::{Cell, Position, Rect, RouteStatus};
use crate::grid::agent::locate_all;
use crate::grid::algo::astar::{DistanceHeuristic, GridSpace, Objective};
use crate::grid::algo::goals::Goals;
use crate::grid::algo::jps;
use crate::grid::algo::link_heuristic::LinkHeuristic;
use crate::grid::algo::overlay::OverlaySpace;
use crate::grid::algo::turns::{self, TurnSpace};
use crate::grid::caches::{Tables, Wanted};
use crate::grid::{Grid, WorldXZ};
use crate::search::{
    ClosestNode, Heap, IslandSearch, Node, PagedStore, Progress, Queue, Search, Store, with_search,
};

/// A jump over open cells takes about as long as this many single steps.
const STEPS_PER_JUMP: u32 = 64;
/// A search of no more jump points than this never waits for the islands.
const SHORT_SEARCH: u32 = 500;
/// The same for a search of an overlay. It waits no longer, since it may be building blocks.
const SHORT_OVERLAY_SEARCH: u32 = 8000;
/// The link heuristic gets one unit of work for so many cells that a search may cover, before one of
/// cells and before one of an overlay. So it takes a small share of either. Beside landmarks it adds little.
const CELLS_PER_LINK_WORK: [usize; 2] = [2, 160];
/// Each end of a backward search starts this much behind the one before, so that a tie goes to the lowest.
const TIE_BREAK: f64 = 1.0 / (1u64 << 36) as f64;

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
        // A route that ends short of the goal's cell keeps its last centre.
        let goal = Some(goal).filter(|_| outcome.nodes.last() == to.as_ref());
        Ok(Route::new(self, outcome, &settings, options.exact_ends.then_some([Some(start), goal]))?)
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
        settings.check_sight(goals.len(), &self.terrain.layout)?;
        let outcome = Request::to_any(self, &settings, start, goals)?.solve(self, &settings)?;
        Ok(Route::new(self, outcome, &settings, None)?)
    }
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
        let goals = Goals::one(view.layout.position(goal), settings.goal_shape);
        let mut cells = goals.bounds().clipped_to(view.layout.bounds()).cells();
        let is_blocked =
            goals.shape.range == 0 && !cells.any(|cell| view.is_open(view.layout.node(cell)));
        let goal_status = is_blocked.then_some(RouteStatus::BlockedGoal);
        Ok(match goal_status {
            _ if !view.is_open(start) => Self::refused(RouteStatus::BlockedStart),
            Some(status) if !settings.partial => Self::refused(status),
            _ => Self::accepted(settings, start, goals, goal_status),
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
        let shape = settings.goal_shape;
        let is_open = |goal: &Position| !shape.is_cell() || view.is_open(view.layout.node(*goal));
        let goal_status = (!goals.iter().any(is_open)).then_some(RouteStatus::Unreachable);
        goals.retain(|goal| settings.partial || is_open(goal));
        Ok(match goals[..] {
            _ if !view.is_open(start) => Self::refused(RouteStatus::BlockedStart),
            [] => Self::refused(RouteStatus::Unreachable),
            _ => Self::accepted(settings, start, Goals::many(&goals, shape)?, goal_status),
        })
    }

    fn accepted(
        settings: &Settings,
        start: Node,
        goals: Goals,
        known_status: Option<RouteStatus>,
    ) -> Self {
        let closest = settings.partial.then(|| ClosestNode::new(start, 0));
        Self { start, goals, closest, known_status, ..Self::default() }
    }

    pub(super) fn refused(status: RouteStatus) -> Self {
        Self::settled(status, 0)
    }

    pub(super) fn settled(status: RouteStatus, visited: u32) -> Self {
        let (known_status, known_visited) = (Some(status), Some(visited));
        Self { known_status, known_visited, is_settled: true, ..Self::default() }
    }

    pub fn is_settled(&self) -> bool {
        self.is_settled
    }

    pub fn heap_bytes(&self) -> usize {
        let links = self.links.as_ref().map_or(0, |links| links.heap_bytes());
        links
            + match &self.strategy {
                Strategy::Overlay(overlay) => overlay.detail.heap_bytes(),
                Strategy::BackwardJps { ends, .. } => ends.heap_bytes(),
                _ => 0,
            }
    }

    /// Takes steps 2 to 4 in one call.
    pub fn solve(mut self, grid: &mut Grid, settings: &Settings) -> AllocResult<Outcome> {
        let span = if self.is_settled { 0.0 } else { self.choose_strategy(grid, settings)? };
        if settings.turns.is_some() {
            // Eight states to a cell would make the shared store eight times as large, for good.
            return self.solve_on(grid, settings, &mut Search::<Heap, PagedStore>::default());
        }
        with_search(|search| {
            if !self.is_settled {
                search.frontier.queue.set_span(span);
            }
            self.solve_on(grid, settings, search)
        })
    }

    fn solve_on<Q: Queue, S: Store>(
        &mut self,
        grid: &mut Grid,
        settings: &Settings,
        search: &mut Search<Q, S>,
    ) -> AllocResult<Outcome> {
        if !self.is_settled {
            self.begin(grid, settings, search)?;
            island_policy(settings).run(&mut Blocking { request: self, grid, settings, search })?;
        }
        self.outcome(grid, settings, search)
    }
}

// 2. Choose a strategy: see `strategy.rs`.

// 3. Search.
impl Request {
    pub fn begin<Q: Queue, S: Store>(
        &self,
        grid: &Grid,
        settings: &Settings,
        search: &mut Search<Q, S>,
    ) -> AllocResult {
        let node_count = grid.terrain.layout.node_count();
        match settings.turns {
            Some(turns) => turns.begin(search, node_count, self.start),
            None => search.restart(node_count, &[self.start]),
        }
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
        let last = search.visited().saturating_add(budget).min(settings.max_visited);
        loop {
            let progress = self.step(grid, settings, search, last - search.visited())?;
            if progress == Progress::Paused || !self.begin_next_pass(grid, settings, search)? {
                return Ok(progress);
            }
            if let Some(closest) = &mut self.closest {
                *closest = ClosestNode::new(self.start, closest.least_distance);
            }
            search.start_over(self.start)?;
        }
    }

    fn step<Q: Queue, S: Store>(
        &mut self,
        grid: &mut Grid,
        settings: &Settings,
        search: &mut Search<Q, S>,
        budget: u32,
    ) -> AllocResult<Progress> {
        // Borrowed at every step, since other queries may have evicted them since the last.
        let mut wanted = Wanted { landmarks: self.alt.is_some(), ..Wanted::default() };
        let mut diagonal_length = grid.config.diagonal_length();
        // What a straight step into a cell of weight 1 counts as.
        let mut unit = grid.config.cell_size;
        match &self.strategy {
            Strategy::AStar | Strategy::Turns(_) => {}
            Strategy::Jps | Strategy::BackwardJps { .. } => {
                (wanted.jps, diagonal_length) = (true, jps::DIAGONAL);
                unit = 1.0 / grid.weight_stats(&settings.agent)?.min_weight;
            }
            Strategy::Overlay(overlay) => wanted = overlay.wanted(wanted),
        }
        let Tables { view, jps, landmarks, overlay } =
            grid.tables(&settings.agent, Some(self.start), wanted)?;

        let single = self.single().map(|goal| (view.layout.node(goal), goal));
        let alt = landmarks.zip(self.alt.as_deref());
        let distance =
            DistanceHeuristic::new(view.config.diagonal, self.step_cost, diagonal_length);
        let (start, slack) = (view.layout.position(self.start), self.reach.slack(&distance));
        if let Some(index) = view.passability.links.as_deref()
            && self.links.is_none()
            && !settings.ignores_weights
        {
            let squared = self.goals.squared_distance(Rect::of(start), u32::MAX) as usize;
            let cells =
                if alt.is_some() { 0 } else { view.layout.size().min(squared.saturating_mul(8)) };
            let work = cells / CELLS_PER_LINK_WORK[usize::from(overlay.is_some())];
            let links = LinkHeuristic::new(
                (&view, index),
                distance,
                (&self.goals, slack),
                start,
                work as u32,
            )?;
            self.links = Some(Box::new(links));
        }
        let mut objective = GoalObjective {
            layout: view.layout,
            distance,
            slack,
            goals: &self.goals,
            single,
            alt: alt.map(|(landmarks, target)| landmarks.toward(target, unit)),
            closest: self.closest.as_mut(),
            links: self.links.as_deref(),
            has_other_diagonal: view.config.diagonal_cost.is_some(),
            view: &view,
        };

        match (&mut self.strategy, overlay, jps) {
            (Strategy::Overlay(OverlaySearch { detail, .. }), Some(overlay), _) => {
                let mut space = OverlaySpace::new(&view, overlay, detail, &self.goals, objective);
                search.step(&mut space, budget)
            }
            (Strategy::BackwardJps { ends, are_queued }, _, Some(jps)) => {
                (objective.single, objective.closest) = (Some((self.start, start)), None);
                if !std::mem::replace(are_queued, true) {
                    search.restart(view.layout.node_count(), &[])?;
                    for (index, &end) in ends.iter().enumerate() {
                        let estimate = objective.estimate(end, view.layout.position(end));
                        search.frontier.reach(end, end, index as f64 * TIE_BREAK, estimate)?;
                    }
                }
                jps.step(&view, [self.goals.all()[0], start], objective, search, budget)
            }
            (&mut Strategy::Turns(turns), ..) => {
                let goal =
                    single.map(|(_, goal)| goal).filter(|_| view.passability.links.is_none());
                search.step(&mut TurnSpace { view: &view, turns, goal, objective }, budget)
            }
            (_, _, Some(jps)) => {
                jps.step(&view, [start, self.goals.all()[0]], objective, search, budget)
            }
            _ => search.step(&mut GridSpace::new(&view, objective), budget),
        }
    }

    /// Says whether a search that has ended must be followed by another, and readies that.
    fn begin_next_pass<Q: Queue, S: Store>(
        &mut self,
        grid: &mut Grid,
        settings: &Settings,
        search: &Search<Q, S>,
    ) -> AllocResult<bool> {
        let arrival = match (search.progress(), &self.closest) {
            (_, Some(closest)) if closest.is_nearest() => Some((closest.node, closest.cost)),
            (Progress::Found { goal, cost }, _) => Some((goal, cost)),
            _ => None,
        };
        // A partial route may then end at any cell, and jumps and arcs pass most cells by.
        let shortfall = self.closest.as_ref().filter(|_| arrival.is_none());
        let shortfall = shortfall.map(|closest| closest.distance);
        let (agent, config) = (&settings.agent, grid.config);
        match &mut self.strategy {
            Strategy::Jps | Strategy::BackwardJps { .. } if shortfall.is_some() => {
                (self.strategy, self.alt) = (Strategy::AStar, None);
                self.step_cost = grid.weight_stats(agent)?.min_weight * config.cell_size;
                Ok(true)
            }
            Strategy::Overlay(overlay) if !overlay.is_last_pass() => {
                let path = arrival.map(|(end, _)| search.reconstruct_path(end)).transpose()?;
                let found = path.zip(arrival.map(|(_, cost)| cost));
                overlay.follow(grid, agent, &self.goals, self.reach, found)
            }
            Strategy::Overlay(overlay) => {
                let Some(squared) = shortfall.filter(|&squared| squared > self.reach.squared)
                else {
                    return Ok(false);
                };
                (self.reach, self.links) = (Reach::new(squared, &config), None);
                overlay.begin_last_pass(grid, agent, &self.goals, self.reach)?;
                Ok(true)
            }
            _ => Ok(false),
        }
    }
}

/// A request as the [`IslandPolicy`] drives it to its end.
struct Blocking<'a, Q, S> {
    request: &'a mut Request,
    grid: &'a mut Grid,
    settings: &'a Settings,
    search: &'a mut Search<Q, S>,
}

impl<Q: Queue, S: Store> IslandSearch for Blocking<'_, Q, S> {
    fn labelling_work(&mut self) -> AllocResult<u32> {
        let steps = self.grid.passability(self.settings.agent.footprint)?.island_work();
        Ok(match self.request.strategy {
            Strategy::Overlay(_) => steps.min(SHORT_OVERLAY_SEARCH),
            Strategy::AStar | Strategy::Turns(_) => steps,
            _ => steps.min(SHORT_SEARCH + steps / STEPS_PER_JUMP),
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
        let is_closest_final = self.closest.as_ref().is_some_and(|closest| closest.is_final);
        let is_backward = matches!(self.strategy, Strategy::BackwardJps { .. });
        let (status, end) = match search.progress() {
            _ if self.is_settled || is_closest_final => (RouteStatus::Unreachable, closest),
            Progress::Found { goal, cost } if is_backward && self.falls_short() => {
                (RouteStatus::Unreachable, Some((goal, cost)))
            }
            Progress::Found { goal, cost } => {
                let cell = if settings.turns.is_some() { turns::cell_of(goal) } else { goal };
                (RouteStatus::Found, Some((cell, cost)))
            }
            progress => (progress.into(), closest),
        };
        let mut outcome = Outcome {
            status: self.known_status.unwrap_or(status),
            nodes: Vec::new(),
            links: Vec::new(),
            cost: None,
            visited: self.known_visited.unwrap_or(search.visited()),
        };
        if let Some((end, mut cost)) = end {
            outcome.nodes = match search.progress() {
                Progress::Paused if is_backward => memory::filled(self.start, 1)?,
                _ if settings.turns.is_some() => {
                    search.reconstruct_path(turns::cheapest_state(&search.frontier.store, end))?
                }
                _ => search.reconstruct_path(end)?,
            };
            match &self.strategy {
                Strategy::AStar | Strategy::Turns(_) => {}
                Strategy::Jps | Strategy::BackwardJps { .. } => {
                    let length;
                    (outcome.nodes, length) =
                        jps::fill_in(&outcome.nodes, &grid.terrain.layout, grid.config.diagonal)?;
                    if is_backward {
                        outcome.nodes.reverse();
                    }
                    let weight = grid.weight_stats(&settings.agent)?.min_weight;
                    cost = length * weight * grid.config.cell_size;
                }
                Strategy::Overlay(overlay) => {
                    (outcome.nodes, cost) =
                        overlay.walk(grid, &settings.agent, &self.goals, (&outcome.nodes, cost))?;
                }
            }
            if grid.terrain.links.count() > 0 {
                let view = grid.view(&settings.agent, Some(self.start))?;
                outcome.links = links_taken(&view, &outcome.nodes, settings.turns)?;
            }
            if settings.turns.is_some() {
                outcome.nodes.iter_mut().for_each(|node| *node = turns::cell_of(*node));
            }
            outcome.cost = Some(cost);
        }
        Ok(outcome)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::test_map::{Map, is_close};
    use crate::grid::{RouteResult, SearchMode};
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
