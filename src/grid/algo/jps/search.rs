//! JPS with eight neighbours, as a space for the kernel: jump points, and the jumps between them.
//!
//! Invariant: costs here count cells, whatever the weight and the cell size, and routes of equal length
//! tie exactly.

use super::pruning::{halts, last_direction, must_turn, sides_of, successors, sweep_directions};
use super::scan_bitmaps::{STRIDE, ScanBitmaps};
use super::skip_table::SkipTable;
use crate::base::bits::ones;
use crate::base::memory::{AllocResult, OutOfMemory};
use crate::cells::{DIRECTIONS, DiagonalPolicy, Layout, Moves, Position};
use crate::grid::algo::astar::Objective;
use crate::grid::view::View;
use crate::search::{Frontier, Node, Queue, Space, Store};
use std::f64::consts::SQRT_2;

/// √2 to 36 binary places. Sums of it are exact, so routes of equal length tie exactly.
pub const DIAGONAL: f64 = (SQRT_2 * (1u64 << 36) as f64) as u64 as f64 / (1u64 << 36) as f64;

/// How far a sweep goes past the goal's row or column before the rest of it is queued for later.
/// Without a limit, a short search would sweep all of a large open map.
pub const SWEEP_OVERRUN: i32 = 32;

/// Past 2^17 cells, sums of [`DIAGONAL`] do round, by less than this share.
const ROUNDING: f64 = 1e-12;

pub struct JpsSpace<'a, G> {
    pub layout: Layout,
    moves: Moves<'a>,
    pub bitmaps: &'a ScanBitmaps,
    pub skip_table: Option<&'a SkipTable>,
    policy: DiagonalPolicy,
    /// The directions that are swept, and not scanned.
    sweeps: u8,
    pub goal: Position,
    /// The goal's index in each bitmap.
    goal_indices: [u32; 4],
    /// How far a straight scan goes before the rest of it is queued for later.
    pub reach: u32,
    pub objective: G,
}

impl<'a, G: Objective> JpsSpace<'a, G> {
    pub fn new(
        view: &'a View,
        bitmaps: &'a ScanBitmaps,
        skip_table: Option<&'a SkipTable>,
        start: Position,
        goal: Position,
        objective: G,
    ) -> Self {
        Self {
            layout: view.layout,
            moves: view.moves(),
            bitmaps,
            skip_table,
            policy: view.passability.policy,
            sweeps: sweep_directions(view.passability.policy),
            goal,
            goal_indices: bitmaps.orders.map(|order| order.index(goal)),
            reach: 2 * start.x.abs_diff(goal.x).max(start.z.abs_diff(goal.z)),
            objective,
        }
    }

    /// The directions worth leaving a node in, given where it was reached from.
    #[inline(always)]
    fn exits(&self, node: Node, here: Position, parent: Position) -> u8 {
        let (allowed, open) = self.moves.leaving_and_open(node);
        if here == parent {
            return allowed;
        }
        let arrival = last_direction(parent, here);
        let is_sweep = self.sweeps >> arrival & 1 == 1;
        allowed & successors(self.policy, is_sweep, open.rotate_right(arrival)).rotate_left(arrival)
    }

    /// See [`SkipTable`]. Without it, every straight scan is worth making.
    #[inline(always)]
    fn work_at(&self, node: Node) -> u8 {
        match self.skip_table {
            Some(skip_table) => skip_table.bytes[node as usize],
            None => !self.sweeps | halts(self.policy, self.moves.leaving(node)),
        }
    }

    /// Queues a cell if this way to it is cheaper, and returns the cheapest cost known before.
    #[inline(always)]
    fn offer<Q: Queue, S: Store>(
        &self,
        cell: Position,
        parent: Node,
        cost: f64,
        frontier: &mut Frontier<Q, S>,
    ) -> AllocResult<f64> {
        let node = self.layout.node(cell);
        let known = frontier.store.state(node);
        if known.is_improved_by(cost) {
            self.queue(node, parent, cost, frontier)?;
        }
        Ok(known.cost())
    }

    #[inline(never)]
    pub fn queue<Q: Queue, S: Store>(
        &self,
        node: Node,
        parent: Node,
        cost: f64,
        frontier: &mut Frontier<Q, S>,
    ) -> AllocResult {
        frontier.reach(
            node,
            parent,
            cost,
            self.objective.estimate(node, self.layout.position(node)),
        )
    }

    /// Scans straight from `from` in each of the `directions`, and queues what it finds. Stops and
    /// returns false on finding a cell from which `from` itself is reached more cheaply.
    #[inline(always)]
    fn jump_straight<Q: Queue, S: Store>(
        &self,
        directions: u8,
        from: Position,
        parent: Node,
        cost: f64,
        frontier: &mut Frontier<Q, S>,
    ) -> AllocResult<bool> {
        for direction in ones(directions.into()).map(|direction| direction as usize % 8) {
            let order = &self.bitmaps.orders[direction / 2];
            let index = order.index(from);
            let stop =
                self.bitmaps.scan(order, index, self.policy == DiagonalPolicy::Always, self.reach);
            let to_goal = self.goal_indices[direction / 2].wrapping_sub(index);
            if !stop.is_wall || to_goal < stop.distance {
                let distance = stop.distance.min(to_goal) as i32;
                let found = from.moved(DIRECTIONS[direction], distance);
                let known = self.offer(found, parent, cost + f64::from(distance), frontier)?;
                if known + f64::from(distance) + ROUNDING * cost < cost {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    /// Sweeps from `node`, whose first step in `direction` is known to be allowed.
    fn sweep<Q: Queue, S: Store>(
        &self,
        node: Node,
        from: Position,
        cost: f64,
        direction: u32,
        frontier: &mut Frontier<Q, S>,
    ) -> AllocResult {
        let step = DIRECTIONS[direction as usize % 8];
        let to_goal = self.steps_toward_goal(from, step);
        let limit = to_goal + SWEEP_OVERRUN;
        let mut steps = 0;
        loop {
            // The skip table knows nothing of the goal, so the step that comes level with it is never skipped.
            let checkpoint = if steps < to_goal { to_goal } else { limit };
            let stops = self.skip_table.map_or(1, |skip_table| {
                skip_table.stops_from(from.moved(step, steps + 1), direction)
            });
            steps = checkpoint.min(steps + 1 + (stops | 1 << STRIDE).trailing_zeros() as i32);

            let (here, cost) = (from.moved(step, steps), cost + DIAGONAL * f64::from(steps));
            let cell = self.layout.node(here);
            let has_to_turn = self.policy == DiagonalPolicy::Always
                && must_turn(self.moves.leaving(cell), direction);
            if (steps == limit) | (here == self.goal) | has_to_turn {
                return self.offer(here, node, cost, frontier).map(drop);
            }
            let work = self.work_at(cell);
            let promising = if steps == to_goal { u8::MAX } else { work };
            // No cheapest route goes on through a cell that this sweep reaches at more than its cheapest cost.
            let is_cheapest =
                self.jump_straight(sides_of(direction) & promising, here, node, cost, frontier)?;
            if !is_cheapest || work >> direction & 1 == 1 {
                return Ok(());
            }
        }
    }

    fn steps_toward_goal(&self, from: Position, (x, z): (i32, i32)) -> i32 {
        let along = (self.goal.z - from.z) * z;
        let across = (self.goal.x - from.x) * x;
        along.min(across).max(0)
    }
}

impl<G: Objective> Space for JpsSpace<'_, G> {
    type Error = OutOfMemory;

    fn visit(&mut self, node: Node, cost: f64) -> AllocResult<bool> {
        self.objective.visit(node, cost)
    }

    fn expand<Q: Queue, S: Store>(
        &mut self,
        node: Node,
        cost: f64,
        frontier: &mut Frontier<Q, S>,
    ) -> AllocResult {
        let here = self.layout.position(node);
        let parent = self.layout.position(frontier.store.parent(node));
        let exits = self.exits(node, here, parent);
        let is_level_with_goal = (here.x == self.goal.x) | (here.z == self.goal.z);
        let promising = if is_level_with_goal { u8::MAX } else { self.work_at(node) };
        self.jump_straight(exits & promising & !self.sweeps, here, node, cost, frontier)?;
        for direction in ones((exits & self.sweeps).into()) {
            self.sweep(node, here, cost, direction, frontier)?;
        }
        Ok(())
    }
}
