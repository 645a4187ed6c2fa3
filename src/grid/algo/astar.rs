//! A* on the grid: the space of single steps and links, and the distance heuristic.
//! The loop itself is the shared one in `search/astar.rs`, which names the paper.
//!
//! Invariant: costs and estimates are worked out in the original package's order of operations, and
//! ties fall as they do there, so the standard mode equals it to the bit.

use crate::base::bits::{Bits, ones};
use crate::base::memory::{AllocResult, OutOfMemory};
use crate::cells::{DIRECTIONS, DiagonalPolicy, Layout, Moves, Position, Weights, relax_around};
use crate::grid::view::View;
use crate::search::{Estimate, Frontier, Node, Queue, Space, Store};

/// What a search is after, and which way it runs.
pub trait Objective {
    /// See [`Space::visit`].
    fn visit(&mut self, node: Node, cost: f64) -> AllocResult<bool>;

    fn estimate(&self, _node: Node, _position: Position) -> Estimate {
        Estimate::default()
    }

    /// Whether it follows the steps that enter each cell.
    #[inline(always)]
    fn is_backward(&self) -> bool {
        false
    }
}

/// The cost of a step in each of the [`DIRECTIONS`]. The order of operations is part of the contract.
#[inline(always)]
pub fn costs_of_entering(weights: [f64; 8], cell_size: f64, diagonal: f64) -> [f64; 8] {
    std::array::from_fn(|direction| {
        (weights[direction] * cell_size) * [1.0, diagonal][direction % 2]
    })
}

pub struct GridSpace<'a, G> {
    view: &'a View<'a>,
    // Copied out of the view, for the search loop.
    pub layout: Layout,
    moves: Moves<'a>,
    weights: Weights<'a>,
    cell_size: f64,
    diagonal: f64,
    link_cells: Option<&'a Bits>,
    /// From a node to its neighbour in each direction.
    offsets: [i32; 8],
    pub objective: G,
}

impl<'a, G> GridSpace<'a, G> {
    pub fn new(view: &'a View, objective: G) -> Self {
        Self {
            view,
            layout: view.layout,
            moves: view.moves(),
            weights: view.weights,
            cell_size: view.config.cell_size,
            diagonal: view.diagonal,
            link_cells: view.passability.links.as_ref().map(|links| &links.cells),
            offsets: view.layout.offsets(),
            objective,
        }
    }
}

impl<G: Objective> Space for GridSpace<'_, G> {
    type Error = OutOfMemory;

    fn visit(&mut self, node: Node, cost: f64) -> AllocResult<bool> {
        self.objective.visit(node, cost)
    }

    #[inline(always)]
    fn expand<Q: Queue, S: Store>(
        &mut self,
        node: Node,
        cost: f64,
        frontier: &mut Frontier<Q, S>,
    ) -> AllocResult {
        self.expand_toward(u8::MAX, node, cost, frontier)?;
        self.expand_links(node, cost, frontier)
    }
}

impl<G: Objective> GridSpace<'_, G> {
    #[inline(always)]
    pub fn expand_links<Q: Queue, S: Store>(
        &self,
        node: Node,
        cost: f64,
        frontier: &mut Frontier<Q, S>,
    ) -> AllocResult {
        match self.link_cells {
            Some(cells) if cells.get(node) => self.follow_links(node, cost, frontier),
            _ => Ok(()),
        }
    }

    #[inline(never)]
    fn follow_links<Q: Queue, S: Store>(
        &self,
        node: Node,
        cost: f64,
        frontier: &mut Frontier<Q, S>,
    ) -> AllocResult {
        for link in self.view.links(node, self.objective.is_backward()) {
            if frontier.improves(link.other, cost + link.cost) {
                let estimate =
                    self.objective.estimate(link.other, self.layout.position(link.other));
                frontier.reach(link.other, node, cost + link.cost, estimate)?;
            }
        }
        Ok(())
    }

    /// Offers only the steps whose bits are set in `directions`.
    #[inline(always)]
    pub fn expand_toward<Q: Queue, S: Store>(
        &self,
        directions: u8,
        node: Node,
        cost: f64,
        frontier: &mut Frontier<Q, S>,
    ) -> AllocResult {
        let stride = self.layout.stride;
        let is_backward = self.objective.is_backward();
        // Backward, every step from a neighbour enters this node.
        let weights = if is_backward {
            [self.weights.at(node); 8]
        } else {
            self.weights.around(node, stride)
        };
        let step_costs = costs_of_entering(weights, self.cell_size, self.diagonal);
        let (costs, improved) =
            relax_around::<false>(&frontier.store, node, stride, cost, &step_costs);

        let here = self.layout.position(node);
        let moves = directions
            & if is_backward { self.moves.entering(node) } else { self.moves.leaving(node) };
        for direction in ones((improved & moves).into()) {
            let (x, z) = DIRECTIONS[direction as usize];
            let next = node.wrapping_add_signed(self.offsets[direction as usize]);
            let estimate = self.objective.estimate(next, here.moved((x, z), 1));
            frontier.reach(next, node, costs[direction as usize], estimate)?;
        }
        Ok(())
    }
}

/// 80,782 / 195,025 is a convergent of √2 − 1. No fraction with a smaller denominator lies between
/// the two, so on sides of up to 4,096 these integers order distances exactly as the floats do.
/// With another `diagonalCost` they only break ties, toward routes that look straight.
const RANK_PER_LONG_SIDE: u32 = 195_025;
const RANK_PER_SHORT_SIDE: u32 = 80_782;

/// The distance over open cells of one weight: octile, or Manhattan without diagonals.
#[derive(Clone, Copy)]
pub struct DistanceHeuristic {
    pub step_cost: f64,
    /// What each cell of the shorter side adds to the longer one.
    pub short_side_factor: f64,
    short_side_rank: u32,
}

impl DistanceHeuristic {
    /// For straight steps of `step_cost`, and diagonal ones `diagonal_length` times that.
    pub fn new(policy: DiagonalPolicy, step_cost: f64, diagonal_length: f64) -> Self {
        let (short_side_factor, short_side_rank) = match policy {
            DiagonalPolicy::Never => (1.0, RANK_PER_LONG_SIDE),
            _ => (diagonal_length - 1.0, RANK_PER_SHORT_SIDE),
        };
        Self { step_cost, short_side_factor, short_side_rank }
    }

    /// The order of operations here is part of the contract.
    pub fn between(&self, from: Position, to: Position) -> Estimate {
        let across = (from.x - to.x).abs();
        let along = (from.z - to.z).abs();
        let long = across.max(along);
        let short = across.min(along);
        Estimate {
            remaining: (f64::from(long) + self.short_side_factor * f64::from(short))
                * self.step_cost,
            rank: long as u32 * RANK_PER_LONG_SIDE + short as u32 * self.short_side_rank,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranks_order_every_distance_as_the_floats_do() {
        let metric = DistanceHeuristic::new(DiagonalPolicy::NoCut, 1.35, std::f64::consts::SQRT_2);
        let offsets = (0..4096).flat_map(|x| (0..=x).map(move |z| Position { x, z }));
        let mut estimates: Vec<_> =
            offsets.map(|to| metric.between(Position::default(), to)).collect();
        estimates.sort_unstable_by_key(|estimate| estimate.rank);
        let rises = |pair: &[Estimate]| {
            pair[0].rank < pair[1].rank && pair[0].remaining < pair[1].remaining
        };
        assert!(estimates.windows(2).all(rises));
    }
}
