//! The grid as a space of single steps between neighbouring cells.

use super::heuristic::Metric;
use super::layout::{Layout, Position};
use super::moves::{DIRECTIONS, Moves, around};
use super::weights::Weights;
use crate::base::bits::ones;
use crate::base::memory::{Allocated, OutOfMemory};
use crate::search::{Frontier, Node, Queue, Space, Store};
use std::f64::consts::SQRT_2;

/// The length of a step in each of the [`DIRECTIONS`].
const LENGTHS: [f64; 8] = [SQRT_2, 1.0, SQRT_2, 1.0, 1.0, SQRT_2, 1.0, SQRT_2];

pub struct Steps<'a> {
    pub layout: Layout,
    pub moves: Moves<'a>,
    pub weights: Weights<'a>,
    pub cell_size: f64,
    pub metric: Metric,
    pub goal: Node,
    pub goal_position: Position,
}

impl Space for Steps<'_> {
    type Error = OutOfMemory;

    #[inline(always)]
    fn visit(&mut self, node: Node, _cost: f64) -> Allocated<bool> {
        Ok(node == self.goal)
    }

    #[inline(always)]
    fn expand<Q: Queue, S: Store>(
        &mut self,
        node: Node,
        cost: f64,
        frontier: &mut Frontier<Q, S>,
    ) -> Allocated {
        let stride = self.layout.stride;
        let known = around(node, stride, |first| frontier.store.three_costs(first));
        let weights = self.weights.around(node, stride);

        // All eight are compared into a mask, because a branch for each is mispredicted too often.
        let mut costs = [0.0; 8];
        let mut improved = 0;
        for direction in 0..8 {
            // The order of operations here is part of the contract.
            costs[direction] = cost + (weights[direction] * self.cell_size) * LENGTHS[direction];
            improved |= u8::from(costs[direction] < known[direction]) << direction;
        }

        let here = self.layout.position(node);
        for direction in ones((improved & self.moves.leaving(node)).into()) {
            let (x, z) = DIRECTIONS[direction as usize];
            let next = node.wrapping_add_signed(z * stride as i32 + x);
            let position = Position { x: here.x + x, z: here.z + z };
            let estimate = self.metric.between(position, self.goal_position);
            frontier.reach(next, node, costs[direction as usize], estimate)?;
        }
        Ok(())
    }
}
