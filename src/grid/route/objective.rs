//! What a route's search is after: its goals, and the heuristic toward them.

use crate::base::memory::AllocResult;
use crate::cells::{Layout, Position, Rect};
use crate::grid::GridConfig;
use crate::grid::algo::alt::AltHeuristic;
use crate::grid::algo::astar::{DistanceHeuristic, Objective};
use crate::grid::algo::goals::Goals;
use crate::grid::algo::link_heuristic::LinkHeuristic;
use crate::grid::view::View;
use crate::search::{ClosestNode, Estimate, Node};

/// How far from the goals a route may end.
#[derive(Clone, Copy, Default)]
pub struct Reach {
    pub squared: u32,
    /// The offset within that distance which the distance heuristic takes to be the longest.
    longest: Position,
}

impl Reach {
    pub fn new(squared: u32, config: &GridConfig) -> Self {
        let last = config.width.max(config.height);
        let rim = (0..squared.isqrt().min(last) + 1)
            .map(|x| Position { x: x as i32, z: (squared - x * x).isqrt().min(last) as i32 });
        let distance = DistanceHeuristic::new(config.diagonal, 1.0, config.diagonal_length());
        let length = |offset| distance.between(Position::default(), offset).remaining;
        let longest =
            rim.reduce(|best, offset| if length(offset) < length(best) { best } else { offset });
        Self { squared, longest: longest.unwrap_or_default() }
    }

    /// By how much the distance to a goal may overstate what remains.
    pub fn slack(self, distance: &DistanceHeuristic) -> f64 {
        distance.between(Position::default(), self.longest).remaining
    }
}

pub struct GoalObjective<'a> {
    pub layout: Layout,
    pub distance: DistanceHeuristic,
    pub slack: f64,
    pub goals: &'a Goals,
    /// The goal, if there is only one cell at which the route may end.
    pub single: Option<(Node, Position)>,
    pub alt: Option<AltHeuristic<'a>>,
    pub closest: Option<&'a mut ClosestNode<u32>>,
    /// In place of the distance, if there are links.
    pub links: Option<&'a LinkHeuristic>,
    pub has_other_diagonal: bool,
    pub view: &'a View<'a>,
}

impl GoalObjective<'_> {
    #[inline(never)]
    fn measure(&mut self, node: Node, cost: f64) -> bool {
        let (position, shape) = (self.layout.position(node), self.goals.shape);
        let limit = self.closest.as_ref().map_or(0, |closest| closest.distance);
        let squared = self.goals.squared_distance(Rect::of(position), limit.max(shape.range) + 1);
        if let Some(closest) = &mut self.closest {
            closest.consider(node, cost, squared);
            if closest.least_distance > 0 {
                return closest.is_final;
            }
        }
        squared <= shape.range
            && (!shape.needs_sight || self.goals.is_in_sight(position, self.view))
    }
}

impl Objective for GoalObjective<'_> {
    #[inline(always)]
    fn visit(&mut self, node: Node, cost: f64) -> AllocResult<bool> {
        Ok(match (self.single, &self.closest) {
            (Some((goal, _)), None) => node == goal,
            _ => self.measure(node, cost),
        })
    }

    #[inline(always)]
    fn estimate(&self, node: Node, position: Position) -> Estimate {
        let direct = match (self.links, self.single) {
            (None, Some((_, goal))) => self.distance.between(position, goal),
            (None, None) => self.goals.estimate(&self.distance, position, self.slack),
            (Some(links), _) => links.estimate(position),
        };
        let Some(alt) = &self.alt else {
            return direct;
        };
        let informed = alt.estimate(node);
        let remaining = if informed > direct.remaining { informed } else { direct.remaining };
        // Such a diagonal may cost no more than a straight step, and a route could then stray for free.
        if self.has_other_diagonal {
            Estimate { remaining, ..direct }
        } else {
            Estimate::ranked(remaining)
        }
    }
}
