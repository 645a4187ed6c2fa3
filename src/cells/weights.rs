//! The cells' weights as one agent pays them.

use super::{Terrain, around};
use crate::base::check::AREAS;
use crate::search::Node;

/// The weights that a search reads, with an agent's area costs applied as they are read.
#[derive(Clone, Copy)]
pub enum Weights<'a> {
    Equal(f64),
    PerCell(&'a [f64]),
    Filtered(&'a Terrain, &'a [f64; AREAS]),
}

impl<'a> Weights<'a> {
    pub fn of(terrain: &'a Terrain, factors: Option<&'a [f64; AREAS]>) -> Self {
        match (factors, terrain.weights.values()) {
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
