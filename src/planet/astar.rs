//! A* on the planet: the space of single steps, with the great-circle distance for its heuristic. The
//! loop itself is the shared one in `search/astar.rs`, which names the paper.
//!
//! Invariant: the heuristic is consistent, and uses only arithmetic and square roots, which every engine
//! rounds alike.

use super::clusters::CLOSE_DELAY;
use super::graph::{PlanetGraph, UnitVector};
use crate::base::bits::ones;
use crate::base::memory::{AllocResult, OutOfMemory};
use crate::cells::DIRECTIONS;
use crate::hierarchy::{Cluster, LowLevelSpace};
use crate::search::{Estimate, Frontier, Node, Queue, Space, Store};
use std::f64::consts::SQRT_2;

/// The most that one step turns about the centre, in radians: a diagonal in the middle of a face.
pub fn longest_step(face_size: u32) -> f64 {
    2.0 * SQRT_2 / f64::from(face_size)
}

pub struct PlanetSpace<'a> {
    graph: PlanetGraph<'a>,
    goal: Node,
    goal_direction: UnitVector,
    /// No route costs less than this for each radian that it turns about the centre.
    cost_per_radian: f64,
}

impl<'a> PlanetSpace<'a> {
    pub fn new(graph: PlanetGraph<'a>, goal: Node, min_weight: f64) -> Self {
        let step = longest_step(graph.cube.side as u32);
        // A step is a chord, which is shorter than its arc by no more than this fraction.
        let shortfall = step * step / 24.0;
        Self {
            graph,
            goal,
            goal_direction: UnitVector::of(&graph.cube, graph.cube.face_cell(goal)),
            cost_per_radian: min_weight * graph.radius * (1.0 - shortfall),
        }
    }

    /// The first terms of the series for an arc from its chord. The rest are all positive, so this
    /// never overshoots, and never falls faster than the arc does.
    fn estimate_from(&self, unit_vector: UnitVector) -> Estimate {
        let chord = unit_vector.chord_to(self.goal_direction);
        let square = chord * chord;
        let arc = chord * (1.0 + square * (1.0 / 24.0 + square * (3.0 / 640.0)));
        Estimate::ranked(arc * self.cost_per_radian)
    }
}

impl Space for PlanetSpace<'_> {
    type Error = OutOfMemory;

    fn visit(&mut self, node: Node, _: f64) -> AllocResult<bool> {
        Ok(node == self.goal)
    }

    #[inline(always)]
    fn expand<Q: Queue, S: Store>(
        &mut self,
        node: Node,
        cost: f64,
        frontier: &mut Frontier<Q, S>,
    ) -> AllocResult {
        let cube = &self.graph.cube;
        let face_cell = cube.face_cell(node);
        let here = UnitVector::of(cube, face_cell);
        for direction in ones(self.graph.moves(node, face_cell).into()) {
            let Some(next_cell) = cube.neighbour(face_cell, DIRECTIONS[direction as usize]) else {
                continue;
            };
            let next = cube.node(next_cell);
            // Most neighbours are passed over here, before any square root is taken.
            if !frontier.improves(next, cost) {
                continue;
            }
            let there = UnitVector::of(cube, next_cell);
            let total = cost + self.graph.cost_between(next, here, there);
            if frontier.improves(next, total) {
                frontier.reach(next, node, total, self.estimate_from(there))?;
            }
        }
        Ok(())
    }
}

impl LowLevelSpace for PlanetSpace<'_> {
    fn close_delay(&self) -> u32 {
        CLOSE_DELAY
    }

    fn cluster_of(&self, node: Node) -> Cluster {
        let layout = &self.graph.cube.layout;
        layout.cluster_at(layout.position(node))
    }

    #[inline(always)]
    fn estimate(&self, node: Node) -> Estimate {
        self.estimate_from(UnitVector::of(&self.graph.cube, self.graph.cube.face_cell(node)))
    }
}
