//! The cells where one footprint fits, a bit for each; its closed steps and links; and its islands.
//!
//! A large agent is searched for as a single cell, on a copy of the map that is eroded by its size.
//! So no search needs code for sizes or excluded areas.
//!
//! Invariant: outside a query, a bit is set exactly when every cell that the agent would cover from
//! there is open and in no excluded area, and no side between two of them is closed either way.

use super::island_chunk::{Connections, ThinWalls};
use super::{
    ClosedSteps, DiagonalPolicy, Island, Islands, Layout, Link, LinkIndex, Moves, Position, Rect,
    Sides, Terrain,
};
use crate::base::bits::Bits;
use crate::base::memory::AllocResult;
use crate::search::Node;

/// What decides where an agent fits. Agents with equal footprints share their tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Footprint {
    /// A bit for each area that counts as blocked.
    pub excluded: u64,
    pub size: u32,
    /// A bit for each kind of link that it may take.
    pub link_kinds: u64,
    /// Whether it has a body that keeps it from cutting corners, where the map would allow that.
    pub goes_round_corners: bool,
}

impl Footprint {
    /// One cell, in any area and by any link.
    pub const CELL: Self =
        Self { excluded: 0, size: 1, link_kinds: u64::MAX, goes_round_corners: false };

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
    pub closed: ClosedSteps,
    pub links: Option<Box<LinkIndex>>,
    /// Whether the terrain had room for closed sides when this was made.
    knows_sides: bool,
    /// Then, for a large agent: where its square has none inside.
    undivided: Option<Bits>,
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
        let mut open = terrain.admitted(footprint.excluded)?;
        for _ in 1..footprint.size {
            open.erode(1);
            open.erode(layout.stride);
        }
        let sides = Sides::of(terrain);
        let dividing = sides.filter(|_| footprint.size > 1);
        let undivided =
            dividing.map(|sides| sides.undivided(footprint.size, &layout)).transpose()?;
        if let Some(undivided) = &undivided {
            layout
                .nodes()
                .filter(|&node| !undivided.get(node))
                .for_each(|node| open.set(node, false));
        }
        let mut passability = Self {
            footprint,
            layout,
            policy,
            open,
            closed: ClosedSteps::default(),
            links: LinkIndex::new(&terrain.links, footprint.link_kinds, layout)?,
            knows_sides: sides.is_some(),
            undivided,
            islands: Islands::new(layout, policy),
        };
        if let Some(sides) = sides.filter(|_| passability.can_close_steps()) {
            passability.closed.make_room(&layout)?;
            passability.close_steps(&sides, layout.bounds());
        }
        Ok(passability)
    }

    #[inline(always)]
    pub fn moves(&self) -> Moves<'_> {
        Moves::new(&self.open, self.layout.stride, self.policy).without(&self.closed)
    }

    /// Whether every step and link can be taken both ways.
    pub fn is_symmetric(&self) -> bool {
        self.closed.is_symmetric() && self.links.as_ref().is_none_or(|links| links.is_symmetric())
    }

    /// Whether the open cells alone tell which steps there are.
    pub fn is_plain(&self) -> bool {
        self.closed.is_empty() && self.links.is_none()
    }

    /// Whether [`update`](Self::update) can catch up with this terrain, for which it takes no memory.
    pub fn can_follow(&self, terrain: &Terrain) -> bool {
        self.knows_sides == terrain.sides.values().is_some()
    }

    /// Catches up with a change to one cell of the terrain. `on_change` sees each cell as it flips.
    pub fn update(
        &mut self,
        terrain: &Terrain,
        changed: Node,
        mut on_change: impl FnMut(&Self, Position),
    ) {
        let (footprint, cell) = (self.footprint, self.layout.position(changed));
        let (is_admitted, sides) =
            (terrain.admits(footprint.excluded, changed), Sides::of(terrain));
        footprint.each_covering(cell, |at| {
            let node = self.layout.node(at);
            let mut is_open = is_admitted && fits(terrain, footprint, node);
            if let Some((undivided, sides)) = self.undivided.as_mut().zip(sides) {
                undivided.set(node, sides.is_undivided(node, footprint.size, &self.layout));
                is_open &= undivided.get(node);
            }
            if self.set_temporarily(at, is_open) {
                self.islands.invalidate(at);
                on_change(self, at);
            }
        });
        if let Some(sides) = sides.filter(|_| self.can_close_steps()) {
            let low = cell.moved((1, 1), -(footprint.size as i32));
            let near = Rect { low, high: cell.moved((1, 1), 1) };
            self.close_steps(&sides, near.clipped_to(self.layout.bounds()));
        }
    }

    fn can_close_steps(&self) -> bool {
        self.footprint.size == 1 || self.policy == DiagonalPolicy::Always
    }

    fn close_steps(&mut self, sides: &Sides, cells: Rect) {
        let Rect { low, high } = cells;
        for z in low.z..high.z + 1 {
            for cell in (low.x..high.x + 1).map(|x| Position { x, z }) {
                let node = self.layout.node(cell);
                let mask = match &self.undivided {
                    Some(undivided) => sides.closed_corners(node, undivided),
                    None => sides.closed_steps(cell, &self.layout, self.policy),
                };
                if self.closed.replace(node, mask, &self.layout) != mask {
                    self.islands.invalidate(cell);
                }
            }
        }
    }

    /// Catches up with a link that the terrain has gained or lost. After an error, drop this.
    pub fn update_link(&mut self, terrain: &Terrain, link: &Link, is_added: bool) -> AllocResult {
        let kinds = self.footprint.link_kinds;
        if kinds >> link.kind & 1 == 1 {
            self.islands.invalidate(self.layout.position(link.from));
            if !self.links.as_mut().map_or(Ok(false), |links| links.update(link, is_added))? {
                self.links = LinkIndex::new(&terrain.links, kinds, self.layout)?;
            }
        }
        Ok(())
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
        let (islands, connections) = self.connections();
        islands.refresh(connections)?;
        Ok(&self.islands)
    }

    /// Does a small part of bringing them up to date, and says whether they now are.
    pub fn label_some(&mut self) -> AllocResult<bool> {
        let (islands, connections) = self.connections();
        islands.refresh_some(connections)
    }

    fn connections(&mut self) -> (&mut Islands, Connections<'_>) {
        let walls = (!self.closed.is_empty()).then_some(&self.closed as &dyn ThinWalls);
        (&mut self.islands, Connections { open: &self.open, walls, links: self.links.as_deref() })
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
        match (self.islands.pending_work(), &self.links) {
            (work @ 1.., Some(links)) => work + links.count(),
            (work, _) => work,
        }
    }

    pub fn heap_bytes(&self) -> usize {
        self.open.heap_bytes()
            + self.closed.heap_bytes()
            + self.links.as_ref().map_or(0, |links| links.heap_bytes())
            + self.undivided.as_ref().map_or(0, Bits::heap_bytes)
            + self.islands.heap_bytes()
    }
}

/// The scan meets the blocked border, and stops, before it could leave the grid.
fn fits(terrain: &Terrain, footprint: Footprint, at: Node) -> bool {
    let mut rows = (0..footprint.size).map(|row| at + row * terrain.layout.stride);
    rows.all(|first| {
        (first..first + footprint.size).all(|node| terrain.admits(footprint.excluded, node))
    })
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
                    let moves = passability.moves();
                    let steps = ones((moves.leaving(node) | moves.entering(node)).into())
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
            let footprint = Footprint {
                excluded: random.u64(..4) << 1,
                size: [1, 2, 1, 3][seed as usize % 4],
                ..Footprint::CELL
            };
            let policy = DiagonalPolicy::VARIANTS[seed as usize % 3];
            terrain.sides.make_room_for(1).unwrap();
            let mut kept = Passability::new(&terrain, footprint, policy).unwrap();
            for _ in 0..3 {
                let fresh = Passability::new(&terrain, footprint, policy).unwrap();
                assert_eq!(kept.closed.masks(), fresh.closed.masks(), "seed {seed}");
                assert_eq!(kept.is_symmetric(), fresh.is_symmetric(), "seed {seed}");
                let expected = flood_fill(&fresh);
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
