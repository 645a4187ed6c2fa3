//! Hands out routes, a few in each update, and keeps them up with the map's edits.
//!
//! The members of a group *join* a route that one of them has, if they can walk straight to it. Only those
//! that are far from all such routes need a search of their own.
//!
//! Invariant: the work of an update is bounded by counts, so every copy of a crowd does the same.

use super::agent::{Agent, Task};
use super::ground::{Ground, Stamp};
use super::options::CrowdAgentState as State;
use super::route::{LOOKAHEAD, Route};
use super::vector::Vector;
use crate::base::memory::{AllocResult, Growable};
use crate::geometry::Point;
use std::cell::Cell;
use std::rc::Rc;

/// How many of the groups' latest routes are kept for others to join.
pub const SHARED_ROUTES: usize = 24;

/// Without `maxPlans`, an update expands about this many nodes, and more for each agent.
const BASE_NODES: usize = 2000;
const NODES_PER_AGENT: usize = 2;
/// What a plan takes beside its search, and what a try at joining takes, in nodes.
const NODES_PER_PLAN: usize = 100;
const NODES_PER_JOIN: usize = 30;

/// A route may be joined from this share of its remaining length away, beyond what an agent looks ahead.
const JOINING_SHARE: f64 = 0.1;

pub struct Planner {
    pub max_plans: Option<u32>,
    /// The id at which the next update begins to serve.
    pub next_to_plan: u32,
    /// Oldest first.
    pub shared_routes: Vec<Rc<Route>>,
    /// The map as the agents know it.
    pub stamp: Stamp,
    /// Numbers the passes over the routes. See [`Route::mark`].
    passes: Cell<u32>,
}

impl Planner {
    pub fn new(stamp: Stamp) -> Self {
        Self {
            max_plans: None,
            next_to_plan: 0,
            shared_routes: Vec::new(),
            stamp,
            passes: Cell::new(0),
        }
    }

    pub fn next_pass(&self) -> u32 {
        self.passes.set(self.passes.get().wrapping_add(1));
        self.passes.get()
    }

    /// Serves the agents that wait, in turn.
    pub fn plan(&mut self, ground: &mut impl Ground, agents: &mut [Option<Agent>]) -> AllocResult {
        let count = agents.len();
        let mut nodes = BASE_NODES + NODES_PER_AGENT * count;
        let (mut joins, mut plans) = (nodes / NODES_PER_JOIN, self.max_plans);
        let (first, mut is_spent) = (self.next_to_plan as usize, false);
        for id in (first..count).chain(0..first.min(count)) {
            let waits = |agent: &&mut Agent| {
                agent.wants_plan && agent.crossing.is_none() && !agent.is_stranded
            };
            let Some(agent) = agents[id].as_mut().filter(waits) else { continue };
            let goal = agent.destination();
            let is_in_group = agent.is_in_group && agent.task != Task::Return;
            if is_in_group && joins > 0 {
                joins -= 1;
                if let Some((route, next)) = join(ground, agent, goal, &self.shared_routes) {
                    agent.take_route(route, next);
                    continue;
                }
            }
            if plans.map_or(nodes == 0, |plans| plans == 0) || is_in_group && joins == 0 {
                if !std::mem::replace(&mut is_spent, true) {
                    self.next_to_plan = id as u32;
                }
                continue;
            }
            let plan = ground.plan(&agent.settings.walker, &agent.place, goal)?;
            let route =
                Rc::new(Route::new(ground, &agent.settings.walker, &agent.place, goal, &plan)?);
            nodes = nodes.saturating_sub(NODES_PER_PLAN + plan.visited as usize);
            plans = plans.map(|plans| plans - 1);
            if is_in_group {
                if self.shared_routes.len() == SHARED_ROUTES {
                    self.shared_routes.remove(0);
                }
                self.shared_routes.try_push(route.clone())?;
            }
            agent.take_route(route, 1);
        }
        Ok(())
    }

    /// Puts the agents back on the ground if the map has changed, and has those plan again whose way is touched.
    pub fn catch_up(
        &mut self,
        ground: &mut impl Ground,
        agents: &mut [Option<Agent>],
    ) -> AllocResult {
        let now = ground.ready()?;
        let before = std::mem::replace(&mut self.stamp, now);
        if before == now {
            return Ok(());
        }
        let is_edited = before.generation != now.generation;
        if is_edited {
            self.shared_routes.clear();
        }
        let pass = self.next_pass();
        for agent in agents.iter_mut().flatten() {
            if !agent.is_on_link() {
                agent.relocate(ground);
            }
            if !is_edited {
                continue;
            }
            agent.must_look |= agent.is_direct;
            if agent.state == State::Unreachable {
                agent.try_again();
            }
            let Some(route) = &agent.route else { continue };
            if route.mark.replace((pass, 0)).0 != pass {
                route.check(ground, before.generation);
            }
            // It keeps walking meanwhile. Walls stop it, and it asks for a link before it takes one.
            agent.wants_plan |=
                route.is_partial || !agent.is_direct && agent.next <= route.last_broken.get();
        }
        Ok(())
    }
}

impl Agent {
    fn destination(&self) -> Point {
        if self.task == Task::Rest { self.target.unwrap_or(self.goal) } else { self.goal }
    }

    pub(super) fn relocate(&mut self, ground: &impl Ground) {
        let place = ground.relocate(&self.settings.walker, &self.place);
        let was_stranded = std::mem::replace(&mut self.is_stranded, place.is_none());
        let Some(place) = place else {
            self.velocity = Vector::ZERO;
            return;
        };
        if was_stranded || place.point != self.place.point {
            (self.is_awake, self.must_look, self.is_displaced) = (true, true, false);
        }
        self.place = place;
    }

    fn take_route(&mut self, route: Rc<Route>, next: u32) {
        self.wants_plan = false;
        if self.task == Task::Rest {
            // It could not reach its target, and sets out again only if it can now get nearer.
            let before = std::mem::replace(&mut self.settled_for, route.target);
            let shortfall = self.shortfall + self.gap_to(route.target) - self.gap_to(before);
            if route.is_partial && route.end().distance(route.target) > shortfall - self.radius() {
                self.shortfall = shortfall;
                return;
            }
            self.begin(Task::Travel, route.target);
        }
        if self.task == Task::Travel {
            self.state = State::Moving;
        }
        let remaining = self.place.point.distance_xz(route.waypoints[next as usize].point)
            + route.waypoints[next as usize].beyond;
        if self.route.is_none() || remaining > self.headway.best + LOOKAHEAD / 4.0 * self.radius() {
            (self.headway.best, self.headway.since) = (remaining, 0.0);
        }
        (self.route, self.next, self.is_direct, self.is_awake) = (Some(route), next, false, true);
        self.is_rejoining = false;
    }
}

/// The route that passes nearest, and its waypoint to head for, if the agent can walk straight there.
fn join(
    ground: &impl Ground,
    agent: &Agent,
    goal: Point,
    routes: &[Rc<Route>],
) -> Option<(Rc<Route>, u32)> {
    let (walker, here) = (&agent.settings.walker, Vector::of(agent.place.point));
    let near = LOOKAHEAD * walker.radius;
    // A chased target is no longer quite where it was.
    let leeway = if agent.is_chasing { agent.place.point.distance(goal) / 8.0 } else { 0.0 };
    let mut best = None;
    for route in routes
        .iter()
        .filter(|route| route.target.distance(goal) <= leeway && route.walker == *walker)
    {
        // Until less than this is left of the route, it cannot have come nearer than the best.
        let mut too_far = f64::INFINITY;
        for (leg, pair) in route.waypoints.windows(2).enumerate() {
            if pair[1].beyond > too_far || pair[1].link.is_some() {
                continue;
            }
            let [from, to] = [pair[0].point, pair[1].point];
            let level = (here.nearest_on(Vector::of(from), Vector::of(to)) - here).length();
            let aside = level
                + (from.y - agent.place.point.y).abs().min((to.y - agent.place.point.y).abs());
            too_far = pair[1].beyond - level + best.map_or(aside, |(least, _, _)| least);
            if best.is_none_or(|(least, _, _)| aside < least) {
                best = Some((aside, route, leg + 1));
            }
        }
    }
    let (aside, route, leg) = best?;
    let (last, start) = (route.waypoints.len() - 1, &route.waypoints[0]);
    // Over open ground, any of the group may make straight for the end.
    let is_straight = |cost: f64| {
        let total: f64 = route.waypoints.iter().map(|waypoint| waypoint.cost).sum();
        !route.is_partial
            && cost * start.beyond <= 1.05 * total * agent.place.point.distance_xz(route.end())
    };
    let cost_to =
        |index: usize| ground.line_cost(walker, &agent.place, route.waypoints[index].point);
    let next = if aside <= near + JOINING_SHARE * route.waypoints[leg].beyond {
        [leg, leg - 1].into_iter().find(|&index| cost_to(index).is_some())
    } else {
        None
    };
    let is_in_reach = agent.place.point.distance_xz(route.end()) <= 8.0 * near;
    let next =
        next.or_else(|| (is_in_reach && cost_to(last).is_some_and(is_straight)).then_some(last))?;
    Some((route.clone(), next as u32))
}
