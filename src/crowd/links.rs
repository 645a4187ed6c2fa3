//! Taking an agent over a link. It is off the ground meanwhile, and pushes others aside only near the two ends.

use super::agent::{Agent, Crossing, Task};
use super::ground::{Ground, Place};
use super::options::{CrowdAgentState as State, CrowdEventType, CrowdLinkMode};
use super::vector::Vector;
use crate::geometry::Point;

/// Within so many radii of an end, an agent on a link is in others' way.
const NEAR_END: f64 = 3.0;

impl Agent {
    pub(super) fn is_in_mid_link(&self) -> bool {
        let is_far = |end| self.place.point.distance(end) > NEAR_END * self.radius();
        self.is_on_link()
            && self.crossing.is_some_and(|crossing| is_far(crossing.from) && is_far(crossing.to))
    }

    /// Whether setting out now would bring it to a landing together with another.
    pub(super) fn would_land_on(&self, other: &Agent) -> bool {
        let Some((own, theirs)) = self.link_ahead().zip(other.crossing) else { return false };
        let lead = self.place.point.distance(own.to) - other.place.point.distance(theirs.to);
        own.link == theirs.link
            && own.to == theirs.to
            && lead < 1.1 * (self.radius() + other.radius())
    }

    /// At the take-off: sets out, or waits for the game to play the jump.
    pub(super) fn take_link(&mut self, ground: &impl Ground) -> Option<CrowdEventType> {
        let crossing = self.link_ahead()?;
        if self.task == Task::Return {
            return self.settle();
        }
        if !ground.has_link(&self.settings.walker, crossing.link, [crossing.from, crossing.to]) {
            self.plan_afresh();
            return None;
        }
        self.crossing = Some(crossing);
        if self.settings.links == CrowdLinkMode::Auto {
            return None;
        }
        (self.state, self.velocity) = (State::AtLink, Vector::ZERO);
        Some(CrowdEventType::AtLink)
    }

    /// Where a step along its link takes it.
    pub(super) fn next_on_link(&self, seconds: f64) -> Point {
        let (here, step) = (self.place.point, self.settings.max_speed * seconds);
        let to = self.crossing.map_or(here, |crossing| crossing.to);
        if here.distance(to) > step { here.lerp(to, step / here.distance(to)) } else { to }
    }

    pub(super) fn cross(&mut self, ground: &impl Ground, seconds: f64) {
        let next = self.next_on_link(seconds);
        if self.crossing.is_some_and(|crossing| next == crossing.to) {
            self.land(ground);
        } else {
            self.velocity = Vector::between(self.place.point, next) * (1.0 / seconds);
            self.place.point = next;
        }
    }

    /// If the landing is gone, it comes down on the nearest ground.
    pub(super) fn land(&mut self, ground: &impl Ground) {
        let Some(Crossing { to, .. }) = self.crossing.take() else { return };
        match ground.locate(&self.settings.walker, to) {
            Some(place) => self.place = place,
            None => {
                self.place = Place { point: to, polygon: -1.0, ..Place::default() };
                self.relocate(ground);
            }
        }
        (self.is_awake, self.must_look, self.headway.since) = (true, true, 0.0);
        self.is_rejoining = false;
        if let Some(route) = &self.route {
            self.next = (self.next + 2).min(route.waypoints.len() as u32 - 1);
        }
        if self.task == Task::Travel {
            self.state = if self.route.is_some() { State::Moving } else { State::Planning };
        }
    }
}
