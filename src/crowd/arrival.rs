//! When an agent has come as near as it can to a target that others have taken.
//!
//! Those that share a target settle into a pack. A newcomer presses on until it is within the circle that the
//! pack's area would fill, which keeps the pack round and on its point. Where walls or others leave no room
//! for that, it settles once it is held up against the pack.

use super::agent::{Agent, Task};
use super::options::CrowdAgentState as State;
use super::vector::Vector;
use crate::base::memory::{AllocResult, Growable};
use crate::base::random::scramble;
use crate::geometry::Point;

/// The share of its circle that a pack covers.
const DENSITY: f64 = 0.6;

/// After so many seconds without headway beside its pack, an agent settles where it is: at the rim, and at most.
const PATIENCE: f64 = 0.8;
const MAX_PATIENCE: f64 = 4.0;

/// For each target, the sum of the squared radii of those that have settled for it.
#[derive(Default)]
pub struct Packs {
    /// A hash table with open addressing. It is filled when a step first needs it.
    slots: Vec<(u64, f64)>,
}

impl Packs {
    pub fn reserve(&mut self, agents: usize) -> AllocResult {
        self.slots.clear();
        self.slots.make_room(table_size(agents))
    }

    pub fn forget(&mut self) {
        self.slots.clear();
    }

    fn slot(&mut self, target: Point) -> &mut f64 {
        let key = scramble(scramble(target.x.to_bits()) ^ target.z.to_bits()) | 1;
        let mut index = (key >> 32) as usize % self.slots.len();
        while self.slots[index].0 != key && self.slots[index].0 != 0 {
            index = (index + 1) % self.slots.len();
        }
        self.slots[index].0 = key;
        &mut self.slots[index].1
    }

    fn area(&mut self, target: Point, agents: &[Option<Agent>]) -> f64 {
        if self.slots.is_empty() {
            self.slots.resize(table_size(agents.len()), (0, 0.0));
            for agent in agents.iter().flatten().filter(|agent| agent.is_settled()) {
                if let Some(target) = agent.target {
                    *self.slot(target) += agent.radius() * agent.radius();
                }
            }
        }
        *self.slot(target)
    }

    /// Whether a travelling agent that touches one of its pack stops there.
    pub fn admits(&mut self, agent: &Agent, remaining: f64, agents: &[Option<Agent>]) -> bool {
        let radius = agent.radius();
        let area = self.area(agent.goal, agents) + radius * radius;
        let circle = (area / DENSITY).sqrt();
        // The farther out it is, the longer it tries. The pack may also be just behind a wall.
        let excess = remaining / circle - 1.0;
        excess <= 0.0
            || agent.headway.since.min(agent.headway.at_pack)
                > (PATIENCE * (1.0 + 4.0 * excess)).min(MAX_PATIENCE)
    }

    pub fn heap_bytes(&self) -> usize {
        self.slots.heap_bytes()
    }
}

fn table_size(agents: usize) -> usize {
    2 * agents + 1
}

impl Agent {
    /// Whether it has come to rest for a target.
    pub(super) fn is_settled(&self) -> bool {
        matches!(self.state, State::Arrived | State::Unreachable)
    }

    /// Whether another has come to rest for a target so near this one's that both cannot be there.
    pub(super) fn is_bound_for_pack_of(&self, other: &Agent) -> bool {
        let reach = self.radius() + other.radius();
        self.task == Task::Travel
            && other.target.is_some_and(|target| target.distance(self.goal) < 0.9 * reach)
    }

    /// Whether it can get no nearer to its goal than by touching another, who stands there and will stay.
    pub(super) fn is_kept_out_by(&self, other: &Agent) -> bool {
        let distance = Vector::between(self.goal, other.place.point).length();
        let reach = self.radius() + other.radius();
        match self.task {
            Task::Return => {
                other.task == Task::Rest && !other.is_displaced && distance < 0.95 * reach
            }
            // Pushing a chased agent aside would only move the target.
            Task::Travel if self.is_chasing && distance < other.radius() => true,
            // A ring of them may leave room for none in the middle.
            Task::Travel
                if self.headway.since > PATIENCE
                    && self.gap_to(self.goal) < reach
                    && self.is_bound_for_pack_of(other) =>
            {
                true
            }
            Task::Travel => {
                other.task == Task::Rest
                    && !other.settings.is_pushable
                    && distance
                        < reach - self.settings.stop_within().min(self.radius()) + 0.1 * reach
            }
            _ => false,
        }
    }
}
