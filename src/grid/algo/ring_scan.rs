//! The cell of some kind that is nearest to another in a straight line, by scanning square rings of
//! growing size. It needs no table, and costs by the distance.
//!
//! Invariant: distance only grows along each half of a ring's side, and from each ring to the next. So
//! the scan may stop at the first ring that has no cell as near as the best so far.

use crate::cells::{Island, Layout, Passability, Position};
use crate::search::Node;

#[derive(Clone, Copy)]
pub struct Nearest {
    /// Wide enough to be exact from any cell that a safe integer can name.
    squared_distance: u128,
    /// The lowest among the equally near.
    pub node: Node,
    ties: u32,
}

/// Looks outward from a cell, which may lie outside the grid.
pub struct RingScan {
    pub layout: Layout,
    pub x: i64,
    pub z: i64,
    pub max_distance: f64,
}

impl RingScan {
    pub fn nearest(&self, counts: &dyn Fn(Node) -> bool) -> Option<Nearest> {
        let Layout { width, height, .. } = self.layout;
        let column = self.x.clamp(0, i64::from(width) - 1) as i32;
        let row = self.z.clamp(0, i64::from(height) - 1) as i32;
        let mut best = None;
        // Squares of growing size, as four rays that each begin at the middle of a side. Distance
        // only grows along a ray, and from each square to the next.
        for radius in 0.. {
            let mut is_in_range = false;
            for (outward, sideways) in
                [((0, 1), (1, 0)), ((0, -1), (1, 0)), ((1, 0), (0, 1)), ((-1, 0), (0, 1))]
            {
                let middle = Position { x: column, z: row }.moved(outward, radius);
                // Each corner belongs to a row, and the very middle to the first side alone.
                let half = radius - i32::from(outward.1 == 0 || radius == 0 && outward.1 < 0);
                for (sign, first) in [(1, 0), (-1, 1)] {
                    for offset in first..half + 1 {
                        if !self.consider(middle.moved(sideways, sign * offset), counts, &mut best)
                        {
                            break;
                        }
                        is_in_range = true;
                    }
                }
            }
            if !is_in_range {
                break;
            }
        }
        best
    }

    /// Says whether the cell is inside and near enough to matter.
    pub fn consider(
        &self,
        cell: Position,
        counts: &dyn Fn(Node) -> bool,
        best: &mut Option<Nearest>,
    ) -> bool {
        let (across, along) = (self.x.abs_diff(cell.x.into()), self.z.abs_diff(cell.z.into()));
        let distance = (across as f64 * across as f64 + along as f64 * along as f64).sqrt();
        if !self.layout.contains(cell) || distance > self.max_distance {
            return false;
        }
        let node = self.layout.node(cell);
        if best.is_none() && !counts(node) {
            return true;
        }
        let squared_distance = u128::from(across).pow(2) + u128::from(along).pow(2);
        match best {
            Some(best) if squared_distance > best.squared_distance => return false,
            _ if !counts(node) => {}
            Some(best) if squared_distance == best.squared_distance => {
                best.node = best.node.min(node);
                best.ties += 1;
            }
            _ => *best = Some(Nearest { squared_distance, node, ties: 1 }),
        }
        true
    }
}

/// How far to look for an island's cells. Beyond this, going through the island itself is quicker.
pub fn worthwhile_distance(island: Island) -> f64 {
    f64::from(island.size).sqrt() / 2.0
}

/// The least squared distance from `cell` to an island, and how many of its cells are that near.
/// `None` if the island is too far for that to be worth finding out.
pub fn count_nearest(
    passability: &Passability,
    island: Island,
    cell: Position,
) -> Option<(u32, u32)> {
    let scan = RingScan {
        layout: passability.layout,
        x: cell.x.into(),
        z: cell.z.into(),
        max_distance: worthwhile_distance(island),
    };
    let nearest = scan.nearest(&|node| passability.is_on(island, node))?;
    Some((nearest.squared_distance as u32, nearest.ties))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_finds_what_a_scan_of_every_cell_finds() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..3000 {
            let layout = Layout::new(random.u32(1..20), random.u32(1..20));
            let (x, z, rarity) = (random.i64(-9..29), random.i64(-9..29), random.u32(1..60));
            let scan = RingScan { layout, x, z, max_distance: random.u8(..40).into() };
            let counts = |node: Node| (node * node + 3).is_multiple_of(rarity);
            let squared = |node| {
                let cell = layout.position(node);
                ((x - i64::from(cell.x)).pow(2) + (z - i64::from(cell.z)).pow(2)) as u128
            };
            let near = || {
                layout.nodes().filter(|&node| {
                    counts(node) && squared(node) as f64 <= scan.max_distance.powi(2)
                })
            };
            let expected = near().min_by_key(|&node| squared(node)).map(|best| {
                (best, near().filter(|&node| squared(node) == squared(best)).count() as u32)
            });
            assert_eq!(scan.nearest(&counts).map(|nearest| (nearest.node, nearest.ties)), expected);
        }
    }
}
