//! The options that every map takes, as given and as checked. `Place` is a cell, or a node's id.

use crate::base::check::AREAS;
use crate::base::error::Result;
use crate::base::filter::Filter;
use crate::base::memory::Growable;
use crate::cells::LIMITS;
use crate::search::Node;
use tsify::Tsify;

/// How one kind of agent sees the cells' areas, or the kinds of a graph's edges. Plain data that can be reused.
#[derive(Clone, Debug, Default, Tsify)]
pub struct AreaFilter {
    /// For an area or kind, what its costs are multiplied by: 1 to 1,000. Default 1.
    #[tsify(optional, type = "{ readonly [area: number]: number }")]
    pub costs: Vec<[f64; 2]>,
    /// Areas or kinds that count as blocked.
    #[tsify(optional, type = "readonly number[]")]
    pub exclude: Vec<f64>,
}

/// The options that every query takes.
#[derive(Clone, Debug, Tsify)]
#[serde(rename_all = "camelCase")]
#[tsify(type_params = "Place")]
pub struct QueryOptions<Place> {
    /// Prices or excludes areas, or kinds of edge.
    #[tsify(optional)]
    pub filter: AreaFilter,
    /// Places that count as blocked for this query, the start aside.
    #[tsify(optional, type = "readonly Place[]")]
    pub avoid: Vec<Place>,
    /// Places that can be entered but not left, the start aside.
    #[tsify(optional, type = "readonly Place[]")]
    pub stop_at: Vec<Place>,
}

impl<Place> Default for QueryOptions<Place> {
    fn default() -> Self {
        Self { filter: AreaFilter::default(), avoid: Vec::new(), stop_at: Vec::new() }
    }
}

/// The options that every search takes.
#[derive(Clone, Debug, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct RouteOptions<Place> {
    #[serde(flatten)]
    pub agent: QueryOptions<Place>,
    /// The most cells or nodes to expand, from 1. By default there is no limit.
    #[tsify(optional)]
    pub max_visited: Option<f64>,
    /// If the goal is not reached, lead to the reachable place nearest to it. The status stays.
    #[tsify(optional)]
    pub partial: bool,
}

impl<Place> Default for RouteOptions<Place> {
    fn default() -> Self {
        Self { agent: QueryOptions::default(), max_visited: None, partial: false }
    }
}

/// Checked [`QueryOptions`].
#[derive(Default)]
pub struct Agent {
    /// A bit for each area or kind that counts as blocked.
    pub excluded: u64,
    /// What the costs of each are multiplied by. `None` if all are 1.
    pub factors: Option<Box<[f64; AREAS]>>,
    pub avoid: Vec<Node>,
    /// In rising order.
    pub stop_at: Vec<Node>,
}

impl Agent {
    pub fn with_filter(AreaFilter { costs, exclude }: &AreaFilter) -> Result<Self> {
        if costs.is_empty() && exclude.is_empty() {
            return Ok(Self::default());
        }
        let filter = Filter::new(costs, exclude, None, [1.0, LIMITS.cost])?;
        let factors = (!filter.has_one_cost).then(|| Box::new(filter.area_costs));
        Ok(Self { excluded: filter.excluded, factors, ..Self::default() })
    }

    /// Whether it has nodes to avoid or to stop at, of which no cached table knows.
    pub fn names_nodes(&self) -> bool {
        !self.avoid.is_empty() || !self.stop_at.is_empty()
    }

    pub fn heap_bytes(&self) -> usize {
        self.avoid.heap_bytes() + self.stop_at.heap_bytes()
    }
}

/// Checked [`RouteOptions`], with those that only one map has.
pub struct Settings<Own> {
    pub agent: Agent,
    pub max_visited: u32,
    pub partial: bool,
    pub own: Own,
}
