//! Path smoothing, or string pulling (as in Botea, Müller and Schaeffer, "Near Optimal Hierarchical
//! Path-Finding", 2004): replaces stretches of a route with straight legs.
//!
//! Invariant: a leg has line of sight and room for the radius, costs no more than its stretch, and
//! touches no heavier cell.

use super::clearance::Capsule;
use super::line_of_sight::LinePoint;
use crate::base::memory::{self, AllocResult, Growable};
use crate::cells::WorldPoint;
use crate::grid::view::View;

/// A leg along a straight stretch must not lose to it by rounding.
const ROUNDING: f64 = 1e-11;

#[derive(Clone, Copy)]
pub struct Waypoint {
    pub in_cells: LinePoint,
    pub point: WorldPoint,
}

/// What a straight line, or several in a row, passes over.
#[derive(Clone, Copy, Default)]
struct LineCost {
    /// The length in cells, weighted by the cells crossed.
    cost: f64,
    max_weight: f64,
}

struct Route<'a> {
    view: &'a View<'a>,
    waypoints: &'a [Waypoint],
    /// In cells.
    radius: f64,
    /// From each waypoint to the next.
    line_costs: Vec<LineCost>,
}

/// The waypoints where the legs meet, both ends included.
pub fn smooth(view: &View, waypoints: &[Waypoint], radius: f64) -> AllocResult<Vec<Waypoint>> {
    let line_costs = waypoints
        .windows(2)
        .map(|pair| line_cost(view, pair[0].in_cells, pair[1].in_cells, 0.0).unwrap_or_default());
    let route = Route { view, waypoints, radius, line_costs: memory::collected(line_costs)? };

    let mut corners = Vec::new();
    let mut next = 0;
    loop {
        // A leg ends at the first obstacle, but a later corner may be in sight of an earlier one.
        while corners.len() > 1 && route.has_leg(corners[corners.len() - 2], next) {
            corners.pop();
        }
        corners.try_push(next)?;
        if next == waypoints.len() - 1 {
            return memory::collected(corners.iter().map(|&corner| waypoints[corner]));
        }
        next = route.far_end(next);
    }
}

impl Route<'_> {
    /// Where a leg from `from` ends. Doubling and then halving keeps a long leg from taking
    /// quadratic time.
    fn far_end(&self, from: usize) -> usize {
        let last = self.waypoints.len() - 1;
        let (mut good, mut bad) = (from + 1, last + 1);
        while bad - good > 1 {
            let trial = if bad > last { (2 * good - from).min(last) } else { good.midpoint(bad) };
            if self.has_leg(from, trial) {
                good = trial;
            } else {
                bad = trial;
            }
        }
        good
    }

    /// A leg may not touch a heavier cell than its stretch does, even where it would save a little.
    fn has_leg(&self, from: usize, to: usize) -> bool {
        let Some(leg) = line_cost(
            self.view,
            self.waypoints[from].in_cells,
            self.waypoints[to].in_cells,
            self.radius,
        ) else {
            return false;
        };
        let stretch = self.line_costs[from..to]
            .iter()
            .fold(LineCost::default(), |sum, &line_cost| sum.plus(line_cost));
        leg.cost <= stretch.cost * (1.0 + ROUNDING) && leg.max_weight <= stretch.max_weight
    }
}

impl LineCost {
    fn plus(self, other: Self) -> Self {
        Self { cost: self.cost + other.cost, max_weight: self.max_weight.max(other.max_weight) }
    }
}

/// `None` if the line is not clear, or has no room for the radius.
fn line_cost(view: &View, from: LinePoint, to: LinePoint, radius: f64) -> Option<LineCost> {
    let length = from.distance_to(to);
    let (mut total, mut has_room) = (LineCost::default(), true);
    let obstacle = view.trace(from, to, &mut |node, fraction| {
        let weight = view.weights.at(node);
        total = total.plus(LineCost { cost: weight * fraction * length, max_weight: weight });
        has_room = has_room && Capsule { from, to, radius }.has_room_at(view, node);
    });
    (obstacle.is_none() && has_room).then_some(total)
}
