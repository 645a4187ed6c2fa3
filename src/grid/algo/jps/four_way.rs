//! JPS with four neighbours: sweeps along z, and straight jumps along x. A sweep may turn either
//! way at any cell, and a jump only just past the end of a wall beside it. With so few directions, the
//! skip table has room for the lengths of the jumps themselves, so most need no scan.
//!
//! Invariant: costs count cells, and are whole numbers.

use super::scan_bitmaps::STRIDE;
use super::search::{JpsSpace, SWEEP_OVERRUN};
use super::skip_table::FAR;
use crate::base::bits::{Bits, ones};
use crate::base::memory::{AllocResult, OutOfMemory};
use crate::cells::Position;
use crate::grid::algo::astar::Objective;
use crate::search::{Frontier, Node, Queue, Space, Store};

pub struct FourWaySpace<'a, G> {
    /// Lends its tables, its goal and its way of queueing.
    jps: JpsSpace<'a, G>,
    open: &'a Bits,
    /// Those of the skip table, or none.
    jumps: &'a [[u8; 2]],
}

/// A cell that jumps are made from, on the way from the node that is being expanded.
#[derive(Clone, Copy)]
struct Place {
    node: Node,
    at: Position,
    cost: f64,
    parent: Node,
}

impl<'a, G: Objective> FourWaySpace<'a, G> {
    pub fn new(jps: JpsSpace<'a, G>, open: &'a Bits) -> Self {
        let jumps = jps.skip_table.map_or(&[][..], |table| table.jumps.as_chunks().0);
        Self { jps, open, jumps }
    }

    /// How far a jump toward `side` goes, which is 0 for a dead end.
    #[inline(never)]
    fn scan(&self, node: Node, side: i32) -> i32 {
        let from = self.jps.layout.position(node);
        let order = &self.jps.bitmaps.orders[if side > 0 { 0 } else { 2 }];
        let stop = self.jps.bitmaps.scan(order, order.index(from), false, self.jps.reach);
        let to_goal = if from.z == self.jps.goal.z {
            ((self.jps.goal.x - from.x) * side) as u32
        } else {
            u32::MAX
        };
        if stop.is_wall && to_goal >= stop.distance { 0 } else { stop.distance.min(to_goal) as i32 }
    }

    /// A cell's jumps in the skip table, which knows nothing of the goal.
    #[inline(always)]
    fn jumps_from(&self, node: Node, is_level_with_goal: bool) -> [u8; 2] {
        match self.jumps.get(node as usize) {
            Some(&jumps) if !is_level_with_goal => jumps,
            _ => [FAR; 2],
        }
    }

    /// Jumps toward `side`, which is 1 or −1, and queues what it finds. Returns false on finding a
    /// cell from which `from` itself is reached more cheaply.
    #[inline(always)]
    fn jump<Q: Queue, S: Store>(
        &self,
        from: Place,
        side: i32,
        listed: u8,
        frontier: &mut Frontier<Q, S>,
    ) -> AllocResult<bool> {
        let distance = if listed == FAR { self.scan(from.node, side) } else { listed.into() };
        if distance == 0 {
            return Ok(true);
        }
        let (found, length) = (from.node.wrapping_add_signed(side * distance), f64::from(distance));
        let known = frontier.store.state(found);
        if known.is_improved_by(from.cost + length) {
            self.jps.queue(found, from.parent, from.cost + length, frontier)?;
            return Ok(true);
        }
        Ok(known.cost() + length >= from.cost)
    }

    /// Sweeps toward `side`, which is 1 or −1. The first step is known to be allowed.
    #[inline(always)]
    fn sweep<Q: Queue, S: Store>(
        &self,
        from: Place,
        side: i32,
        frontier: &mut Frontier<Q, S>,
    ) -> AllocResult {
        let direction = (4 - 2 * side) as u32;
        let stride = side * self.jps.layout.stride as i32;
        let to_goal = ((self.jps.goal.z - from.at.z) * side).max(0);
        let end = if to_goal > 0 && from.at.x == self.jps.goal.x {
            to_goal
        } else {
            to_goal + SWEEP_OVERRUN
        };
        let mut steps = 0;
        loop {
            // The step that comes level with the goal is never skipped.
            let checkpoint = if steps < to_goal { to_goal } else { end };
            let stops = self.jps.skip_table.map_or(1, |skip_table| {
                skip_table.stops_from(from.at.moved((0, side), steps + 1), direction)
            });
            steps = checkpoint.min(steps + 1 + (stops | 1 << STRIDE).trailing_zeros() as i32);
            let here = Place {
                node: from.node.wrapping_add_signed(steps * stride),
                at: from.at.moved((0, side), steps),
                cost: from.cost + f64::from(steps),
                ..from
            };
            if steps == end {
                if frontier.improves(here.node, here.cost) {
                    self.jps.queue(here.node, from.node, here.cost, frontier)?;
                }
                return Ok(());
            }
            let [east, west] = self.jumps_from(here.node, steps == to_goal);
            if !self.jump(here, 1, east, frontier)?
                || !self.jump(here, -1, west, frontier)?
                || !self.open.get(here.node.wrapping_add_signed(stride))
            {
                return Ok(());
            }
        }
    }
}

impl<G: Objective> Space for FourWaySpace<'_, G> {
    type Error = OutOfMemory;

    fn visit(&mut self, node: Node, cost: f64) -> AllocResult<bool> {
        self.jps.objective.visit(node, cost)
    }

    #[inline(always)]
    fn expand<Q: Queue, S: Store>(
        &mut self,
        node: Node,
        cost: f64,
        frontier: &mut Frontier<Q, S>,
    ) -> AllocResult {
        let here = Place { node, at: self.jps.layout.position(node), cost, parent: node };
        let parent = self.jps.layout.position(frontier.store.parent(node));
        let (across, along) = ((here.at.x - parent.x).signum(), here.at.z - parent.z);
        // In a row's three cells, bit 1 is the middle one, and bit `1 - across` lies behind it.
        let row = |middle: Node| self.open.window_from(middle - 1) as u8;
        let (above, below) =
            (row(node - self.jps.layout.stride), row(node + self.jps.layout.stride));
        let (north, south) = if across == 0 {
            (above & 2 != 0 && along <= 0, below & 2 != 0 && along >= 0)
        } else {
            let mask = 2 | 1 << (1 - across);
            (above & mask == 2, below & mask == 2)
        };
        let [east, west] = self.jumps_from(node, here.at.z == self.jps.goal.z);
        if (across < 0 || self.jump(here, 1, east, frontier)?) && across <= 0 {
            self.jump(here, -1, west, frontier)?;
        }
        for sweep in ones(u64::from(south) | u64::from(north) << 1) {
            self.sweep(here, 1 - 2 * sweep as i32, frontier)?;
        }
        Ok(())
    }
}
