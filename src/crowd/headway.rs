//! After a step: whether an agent has arrived, is held up or is stuck, and whether one at rest may sleep.

use super::agent::{Agent, Task, Yielding};
use super::following::{CLOSE, Wish};
use super::ground::Ground;
use super::options::CrowdEventType;
use super::right_of_way::Body;
use super::step::Decision;
use super::vector::Vector;
use crate::base::random::scramble;

/// Below this share of the speed that it wishes, an agent's delay rises. Otherwise it falls, at this rate.
const SLOW: f64 = 0.33;
const RECOVERY: f64 = 2.2;
const MAX_DELAY: f64 = 4.0;

const STUCK_SECONDS: f64 = 5.0;
const BACKING_SECONDS: f64 = 0.8;

/// Those that go back to their places may push each other off again. After so many times, they stay.
const MAX_RETURNS: u32 = 8;

impl Agent {
    pub(super) fn make_headway(
        &mut self,
        ground: &impl Ground,
        body: &Body,
        decision: Decision,
        seconds: f64,
    ) -> Option<CrowdEventType> {
        let Wish { velocity: wish, remaining, is_at_link, .. } = body.wish;
        let has_way = remaining < f64::INFINITY;
        if has_way && (decision.is_done || self.is_there(remaining)) {
            return self.settle();
        }
        if is_at_link && !decision.is_blocked {
            return self.take_link(ground);
        }
        let headway = &mut self.headway;
        if self.velocity.dot(wish) < SLOW * wish.squared() {
            headway.delay = (headway.delay + seconds).min(MAX_DELAY);
        } else if !decision.is_pressing {
            headway.delay = (headway.delay - RECOVERY * seconds).max(0.0);
        }
        if !has_way {
            return None;
        }
        // Once it is stuck, that lasts until it has really got on.
        let stride = if headway.since >= STUCK_SECONDS { 2.0 } else { 0.5 } * body.radius;
        if remaining < headway.best - stride.min(self.settings.max_speed) {
            (headway.best, headway.since) = (remaining, 0.0);
            return None;
        }
        let before = headway.since;
        if self.task == Task::Return {
            // Time spent making way is no reason to give up.
            (headway.since, headway.best) = if body.is_yielding {
                (0.0, remaining + body.radius)
            } else {
                (before + seconds, headway.best)
            };
            return (headway.since > (2.0 + remaining / body.radius).min(3.0 * STUCK_SECONDS))
                .then(|| self.settle())
                .flatten();
        }
        headway.since += seconds;
        let is_stuck = before < STUCK_SECONDS && headway.since >= STUCK_SECONDS;
        let round = (headway.since / STUCK_SECONDS) as u32;
        if round > (before / STUCK_SECONDS) as u32 {
            if round % 2 == 1 {
                // The route of its group may be what holds it.
                (self.wants_plan, self.is_in_group) = (true, false);
            }
            // One that should make way may have no room to. So in a jam that stands still, half step back.
            let draw = scramble(u64::from(body.id) << 32 | u64::from(round));
            if round > 1
                && draw.is_multiple_of(2)
                && self.velocity.squared() < 0.0025 * wish.squared()
                && !body.is_yielding
            {
                self.yielding =
                    Yielding { velocity: wish * -0.7, claim: body.claim, time: BACKING_SECONDS };
            }
        }
        is_stuck.then_some(CrowdEventType::Stuck)
    }

    /// For one with nowhere to go, which was moved so far in this step.
    pub(super) fn rest(&mut self, moved: f64) {
        let (radius, here) = (self.radius(), self.place.point);
        let is_still =
            moved < 1e-3 * radius && self.velocity == Vector::ZERO && self.yielding.time == 0.0;
        self.is_awake = !is_still;
        if self.task != Task::Rest {
            return;
        }
        if is_still
            && self.is_displaced
            && self.returns < MAX_RETURNS
            && !self.wants_plan
            && here.distance_xz(self.goal) > CLOSE / 2.0 * radius
        {
            self.begin(Task::Return, self.goal);
            self.head_straight();
            (self.is_displaced, self.returns) = (true, self.returns + 1);
        } else if !self.is_displaced {
            self.goal = here;
        } else {
            self.is_displaced = !is_still;
        }
    }
}
