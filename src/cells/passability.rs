//! The cells where one footprint fits, a bit for each, and their islands.
//!
//! A large agent is searched for as a single cell, on a copy of the map that is eroded by its size.
//! So no search needs code for sizes or excluded areas.
//!
//! Invariant: outside a query, a bit is set exactly when every cell that the agent would cover from
//! there is open and in no excluded area.

use super::{DiagonalPolicy, Island, Islands, Layout, Moves, Position, Terrain};
use crate::base::bits::Bits;
use crate::base::memory::AllocResult;
use crate::search::Node;

/// What decides where an agent fits. Agents with equal footprints share their tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Footprint {
    /// A bit for each area that counts as blocked.
    pub excluded: u64,
    pub size: u32,
}

impl Footprint {
    /// One cell, in any area.
    pub const CELL: Self = Self { excluded: 0, size: 1 };

    /// Whether an agent whose own cell is `at` covers `cell`.
    pub fn covers(&self, at: Position, cell: Position) -> bool {
        ((cell.x - at.x) as u32) < self.size && ((cell.z - at.z) as u32) < self.size
    }

    /// Calls `visit` with each cell of the grid from which an agent covers `cell`.
    pub fn each_covering(&self, cell: Position, mut visit: impl FnMut(Position)) {
        let reach = self.size as i32 - 1;
        for z in (cell.z - reach).max(0)..cell.z + 1 {
            for x in (cell.x - reach).max(0)..cell.x + 1 {
                visit(Position { x, z });
            }
        }
    }
}

pub struct Passability {
    pub footprint: Footprint,
    pub layout: Layout,
    pub policy: DiagonalPolicy,
    pub open: Bits,
    islands: Islands,
}

impl Passability {
    #[cold]
    pub fn new(
        terrain: &Terrain,
        footprint: Footprint,
        policy: DiagonalPolicy,
    ) -> AllocResult<Self> {
        let layout = terrain.layout;
        let mut open = terrain.open.try_clone()?;
        if footprint.excluded != 0 {
            for node in layout.nodes().filter(|&node| !admits(terrain, footprint, node)) {
                open.set(node, false);
            }
        }
        for _ in 1..footprint.size {
            open.erode(1);
            open.erode(layout.stride);
        }
        Ok(Self { footprint, layout, policy, open, islands: Islands::new(layout, policy) })
    }

    pub fn moves(&self) -> Moves<'_> {
        Moves::new(&self.open, self.layout.stride, self.policy)
    }

    /// Catches up with a change to one cell of the terrain. `on_change` sees each cell as it flips.
    pub fn update(
        &mut self,
        terrain: &Terrain,
        changed: Node,
        mut on_change: impl FnMut(&Self, Position),
    ) {
        let footprint = self.footprint;
        let is_admitted = admits(terrain, footprint, changed);
        footprint.each_covering(self.layout.position(changed), |at| {
            let is_open = is_admitted && fits(terrain, footprint, self.layout.node(at));
            if self.set_temporarily(at, is_open) {
                self.islands.invalidate(at);
                on_change(self, at);
            }
        });
    }

    /// Opens or blocks a cell, and says whether that changed it. The islands are not told, so the
    /// change must be undone before they are next refreshed.
    pub fn set_temporarily(&mut self, at: Position, is_open: bool) -> bool {
        let node = self.layout.node(at);
        let was_open = self.open.get(node);
        self.open.set(node, is_open);
        was_open != is_open
    }

    /// The islands, brought up to date.
    pub fn islands(&mut self) -> AllocResult<&Islands> {
        self.islands.refresh(&self.open)?;
        Ok(&self.islands)
    }

    /// Does a small part of bringing them up to date, and says whether they now are.
    pub fn label_some(&mut self) -> AllocResult<bool> {
        self.islands.refresh_some(&self.open)
    }

    /// The islands as they were last brought up to date.
    pub fn known_islands(&self) -> &Islands {
        &self.islands
    }

    /// The island of a cell, unless it is blocked.
    pub fn island_at(&mut self, node: Node) -> AllocResult<Option<Island>> {
        if !self.open.get(node) {
            return Ok(None);
        }
        Ok(Some(self.islands()?.at(node)))
    }

    /// Whether a cell is open and belongs to an island that was looked up since the last edit.
    pub fn is_on(&self, island: Island, node: Node) -> bool {
        self.open.get(node) && self.islands.at(node) == island
    }

    /// What [`islands`](Self::islands) would cost now, in expanded nodes.
    pub fn island_work(&self) -> u32 {
        self.islands.pending_work()
    }

    pub fn heap_bytes(&self) -> usize {
        self.open.heap_bytes() + self.islands.heap_bytes()
    }
}

fn admits(terrain: &Terrain, footprint: Footprint, node: Node) -> bool {
    terrain.open.get(node) && footprint.excluded >> terrain.areas.get(node) & 1 == 0
}

/// The scan meets the blocked border, and stops, before it could leave the grid.
fn fits(terrain: &Terrain, footprint: Footprint, at: Node) -> bool {
    let mut rows = (0..footprint.size).map(|row| at + row * terrain.layout.stride);
    rows.all(|first| (first..first + footprint.size).all(|node| admits(terrain, footprint, node)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::bits::ones;
    use crate::cells::DIRECTIONS;
    use strum::VariantArray;

    /// Each open cell's island, by flood fill.
    fn flood_fill(passability: &Passability) -> Vec<Option<Island>> {
        let layout = passability.layout;
        let mut islands = vec![None; layout.node_count()];
        for lowest in layout.nodes().filter(|&node| passability.open.get(node)) {
            let (mut members, mut pending) = (Vec::new(), vec![lowest]);
            while let Some(node) = pending.pop() {
                if islands[node as usize].is_none() {
                    islands[node as usize] = Some(Island { lowest, size: 0 });
                    members.push(node);
                    let steps = ones(passability.moves().leaving(node).into())
                        .map(|direction| DIRECTIONS[direction as usize]);
                    pending.extend(
                        steps.map(|step| layout.node(layout.position(node).moved(step, 1))),
                    );
                }
            }
            for &node in &members {
                islands[node as usize] = Some(Island { lowest, size: members.len() as u32 });
            }
        }
        islands
    }

    #[test]
    fn cells_and_islands_that_were_kept_up_equal_those_of_a_fresh_flood_fill() {
        for seed in 0..45 {
            let random = &mut fastrand::Rng::with_seed(seed);
            let mut terrain = Terrain::random(random, 130);
            let footprint =
                Footprint { excluded: random.u64(..4) << 1, size: 1 + u32::from(seed % 4 == 0) };
            let policy = DiagonalPolicy::VARIANTS[seed as usize % 3];
            let mut kept = Passability::new(&terrain, footprint, policy).unwrap();
            for _ in 0..3 {
                let expected = flood_fill(&Passability::new(&terrain, footprint, policy).unwrap());
                for node in terrain.layout.nodes() {
                    assert_eq!(kept.island_at(node), Ok(expected[node as usize]), "seed {seed}");
                }
                for _ in 0..20 {
                    let node = terrain.random_node(random);
                    terrain.randomise(random, node, 0.5);
                    kept.update(&terrain, node, |_, _| {});
                }
            }
        }
    }
}
