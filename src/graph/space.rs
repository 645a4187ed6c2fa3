//! A graph as one search sees it.

use super::pages::Pages;
use super::{DiagonalMovement, Graph, GridCell, Tiles};
use crate::base::error::{Result, error};
use crate::search::{Estimate, Frontier, Node, Queue, Space, Store};
use std::f64::consts::SQRT_2;

/// Of a straight step and of a diagonal one.
pub const LENGTHS: [f64; 2] = [1.0, SQRT_2];

/// The straight steps, and then the diagonal ones. Diagonal `i` lies between straight `i` and `i + 1`.
const STEPS: [(i32, i32); 8] =
    [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)];

/// Dearer steps count as this, so that no sum of them becomes infinite and hides a route.
const DEAREST_STEP: f64 = 1e300;

pub struct GraphSpace<'a, T> {
    graph: &'a Graph,
    tiles: &'a mut T,
    pub pages: Pages,
    pub goal: Node,
    goal_cell: GridCell,
}

impl<'a, T: Tiles> GraphSpace<'a, T> {
    pub fn new(graph: &'a Graph, tiles: &'a mut T, goal_cell: GridCell) -> Result<Self> {
        let mut pages = Pages::default();
        Ok(Self { graph, tiles, goal: pages.node(goal_cell)?, pages, goal_cell })
    }

    #[inline(always)]
    pub fn is_walkable(&mut self, node: Node) -> Result<bool, T::Error> {
        if let Some(known) = *self.pages.is_walkable(node) {
            return Ok(known);
        }
        let answer = self.tiles.is_walkable(self.pages.cell(node))?;
        Ok(*self.pages.is_walkable(node).insert(answer))
    }

    #[inline(always)]
    pub fn cost(&mut self, node: Node) -> Result<f64, T::Error> {
        if self.pages.cost(node).is_nan() {
            let cell = self.pages.cell(node);
            let cost = self.tiles.cost(cell)?;
            if !cost.is_finite() {
                let refusal = error!(
                    InvalidInput,
                    "cost(",
                    cell.col,
                    ", ",
                    cell.row,
                    ") must return a finite number, but gave ",
                    cost,
                    "."
                );
                return Err(refusal.into());
            }
            *self.pages.cost(node) = cost;
        }
        Ok(*self.pages.cost(node))
    }
}

impl<T: Tiles> Space for GraphSpace<'_, T> {
    type Error = T::Error;

    fn visit(&mut self, node: Node, _cost: f64) -> Result<bool, T::Error> {
        Ok(node == self.goal)
    }

    #[inline(always)]
    fn expand<Q: Queue, S: Store>(
        &mut self,
        node: Node,
        cost: f64,
        frontier: &mut Frontier<Q, S>,
    ) -> Result<(), T::Error> {
        let Graph { diagonal, heuristic, .. } = *self.graph;
        let here = self.pages.cell(node);
        let step_count = if diagonal == DiagonalMovement::Never { 4 } else { 8 };
        let mut is_open = [false; 8];
        for (index, &step) in STEPS[..step_count].iter().enumerate() {
            let cell =
                GridCell { col: here.col + f64::from(step.0), row: here.row + f64::from(step.1) };
            let cuts_corner = index >= 4 && !(is_open[index % 4] && is_open[(index + 1) % 4]);
            if !self.graph.contains(cell)
                || cuts_corner && diagonal == DiagonalMovement::NoCornerCutting
            {
                continue;
            }
            let next = self.pages.neighbour(node, step, cell)?;
            frontier.store.cover(self.pages.node_count())?;
            is_open[index] = self.is_walkable(next)?;
            // A cell that even a free step would not improve has no need of its cost.
            if !is_open[index] || !frontier.improves(next, cost) {
                continue;
            }
            // The kernel needs costs that never fall. A negative one still gives some route.
            let total = cost + (self.cost(next)? * LENGTHS[index / 4]).clamp(0.0, DEAREST_STEP);
            if frontier.improves(next, total) {
                let remaining = heuristic.between(cell, self.goal_cell);
                frontier.reach(next, node, total, Estimate::ranked(remaining))?;
            }
        }
        Ok(())
    }
}
