//! Where a route may end, and what its heuristic aims at.
//!
//! Invariant: the heuristic is the least of several consistent ones, and so is consistent itself. It is 0
//! wherever the route may end.

use super::view::View;
use crate::base::memory::{self, AllocResult, Growable};
use crate::geometry::{Bounds, Bvh, Point};
use crate::search::{Estimate, Node};

/// Past this many, an estimate aims at as many balls around the goals, and not at each.
pub const MAX_AIMED_AT: usize = 16;

/// How near to a goal counts as reaching it.
#[derive(Default)]
pub struct GoalRange {
    /// As [`View::distance`] measures. At 0, a goal has to be entered.
    pub distance: f64,
    /// The gap within that distance that has the greatest estimate.
    pub gap: Point,
    /// If not all nodes in range will do, those that will, in rising order.
    pub only: Option<Vec<Node>>,
}

/// Points to head for, each with what is thought to remain from there, which may be below 0.
#[derive(Default)]
pub struct Aims(pub Vec<(Point, f64)>);

impl Aims {
    #[inline(never)]
    pub fn estimate(&self, view: &impl View, from: Point) -> Estimate {
        let mut best = Estimate { remaining: f64::INFINITY, rank: 0 };
        for &(point, rest) in &self.0 {
            let Estimate { remaining, rank } = view.estimate(from - point);
            if remaining + rest < best.remaining {
                best = Estimate { remaining: remaining + rest, rank };
            }
        }
        Estimate { remaining: if best.remaining > 0.0 { best.remaining } else { 0.0 }, ..best }
    }
}

#[derive(Default)]
pub struct Goals {
    /// In rising order. For a partial route they include blocked ones, which are aimed at but never reached.
    pub nodes: Vec<Node>,
    pub points: Vec<Point>,
    pub range: GoalRange,
    pub aims: Aims,
    /// Over the points, if there are many and distances to them are needed.
    tree: Option<Bvh>,
}

impl Goals {
    /// There must be at least one.
    pub fn new(
        view: &impl View,
        nodes: Vec<Node>,
        range: GoalRange,
        is_partial: bool,
    ) -> AllocResult<Self> {
        let points = memory::collected(nodes.iter().map(|&node| view.point(node)))?;
        let slack = view.estimate(range.gap).remaining;
        let (mut aims, mut tree) = (Aims::default(), None);
        if points.len() <= MAX_AIMED_AT {
            aims.0 = memory::collected(points.iter().map(|&point| (point, -slack)))?;
        } else {
            aims.0 = balls_around(view, &points)?;
            aims.0.iter_mut().for_each(|aim| aim.1 = -slack - aim.1);
            if is_partial || range.distance > 0.0 {
                tree = Some(Bvh::new(&memory::collected(points.iter().copied().map(Bounds::at))?)?);
            }
        }
        Ok(Self { nodes, points, range, aims, tree })
    }

    /// The only node at which the route may end, if there is just one.
    pub fn single(&self) -> Option<Node> {
        (self.nodes.len() == 1 && self.range.distance == 0.0).then(|| self.nodes[0])
    }

    /// The distance from a point to the nearest goal, or `limit` if that is less.
    pub fn distance<V: View>(&self, from: Point, mut limit: f64) -> f64 {
        let start = limit;
        let mut visit = |goal: usize| {
            limit = V::distance(from - self.points[goal]).min(limit);
            limit
        };
        match &self.tree {
            Some(tree) => {
                tree.minimise(start, &|bounds| V::distance(bounds.gap_to(from)), &mut visit)
            }
            None => (0..self.points.len()).for_each(|goal| _ = visit(goal)),
        }
        limit
    }

    pub fn is_end<V: View>(&self, view: &V, node: Node) -> bool {
        let GoalRange { distance, only, .. } = &self.range;
        match only {
            Some(ends) => ends.binary_search(&node).is_ok(),
            None if *distance == 0.0 => self.nodes.binary_search(&node).is_ok(),
            None => self.distance::<V>(view.point(node), distance.next_up()) <= *distance,
        }
    }

    pub fn heap_bytes(&self) -> usize {
        let only = self.range.only.as_ref().map_or(0, Growable::heap_bytes);
        let tree = self.tree.as_ref().map_or(0, Bvh::heap_bytes);
        self.nodes.heap_bytes() + self.points.heap_bytes() + self.aims.0.heap_bytes() + only + tree
    }
}

/// Centres and radii that cover some points. Each centre is the point farthest from those before it
/// (Gonzalez, "Clustering to Minimize the Maximum Intercluster Distance", 1985).
fn balls_around(view: &impl View, points: &[Point]) -> AllocResult<Vec<(Point, f64)>> {
    let mut nearest = memory::filled((f64::INFINITY, 0), points.len())?;
    let (mut balls, mut farthest) = (memory::with_capacity(MAX_AIMED_AT)?, 0);
    for ball in 0..MAX_AIMED_AT {
        let (centre, mut most) = (points[farthest], 0.0);
        balls.push((centre, 0.0));
        for (index, (&point, nearest)) in points.iter().zip(&mut nearest).enumerate() {
            let radius = view.estimate(point - centre).remaining;
            if radius < nearest.0 {
                *nearest = (radius, ball);
            }
            if nearest.0 > most {
                (farthest, most) = (index, nearest.0);
            }
        }
    }
    nearest.iter().for_each(|&(radius, ball)| balls[ball].1 = radius.max(balls[ball].1));
    Ok(balls)
}
