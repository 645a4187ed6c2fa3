//! `findPath`, from top to bottom: validate, choose a strategy, search, build the result.

use super::astar::Objective;
use super::goals::{Goals, MAX_AIMED_AT};
use super::map::{Map, Outcome};
use super::nearest::Nearest;
use super::options::Settings;
use super::view::{View, Wanted};
use crate::base::error::Result;
use crate::base::memory::{self, AllocResult};
use crate::base::sort::sort_by_key;
use crate::cells::RouteStatus;
use crate::search::{
    BlockingSearch, ClosestNode, IslandPolicy, IslandSearch, Node, Progress, Queue, Search, Store,
    with_search,
};

pub type SettingsOf<M> = Settings<<M as Map>::OwnSettings>;

pub fn find_path<M: Map>(
    map: &mut M,
    start: M::Place,
    goal: M::Place,
    options: &M::SearchOptions,
) -> Result<M::Route> {
    let ends = map.locate_ends(start, goal)?;
    let settings = map.settings(options)?;
    let outcome = Request::to_one(map, &settings, ends)?.solve(map, &settings)?;
    Ok(map.route(outcome, &settings.own)?)
}

pub fn find_path_to_any<M: Map>(
    map: &mut M,
    start: M::Place,
    goals: &[M::Place],
    options: &M::SearchOptions,
) -> Result<M::Route> {
    let start = map.locate(start, Some(M::END_NAMES[0]))?;
    let goals = map.locate_all("goals", goals)?;
    let settings = map.settings(options)?;
    let request = match start {
        Some(start) => Request::new(map, &settings, start, goals, RouteStatus::Unreachable)?,
        None => Request::refused(RouteStatus::OutsideGrid),
    };
    let outcome = request.solve(map, &settings)?;
    Ok(map.route(outcome, &settings.own)?)
}

/// One request for a route, and all that its search keeps beside the kernel's queue and store.
pub struct Request<M: Map> {
    objective: Objective,
    strategy: Option<M::Strategy>,
    /// Whether `visited` has to be what plain A* would expand, even to fail.
    pub counts_as_astar: bool,
    /// The status and `visited`, when they are known without the search.
    known_status: Option<RouteStatus>,
    known_visited: Option<u32>,
    /// Whether there is nothing left to search for.
    pub is_settled: bool,
}

// 1. Validate the ends.
impl<M: Map> Request<M> {
    /// `ends` is `None` if one lies outside.
    pub fn to_one(map: &mut M, settings: &SettingsOf<M>, ends: Option<[Node; 2]>) -> Result<Self> {
        match ends {
            Some([start, goal]) => {
                Self::new(map, settings, start, memory::filled(goal, 1)?, RouteStatus::BlockedGoal)
            }
            None => Ok(Self::refused(RouteStatus::OutsideGrid)),
        }
    }

    fn new(
        map: &mut M,
        settings: &SettingsOf<M>,
        start: Node,
        mut goals: Vec<Node>,
        if_all_blocked: RouteStatus,
    ) -> Result<Self> {
        let (range, node_count) =
            (map.goal_range(&settings.own, &goals)?, map.node_count() as Node);
        let view = map.view(&settings.agent, Some(start), Wanted::Steps)?;
        if !view.nodes().is_open(start) {
            return Ok(Self::refused(RouteStatus::BlockedStart));
        }
        let counts = |&goal: &Node| range.distance > 0.0 || view.nodes().is_open(goal);
        let known_status = (!goals.iter().any(counts)).then_some(if_all_blocked);
        goals.retain(|goal| settings.partial || counts(goal));
        if goals.is_empty() {
            return Ok(Self::refused(if_all_blocked));
        }
        let goals = Goals::new(&view, goals, range, settings.partial)?;
        let mut closest = settings.partial.then(|| ClosestNode::new(start, 0.0));
        // The islands know nothing of avoided nodes, so a walk up to one would otherwise cover the map.
        if let (Some(closest), Some(_), &[point]) = (&mut closest, known_status, &goals.points[..])
            && settings.agent.names_nodes()
        {
            let mut nearest = Nearest::within(f64::INFINITY);
            if !nearest.scan(&view, point, &|node| view.nodes().is_open(node))? {
                for node in (0..node_count).filter(|&node| view.nodes().is_open(node)) {
                    nearest.offer(node, M::View::distance(view.point(node) - point))?;
                }
            }
            (closest.least_distance, closest.most_ties) =
                (nearest.distance, Some(nearest.nodes.len() as u32));
        }
        let objective = Objective { start, goals, closest, arrivals: 0 };
        Ok(Self {
            objective,
            strategy: None,
            counts_as_astar: true,
            known_status,
            known_visited: None,
            is_settled: false,
        })
    }

    pub fn refused(status: RouteStatus) -> Self {
        Self {
            objective: Objective::default(),
            strategy: None,
            counts_as_astar: true,
            known_status: Some(status),
            known_visited: Some(0),
            is_settled: true,
        }
    }

    pub fn heap_bytes(&self) -> usize {
        self.objective.goals.heap_bytes()
    }

    /// Takes steps 2 to 4 in one call.
    pub fn solve(mut self, map: &mut M, settings: &SettingsOf<M>) -> AllocResult<Outcome> {
        with_search(|search| {
            if !self.is_settled {
                search.frontier.queue.set_span(self.choose_strategy(map, settings)?);
                self.begin(map, search)?;
                self.policy(settings).run(&mut Blocking {
                    request: &mut self,
                    map,
                    settings,
                    search,
                })?;
            }
            self.outcome(map, settings, search)
        })
    }
}

// 2. Choose a strategy.
impl<M: Map> Request<M> {
    /// Returns how far one step usually raises a node's priority at most, which sizes the queue.
    pub fn choose_strategy(&mut self, map: &mut M, settings: &SettingsOf<M>) -> AllocResult<f64> {
        let costs = map.view(&settings.agent, None, Wanted::Steps)?.step_costs();
        let mut span = costs.usual + costs.least;
        if let Some((strategy, steps)) = map.choose_strategy(settings, &mut self.objective)? {
            (self.strategy, self.counts_as_astar, span) = (Some(strategy), false, span * steps);
        }
        Ok(span)
    }

    fn policy(&self, settings: &SettingsOf<M>) -> IslandPolicy {
        IslandPolicy { counts_as_astar: self.counts_as_astar, max_visited: settings.max_visited }
    }

    /// Takes what shortcut there is if the route cannot end anywhere on the start's island.
    pub fn consult_islands(&mut self, map: &mut M, settings: &SettingsOf<M>) -> AllocResult {
        let policy = self.policy(settings);
        let Objective { start, goals, closest, .. } = &mut self.objective;
        let view = map.view(&settings.agent, Some(*start), Wanted::Islands)?;
        let island = view.island(*start);
        let is_on_island = |node| view.nodes().is_open(node) && view.island(node) == island;
        let nearest_within = |distance| -> AllocResult<_> {
            let mut nearest = Nearest::within(distance).worthwhile_for(island);
            let mut is_known = goals.points.len() <= MAX_AIMED_AT;
            for &point in &goals.points {
                is_known = is_known && nearest.scan(&view, point, &is_on_island)?;
            }
            Ok(is_known.then_some(nearest))
        };
        let is_apart = match goals.range.distance {
            0.0 => !goals.nodes.iter().copied().any(is_on_island),
            range => nearest_within(range)?.is_some_and(|nearest| nearest.nodes.is_empty()),
        };
        let fills_island = view.is_symmetric() && !settings.agent.names_nodes();
        match (policy.hopeless(fills_island.then_some(island.size)).filter(|_| is_apart), closest) {
            (Some((progress, visited)), None) => {
                (self.known_status, self.known_visited) = (Some(progress.into()), Some(visited));
                self.is_settled = true;
            }
            // A partial route is still searched for, but only until it is known to be the closest.
            (Some((Progress::Exhausted, visited)), Some(closest)) if fills_island => {
                if let Some(Nearest { distance, mut nodes, .. }) = nearest_within(f64::INFINITY)? {
                    sort_by_key(&mut nodes, |&node| node);
                    nodes.dedup();
                    (closest.least_distance, closest.most_ties) =
                        (distance, Some(nodes.len() as u32));
                    self.known_visited = Some(visited);
                }
            }
            _ => {}
        }
        Ok(())
    }
}

// 3. Search.
impl<M: Map> Request<M> {
    pub fn begin<Q: Queue, S: Store>(&self, map: &M, search: &mut Search<Q, S>) -> AllocResult {
        search.restart(map.node_count(), &[self.objective.start])
    }

    /// Expands up to `budget` more nodes, within `maxVisited`.
    pub fn advance<Q: Queue, S: Store>(
        &mut self,
        map: &mut M,
        settings: &SettingsOf<M>,
        search: &mut Search<Q, S>,
        budget: u32,
    ) -> AllocResult<Progress> {
        if self.is_settled {
            return Ok(Progress::Exhausted);
        }
        let budget = budget.min(settings.max_visited - search.visited());
        map.step(self.strategy.as_mut(), (&settings.agent, &mut self.objective), search, budget)
    }
}

/// A request as the [`IslandPolicy`] drives it to its end.
struct Blocking<'a, M: Map> {
    request: &'a mut Request<M>,
    map: &'a mut M,
    settings: &'a SettingsOf<M>,
    search: &'a mut BlockingSearch,
}

impl<M: Map> IslandSearch for Blocking<'_, M> {
    fn labelling_work(&mut self) -> AllocResult<u32> {
        self.map.labelling_work(&self.settings.agent)
    }

    fn advance(&mut self, budget: u32) -> AllocResult<(Progress, u32)> {
        let progress = self.request.advance(self.map, self.settings, self.search, budget)?;
        Ok((progress, self.search.visited()))
    }

    fn consult_islands(&mut self) -> AllocResult<bool> {
        self.request.consult_islands(self.map, self.settings)?;
        Ok(self.request.is_settled)
    }
}

// 4. Build the result: here its nodes and cost, and in `Map::route` its points.
impl<M: Map> Request<M> {
    /// The answer as it stands, which is `budget-exceeded` while the search is not over.
    pub fn outcome<Q: Queue, S: Store>(
        &self,
        map: &mut M,
        settings: &SettingsOf<M>,
        search: &Search<Q, S>,
    ) -> AllocResult<Outcome> {
        let closest = self.objective.closest.as_ref();
        let nearest = closest.map(|closest| (closest.node, closest.cost));
        let (status, end) = match search.progress() {
            _ if self.is_settled || closest.is_some_and(|closest| closest.is_final) => {
                (RouteStatus::Unreachable, nearest)
            }
            Progress::Found { goal, cost } => (RouteStatus::Found, Some((goal, cost))),
            progress => (progress.into(), nearest),
        };
        let mut outcome = Outcome {
            status: self.known_status.unwrap_or(status),
            nodes: Vec::new(),
            edges: Vec::new(),
            cost: None,
            visited: self.known_visited.unwrap_or(search.visited()),
        };
        if let Some((end, cost)) = end {
            (outcome.nodes, outcome.cost) = (search.reconstruct_path(end)?, Some(cost));
            if M::View::HAS_EDGES {
                let view = map.view(&settings.agent, Some(self.objective.start), Wanted::Steps)?;
                outcome.edges = memory::with_capacity(outcome.nodes.len())?;
                outcome.edges.extend(
                    outcome.nodes.windows(2).filter_map(|step| view.edge_between(step[0], step[1])),
                );
            }
        }
        Ok(outcome)
    }
}
