//! The weights that a search reads.

use super::moves::around;
use super::terrain::Terrain;
use crate::search::Node;

#[derive(Clone, Copy)]
pub enum Weights<'a> {
    Equal(f64),
    PerCell(&'a [f64]),
}

impl<'a> Weights<'a> {
    pub fn of(terrain: &'a Terrain) -> Self {
        match terrain.weights.values() {
            Some(weights) => Self::PerCell(weights),
            None => Self::Equal(terrain.weights.fill),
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
        }
    }
}
