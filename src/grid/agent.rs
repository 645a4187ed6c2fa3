//! Who is asking: the options that change which cells are open, and what they weigh.

use crate::base::check::{self, AREAS};
use crate::base::error::Result;
use crate::base::filter::Filter;
use crate::base::memory::{self, Growable};
use crate::cells::{Cell, Footprint, LIMITS, Layout, Position};
use tsify::Tsify;

pub const MAX_AGENT_SIZE: f64 = 16.0;

/// The lowest and highest factor of an area.
pub const AREA_COSTS: [f64; 2] = [1.0, LIMITS.cost];

/// How one kind of agent sees the areas. Plain data that can be reused.
#[derive(Clone, Debug, Default, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct AgentFilter {
    /// For an area, what its cells' weights are multiplied by: 1 to 1,000. Default 1.
    #[tsify(optional, type = "{ readonly [area: number]: number }")]
    pub costs: Vec<[f64; 2]>,
    /// Areas that count as blocked.
    #[tsify(optional, type = "readonly number[]")]
    pub exclude: Vec<f64>,
    /// The kinds of link that may be used. By default, all.
    #[tsify(optional, type = "readonly number[]")]
    pub link_kinds: Option<Vec<f64>>,
}

/// The options that every query takes.
#[derive(Clone, Debug, Default, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct AgentOptions {
    /// Prices or excludes areas.
    #[tsify(optional)]
    pub filter: AgentFilter,
    /// The agent covers this many cells, 1 to 16, from its own toward +x and +z. Default 1.
    #[tsify(optional)]
    pub agent_size: Option<f64>,
    /// Cells that count as blocked for this query, except any under the agent at the start.
    #[tsify(optional, type = "readonly Cell[]")]
    pub avoid: Vec<Cell>,
    /// Cells that can be entered but not left, except any under the agent at the start.
    #[tsify(optional, type = "readonly Cell[]")]
    pub stop_at: Vec<Cell>,
}

/// What each area's weights are multiplied by.
pub type Factors = Box<[f64; AREAS]>;

/// What a table of costs was worked out for: an agent, less the cells that it names.
pub struct AgentProfile {
    pub footprint: Footprint,
    factors: Option<Factors>,
}

impl AgentProfile {
    pub fn of(agent: &Agent) -> Self {
        Self { footprint: agent.footprint, factors: agent.factors.clone() }
    }

    pub fn includes(&self, agent: &Agent) -> bool {
        self.footprint == agent.footprint && self.factors == agent.factors
    }
}

/// Checked [`AgentOptions`].
pub struct Agent {
    pub footprint: Footprint,
    /// `None` if all are 1.
    pub factors: Option<Factors>,
    pub avoid: Vec<Position>,
    pub stop_at: Vec<Position>,
}

impl Default for Agent {
    fn default() -> Self {
        Self { footprint: Footprint::CELL, factors: None, avoid: Vec::new(), stop_at: Vec::new() }
    }
}

impl Agent {
    pub fn new(options: &AgentOptions, layout: &Layout) -> Result<Self> {
        let mut agent = Self::default();
        let AgentFilter { costs, exclude, link_kinds } = &options.filter;
        let size =
            check::integer("agentSize", options.agent_size.unwrap_or(1.0), 1.0, MAX_AGENT_SIZE)?;
        if !costs.is_empty() || !exclude.is_empty() || link_kinds.is_some() {
            agent =
                Self::with_filter(&Filter::new(costs, exclude, link_kinds.as_deref(), AREA_COSTS)?);
        }
        agent.footprint.size = size as u32;
        if !options.avoid.is_empty() {
            agent.avoid = locate_all("avoid", &options.avoid, layout)?;
        }
        if !options.stop_at.is_empty() {
            agent.stop_at = locate_all("stopAt", &options.stop_at, layout)?;
        }
        Ok(agent)
    }

    pub fn with_filter(filter: &Filter) -> Self {
        let Filter { area_costs, has_one_cost, excluded, link_kinds } = *filter;
        let footprint = Footprint { excluded, link_kinds, ..Footprint::CELL };
        Self {
            footprint,
            factors: (!has_one_cost).then(|| Box::new(area_costs)),
            ..Self::default()
        }
    }

    /// Whether it has cells to avoid or to stop at, of which no cached table knows.
    pub fn names_cells(&self) -> bool {
        !self.avoid.is_empty() || !self.stop_at.is_empty()
    }

    pub fn heap_bytes(&self) -> usize {
        self.avoid.heap_bytes() + self.stop_at.heap_bytes()
    }
}

/// Checks a caller's list of cells, and gives those that are inside the grid.
pub fn locate_all(name: &'static str, cells: &[Cell], layout: &Layout) -> Result<Vec<Position>> {
    let mut inside = memory::with_capacity(cells.len())?;
    for (index, &cell) in cells.iter().enumerate() {
        let node = layout.locate(cell, ["x", "z"]).map_err(|error| error.in_entry(name, index))?;
        inside.extend(node.map(|node| layout.position(node)));
    }
    Ok(inside)
}
