//! A route as a crowd keeps it: plain points, which outlive edits and which many agents can share.
//!
//! A *leg* ends at the waypoint that has its index. Each is short, so that looking along it is quick, and
//! keeps what it cost when it was planned, so that an edit which touches it can be told.

use super::ground::{Ground, LinkUse, Place, Plan, Walker};
use super::vector::Vector;
use crate::base::memory::{self, AllocResult, Growable};
use crate::geometry::{Bounds, Point};
use std::cell::Cell;

/// How far an agent looks ahead, in radii. No leg is longer than twice that, unless it has `MAX_PARTS`.
pub const LOOKAHEAD: f64 = 30.0;
const MAX_PARTS: f64 = 64.0;

/// The cost of a leg that no straight walk bears out.
pub const UNKNOWN: f64 = -1.0;

#[derive(Clone, Copy, Default)]
pub struct Waypoint {
    pub point: Point,
    pub link: Option<LinkUse>,
    /// Of its leg.
    pub cost: f64,
    /// The length of all later legs.
    pub beyond: f64,
}

pub struct Route {
    pub walker: Walker,
    pub target: Point,
    /// At least two.
    pub waypoints: Vec<Waypoint>,
    pub is_partial: bool,
    /// The last leg that an edit has touched, or 0.
    pub last_broken: Cell<u32>,
    /// Scratch, by which a pass over the agents meets each route once.
    pub mark: Cell<(u32, u32)>,
}

impl Route {
    pub fn new(
        ground: &impl Ground,
        walker: &Walker,
        start: &Place,
        target: Point,
        plan: &Plan,
    ) -> AllocResult<Self> {
        let mut waypoints = memory::with_capacity(plan.corners.len() + 1)?;
        waypoints.push(Waypoint { point: start.point, ..Waypoint::default() });
        let mut here = Some(*start);
        for (index, &(corner, link)) in plan.corners.iter().enumerate().skip(1) {
            let after = plan.corners.get(index + 1).filter(|next| link.or(next.1).is_none());
            let widened = here
                .zip(after)
                .and_then(|(from, next)| widened(ground, walker, &from, corner, next.0));
            let (from, point) = (waypoints[waypoints.len() - 1].point, widened.unwrap_or(corner));
            // From a corner of two floors, a straight walk may take the wrong one. Such a leg stays whole.
            let whole =
                if link.is_some() { UNKNOWN } else { leg_cost(ground, walker, from, point) };
            let length = if whole == UNKNOWN { 0.0 } else { from.distance_xz(point) };
            let parts =
                (length / (2.0 * LOOKAHEAD * walker.radius)).ceil().clamp(1.0, MAX_PARTS) as u32;
            for part in 1..parts + 1 {
                let (before, mut to) = (waypoints[waypoints.len() - 1].point, point);
                if part < parts {
                    to = from.lerp(point, f64::from(part) / f64::from(parts));
                    let walked =
                        here.and_then(|here| ground.walk_to(walker, &here, Vector::of(to)));
                    to = walked.map_or(to, |(place, _)| place.point);
                }
                let cost = if parts == 1 { whole } else { leg_cost(ground, walker, before, to) };
                waypoints.try_push(Waypoint { point: to, link, cost, beyond: 0.0 })?;
                here = ground.locate(walker, to);
            }
        }
        if waypoints.len() == 1 {
            waypoints.try_push(waypoints[0])?;
        }
        Ok(Self::of(walker.clone(), target, waypoints, plan.is_partial))
    }

    pub fn of(
        walker: Walker,
        target: Point,
        mut waypoints: Vec<Waypoint>,
        is_partial: bool,
    ) -> Self {
        for index in (1..waypoints.len()).rev() {
            let length = waypoints[index - 1].point.distance(waypoints[index].point);
            let on_ground = waypoints[index - 1].point.distance_xz(waypoints[index].point);
            let leg = if waypoints[index].link.is_some() { length } else { on_ground };
            waypoints[index - 1].beyond = waypoints[index].beyond + leg;
        }
        Self {
            walker,
            target,
            waypoints,
            is_partial,
            last_broken: Cell::new(0),
            mark: Cell::default(),
        }
    }

    pub fn end(&self) -> Point {
        self.waypoints[self.waypoints.len() - 1].point
    }

    /// Notes the last leg that the edits after a generation have blocked, or have given another cost.
    pub fn check(&self, ground: &impl Ground, generation: f64) {
        let is_broken = |&leg: &usize| {
            let (from, to) = (self.waypoints[leg - 1].point, self.waypoints[leg]);
            if let Some(link) = to.link {
                return !ground.has_link(&self.walker, link, [from, to.point]);
            }
            let bounds = Bounds::of([from, to.point]).expanded(Point::splat(self.walker.radius));
            ground.may_have_changed(generation, &bounds)
                && (leg_cost(ground, &self.walker, from, to.point) - to.cost).abs()
                    > 1e-6 * (to.cost.abs() + self.walker.radius)
        };
        let mut legs = (self.last_broken.get() as usize + 1..self.waypoints.len()).rev();
        if let Some(leg) = legs.find(is_broken) {
            self.last_broken.set(leg as u32);
        }
    }

    pub fn heap_bytes(&self) -> usize {
        size_of::<Self>() + self.waypoints.heap_bytes()
    }
}

/// Planning and checking both use this, so a leg that no edit has touched passes whether it is checked or not.
fn leg_cost(ground: &impl Ground, walker: &Walker, from: Point, to: Point) -> f64 {
    let start = ground
        .locate(walker, from)
        .filter(|place| place.point.distance_xz(from) < 0.01 * walker.radius);
    start.and_then(|start| ground.line_cost(walker, &start, to)).unwrap_or(UNKNOWN)
}

/// A corner, moved away from the wall that it turns round, if there is room and it costs little. Agents
/// then need not scrape along the wall to see past it.
fn widened(
    ground: &impl Ground,
    walker: &Walker,
    from: &Place,
    corner: Point,
    next: Point,
) -> Option<Point> {
    let (at, cost) = ground.walk_to(walker, from, Vector::of(corner))?;
    let outward =
        (Vector::between(from.point, corner).unit() - Vector::between(corner, next).unit()).unit();
    let room =
        Vector::between(corner, ground.slide(walker, &at, outward * (2.0 * walker.radius)).point);
    let (moved, there) =
        ground.walk_to(walker, from, Vector::of(corner) + outward * (room.dot(outward) / 2.0))?;
    let lengths = |via: Point| from.point.distance_xz(via) + via.distance_xz(next);
    let before =
        ground.line_cost(walker, &at, next).map(|onward| (cost + onward) / lengths(corner));
    let after = (there + ground.line_cost(walker, &moved, next)?) / lengths(moved.point);
    before.is_none_or(|before| after <= 1.05 * before).then_some(moved.point)
}
