//! The terrain as one agent sees it during one query. Algorithms read only this, so filters, sizes
//! and avoided cells need no code of their own in any search.

use super::GridConfig;
use super::agent::Agent;
use super::algo::astar::LENGTHS;
use crate::base::check::AREAS;
use crate::base::memory::{AllocResult, Growable};
use crate::cells::{Layout, Moves, Passability, Position, Terrain, around};
use crate::search::Node;

/// The direction of a step by its z and x, each plus one. 8 is none.
const DIRECTION_OF: [[usize; 3]; 3] = [[5, 6, 7], [4, 8, 0], [3, 2, 1]];

/// Avoided cells are blocked in the cached passability itself, and opened again when the view is
/// dropped. So they cost by their number, and the search pays nothing for them.
pub struct View<'a> {
    pub config: &'a GridConfig,
    pub layout: Layout,
    pub weights: Weights<'a>,
    pub passability: &'a mut Passability,
    avoided: Vec<Position>,
}

impl<'a> View<'a> {
    /// A view with no cells avoided yet.
    pub fn new(
        config: &'a GridConfig,
        weights: Weights<'a>,
        passability: &'a mut Passability,
    ) -> Self {
        Self { config, layout: passability.layout, weights, passability, avoided: Vec::new() }
    }

    pub fn moves(&self) -> Moves<'_> {
        self.passability.moves()
    }

    pub fn is_open(&self, node: Node) -> bool {
        self.passability.open.get(node)
    }

    /// The cells that are blocked in this view alone. No cached table knows of them.
    pub fn avoided(&self) -> &[Position] {
        &self.avoided
    }

    /// Blocks the cells that an agent avoids, if it stands at `start`.
    pub fn avoid(&mut self, agent: &Agent, start: Option<Position>) -> AllocResult {
        for cell in agent.avoided(start) {
            self.avoided.make_room(agent.footprint.size.pow(2) as usize)?;
            agent.footprint.each_covering(cell, |at| {
                if self.passability.set_temporarily(at, false) {
                    self.avoided.push(at);
                }
            });
        }
        Ok(())
    }

    /// Blocks one more open cell.
    pub fn block(&mut self, cell: Position) -> AllocResult {
        self.avoided.try_push(cell)?;
        self.passability.set_temporarily(cell, false);
        Ok(())
    }

    /// The cost of the step between two cells, or infinity if there is none.
    pub fn step_cost(&self, from: Node, to: Node) -> f64 {
        let (one, other) = (self.layout.position(from), self.layout.position(to));
        let (x, z) = ((other.x - one.x + 1) as usize, (other.z - one.z + 1) as usize);
        let direction = DIRECTION_OF.get(z).and_then(|row| row.get(x)).map_or(8, |&known| known);
        if u32::from(self.moves().leaving(from)) >> direction & 1 == 0 {
            return f64::INFINITY;
        }
        self.weights.at(to) * self.config.cell_size * LENGTHS[direction % 8]
    }
}

impl Drop for View<'_> {
    fn drop(&mut self) {
        for &at in &self.avoided {
            self.passability.set_temporarily(at, true);
        }
    }
}

/// The weights that a search reads, with an agent's area costs applied as they are read.
#[derive(Clone, Copy)]
pub enum Weights<'a> {
    Equal(f64),
    PerCell(&'a [f64]),
    Filtered(&'a Terrain, &'a [f64; AREAS]),
}

impl<'a> Weights<'a> {
    pub fn of(terrain: &'a Terrain, agent: &'a Agent) -> Self {
        match (&agent.factors, terrain.weights.values()) {
            (Some(factors), _) => Self::Filtered(terrain, factors),
            (None, Some(weights)) => Self::PerCell(weights),
            (None, None) => Self::Equal(terrain.weights.fill),
        }
    }

    #[inline(always)]
    pub fn at(&self, node: Node) -> f64 {
        match *self {
            Self::Equal(weight) => weight,
            Self::PerCell(weights) => weights[node as usize],
            Self::Filtered(terrain, factors) => filtered(terrain, factors, node),
        }
    }

    #[inline(always)]
    pub fn around(&self, node: Node, stride: u32) -> [f64; 8] {
        match *self {
            Self::Equal(weight) => [weight; 8],
            Self::PerCell(weights) => around(node, stride, |first| {
                let row = &weights[first as usize..first as usize + 3];
                [row[0], row[1], row[2]]
            }),
            Self::Filtered(terrain, factors) => filtered_around(terrain, factors, node),
        }
    }
}

fn filtered(terrain: &Terrain, factors: &[f64; AREAS], node: Node) -> f64 {
    terrain.weights.get(node) * factors[usize::from(terrain.areas.get(node)) % AREAS]
}

/// Kept out of line, so that searches without a filter do not carry it in their loop.
#[inline(never)]
fn filtered_around(terrain: &Terrain, factors: &[f64; AREAS], node: Node) -> [f64; 8] {
    let at = |node| filtered(terrain, factors, node);
    around(node, terrain.layout.stride, |first| [at(first), at(first + 1), at(first + 2)])
}
