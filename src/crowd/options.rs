//! What callers pass and get. The package's TypeScript types are generated from these.

use super::ground::{Ground, Walker};
use crate::base::check;
use crate::base::error::Result;
use crate::base::filter::Filter;
use serde::Serialize;
use std::rc::Rc;
use strum::VariantArray;
use tsify::Tsify;

/// The options of a crowd.
#[derive(Clone, Debug, Default, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct CrowdOptions {
    /// The most routes to search for in one update. By default, as many as take about as long as a step.
    #[tsify(optional)]
    pub max_plans: Option<f64>,
    /// What a crowd's `toBytes()` returned, to go on from.
    #[tsify(optional, type = "Uint8Array | ArrayBuffer")]
    pub bytes: Option<Vec<u8>>,
}

/// How an agent sees the areas and links of its map.
#[derive(Clone, Debug, Default, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct CrowdFilter {
    /// For an area, its cost, as in the map's own searches.
    #[tsify(optional, type = "{ readonly [area: number]: number }")]
    pub costs: Vec<[f64; 2]>,
    /// Areas that count as walls.
    #[tsify(optional, type = "readonly number[]")]
    pub exclude: Vec<f64>,
    /// The kinds of link that may be used. By default, all.
    #[tsify(optional, type = "readonly number[]")]
    pub link_kinds: Option<Vec<f64>>,
}

/// Who takes an agent over a link: the crowd, or the game by way of `finishLink`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Tsify, VariantArray)]
#[serde(rename_all = "kebab-case")]
pub enum CrowdLinkMode {
    #[default]
    Auto,
    Manual,
}

/// An agent's body and habits. In `configure`, what is left out stays as it is.
#[derive(Clone, Debug, Default, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct CrowdAgentOptions {
    /// Default 0.4.
    #[tsify(optional)]
    pub radius: Option<f64>,
    /// Agents that are this far above it are on another floor. Default 1.8.
    #[tsify(optional)]
    pub height: Option<f64>,
    /// Along the ground. Default 3.5.
    #[tsify(optional)]
    pub max_speed: Option<f64>,
    /// Default 20.
    #[tsify(optional)]
    pub max_acceleration: Option<f64>,
    /// From 0 to 100. The lower gives way. Default 50.
    #[tsify(optional)]
    pub priority: Option<f64>,
    /// Whether at rest it steps aside for others, and then goes back. Default `true`.
    #[tsify(optional)]
    pub pushable: Option<bool>,
    /// It has arrived this far from its target. By default, its radius.
    #[tsify(optional)]
    pub stop_within: Option<f64>,
    /// Default `'auto'`.
    #[tsify(optional)]
    pub links: Option<CrowdLinkMode>,
    /// Prices or excludes areas, and picks links.
    #[tsify(optional)]
    pub filter: Option<CrowdFilter>,
}

/// What an agent is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Tsify, VariantArray)]
#[serde(rename_all = "kebab-case")]
pub enum CrowdAgentState {
    #[default]
    Idle,
    Planning,
    Moving,
    AtLink,
    Arrived,
    Unreachable,
}

/// What can happen to an agent. `'stuck'` is five seconds without headway, and it goes on trying.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Tsify, VariantArray)]
#[serde(rename_all = "kebab-case")]
pub enum CrowdEventType {
    #[default]
    Arrived,
    Unreachable,
    AtLink,
    Stuck,
}

/// Something that happened in an update.
#[derive(Clone, Copy, Debug, Default, PartialEq, Tsify)]
pub struct CrowdEvent {
    /// The agent.
    pub id: u32,
    /// What happened.
    #[serde(rename = "type")]
    pub kind: CrowdEventType,
}

pub fn check_max_plans(max_plans: f64) -> Result<u32> {
    Ok(check::integer("maxPlans", max_plans, 1.0, f64::INFINITY)? as u32)
}

/// Checked [`CrowdAgentOptions`].
#[derive(Clone)]
pub struct Settings {
    pub walker: Walker,
    pub height: f64,
    pub max_speed: f64,
    pub max_acceleration: f64,
    pub priority: f64,
    pub is_pushable: bool,
    /// `None` while it follows the radius.
    pub stop_within: Option<f64>,
    pub links: CrowdLinkMode,
}

impl Settings {
    pub fn usual(filter: Rc<Filter>) -> Self {
        Self {
            walker: Walker { radius: 0.4, filter },
            height: 1.8,
            max_speed: 3.5,
            max_acceleration: 20.0,
            priority: 50.0,
            is_pushable: true,
            stop_within: None,
            links: CrowdLinkMode::Auto,
        }
    }

    /// These, with some options changed. A filter that equals `known` shares it.
    pub fn with<G: Ground>(
        &self,
        options: &CrowdAgentOptions,
        ground: &G,
        known: &Rc<Filter>,
    ) -> Result<Self> {
        let mut filter = self.walker.filter.clone();
        if let Some(CrowdFilter { costs, exclude, link_kinds }) = &options.filter {
            let given = Filter::new(costs, exclude, link_kinds.as_deref(), G::AREA_COSTS)?;
            filter = if given == **known { known.clone() } else { Rc::new(given) };
        }
        let settings = Self {
            walker: Walker { radius: options.radius.unwrap_or(self.walker.radius), filter },
            height: options.height.unwrap_or(self.height),
            max_speed: options.max_speed.unwrap_or(self.max_speed),
            max_acceleration: options.max_acceleration.unwrap_or(self.max_acceleration),
            priority: options.priority.unwrap_or(self.priority),
            is_pushable: options.pushable.unwrap_or(self.is_pushable),
            stop_within: options.stop_within.or(self.stop_within),
            links: options.links.unwrap_or(self.links),
        };
        settings.check(ground)?;
        Ok(settings)
    }

    pub fn check(&self, ground: &impl Ground) -> Result<()> {
        for (name, value, least, most) in [
            ("radius", self.walker.radius, 1e-4, 1e4),
            ("height", self.height, 1e-4, 1e6),
            ("maxSpeed", self.max_speed, 0.0, 1e6),
            ("maxAcceleration", self.max_acceleration, 1e-4, 1e9),
            ("priority", self.priority, 0.0, 100.0),
            ("stopWithin", self.stop_within(), 0.0, 1e9),
        ] {
            check::number(name, value, least, most)?;
        }
        ground.check_radius(self.walker.radius)
    }

    pub fn stop_within(&self) -> f64 {
        self.stop_within.unwrap_or(self.walker.radius)
    }
}
