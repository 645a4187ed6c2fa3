//! Path following: where an agent would go if it were alone.
//!
//! It heads for a waypoint, and every few steps looks along its way. It then skips a waypoint that it has no
//! need of, or steers back onto its leg if it was pushed out of sight. A target that has moved is walked to
//! directly once it is in sight, and planned for again only when it has gone far.

use super::agent::{Agent, Crossing, Task};
use super::ground::Ground;
use super::options::{CrowdAgentState as State, CrowdEventType, CrowdLinkMode};
use super::route::{LOOKAHEAD, Route, UNKNOWN, Waypoint};
use super::vector::Vector;
use crate::geometry::Point;

/// An agent plans to brake at this share of its acceleration, which leaves some for turning.
const BRAKING: f64 = 0.5;

/// Within so many radii of a point, an agent is at it.
pub const CLOSE: f64 = 0.1;

/// One that cannot see its waypoint heads for its leg, so many radii ahead.
const REJOINING: f64 = 2.0;

/// How many waypoints it may pass in one step.
const MAX_SKIPS: usize = 16;

/// Where an agent wants to go in this step.
#[derive(Clone, Copy, Default)]
pub struct Wish {
    pub velocity: Vector,
    /// The length of its way, or infinity if it has no end.
    pub remaining: f64,
    /// How far it goes before it turns or stops.
    pub straight: f64,
    /// Which way it goes from there.
    pub onward: Vector,
    /// Whether it is at the take-off of a link.
    pub is_at_link: bool,
}

impl Wish {
    pub const NONE: Self = Self {
        velocity: Vector::ZERO,
        remaining: f64::INFINITY,
        straight: f64::INFINITY,
        onward: Vector::ZERO,
        is_at_link: false,
    };
}

impl Agent {
    pub(super) fn wish(
        &mut self,
        ground: &impl Ground,
        is_turn_to_look: bool,
        seconds: f64,
    ) -> Wish {
        let still = Wish::NONE;
        match self.task {
            _ if self.crossing.is_some() => return still,
            Task::Rest => return still,
            Task::Steer => {
                return Wish {
                    velocity: self.steering.limited_to(self.settings.max_speed),
                    ..still
                };
            }
            Task::Travel | Task::Return => {}
        }
        let is_close =
            self.aim().is_some_and(|(aim, _)| self.place.point.distance_xz(aim) < self.leeway());
        if std::mem::take(&mut self.must_look) || is_turn_to_look || is_close && !self.is_direct {
            self.look(ground);
        }
        let Some((aim, beyond)) = self.aim() else { return still };
        let offset = Vector::between(self.place.point, aim);
        let distance = offset.length();
        let is_link_next = self.link_ahead().is_some();

        // It stops a radius inside its range, so that a nudge does not put it out again.
        let short = if self.task == Task::Travel && !self.falls_short() {
            (self.settings.stop_within() - self.radius()).max(0.0)
        } else {
            0.0
        };
        let waits = is_link_next && self.settings.links == CrowdLinkMode::Manual;
        let to_stop = if waits { distance } else { (distance + beyond - short).max(0.0) };
        let braking = (2.0 * BRAKING * self.settings.max_acceleration * to_stop).sqrt();
        let speed = self.settings.max_speed.min(braking).min(to_stop / seconds);
        let heading = match self.followed().filter(|_| self.is_rejoining) {
            Some(route) => {
                Vector::between(self.place.point, self.on_leg(route, self.next as usize, REJOINING))
            }
            None => offset,
        };
        Wish {
            velocity: heading.unit() * speed,
            remaining: distance + beyond,
            straight: distance,
            onward: self.after_aim().map_or(offset, |after| Vector::between(aim, after.point)),
            is_at_link: is_link_next && distance <= self.radius().max(speed * seconds),
        }
    }

    /// Its radius, as far as following goes. One that is tiny for its speed cannot hit a waypoint that finely.
    fn leeway(&self) -> f64 {
        let stride = 0.04 * self.settings.max_speed;
        if stride > self.radius() { stride } else { self.radius() }
    }

    /// Its route, unless it heads straight for its goal.
    fn followed(&self) -> Option<&Route> {
        self.route.as_deref().filter(|_| !self.is_direct)
    }

    /// The point that it heads for, and the length of its way from there.
    fn aim(&self) -> Option<(Point, f64)> {
        if self.is_direct {
            return Some((self.goal, 0.0));
        }
        let waypoint = &self.route.as_ref()?.waypoints[self.next as usize];
        Some((waypoint.point, waypoint.beyond))
    }

    fn after_aim(&self) -> Option<&Waypoint> {
        self.followed()?.waypoints.get(self.next as usize + 1)
    }

    /// Whether its way ends short of its goal.
    pub(super) fn falls_short(&self) -> bool {
        self.followed().is_some_and(|route| route.is_partial)
    }

    /// How far its goal has moved from where its way leads.
    pub(super) fn drift(&self) -> f64 {
        self.followed().map_or(0.0, |route| route.target.distance(self.goal))
    }

    /// The link that begins at the point that it heads for.
    pub(super) fn link_ahead(&self) -> Option<Crossing> {
        let landing = self.after_aim()?;
        Some(Crossing { link: landing.link?, from: self.aim()?.0, to: landing.point })
    }

    fn look(&mut self, ground: &impl Ground) {
        let (radius, distance) = (self.radius(), self.place.point.distance_xz(self.goal));
        let drift = self.drift();
        if self.is_direct || drift > 0.0 {
            let cost = ground.line_cost(&self.settings.walker, &self.place, self.goal);
            let cost = cost.filter(|_| distance <= 2.0 * LOOKAHEAD * radius);
            match &self.route {
                _ if self.is_direct && cost.is_some() => return,
                Some(route) if !self.is_direct => {
                    let usual = cost_per_length(route, self.next as usize);
                    let (aim, beyond) = self.aim().unwrap_or_default();
                    let remaining = self.place.point.distance_xz(aim) + beyond;
                    if cost.is_some_and(|cost| cost <= 1.1 * usual * (remaining + drift + radius)) {
                        (self.route, self.is_direct, self.wants_plan) = (None, true, false);
                        return;
                    }
                    self.wants_plan |= drift > remaining / 4.0;
                }
                _ => return self.plan_afresh(),
            }
        }
        let Some(route) = self.route.clone() else { return };
        for _ in 0..MAX_SKIPS {
            let before = self.next;
            self.pick_waypoint(ground, &route);
            if self.next <= before
                || self.place.point.distance_xz(route.waypoints[self.next as usize].point)
                    >= self.leeway()
            {
                break;
            }
        }
    }

    /// The point of a leg that is so many radii ahead of the one nearest to it.
    fn on_leg(&self, route: &Route, leg: usize, radii: f64) -> Point {
        let (from, to) = (route.waypoints[leg.saturating_sub(1)].point, route.waypoints[leg].point);
        let along = Vector::between(from, to);
        let reached = along.unit().dot(Vector::between(from, self.place.point)).max(0.0);
        let wanted = reached + radii * self.leeway();
        if wanted < along.length() { from.lerp(to, wanted / along.length()) } else { to }
    }

    fn pick_waypoint(&mut self, ground: &impl Ground, route: &Route) {
        let (radius, index) = (self.leeway(), self.next as usize);
        let cost_to = |index: usize| {
            ground.line_cost(&self.settings.walker, &self.place, route.waypoints[index].point)
        };
        let (waypoint, distance) =
            (route.waypoints[index], self.place.point.distance_xz(route.waypoints[index].point));
        let sees_leg = |leg: usize, radii: f64| {
            let point = self.on_leg(route, leg, radii);
            ground.line_cost(&self.settings.walker, &self.place, point).is_some()
        };
        let cost = cost_to(index);
        let after = route.waypoints.get(index + 1).filter(|after| after.link.is_none());
        if let Some(after) = after.filter(|_| distance <= LOOKAHEAD * radius || cost.is_none()) {
            let is_past = Vector::between(waypoint.point, self.place.point)
                .dot(Vector::between(waypoint.point, after.point))
                > 0.0;
            let is_no_dearer = |direct: f64| match cost {
                Some(cost) if !is_past && distance > radius && after.cost != UNKNOWN => {
                    direct <= 1.02 * (cost + after.cost)
                }
                _ => true,
            };
            let can_skip = cost_to(index + 1).is_some_and(is_no_dearer);
            if can_skip
                || distance <= CLOSE * radius && cost.is_some()
                || distance <= radius && sees_leg(index + 1, REJOINING)
                || is_past && distance <= 4.0 * radius && sees_leg(index + 1, 0.0)
            {
                (self.next, self.is_rejoining) = (self.next + 1, !can_skip);
                self.wants_plan |= self.next <= route.last_broken.get();
                return;
            }
        }
        let is_walkable =
            index > 0 && waypoint.link.is_none() && self.next > route.last_broken.get();
        self.is_rejoining = cost.is_none() && is_walkable && {
            let aside = self.place.point.distance_xz(self.on_leg(route, index, 0.0));
            aside <= LOOKAHEAD / 3.0 * radius
                && (sees_leg(index, REJOINING)
                    || sees_leg(index, 0.0)
                        && aside < self.place.point.distance_xz(route.waypoints[index - 1].point))
        };
        if cost.is_none() && !self.is_rejoining {
            if is_walkable
                && cost_to(index - 1).is_some()
                && self.place.point.distance_xz(route.waypoints[index - 1].point) > CLOSE * radius
            {
                self.next -= 1;
            } else {
                self.wants_plan = true;
            }
        }
    }

    /// Whether so much of its way is little enough to stop.
    pub(super) fn is_there(&self, remaining: f64) -> bool {
        let (radius, range) = (self.radius(), self.settings.stop_within());
        if remaining > range.max(radius)
            && Vector::between(self.place.point, self.goal).squared() > range * range
        {
            return false;
        }
        let rise = self.aim().map_or(0.0, |(aim, _)| (aim.y - self.place.point.y).abs());
        match self.task {
            // It was pushed onto another floor.
            _ if rise > self.settings.height + 2.0 * remaining => false,
            Task::Return => remaining <= CLOSE * CLOSE * radius,
            Task::Travel if self.falls_short() => {
                remaining <= CLOSE * radius && self.drift() <= radius
                    || self.gap_to(self.goal) <= range
            }
            Task::Travel => remaining + self.drift() <= range.max(CLOSE * radius),
            _ => false,
        }
    }

    /// Comes to rest where it is, at the end of its way or as near to that as others let it.
    pub(super) fn settle(&mut self) -> Option<CrowdEventType> {
        let was_travelling = self.task == Task::Travel;
        let is_unreachable =
            self.falls_short() && self.gap_to(self.goal) > self.settings.stop_within();
        let (target, wants_plan) = (self.goal, self.wants_plan && was_travelling && is_unreachable);
        let shortfall = match &self.route {
            Some(route) if is_unreachable => route.end().distance(target),
            _ => self.gap_to(target),
        };
        self.begin(Task::Rest, self.place.point);
        self.wants_plan = wants_plan;
        if !was_travelling {
            return None;
        }
        (self.settled_for, self.shortfall) = (target, shortfall);
        let (state, event) = match is_unreachable {
            true => (State::Unreachable, CrowdEventType::Unreachable),
            false => (State::Arrived, CrowdEventType::Arrived),
        };
        (std::mem::replace(&mut self.state, state) != state).then_some(event)
    }
}

/// What a unit of length costs on the legs from one on, or 1 if that is not known.
fn cost_per_length(route: &Route, leg: usize) -> f64 {
    let first = leg.max(1);
    let legs = &route.waypoints[first..];
    let length = route.waypoints[first - 1].beyond;
    match legs.iter().all(|leg| leg.cost != UNKNOWN) && length > 0.0 {
        true => legs.iter().map(|leg| leg.cost).sum::<f64>() / length,
        false => 1.0,
    }
}
