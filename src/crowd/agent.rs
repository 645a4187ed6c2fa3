//! One agent: all that a save holds of it, and how orders change that.

use super::ground::{LinkUse, Place};
use super::options::{CrowdAgentState as State, Settings};
use super::route::Route;
use super::vector::Vector;
use crate::geometry::{MAX_COORDINATE, Point};
use std::rc::Rc;
use strum::VariantArray;

#[derive(Clone, Copy, Default, PartialEq, VariantArray)]
pub enum Task {
    /// Stays at its `goal`.
    #[default]
    Rest,
    /// Goes back there, after it made way. To the caller it is still at rest.
    Return,
    /// Goes to its `goal`, which is its target.
    Travel,
    /// Keeps to the velocity that the caller gave.
    Steer,
}

/// A link that an agent waits at, or is on.
#[derive(Clone, Copy, Default)]
pub struct Crossing {
    pub link: LinkUse,
    pub from: Point,
    pub to: Point,
}

/// What settles the right of way between two that cannot both go on. The greater wins.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub struct Claim {
    pub priority: f64,
    /// It follows from the target, so that a whole stream wins or loses together.
    pub rank: f64,
    /// Falls by one for each agent that passes the claim on.
    pub strength: f64,
}

/// Making way for another agent.
#[derive(Clone, Copy, Default)]
pub struct Yielding {
    pub velocity: Vector,
    /// The other's, which this one uses on whoever is in its own way.
    pub claim: Claim,
    /// The seconds that are left. It is not making way at 0.
    pub time: f64,
}

/// How well an agent gets on.
#[derive(Clone, Copy, Default)]
pub struct Headway {
    /// Rises by the second while it is held up, and falls while it is not.
    pub delay: f64,
    /// The least that has remained of its way, and for how long that has not fallen.
    pub best: f64,
    pub since: f64,
    /// For how long it has touched those that have settled for its target.
    pub at_pack: f64,
    /// How far it turns aside, to get round those that will not move: from −1 to 1, left being positive.
    pub detour: f64,
    /// How far it bears right, for those who come the other way: from 0 to 1.
    pub veer: f64,
}

#[derive(Clone)]
pub struct Agent {
    pub settings: Settings,
    pub place: Place,
    /// Whether it has no ground, and so stays as it is.
    pub is_stranded: bool,
    pub velocity: Vector,
    pub is_awake: bool,

    pub state: State,
    pub task: Task,
    pub goal: Point,
    pub target: Option<Point>,
    /// What `setVelocity` gave.
    pub steering: Vector,
    /// Whether its target came with others', so that they may share a route.
    pub is_in_group: bool,
    /// Whether its target has moved since it was given.
    pub is_chasing: bool,
    /// The target as it was when the agent came to rest, and how far from that it arrived, or its route ended.
    pub settled_for: Point,
    pub shortfall: f64,

    pub route: Option<Rc<Route>>,
    /// The waypoint that it heads for, unless it heads straight for its goal.
    pub next: u32,
    pub is_direct: bool,
    /// Whether it heads for the leg that leads there.
    pub is_rejoining: bool,
    /// Whether it has to look along its way in the next step, out of turn.
    pub must_look: bool,
    pub wants_plan: bool,
    pub crossing: Option<Crossing>,

    /// The velocity that it last chose in place of its wish, to avoid others.
    pub swerve: Option<Vector>,
    pub headway: Headway,
    pub yielding: Yielding,
    /// Whether it keeps its goal while it is pushed. Otherwise it rests wherever it ends up.
    pub is_displaced: bool,
    /// How often it has gone back there since a traveller last pushed it.
    pub returns: u32,
    /// How far it looks for neighbours, as a share of the most.
    pub range: f64,
}

impl Agent {
    pub fn new(settings: Settings, place: Place) -> Self {
        Self {
            settings,
            place,
            is_stranded: false,
            velocity: Vector::ZERO,
            is_awake: true,
            state: State::Idle,
            task: Task::Rest,
            goal: place.point,
            target: None,
            steering: Vector::ZERO,
            is_in_group: false,
            is_chasing: false,
            settled_for: Point::default(),
            shortfall: 0.0,
            route: None,
            next: 0,
            is_direct: false,
            is_rejoining: false,
            must_look: false,
            wants_plan: false,
            crossing: None,
            swerve: None,
            headway: Headway::default(),
            yielding: Yielding::default(),
            is_displaced: false,
            returns: 0,
            range: 0.5,
        }
    }

    pub fn radius(&self) -> f64 {
        self.settings.walker.radius
    }

    /// How far a point is along the ground, and beyond its height above or below.
    pub fn gap_to(&self, point: Point) -> f64 {
        let here = self.place.point;
        here.distance_xz(point) + ((point.y - here.y).abs() - self.settings.height).max(0.0)
    }

    /// Whether it is in the middle of a link, and so off the ground.
    pub fn is_on_link(&self) -> bool {
        self.crossing.is_some() && self.state != State::AtLink
    }

    /// Begins a task, with no way to go yet.
    pub fn begin(&mut self, task: Task, goal: Point) {
        (self.task, self.goal, self.route, self.is_awake) = (task, goal, None, true);
        (self.is_direct, self.must_look, self.wants_plan, self.is_displaced) =
            (false, false, false, false);
        self.swerve = None;
        self.headway = Headway { best: MAX_COORDINATE, ..Headway::default() };
    }

    /// Tries to walk straight to its goal, and plans only if it cannot.
    pub fn head_straight(&mut self) {
        (self.is_direct, self.must_look) = (true, true);
    }

    /// Gives up its way, and waits for another.
    pub fn plan_afresh(&mut self) {
        (self.route, self.is_direct, self.wants_plan, self.is_awake) = (None, false, true, true);
        if self.task == Task::Travel && self.crossing.is_none() {
            self.state = State::Planning;
        }
    }

    /// For one that could not reach its target.
    pub fn try_again(&mut self) {
        self.begin(Task::Rest, self.place.point);
        self.wants_plan = true;
    }

    /// Ends any task, and any wait at a link. On a link, it goes on to the landing first.
    pub fn stop(&mut self) {
        self.crossing = self.crossing.filter(|_| self.is_on_link());
        self.begin(Task::Rest, self.place.point);
        (self.state, self.target) = (State::Idle, None);
    }

    pub fn set_velocity(&mut self, velocity: Vector) {
        if self.task != Task::Steer || velocity == Vector::ZERO {
            self.stop();
        }
        if velocity != Vector::ZERO {
            (self.task, self.state, self.steering) = (Task::Steer, State::Moving, velocity);
        }
    }

    /// A target near the last one counts as that one moving, and the agent keeps its way.
    pub fn set_target(&mut self, target: Point, is_in_group: bool) {
        let Some(before) = self.target.replace(target).filter(|&before| {
            before.distance(target) <= 4.0 * self.radius() + self.place.point.distance(before) / 4.0
        }) else {
            self.begin(Task::Travel, target);
            (self.is_in_group, self.is_chasing, self.wants_plan) = (is_in_group, false, true);
            if self.state != State::AtLink {
                self.state = State::Planning;
            }
            return;
        };
        self.is_in_group = is_in_group;
        self.is_chasing |= before != target;
        let (moved, gap) = (self.settled_for.distance(target), self.gap_to(target));
        let (radius, range) = (self.radius(), self.settings.stop_within());
        if self.task == Task::Travel {
            self.goal = target;
            self.headway.best += before.distance(target);
        } else if self.state == State::Unreachable {
            if before != target && moved > 0.1 * radius {
                self.try_again();
            }
        } else if gap <= range {
            // It may now be behind a wall. If it is not, the agent settles again at once, with no event.
            if moved > radius {
                self.begin(Task::Travel, target);
                self.head_straight();
            }
        } else {
            // One that settled in a pack may be out of range, and stays until either has really moved.
            let has_left =
                before != target && self.gap_to(self.settled_for) <= range || moved > radius;
            if has_left || !self.is_displaced && gap > self.shortfall + 4.0 * radius {
                self.begin(Task::Travel, target);
                self.head_straight();
                self.state = State::Moving;
            }
        }
    }
}
