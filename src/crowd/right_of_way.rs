//! Who makes way for whom.
//!
//! Agents share the work of avoiding each other until one has the right of way: over those at rest, over a
//! lower priority, and once it is held up, over those behind it and over a stream of lower rank. It then presses
//! on, and tells whoever is in its way to step aside. That one passes the claim on, as in priority inheritance
//! (Okumura and others, "Priority Inheritance with Backtracking for Iterative Multi-agent Path Finding", 2019),
//! so a whole file backs out of a passage.
//!
//! Invariant: no two agents have the right of way over each other, and a claim weakens each time that it is
//! passed on, so it never comes back round.

use super::agent::{Agent, Claim, Task, Yielding};
use super::following::Wish;
use super::vector::Vector;

/// After so many seconds of delay, an agent insists.
pub const PATIENCE: f64 = 0.4;

/// After so many it tells a traveller to make way, or passes such a claim on. If it did so sooner, every
/// queue would churn.
const PRESSING_DELAY: f64 = 3.0;
const PASSING_DELAY: f64 = 2.0;

/// One that has been held up for so long cannot get aside, and has to back off.
const BACKING_DELAY: f64 = 2.5;

/// For how long an agent makes way after it was last told to.
const YIELD_SECONDS: f64 = 0.3;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Role {
    /// Nobody can move it.
    Fixed,
    #[default]
    Resting,
    Returning,
    Moving,
}

/// An agent as the others see it during one step.
#[derive(Clone, Copy, Default)]
pub struct Body {
    pub id: u32,
    pub role: Role,
    pub is_awake: bool,
    pub is_yielding: bool,
    pub is_chasing: bool,
    pub is_settled: bool,
    pub position: Vector,
    pub bottom: f64,
    pub top: f64,
    pub radius: f64,
    /// From its centre to the farthest rim that it may touch in this step, in which both may move and be pushed.
    pub touch: f64,
    pub velocity: Vector,
    pub wish: Wish,
    pub claim: Claim,
    pub delay: f64,
    pub veer: f64,
}

impl Body {
    pub fn of(id: u32, agent: &Agent, mut wish: Wish, seconds: f64) -> Self {
        let has_way = agent.task == Task::Steer || wish.remaining < f64::INFINITY;
        let role = match agent.task {
            _ if agent.is_stranded || agent.crossing.is_some() => Role::Fixed,
            Task::Return => Role::Returning,
            _ if has_way => Role::Moving,
            _ if agent.settings.is_pushable => Role::Resting,
            _ => Role::Fixed,
        };
        let is_yielding = agent.yielding.time > 0.0 && role != Role::Fixed;
        // Any line will do that few targets lie along.
        let rank = agent.goal.x + 0.618 * agent.goal.z;
        let mut claim = Claim { priority: agent.settings.priority, rank, strength: 0.0 };
        if is_yielding {
            (wish.velocity, claim) = (agent.yielding.velocity, agent.yielding.claim);
        }
        let point = agent.place.point;
        Self {
            id,
            role,
            is_awake: agent.is_awake,
            delay: agent.headway.delay,
            veer: agent.headway.veer,
            is_yielding,
            is_chasing: agent.is_chasing && agent.task == Task::Travel && role == Role::Moving,
            is_settled: agent.is_settled(),
            position: Vector::of(point),
            bottom: point.y,
            top: point.y + agent.settings.height,
            radius: agent.radius(),
            touch: 1.4 * agent.radius()
                + 2.0 * seconds * agent.velocity.squared().max(wish.velocity.squared()).sqrt(),
            velocity: agent.velocity,
            wish,
            claim,
        }
    }

    pub fn is_on_floor_of(&self, other: &Self) -> bool {
        self.bottom < other.top && other.bottom < self.top
    }

    /// Or nearly does.
    pub fn touches(&self, other: &Self) -> bool {
        (other.position - self.position).squared() < (1.25 * (self.radius + other.radius)).powi(2)
    }

    /// Which way it is going. Near a waypoint, that is the way on from there.
    pub fn heading(&self) -> Vector {
        let is_turning = self.wish.straight < 3.0 * self.radius && !self.is_yielding;
        if is_turning { self.wish.onward } else { self.wish.velocity }
    }

    /// Two that near one door from either side face each other, but are not opposed.
    pub fn opposes(&self, other: &Self) -> bool {
        let (own, theirs) = (&self.wish, &other.wish);
        let apart =
            (self.position - other.position).squared() + 4.5 * (self.radius + other.radius).powi(2);
        let have_to_pass = own.straight.min(theirs.straight).powi(2) > apart;
        self.heading().dot(other.heading()) < 0.0
            && (have_to_pass
                || own.onward.dot(theirs.onward) <= 0.0
                || self.is_yielding
                || other.is_yielding)
    }

    /// Of two that are opposed: whether both have some way to go straight on, and so room to bear aside.
    pub fn meets_head_on(&self, other: &Self) -> bool {
        let (own, theirs) = (self.wish.velocity, other.wish.velocity);
        self.wish.straight.min(other.wish.straight) > 6.0 * (self.radius + other.radius)
            && own.dot(theirs) < -0.45 * (own.squared() * theirs.squared()).sqrt()
            && !other.is_yielding
    }

    pub fn is_wedged_with(&self, other: &Self) -> bool {
        self.velocity.squared() + other.velocity.squared() < 0.0025 * self.wish.velocity.squared()
    }

    /// Whether it would tell a traveller over whom it has the right of way to give it. In its own stream it
    /// does so only if both are wedged, as in an arch across a door.
    pub fn presses(&self, other: &Self) -> bool {
        self.delay > if self.is_yielding { PASSING_DELAY } else { PRESSING_DELAY }
            && self.touches(other)
            && (self.is_yielding
                || self.is_wedged_with(other)
                || self.opposes(other)
                || self.claim.priority > other.claim.priority)
    }

    pub fn has_right_of_way(&self, other: &Self) -> bool {
        match (self.role, other.role) {
            (Role::Fixed, _) => true,
            (_, Role::Fixed) | (Role::Resting, _) | (Role::Returning, Role::Moving) => false,
            // The last of the way back is never forced, so that two cannot keep pushing each other off.
            (Role::Returning, Role::Resting) => self.wish.remaining > self.radius + other.radius,
            (Role::Moving, Role::Resting | Role::Returning) => true,
            _ if self.claim.priority != other.claim.priority => {
                self.claim.priority > other.claim.priority
            }
            _ if !self.is_yielding && self.delay <= PATIENCE => false,
            _ if self.is_yielding || other.is_yielding || self.opposes(other) => {
                (self.claim, other.wish.remaining, other.id)
                    > (other.claim, self.wish.remaining, self.id)
            }
            _ => {
                let along = self.wish.velocity.unit() + other.wish.velocity.unit();
                // Of two that face each other, neither is ahead.
                match along.squared() < 0.1 {
                    true => (other.wish.remaining, other.id) > (self.wish.remaining, self.id),
                    false => (self.position - other.position).dot(along) > 0.0,
                }
            }
        }
    }

    /// How another is to get out of this one's way: to the side that it is on, and ahead if they touch.
    pub fn demand(&self, other: &Self, max_speed: f64) -> Yielding {
        let (ahead, offset) = (self.heading().unit(), other.position - self.position);
        let (reach, aside) = (self.radius + other.radius, ahead.cross(offset));
        let side = if aside > 0.05 * reach { ahead.left() } else { -ahead.left() };
        let sideways =
            side * ((1.15 * reach - aside.abs()).max(0.0) / YIELD_SECONDS).min(0.7 * max_speed);
        let velocity = match (self.touches(other), other.delay > BACKING_DELAY) {
            (true, true) if ahead.dot(offset) < 0.0 => offset.unit() * (0.7 * max_speed),
            (true, true) => (ahead + offset.unit() * 0.5).unit() * (0.7 * max_speed),
            (true, false) => {
                sideways
                    + ahead * (self.wish.velocity.length() * (1.0 - aside.abs() / reach).max(0.0))
            }
            (false, _) => sideways,
        };
        Yielding {
            velocity: velocity.limited_to(max_speed),
            claim: Claim { strength: self.claim.strength - 1.0, ..self.claim },
            time: YIELD_SECONDS,
        }
    }
}

impl Agent {
    pub(super) fn make_way(&mut self, demand: Yielding, from: Role) {
        if self.yielding.time < demand.time || self.yielding.claim < demand.claim {
            self.yielding = demand;
        }
        (self.is_awake, self.is_displaced) = (true, true);
        if from == Role::Moving {
            self.returns = 0;
        }
    }
}
