//! A crowd as its caller sees it: agents by id, their orders, and the update. A refused call changes nothing.

use super::agent::{Agent, Task};
use super::ground::{Ground, Place, Stamp};
use super::options::*;
use super::planning::Planner;
use super::step::{Step, Workspace};
use super::vector::Vector;
use crate::base::check;
use crate::base::error::{Result, error};
use crate::base::filter::Filter;
use crate::base::memory::{AllocResult, Growable};
use crate::geometry::Point;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::rc::Rc;
use tsify::Tsify;

pub(super) const MAX_AGENTS: usize = 1_000_000;

/// A frame is split into steps of at most a thirtieth of a second, or a little more for a clock that wavers.
const MAX_STEP: f64 = 0.035;
const MAX_FRAME: f64 = 0.25;

/// A link that an agent waits at, or is on.
#[derive(Clone, Copy, Debug, PartialEq, Tsify)]
pub struct CrowdLink {
    /// What `addLink` returned.
    pub id: f64,
    /// Its kind.
    pub kind: f64,
    /// The take-off.
    #[tsify(type = "{ x: number; y: number; z: number }")]
    pub from: Point,
    /// The landing.
    #[tsify(type = "{ x: number; y: number; z: number }")]
    pub to: Point,
}

/// A copy of one agent's state.
#[derive(Clone, Debug, PartialEq, Tsify)]
pub struct CrowdAgent {
    /// Where it is.
    #[tsify(type = "{ x: number; y: number; z: number }")]
    pub position: Point,
    /// It is level.
    #[tsify(type = "{ x: number; y: number; z: number }")]
    pub velocity: Point,
    /// What it is doing.
    pub state: CrowdAgentState,
    /// What `setTarget` gave, until it is stopped or steered.
    #[tsify(type = "{ x: number; y: number; z: number } | null")]
    pub target: Option<Point>,
    /// The points of its way that lie ahead.
    #[tsify(type = "{ x: number; y: number; z: number }[]")]
    pub corners: Vec<Point>,
    /// The link that it waits at, or is on.
    #[tsify(type = "CrowdLink | null")]
    pub link: Option<CrowdLink>,
}

pub struct Crowd {
    /// By id.
    pub(super) agents: Vec<Option<Agent>>,
    pub(super) free_ids: BinaryHeap<Reverse<u32>>,
    pub(super) planner: Planner,
    /// Counts the steps in which anybody was awake.
    pub(super) tick: u32,
    /// The two that most agents have, and share.
    open_filter: Rc<Filter>,
    latest_filter: Rc<Filter>,
    events: Vec<CrowdEvent>,
    work: Workspace,
}

impl Crowd {
    pub fn new<G: Ground>(ground: &mut G, options: &CrowdOptions) -> Result<Self> {
        let max_plans = options.max_plans.map(check_max_plans).transpose()?;
        let (stamp, filter) = (ground.ready()?, Rc::new(Filter::OPEN));
        let mut crowd = Self {
            agents: Vec::new(),
            free_ids: BinaryHeap::new(),
            planner: Planner::new(stamp),
            tick: 0,
            open_filter: filter.clone(),
            latest_filter: filter,
            events: Vec::new(),
            work: Workspace::default(),
        };
        if let Some(bytes) = &options.bytes {
            crowd.load(ground, bytes)?;
        }
        crowd.planner.max_plans = max_plans.or(crowd.planner.max_plans);
        Ok(crowd)
    }

    /// The generation of its map that it has caught up with. A save does not hold it, so an evicted crowd
    /// gets it back this way.
    pub fn generation(&mut self) -> &mut f64 {
        let Stamp { generation, .. } = &mut self.planner.stamp;
        generation
    }

    pub fn count(&self) -> usize {
        self.agents.len() - self.free_ids.len()
    }

    fn index(&self, id: f64) -> Result<usize> {
        let id = check::integer("id", id, -check::MAX_SAFE_INTEGER, check::MAX_SAFE_INTEGER)?;
        match self.agents.get(id as usize) {
            Some(Some(_)) if id >= 0.0 => Ok(id as usize),
            _ => Err(error!(Stale, "There is no agent ", id, ". It was removed, or never added.")),
        }
    }

    fn get(&mut self, id: f64) -> Result<&mut Agent> {
        let index = self.index(id)?;
        self.agents[index].as_mut().ok_or_else(|| error!(Stale, "There is no such agent."))
    }

    /// Returns the lowest free id.
    pub fn add<G: Ground>(
        &mut self,
        ground: &mut G,
        position: Point,
        options: &CrowdAgentOptions,
    ) -> Result<u32> {
        let settings =
            Settings::usual(self.open_filter.clone()).with(options, ground, &self.latest_filter)?;
        let place = locate(ground, &settings, position)?;
        if self.count() == MAX_AGENTS {
            return Err(error!(LimitReached, "A crowd holds at most ", MAX_AGENTS, " agents."));
        }
        if self.free_ids.is_empty() {
            // With room for every id to be freed, `remove` cannot fail.
            self.free_ids
                .try_reserve(self.agents.len() + 1)
                .map_err(|_| crate::base::memory::OutOfMemory)?;
            self.agents.try_push(None)?;
        }
        let id = self.free_ids.pop().map_or(self.agents.len() as u32 - 1, |Reverse(id)| id);
        self.latest_filter = settings.walker.filter.clone();
        self.agents[id as usize] = Some(Agent::new(settings, place));
        Ok(id)
    }

    pub fn remove(&mut self, id: f64) -> Result<()> {
        let index = self.index(id)?;
        self.agents[index] = None;
        self.free_ids.push(Reverse(index as u32));
        Ok(())
    }

    pub fn configure<G: Ground>(
        &mut self,
        ground: &mut G,
        id: f64,
        options: &CrowdAgentOptions,
    ) -> Result<()> {
        let known = self.latest_filter.clone();
        let agent = self.get(id)?;
        let settings = agent.settings.with(options, ground, &known)?;
        ground.ready()?;
        let before = std::mem::replace(&mut agent.settings, settings);
        agent.is_awake = true;
        if agent.state == CrowdAgentState::AtLink && agent.settings.links == CrowdLinkMode::Auto {
            agent.state = CrowdAgentState::Moving;
        }
        if let Some(target) = agent.target.filter(|_| agent.state == CrowdAgentState::Arrived)
            && agent.settings.stop_within() < before.stop_within()
        {
            agent.stop();
            agent.set_target(target, agent.is_in_group);
        }
        agent.velocity = agent.velocity.limited_to(agent.settings.max_speed);
        if before.walker != agent.settings.walker {
            if !agent.is_on_link() {
                agent.relocate(ground);
            }
            match agent.task {
                _ if agent.state == CrowdAgentState::Unreachable => agent.try_again(),
                Task::Travel | Task::Return => agent.plan_afresh(),
                _ => {}
            }
        }
        self.latest_filter = self.get(id)?.settings.walker.filter.clone();
        Ok(())
    }

    /// It keeps its orders. One that had arrived is idle.
    pub fn teleport<G: Ground>(&mut self, ground: &mut G, id: f64, position: Point) -> Result<()> {
        let agent = self.get(id)?;
        agent.place = locate(ground, &agent.settings, position)?;
        (agent.crossing, agent.velocity, agent.is_stranded, agent.is_awake) =
            (None, Vector::ZERO, false, true);
        let target = agent.target.filter(|_| agent.state != CrowdAgentState::Arrived);
        if agent.task != Task::Steer {
            agent.stop();
        }
        if let Some(target) = target {
            agent.set_target(target, agent.is_in_group);
        }
        Ok(())
    }

    /// Several ids make a group.
    pub fn set_target<G: Ground>(&mut self, ids: &[f64], target: Point) -> Result<()> {
        let target = G::normalise(target.checked("target")?);
        ids.iter().try_for_each(|&id| self.index(id).map(drop))?;
        ids.iter()
            .try_for_each(|&id| self.get(id).map(|agent| agent.set_target(target, ids.len() > 1)))
    }

    pub fn set_velocity(&mut self, id: f64, velocity: Point) -> Result<()> {
        let velocity = Vector::of(velocity.checked("velocity")?);
        self.get(id).map(|agent| agent.set_velocity(velocity))
    }

    pub fn stop(&mut self, id: f64) -> Result<()> {
        self.get(id).map(Agent::stop)
    }

    pub fn finish_link(&mut self, ground: &mut impl Ground, id: f64) -> Result<()> {
        let agent = self.get(id)?;
        if agent.state != CrowdAgentState::AtLink {
            return Err(error!(
                InvalidInput,
                "Agent ", id, " is not waiting at a link. Its state would be 'at-link'."
            ));
        }
        ground.ready()?;
        agent.land(ground);
        Ok(())
    }

    /// The most events that one update can give.
    pub fn max_events(&self) -> usize {
        2 * self.agents.len()
    }

    /// If memory runs out, some routes may have been handed out, but no time has passed.
    pub fn update(&mut self, ground: &mut impl Ground, seconds: f64) -> Result<&[CrowdEvent]> {
        let seconds =
            check::number("seconds", check::finite("seconds", seconds)?, 0.0, f64::INFINITY)?
                .min(MAX_FRAME);
        self.events.clear();
        self.events.make_room(self.max_events())?;
        self.work.reserve(self.agents.len())?;
        self.planner.catch_up(ground, &mut self.agents)?;
        self.planner.plan(ground, &mut self.agents)?;

        // Anything shorter would make a step's velocities too large to work with.
        let steps = if seconds < 1e-9 { 0.0 } else { (seconds / MAX_STEP).ceil() };
        for _ in 0..steps as u32 {
            if !self.agents.iter().flatten().any(|agent| agent.is_awake) {
                break;
            }
            self.tick = self.tick.wrapping_add(1);
            let Self { agents, events, work, tick, .. } = self;
            Step { ground, agents, events, work, tick: *tick, seconds: seconds / steps }.run();
        }
        Ok(&self.events)
    }

    /// By id, with zeros for ids that are free.
    pub fn positions(&self) -> impl ExactSizeIterator<Item = [f64; 3]> {
        self.agents
            .iter()
            .map(|agent| agent.as_ref().map_or([0.0; 3], |agent| agent.place.point.into()))
    }

    pub fn velocities(&self) -> impl ExactSizeIterator<Item = [f64; 3]> {
        self.agents
            .iter()
            .map(|agent| agent.as_ref().map_or([0.0; 3], |agent| agent.level_velocity().into()))
    }

    pub fn agent(&mut self, id: f64) -> Result<CrowdAgent> {
        let agent = self.get(id)?;
        Ok(CrowdAgent {
            position: agent.place.point,
            velocity: agent.level_velocity(),
            state: agent.state,
            target: agent.target,
            corners: agent.corners()?,
            link: agent.crossing.map(|crossing| CrowdLink {
                id: crossing.link.id,
                kind: crossing.link.kind,
                from: crossing.from,
                to: crossing.to,
            }),
        })
    }

    /// A route that is shared is split among those who hold it.
    pub fn heap_bytes(&self) -> usize {
        let routes = self.agents.iter().flatten().filter_map(|agent| agent.route.as_ref());
        let routes: usize = routes.map(|route| route.heap_bytes() / Rc::strong_count(route)).sum();
        size_of::<Self>()
            + self.agents.heap_bytes()
            + self.events.heap_bytes()
            + self.work.heap_bytes()
            + routes
    }
}

impl Agent {
    fn level_velocity(&self) -> Point {
        // Adding zero turns -0 into 0.
        (self.velocity + Vector::ZERO).at_height(0.0)
    }

    fn corners(&self) -> AllocResult<Vec<Point>> {
        let mut corners = Vec::new();
        match &self.route {
            _ if self.task != Task::Travel => {}
            _ if self.is_direct => corners.try_push(self.goal)?,
            Some(route) => {
                let ahead = route
                    .waypoints
                    .iter()
                    .skip(self.next as usize + usize::from(self.crossing.is_some()));
                for waypoint in ahead {
                    corners.try_push(waypoint.point)?;
                }
            }
            None => {}
        }
        Ok(corners)
    }
}

fn locate<G: Ground>(ground: &mut G, settings: &Settings, position: Point) -> Result<Place> {
    let position = G::normalise(position.checked("position")?);
    ground.ready()?;
    ground.locate(&settings.walker, position).ok_or_else(|| {
        error!(
            InvalidInput,
            "There is no ground for the agent near (",
            position.x,
            ", ",
            position.y,
            ", ",
            position.z,
            ")."
        )
    })
}
