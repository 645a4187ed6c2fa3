//! The range of the open cells' weights, by which searches are chosen and tuned.
//!
//! It is kept as a segment tree, so that an edit updates one path from a leaf to the root.
//!
//! Invariant: every node of the tree is worked out afresh from its children, so the root depends on the
//! terrain alone and never on the edits that led to it.

use super::Terrain;
use crate::base::bits::{low_bits, ones};
use crate::base::check::AREAS;
use crate::base::memory::{self, AllocResult, Growable};
use crate::search::Node;

const LEAF_NODES: u32 = 48;
const FAN_OUT: usize = 16;
const LEAVES_PER_PART: usize = 1024;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WeightStats {
    pub min_weight: f64,
    pub max_weight: f64,
    /// A bit for each area that an open cell has.
    pub areas: u64,
    total_weight: f64,
    count: u32,
}

impl WeightStats {
    const EMPTY: Self =
        Self { min_weight: f64::INFINITY, max_weight: 0.0, areas: 0, total_weight: 0.0, count: 0 };

    pub fn of_cell(weight: f64, area: u8) -> Self {
        Self {
            min_weight: weight,
            max_weight: weight,
            areas: 1 << area,
            total_weight: weight,
            count: 1,
        }
    }

    fn of_leaf(terrain: &Terrain, leaf: usize) -> Self {
        let first = leaf as Node * LEAF_NODES;
        ones(terrain.open.window_from(first) & low_bits(LEAF_NODES))
            .map(|offset| {
                Self::of_cell(
                    terrain.weights.get(first + offset),
                    terrain.areas.get(first + offset),
                )
            })
            .fold(Self::EMPTY, Self::merge)
    }

    fn of_branch(level_below: &[Self], branch: usize) -> Self {
        let parts = level_below[branch * FAN_OUT..].iter().take(FAN_OUT);
        parts.copied().fold(Self::EMPTY, Self::merge)
    }

    fn merge(self, other: Self) -> Self {
        Self {
            min_weight: self.min_weight.min(other.min_weight),
            max_weight: self.max_weight.max(other.max_weight),
            areas: self.areas | other.areas,
            total_weight: self.total_weight + other.total_weight,
            count: self.count + other.count,
        }
    }

    /// Bounds on the weights once an agent's area costs are applied.
    pub fn scaled(self, factors: &[f64; AREAS], excluded_areas: u64) -> Self {
        let in_use = || ones(self.areas & !excluded_areas).map(|area| factors[area as usize]);
        let (least, most) = (in_use().fold(f64::INFINITY, f64::min), in_use().fold(1.0, f64::max));
        Self {
            min_weight: self.min_weight * least,
            max_weight: self.max_weight * most,
            total_weight: self.total_weight * most,
            ..self
        }
    }

    pub fn is_uniform(&self) -> bool {
        self.min_weight == self.max_weight
    }

    /// A weight that most cells stay below, however heavy a few may be.
    pub fn typical_max(&self) -> f64 {
        self.max_weight.min(4.0 * self.total_weight / f64::from(self.count))
    }
}

#[derive(Default)]
pub struct WeightStatsTree {
    /// From the leaves up to the root. Empty until a search needs it, and one level while it is built.
    levels: Vec<Vec<WeightStats>>,
    is_built: bool,
}

impl WeightStatsTree {
    pub fn root(&mut self, terrain: &Terrain) -> AllocResult<WeightStats> {
        while !self.build_some(terrain)? {}
        let root = self.levels.last().map(|level| level[0]);
        Ok(root.unwrap_or(WeightStats::of_cell(terrain.weights.fill, terrain.areas.fill)))
    }

    /// Builds a small part of the tree, if the terrain needs one, and says whether it is now whole.
    pub fn build_some(&mut self, terrain: &Terrain) -> AllocResult<bool> {
        let is_plain = terrain.weights.values().is_none() && terrain.areas.values().is_none();
        if self.is_built || is_plain { Ok(true) } else { self.add_leaves(terrain) }
    }

    #[cold]
    fn add_leaves(&mut self, terrain: &Terrain) -> AllocResult<bool> {
        let count = terrain.layout.node_count().div_ceil(LEAF_NODES as usize);
        if self.levels.is_empty() {
            self.levels.push(memory::with_capacity(count)?);
        }
        let leaves = &mut self.levels[0];
        let missing = (leaves.len()..count).take(LEAVES_PER_PART);
        leaves.extend(missing.map(|leaf| WeightStats::of_leaf(terrain, leaf)));
        if leaves.len() == count {
            while let Some(level) = self.levels.last().filter(|level| level.len() > 1) {
                let branches = 0..level.len().div_ceil(FAN_OUT);
                let above = branches.map(|branch| WeightStats::of_branch(level, branch));
                self.levels.push(memory::collected(above)?);
            }
            self.is_built = true;
        }
        Ok(self.is_built)
    }

    /// Catches up with a change to one cell.
    pub fn update(&mut self, terrain: &Terrain, node: Node) {
        let mut index = (node / LEAF_NODES) as usize;
        if self.levels.first().is_none_or(|leaves| index >= leaves.len()) {
            return;
        }
        for height in 0..self.levels.len() {
            self.levels[height][index] = match height {
                0 => WeightStats::of_leaf(terrain, index),
                _ => WeightStats::of_branch(&self.levels[height - 1], index),
            };
            index /= FAN_OUT;
        }
    }

    pub fn heap_bytes(&self) -> usize {
        self.levels.iter().map(Growable::heap_bytes).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_root_after_edits_is_that_of_a_scan_and_of_a_fresh_tree() {
        for seed in 0..30 {
            let random = &mut fastrand::Rng::with_seed(seed);
            let (mut terrain, mut tree) = (Terrain::random(random, 60), WeightStatsTree::default());
            for _ in 0..20 {
                let root = tree.root(&terrain).unwrap();
                let open = || {
                    terrain
                        .layout
                        .nodes()
                        .map(|node| terrain.get(node))
                        .filter(|cell| !cell.blocked)
                };
                assert_eq!(
                    root.min_weight,
                    open().map(|cell| cell.weight).fold(f64::INFINITY, f64::min)
                );
                assert_eq!(root.max_weight, open().map(|cell| cell.weight).fold(0.0, f64::max));
                assert_eq!(root.areas, open().fold(0, |areas, cell| areas | 1 << cell.area));
                assert_eq!(Ok(root), WeightStatsTree::default().root(&terrain));

                let node = terrain.random_node(random);
                terrain.randomise(random, node, 0.5);
                tree.update(&terrain, node);
            }
        }
    }
}
