//! The options of a search, as given and as checked.

use crate::base::check;
use crate::base::error::{Result, error};
use crate::grid::agent::Agent;
use crate::grid::config::check_coordinate;
use crate::grid::{AgentOptions, Grid};
use crate::search::UNLIMITED;
use serde::Serialize;
use strum::VariantArray;
use tsify::Tsify;

/// How to search. `'auto'` suits most games: it is quick on any terrain, and its long routes over
/// weights are nearly the cheapest. `'standard'` equals the original package to the bit. `'fast'` and
/// `'prepared'` give an equally cheap route sooner, the second from large tables. `'hierarchical'`
/// gives a nearly cheapest route on any ground.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Tsify, VariantArray)]
#[serde(rename_all = "kebab-case")]
pub enum SearchMode {
    #[default]
    Standard,
    Fast,
    Prepared,
    Hierarchical,
    Auto,
}

/// The extent of a goal, in cells.
#[derive(Clone, Copy, Debug, Tsify)]
pub struct GoalSize {
    /// Toward +x: an integer from 1.
    pub width: f64,
    /// Toward +z: an integer from 1.
    pub height: f64,
}

/// The options of a search.
#[derive(Clone, Debug, Default, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct SearchOptions {
    #[serde(flatten)]
    pub agent: AgentOptions,
    /// The most cells to expand, from 1 to the grid's size. By default there is no limit.
    #[tsify(optional)]
    pub max_visited: Option<f64>,
    /// The height of the returned points. Default 0.
    #[tsify(optional)]
    pub y: Option<f64>,
    /// Default `'standard'`.
    #[tsify(optional)]
    pub mode: SearchMode,
    /// If the goal is not reached, lead to the reachable cell nearest to it. The status stays.
    #[tsify(optional)]
    pub partial: bool,
    /// Keep only the corners of straight legs in `points`.
    #[tsify(optional)]
    pub smooth: bool,
    /// With `smooth`, keep the legs this far from blocked cells: in world units, up to half a cell.
    #[tsify(optional)]
    pub radius: Option<f64>,
    /// End at the cheapest cell whose centre is at most this many cells from a goal cell's. The goal
    /// may then be blocked. 1.5 is "next to it". Default 0.
    #[tsify(optional)]
    pub within: Option<f64>,
    /// Makes the goal a rectangle, from its cell toward +x and +z.
    #[tsify(optional)]
    pub goal_size: Option<GoalSize>,
    /// With `within`, also ask for a clear ray to that goal cell. The goal's own cells never stop it.
    #[tsify(optional)]
    pub line_of_sight: bool,
}

/// The options of a search between world points.
#[derive(Clone, Debug, Default, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct WorldSearchOptions {
    #[serde(flatten)]
    pub search: SearchOptions,
    /// Begin and end `points` at the given points, and not at their cells' centres.
    #[tsify(optional)]
    pub exact_ends: bool,
}

/// Checked [`SearchOptions`].
pub struct Settings {
    pub agent: Agent,
    pub max_visited: u32,
    pub y: f64,
    pub mode: SearchMode,
    pub partial: bool,
    pub smooth: bool,
    /// In world units.
    pub radius: f64,
    /// Any route will do, so the search may jump whatever the weights.
    pub ignores_weights: bool,
}

impl Settings {
    pub fn new(options: &SearchOptions, grid: &Grid) -> Result<Self> {
        Ok(Self {
            max_visited: grid.terrain.layout.check_max_visited(options.max_visited)?,
            y: check_coordinate("y", options.y.unwrap_or(0.0))?,
            agent: Agent::new(&options.agent, &grid.terrain.layout)?,
            mode: options.mode,
            partial: options.partial,
            smooth: options.smooth,
            radius: check_radius(options, grid.config.cell_size)?,
            ignores_weights: false,
        })
    }

    /// For asking only whether there is a route.
    pub fn for_reachability(agent: Agent) -> Self {
        Self {
            agent,
            max_visited: UNLIMITED,
            y: 0.0,
            mode: SearchMode::Fast,
            partial: false,
            smooth: false,
            radius: 0.0,
            ignores_weights: true,
        }
    }
}

fn check_radius(options: &SearchOptions, cell_size: f64) -> Result<f64> {
    let radius = options.radius.unwrap_or(0.0);
    if radius > cell_size / 2.0 {
        return Err(error!(
            InvalidInput,
            "radius must be at most half a cell, which is ",
            cell_size / 2.0,
            ", but is ",
            radius,
            ". Use agentSize for a wider agent."
        ));
    }
    check::number("radius", radius, 0.0, cell_size / 2.0)
}
