//! What a map tells the queries beside its steps: how callers name its nodes, and what it keeps for them.

use super::astar::{Objective, RouteSpace};
use super::goals::GoalRange;
use super::options::{Agent, QueryOptions, RouteOptions, Settings};
use super::view::{View, Wanted};
use crate::base::check;
use crate::base::edit_log::EditLog;
use crate::base::error::{Result, error};
use crate::base::memory::{self, AllocResult};
use crate::base::sort::sort_by_key;
use crate::cells::RouteStatus;
use crate::search::{Node, Progress, Queue, Search, Store, UNLIMITED, Versioned};

/// What a search came to.
pub struct Outcome {
    pub status: RouteStatus,
    /// Every node of the route. Empty without one.
    pub nodes: Vec<Node>,
    /// One for each step, if the map has edges.
    pub edges: Vec<u32>,
    pub cost: Option<f64>,
    pub visited: u32,
}

pub trait Map: Sized {
    /// A node as a caller names it.
    type Place: Copy;
    type View<'a>: View
    where
        Self: 'a;
    type SearchOptions;
    /// The checked form of the search options that only this map has.
    type OwnSettings: Default;
    /// The state of a search that is not plain A*.
    type Strategy;
    type Route;

    /// What messages call it, and the two ends of a route.
    const NAME: &'static str;
    const END_NAMES: [&'static str; 2] = ["start", "goal"];

    /// It never goes back, so it also tells what is stale.
    fn revision(&self) -> f64;

    /// The nodes that the latest edits changed.
    fn edits(&self) -> &EditLog<Node>;

    /// Every node is below this.
    fn node_count(&self) -> usize;

    /// Every node, in the order of the arrays that callers get. It is the order of the nodes' numbers.
    fn nodes(&self) -> impl ExactSizeIterator<Item = Node>;

    /// Where a node stands in that order.
    fn index(&self, node: Node) -> u32;

    /// The greatest `maxVisited`.
    fn most_visited(&self) -> f64 {
        self.nodes().len() as f64
    }

    /// Checks a caller's place, and gives its node unless it is outside. An entry of a list has no name.
    fn locate(&self, place: Self::Place, name: Option<&'static str>) -> Result<Option<Node>>;

    /// The same for a place that has to be inside.
    fn require(&self, place: Self::Place) -> Result<Node>;

    fn place(&self, node: Node) -> Self::Place;

    /// The view of an agent that stands at `start`, if the query has one.
    fn view<'a>(
        &'a mut self,
        agent: &'a Agent,
        start: Option<Node>,
        wanted: Wanted,
    ) -> AllocResult<Self::View<'a>>;

    /// What a view with islands would cost now, in expanded nodes.
    fn labelling_work(&mut self, agent: &Agent) -> AllocResult<u32>;

    fn settings(&self, options: &Self::SearchOptions) -> Result<Settings<Self::OwnSettings>>;

    /// How near to one of these goals a route has to come.
    fn goal_range(&self, _own: &Self::OwnSettings, _goals: &[Node]) -> Result<GoalRange> {
        Ok(GoalRange::default())
    }

    /// Readies a search, and may add to its aims. It must go by the map and the arguments alone. Gives
    /// `None` for plain A*, and otherwise also how many steps' worth one of its own raises a priority.
    fn choose_strategy(
        &mut self,
        _settings: &Settings<Self::OwnSettings>,
        _objective: &mut Objective,
    ) -> AllocResult<Option<(Self::Strategy, f64)>> {
        Ok(None)
    }

    /// Expands up to `budget` more nodes.
    fn step<Q: Queue, S: Store>(
        &mut self,
        _strategy: Option<&mut Self::Strategy>,
        (agent, objective): (&Agent, &mut Objective),
        search: &mut Search<Q, S>,
        budget: u32,
    ) -> AllocResult<Progress> {
        let view = self.view(agent, Some(objective.start), Wanted::Steps)?;
        search.step(&mut RouteSpace::new(&view, objective), budget)
    }

    fn route(&self, outcome: Outcome, own: &Self::OwnSettings) -> AllocResult<Self::Route>;

    fn locate_ends(&self, start: Self::Place, goal: Self::Place) -> Result<Option<[Node; 2]>> {
        let start = self.locate(start, Some(Self::END_NAMES[0]))?;
        Ok(start.zip(self.locate(goal, Some(Self::END_NAMES[1]))?).map(Into::into))
    }

    /// Checks a caller's list, and gives the nodes that are inside: each once, in rising order.
    fn locate_all(&self, name: &'static str, places: &[Self::Place]) -> Result<Vec<Node>> {
        let mut nodes = memory::with_capacity(places.len())?;
        for (index, &place) in places.iter().enumerate() {
            nodes.extend(self.locate(place, None).map_err(|error| error.in_entry(name, index))?);
        }
        sort_by_key(&mut nodes, |&node| node);
        nodes.dedup();
        Ok(nodes)
    }

    fn agent(&self, options: &QueryOptions<Self::Place>) -> Result<Agent> {
        let mut agent = Agent::with_filter(&options.filter)?;
        agent.avoid = self.locate_all("avoid", &options.avoid)?;
        agent.stop_at = self.locate_all("stopAt", &options.stop_at)?;
        Ok(agent)
    }

    /// Checks the options that every search takes.
    fn settings_with(
        &self,
        options: &RouteOptions<Self::Place>,
        own: Self::OwnSettings,
    ) -> Result<Settings<Self::OwnSettings>> {
        let max_visited = match options.max_visited {
            Some(limit) => check::integer("maxVisited", limit, 1.0, self.most_visited())? as u32,
            None => UNLIMITED,
        };
        Ok(Settings {
            agent: self.agent(&options.agent)?,
            max_visited,
            partial: options.partial,
            own,
        })
    }
}

impl<M: Map> Versioned for M {
    fn generation(&self) -> f64 {
        self.revision()
    }

    fn check_generation(&self, generation: f64) -> Result<()> {
        if generation == self.revision() {
            return Ok(());
        }
        Err(error!(
            Stale,
            "The ",
            M::NAME,
            " has changed since this search began. Call beginPath() again."
        ))
    }
}
