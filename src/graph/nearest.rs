//! The node nearest to a point. Nodes are kept in a few static BVHs, each over a run of ids, and new ones
//! get a tree that takes in the smaller ones before it (Bentley and Saxe, "Decomposable Searching
//! Problems I: Static-to-Dynamic Transformation", 1980).
//!
//! Invariant: each tree spans over twice the ids of the next, and at least half of its nodes are still there.

use crate::base::bits::Bits;
use crate::base::memory::{self, AllocResult, Growable};
use crate::geometry::{Bounds, Bvh, Point};
use crate::search::Node;
use std::ops::Range;

struct Tree {
    ids: Range<Node>,
    nodes: Vec<Node>,
    bvh: Bvh,
    removed: usize,
}

impl Tree {
    fn new(ids: Range<Node>, points: &[Point], present: &Bits) -> AllocResult<Self> {
        let mut nodes = memory::collected(ids.clone())?;
        nodes.retain(|&node| present.get(node));
        let bvh = Bvh::new(&memory::collected(
            nodes.iter().map(|&node| Bounds::at(points[node as usize])),
        )?)?;
        Ok(Self { ids, nodes, bvh, removed: 0 })
    }
}

#[derive(Default)]
pub struct NodeIndex {
    trees: Vec<Tree>,
}

impl NodeIndex {
    pub fn remove(&mut self, node: Node) {
        if let Some(tree) = self.trees.iter_mut().find(|tree| tree.ids.contains(&node)) {
            tree.removed += 1;
        }
    }

    /// Of equally near nodes, the lowest.
    pub fn nearest(
        &mut self,
        points: &[Point],
        present: &Bits,
        target: Point,
    ) -> AllocResult<Option<Node>> {
        self.catch_up(points, present)?;
        let mut best = (f64::INFINITY, None);
        let squared = |gap: Point| gap.dot(gap);
        for Tree { nodes, bvh, .. } in &self.trees {
            bvh.minimise(best.0.next_up(), &|bounds| squared(bounds.gap_to(target)), &mut |item| {
                let offer = (squared(points[nodes[item] as usize] - target), Some(nodes[item]));
                if offer < best && present.get(nodes[item]) {
                    best = offer;
                }
                best.0.next_up()
            });
        }
        Ok(best.1)
    }

    fn catch_up(&mut self, points: &[Point], present: &Bits) -> AllocResult {
        let mut ids = self.trees.last().map_or(0, |tree| tree.ids.end)..points.len() as Node;
        if !ids.is_empty() {
            while let Some(tree) = self.trees.pop_if(|tree| tree.ids.len() <= 2 * ids.len()) {
                ids.start = tree.ids.start;
            }
            self.trees.try_push(Tree::new(ids, points, present)?)?;
        }
        for tree in self.trees.iter_mut().filter(|tree| 2 * tree.removed > tree.nodes.len()) {
            *tree = Tree::new(tree.ids.clone(), points, present)?;
        }
        Ok(())
    }

    pub fn heap_bytes(&self) -> usize {
        self.trees.iter().map(|tree| tree.nodes.heap_bytes() + tree.bvh.heap_bytes()).sum()
    }
}
