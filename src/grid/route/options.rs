//! The options of a search, as given and as checked.

use crate::base::check;
use crate::base::error::{Result, error};
use crate::cells::{LIMITS, Layout, check_coordinate, direction_of};
use crate::grid::agent::Agent;
use crate::grid::algo::goals::{GoalShape, squared_range};
use crate::grid::algo::overlay::OverlayKind;
use crate::grid::algo::turns::{FACINGS, Turns};
use crate::grid::links::MAX_COST;
use crate::grid::{AgentOptions, Grid, WorldXZ};
use crate::search::UNLIMITED;
use serde::Serialize;
use strum::VariantArray;
use tsify::Tsify;

/// The most that the goals' cells, times the cells in range of each, times `within`, may come to.
const MAX_SIGHT_STEPS: f64 = (1 << 30) as f64;

/// With the landmarks, a larger exact overlay would take over 270 MB.
const MAX_EXACT_OVERLAY_CELLS: usize = 1_100_000;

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

impl SearchMode {
    /// The overlay that it searches, if any. Ground of one weight is searched without, for the cheapest route.
    pub(super) fn overlay(self, is_uniform: bool, layout: &Layout) -> Option<OverlayKind> {
        match self {
            Self::Hierarchical => Some(OverlayKind::Sparse),
            _ if is_uniform => None,
            Self::Auto => Some(OverlayKind::Sparse),
            Self::Prepared if layout.size() <= MAX_EXACT_OVERLAY_CELLS => Some(OverlayKind::Exact),
            _ => None,
        }
    }
}

/// The extent of a goal, in cells.
#[derive(Clone, Copy, Debug, Tsify)]
pub struct GoalSize {
    /// Toward +x: an integer from 1.
    pub width: f64,
    /// Toward +z: an integer from 1.
    pub height: f64,
}

/// What turning costs.
#[derive(Clone, Copy, Debug, Default, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct TurnOptions {
    /// Added to the cost for each 45° of turning. Default 0.
    #[tsify(optional)]
    pub turn_cost: Option<f64>,
    /// The direction at the start, taken to the nearest 45°. Without it the first step is free.
    #[tsify(optional)]
    pub facing: Option<WorldXZ>,
}

impl TurnOptions {
    /// `None` if turning is free.
    pub(crate) fn check(&self) -> Result<Option<Turns>> {
        let facing = self.facing.map(check_facing).transpose()?;
        let cost = check::number("turnCost", self.turn_cost.unwrap_or(0.0), 0.0, MAX_COST)?;
        Ok((cost > 0.0).then_some(Turns { cost, facing }))
    }
}

fn check_facing(WorldXZ { x, z }: WorldXZ) -> Result<u32> {
    let (x, z) = (check::finite("facing.x", x)?, check::finite("facing.z", z)?);
    // The tangent of 22.5°.
    let least = (std::f64::consts::SQRT_2 - 1.0) * x.abs().max(z.abs());
    let sign = |part: f64| i32::from(part > least) - i32::from(part < -least);
    let direction = direction_of((sign(x), sign(z))).map(|direction| direction as u32);
    direction.ok_or_else(|| {
        error!(InvalidInput, "facing must be a direction, such as { x: 1, z: 0 }, but is zero.")
    })
}

/// The options of a search.
#[derive(Clone, Debug, Default, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct SearchOptions {
    #[serde(flatten)]
    pub agent: AgentOptions,
    #[serde(flatten)]
    pub turns: TurnOptions,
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
    pub goal_shape: GoalShape,
    pub turns: Option<Turns>,
    /// Any route will do, so the search may jump whatever the weights.
    pub ignores_weights: bool,
}

impl Settings {
    pub fn new(options: &SearchOptions, grid: &Grid) -> Result<Self> {
        let turns = options.turns.check()?;
        let facings = if turns.is_some() { FACINGS as usize } else { 1 };
        let settings = Self {
            max_visited: grid.terrain.layout.check_max_visited(options.max_visited, facings)?,
            y: check_coordinate("y", options.y.unwrap_or(0.0))?,
            agent: Agent::new(&options.agent, &grid.terrain.layout)?,
            mode: options.mode,
            partial: options.partial,
            smooth: options.smooth,
            radius: check_radius(options, grid.config.cell_size)?,
            goal_shape: options.goal_shape()?,
            turns,
            ignores_weights: false,
        };
        settings.check_sight(1, &grid.terrain.layout)?;
        Ok(settings)
    }

    /// Whether the search has to expand what the original package's would, even to fail.
    pub fn is_standard(&self) -> bool {
        self.mode == SearchMode::Standard && self.turns.is_none()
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
            goal_shape: GoalShape::default(),
            turns: None,
            ignores_weights: true,
        }
    }

    /// Refuses lines of sight to this many goals, if tracing them could take many seconds.
    pub fn check_sight(&self, goals: usize, layout: &Layout) -> Result<()> {
        let GoalShape { extent, range, needs_sight } = self.goal_shape;
        let radius = f64::from(range.isqrt().min(layout.width.max(layout.height)));
        let cells = |x: f64, z: f64| x.min(layout.width.into()) * z.min(layout.height.into());
        let goal_cells = cells(f64::from(extent.0 + 1), f64::from(extent.1 + 1)) * goals as f64;
        let steps = goal_cells * cells(2.0 * radius + 1.0, 2.0 * radius + 1.0) * radius;
        if needs_sight && steps > MAX_SIGHT_STEPS {
            return Err(error!(
                LimitReached,
                "lineOfSight would need too many rays. Use a smaller within or goalSize, or fewer goals."
            ));
        }
        Ok(())
    }
}

impl SearchOptions {
    pub(crate) fn goal_shape(&self) -> Result<GoalShape> {
        let longest = f64::from(LIMITS.dimension);
        let GoalSize { width, height } =
            self.goal_size.unwrap_or(GoalSize { width: 1.0, height: 1.0 });
        let extent =
            |name, size| check::integer(name, size, 1.0, longest).map(|size| size as i32 - 1);
        let range = squared_range("within", self.within.unwrap_or(0.0))?;
        Ok(GoalShape {
            extent: (extent("goalSize.width", width)?, extent("goalSize.height", height)?),
            range,
            needs_sight: self.line_of_sight,
        })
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
