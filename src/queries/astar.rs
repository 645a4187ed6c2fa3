//! A* over any [`View`]. The loop itself is the shared one in `search/astar.rs`, which names the paper.
//!
//! Invariant: ties between nodes go by the view's ranks and then by number, so the order in which a view
//! offers its steps changes no answer, unless it has [many ties](View::HAS_MANY_TIES).

use super::goals::Goals;
use super::view::{StepSink, View};
use crate::base::memory::{AllocResult, OutOfMemory};
use crate::cells::relax_around;
use crate::geometry::Point;
use crate::search::{ClosestNode, Estimate, Frontier, Node, Queue, Space, Store};

/// What a route's search is after.
#[derive(Default)]
pub struct Objective {
    pub start: Node,
    pub goals: Goals,
    /// If the route may be partial.
    pub closest: Option<ClosestNode<f64>>,
    /// How many nodes have been ranked by the order in which they came.
    pub arrivals: u32,
}

pub struct RouteSpace<'a, V> {
    pub view: &'a V,
    objective: &'a mut Objective,
    /// The goal and the aim of the usual search, which has one of each and needs no more.
    only_goal: Option<Node>,
    only_aim: Option<Point>,
    /// What the cheapest step costs, if there are many ties.
    least_step: f64,
}

impl<'a, V: View> RouteSpace<'a, V> {
    pub fn new(view: &'a V, objective: &'a mut Objective) -> Self {
        let only_goal = objective.goals.single().filter(|_| objective.closest.is_none());
        let only_aim = match objective.goals.aims.0[..] {
            [(point, 0.0)] => Some(point),
            _ => None,
        };
        let least_step = if V::HAS_MANY_TIES { view.step_costs().least } else { 0.0 };
        Self { view, objective, only_goal, only_aim, least_step }
    }

    #[inline(always)]
    pub fn estimate_from(&self, point: Point) -> Estimate {
        match self.only_aim {
            Some(aim) => self.view.estimate(point - aim),
            None => self.objective.goals.aims.estimate(self.view, point),
        }
    }

    #[inline(never)]
    fn measure(&mut self, node: Node, cost: f64) -> bool {
        let Objective { goals, closest, .. } = self.objective;
        if let Some(closest) = closest {
            let distance = goals.distance::<V>(self.view.point(node), closest.distance.next_up());
            closest.consider(node, cost, distance);
            if closest.is_final {
                return true;
            }
        }
        goals.is_end(self.view, node)
    }
}

impl<V: View> Space for RouteSpace<'_, V> {
    type Error = OutOfMemory;

    #[inline(always)]
    fn visit(&mut self, node: Node, cost: f64) -> AllocResult<bool> {
        Ok(match self.only_goal {
            Some(goal) => node == goal,
            None => self.measure(node, cost),
        })
    }

    #[inline(always)]
    fn expand<Q: Queue, S: Store>(
        &mut self,
        node: Node,
        cost: f64,
        frontier: &mut Frontier<Q, S>,
    ) -> AllocResult {
        if self.view.nodes().is_stop(node) {
            return Ok(());
        }
        let view = self.view;
        view.steps::<false>(node, &mut Relaxation { space: self, node, cost, frontier })
    }
}

struct Relaxation<'a, 'b, V, Q, S> {
    space: &'a mut RouteSpace<'b, V>,
    node: Node,
    cost: f64,
    frontier: &'a mut Frontier<Q, S>,
}

impl<V: View, Q: Queue, S: Store> StepSink for Relaxation<'_, '_, V, Q, S> {
    #[inline(always)]
    fn wants(&self, next: Node, step: f64) -> bool {
        self.frontier.improves(next, self.cost + step)
    }

    #[inline(always)]
    fn wants_around(&self, stride: u32, steps: &[f64; 8]) -> u8 {
        relax_around::<false>(&self.frontier.store, self.node, stride, self.cost, steps).1
    }

    #[inline(always)]
    fn take(&mut self, next: Node, step: f64, point: impl FnOnce() -> Point) -> AllocResult {
        let (cost, mut estimate) = (self.cost + step, self.space.estimate_from(point()));
        // A step that loses nothing keeps its rank, and goes first. So open ground is crossed in a line.
        // Only the cheapest steps can be such, which spares the others an estimate for this node.
        if V::HAS_MANY_TIES {
            let space = &mut *self.space;
            let level = || self.cost + space.estimate_from(space.view.point(self.node)).remaining;
            let loses = step > space.least_step || cost + estimate.remaining > level();
            space.objective.arrivals += 1;
            if loses {
                estimate.rank = space.objective.arrivals | 1 << 31;
            }
        }
        self.frontier.reach(next, self.node, cost, estimate)
    }
}
