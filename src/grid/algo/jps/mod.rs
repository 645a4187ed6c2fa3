//! JPS, or jump point search (Harabor and Grastien, "Online Graph Pruning for Pathfinding on Grid
//! Maps", 2011), for grids whose open cells all weigh the same and whose steps are symmetric.
//!
//! Many routes across such a grid cost the same. JPS follows only the canonical ones, which *sweep*
//! first and then run straight, and so needs to stop only where a wall forces a turn. A sweep is a line
//! of diagonal steps, or of steps along z when there are no diagonals. The cells of a sweep are not
//! queued: what their straight jumps find becomes a child of the node that the sweep began at.
//!
//! Invariant: the route found is as cheap as A*'s, and is the same with or without the skip table.

mod four_way;
mod pruning;
mod scan_bitmaps;
mod search;
mod skip_table;

pub use pruning::fill_in;
pub use search::DIAGONAL;

use super::astar::Objective;
use crate::base::memory::AllocResult;
use crate::cells::{DiagonalPolicy, Passability, Position};
use crate::grid::view::View;
use crate::search::{Progress, Queue, Search, Store};
use four_way::FourWaySpace;
use scan_bitmaps::ScanBitmaps;
use search::JpsSpace;
use skip_table::SkipTable;

/// The skip table takes about as long to build for this many cells as one jump point takes to expand.
const TABLE_CELLS_PER_JUMP: usize = 8;

/// What JPS keeps for one passability.
pub struct JpsTables {
    bitmaps: ScanBitmaps,
    skip_table: Option<SkipTable>,
    /// How many jump points all searches have expanded.
    expanded: u32,
}

impl JpsTables {
    pub fn new(passability: &Passability) -> AllocResult<Self> {
        let bitmaps = ScanBitmaps::new(&passability.open, &passability.layout)?;
        Ok(Self { bitmaps, skip_table: None, expanded: 0 })
    }

    /// It is due once searches have done about as much work as building it is.
    pub fn build_skip_table_if_due(&mut self, passability: &Passability) -> AllocResult {
        let is_due = self.expanded as usize >= passability.layout.size() / TABLE_CELLS_PER_JUMP;
        if is_due { self.build_skip_table(passability) } else { Ok(()) }
    }

    pub fn build_skip_table(&mut self, passability: &Passability) -> AllocResult {
        while !self.build_skip_table_some(passability)? {}
        Ok(())
    }

    /// Does a fraction of a millisecond of that work, and says whether the table is whole.
    pub fn build_skip_table_some(&mut self, passability: &Passability) -> AllocResult<bool> {
        let table = match &mut self.skip_table {
            Some(table) => table,
            none => none.insert(SkipTable::new(passability.layout, passability.policy)?),
        };
        if !table.is_whole() {
            table.build_some(&self.bitmaps, passability.moves());
        }
        Ok(table.is_whole())
    }

    /// Catches up with a cell that has opened or closed.
    pub fn update(&mut self, passability: &Passability, flipped: Position) {
        self.bitmaps.set(flipped, passability.open.get(passability.layout.node(flipped)));
        if let Some(table) = &mut self.skip_table {
            table.update(&self.bitmaps, passability.moves(), flipped);
        }
    }

    /// Expands up to `budget` more jump points of a search between `start` and `goal`.
    pub fn step<Q: Queue, S: Store>(
        &mut self,
        view: &View,
        [start, goal]: [Position; 2],
        objective: impl Objective,
        search: &mut Search<Q, S>,
        budget: u32,
    ) -> AllocResult<Progress> {
        // Avoided cells are cheap to flip in the bitmaps, but not in the skip table.
        let skip_table =
            self.skip_table.as_ref().filter(|table| table.is_whole() && view.avoided().is_empty());
        view.avoided().iter().for_each(|&cell| self.bitmaps.set(cell, false));
        let before = search.visited();
        let mut space = JpsSpace::new(view, &self.bitmaps, skip_table, start, goal, objective);
        let progress = if view.config.diagonal == DiagonalPolicy::Never {
            search.step(&mut FourWaySpace::new(space, &view.passability.open), budget)
        } else {
            search.step(&mut space, budget)
        };
        view.avoided().iter().for_each(|&cell| self.bitmaps.set(cell, true));
        self.expanded = self.expanded.saturating_add(search.visited() - before);
        progress
    }

    pub fn heap_bytes(&self) -> usize {
        self.bitmaps.heap_bytes() + self.skip_table.as_ref().map_or(0, SkipTable::heap_bytes)
    }
}

#[cfg(test)]
mod tests {
    use crate::cells::CellPatch;
    use crate::grid::agent::Agent;
    use crate::grid::caches::{Tables, Wanted};
    use crate::grid::test_map::Map;
    use crate::grid::{RouteResult, SearchMode, SearchOptions};
    use fastrand::Rng;

    /// The table is built in pieces, with edits between and after. A fresh grid searches without one.
    #[test]
    fn a_skip_table_that_was_kept_up_changes_no_answer() {
        let fast = SearchOptions { mode: SearchMode::Fast, ..Default::default() };
        for seed in 0..150 {
            let mut random = Rng::with_seed(seed);
            let mut map = Map::random(&mut random, 150);
            map.weights.fill(1.0);
            let mut grid = map.to_grid();
            for round in 0..16 {
                let (agent, wanted) = (Agent::default(), Wanted { jps: true, ..Wanted::default() });
                let Tables { view, jps, .. } = grid.tables(&agent, None, wanted).unwrap();
                let is_whole = jps.unwrap().build_skip_table_some(view.passability).unwrap();
                assert!(is_whole || round < 6);
                drop(view);
                for _ in 0..6 {
                    let index = random.usize(..map.size());
                    map.blocked[index] ^= true;
                    let patch =
                        CellPatch { blocked: Some(map.blocked[index]), ..Default::default() };
                    grid.set_cell(map.cell(index), patch).unwrap();
                }
                let [start, goal] = [(); 2].map(|()| map.cell(random.usize(..map.size())));
                let [kept, fresh] = [&mut grid, &mut map.to_grid()].map(|grid| RouteResult {
                    revision: 0.0,
                    ..grid.find_path(start, goal, &fast).unwrap().into()
                });
                assert_eq!(kept, fresh, "seed {seed}");
            }
        }
    }
}
