//! The options of a query, as given and as checked.

use crate::base::check;
use crate::base::error::Result;
pub use crate::base::filter::Filter;
use crate::geometry::{MAX_COORDINATE, Point};
use crate::search::UNLIMITED;
use serde::Serialize;
use strum::VariantArray;
use tsify::Tsify;

/// How one kind of agent sees the mesh. Plain data that can be reused.
#[derive(Clone, Debug, Default, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct NavFilter {
    /// For an area, its cost per metre: 0.001 to 1,000,000. Default 1.
    #[tsify(optional, type = "{ readonly [area: number]: number }")]
    pub costs: Vec<[f64; 2]>,
    /// Areas that count as walls.
    #[tsify(optional, type = "readonly number[]")]
    pub exclude: Vec<f64>,
    /// The kinds of link that may be used. By default, all.
    #[tsify(optional, type = "readonly number[]")]
    pub link_kinds: Option<Vec<f64>>,
}

/// How to search. `'hierarchical'` expands far fewer nodes on a large mesh, for a slightly costlier path.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Tsify, VariantArray)]
#[serde(rename_all = "kebab-case")]
pub enum PathMode {
    #[default]
    Standard,
    Hierarchical,
}

/// The options that every query takes. Those that do not search read only `filter` and `snap`.
#[derive(Clone, Debug, Default, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct QueryOptions {
    /// Prices or excludes areas, and picks links.
    #[tsify(optional)]
    pub filter: NavFilter,
    /// Half extents of the box in which a point is snapped to the mesh. Default 1, 2, 1.
    #[tsify(optional)]
    pub snap: Option<Point>,
    /// The most nodes to expand. By default there is no limit.
    #[tsify(optional)]
    pub max_nodes: Option<f64>,
    /// The longest path to return. By default there is no limit.
    #[tsify(optional)]
    pub max_length: Option<f64>,
    /// Default `'standard'`.
    #[tsify(optional)]
    pub mode: PathMode,
    /// If the goal is not reached, lead as near to it as can be. The status stays.
    #[tsify(optional)]
    pub partial: bool,
    /// Add points where the slope changes, so that the line through `points` stays on the surface.
    #[tsify(optional)]
    pub drape: bool,
}

/// The lowest and highest cost of an area.
pub const AREA_COSTS: [f64; 2] = [0.001, 1e6];

/// Checked [`QueryOptions`].
pub struct Settings {
    pub filter: Filter,
    pub snap: Point,
    pub max_nodes: u32,
    pub max_length: f64,
    pub mode: PathMode,
    pub partial: bool,
    pub drape: bool,
}

/// Checks a distance that may be infinite.
pub fn check_distance(name: &'static str, distance: f64) -> Result<f64> {
    check::number(name, distance, 0.0, f64::INFINITY)
}

impl Settings {
    pub fn new(options: &QueryOptions) -> Result<Self> {
        let Point { x, y, z } = options.snap.unwrap_or(Point { x: 1.0, y: 2.0, z: 1.0 });
        let extent =
            |name, value| check_distance(name, value).map(|value| value.min(2.0 * MAX_COORDINATE));
        let filter = &options.filter;
        let max_nodes = options.max_nodes.unwrap_or(UNLIMITED.into());
        Ok(Self {
            filter: Filter::new(
                &filter.costs,
                &filter.exclude,
                filter.link_kinds.as_deref(),
                AREA_COSTS,
            )?,
            snap: Point {
                x: extent("snap.x", x)?,
                y: extent("snap.y", y)?,
                z: extent("snap.z", z)?,
            },
            max_nodes: check::integer("maxNodes", max_nodes, 1.0, f64::INFINITY)? as u32,
            max_length: check_distance("maxLength", options.max_length.unwrap_or(f64::INFINITY))?,
            mode: options.mode,
            partial: options.partial,
            drape: options.drape,
        })
    }
}
