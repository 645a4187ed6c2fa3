//! ALT: A*, landmarks and the triangle inequality (Goldberg and Harrelson, "Computing the Shortest Path:
//! A* Search Meets Graph Theory", 2005). The costs between every cell and a few landmarks give a lower
//! bound on any route's cost that knows about walls and weights.
//!
//! Each island has landmarks of its own: its cells nearest to points spread around its bounds. Few edits
//! move those, so the tables are repaired and not built again.
//!
//! Invariant: before a search, the tables hold for its island the exact costs of steps that were rounded
//! *down* to whole numbers. So the heuristic follows from the terrain alone, and is consistent, which a
//! search that does not reopen cells relies on. Rounding the sums would not be consistent.

use super::dynamic_dijkstra::{CostTable, DynamicDijkstra, Metric};
use super::goals::{GoalShape, Goals};
use super::nearest_reachable::nearest_on_island;
use crate::base::lru::HeapBytes;
use crate::base::memory::{self, AllocResult, Growable};
use crate::cells::{Island, Layout, Position, Rect};
use crate::grid::agent::AgentProfile;
use crate::grid::view::View;
use crate::search::Node;
use wide::i32x4;

/// Table units for a straight step into a cell of weight 1.
const SCALE: f64 = 1024.0;
/// Stands for no route, and for any cost above it, which only lowers the bound.
const NONE: i32 = 1 << 30;

/// Even tables hold costs from their landmark, and odd ones costs to it.
const MAX_TABLES: usize = 32;
/// A node's costs in a bank of this many tables fill one cache line.
const BANK_TABLES: usize = 16;
/// A bank has fewer tables if it would hold more costs than this, which take 270 MB.
const MAX_BANK_COSTS: usize = 1 << 26;
/// Larger grids have one bank. So has ground of one weight, where each table serves both ways.
const MAX_CELLS_FOR_TWO_BANKS: usize = 1_100_000;

/// A search on an island with fewer cells, or a smaller share of all cells, is quick without help.
const MIN_ISLAND_SIZE: usize = 64;
const MAX_ISLANDS: usize = 1024;

/// Once more than this share of the cells has changed, the tables are quicker to fill than to repair.
const CELLS_PER_CHANGE: usize = 128;

/// In cells of one table.
const WORK_PER_PART: u32 = 4096;

/// The costs of each node in a few tables, side by side.
struct Bank {
    costs: Vec<i32>,
    /// Where the first node's begin: at a cache line.
    first: usize,
}

pub struct Landmarks {
    pub profile: AgentProfile,
    layout: Layout,
    bank_tables: usize,
    banks: Vec<Bank>,
    /// How many of the banks the terrain calls for. A second one is kept up even while it is not used.
    banks_in_use: usize,
    is_symmetric: bool,
    /// Each landmark and its table. A table holds 0 there, and nowhere else.
    sources: Vec<(Node, usize)>,
    /// The islands whose landmarks are known to be the right ones.
    placed: Vec<Node>,
    /// The cells that have changed, and how many of them each table has been told of.
    changes: Vec<Node>,
    noticed: [usize; MAX_TABLES],
    repair: DynamicDijkstra,
    /// The table that `repair` has work left on.
    in_repair: Option<usize>,
    /// Whether the tables have to be filled anew.
    is_lost: bool,
}

/// The tables' costs at the cells where a route may end.
pub struct AltTarget {
    /// The least, with 0 in tables where being nearer than the target proves nothing.
    if_nearer: [i32; MAX_TABLES],
    /// The greatest, with [`NONE`] in tables where being farther proves nothing.
    if_farther: [i32; MAX_TABLES],
}

/// The lower bound toward a target.
#[derive(Clone, Copy)]
pub struct AltHeuristic<'a> {
    /// The second is empty if it is not used.
    banks: [&'a [[i32; 4]]; 2],
    vectors: usize,
    target: &'a AltTarget,
    cost_per_unit: f64,
}

impl AltHeuristic<'_> {
    #[inline(never)]
    pub fn estimate(&self, node: Node) -> f64 {
        let (nearer, farther) =
            (self.target.if_nearer.as_chunks().0, self.target.if_farther.as_chunks().0);
        let gap = |costs: [i32; 4], index: usize| {
            let [costs, nearer, farther] =
                [costs, nearer[index], farther[index]].map(i32x4::from_array);
            (nearer - costs).max(costs - farther)
        };
        let first = node as usize * self.vectors;
        let mut most = i32x4::splat(0);
        if self.vectors == BANK_TABLES / 4 {
            for (bank, costs) in self.banks.iter().enumerate() {
                if let Some(&[a, b, c, d]) = costs.get(first..first + 4) {
                    let gaps =
                        [(a, 0), (b, 1), (c, 2), (d, 3)].map(|(at, i)| gap(at, 4 * bank + i));
                    most = most.max(gaps[0].max(gaps[1])).max(gaps[2].max(gaps[3]));
                }
            }
        } else {
            for index in 0..self.vectors {
                most = most.max(gap(self.banks[0][first + index], index));
            }
        }
        f64::from(most.reduce_max()) * self.cost_per_unit
    }
}

impl Landmarks {
    /// Whether an island has landmarks.
    pub fn serve(island: Island, layout: &Layout) -> bool {
        island.size as usize >= MIN_ISLAND_SIZE.max(layout.size() / MAX_ISLANDS)
    }

    pub fn new(profile: AgentProfile, layout: Layout) -> AllocResult<Self> {
        Ok(Self {
            profile,
            layout,
            bank_tables: BANK_TABLES.min(1 << (MAX_BANK_COSTS / layout.size()).ilog2()),
            banks: Vec::new(),
            banks_in_use: 0,
            is_symmetric: false,
            sources: Vec::new(),
            placed: Vec::new(),
            changes: Vec::new(),
            noticed: [0; MAX_TABLES],
            repair: DynamicDijkstra::new(layout)?,
            in_repair: None,
            is_lost: false,
        })
    }

    /// Notes a change to one cell of the terrain.
    pub fn update(&mut self, changed: Node) {
        self.placed.clear();
        let footprint = self.profile.footprint;
        footprint.each_covering(self.layout.position(changed), |at| {
            self.is_lost = self.is_lost
                || self.changes.len() > 4 * MAX_TABLES + self.layout.size() / CELLS_PER_CHANGE
                || self.changes.try_push(self.layout.node(at)).is_err();
        });
    }

    /// Takes on as many banks as the terrain calls for. It comes before any other use.
    pub fn fit(&mut self, view: &View, is_uniform: bool) -> AllocResult {
        if self.is_lost {
            self.repair = DynamicDijkstra::new(self.layout)?;
            self.banks.iter_mut().for_each(|bank| bank.costs.clear());
            (self.sources, self.placed, self.changes) = Default::default();
            (self.noticed, self.in_repair, self.is_lost) = ([0; MAX_TABLES], None, false);
        }
        self.is_symmetric = is_uniform && view.moves().is_symmetric();
        self.banks_in_use =
            if self.is_symmetric || self.layout.size() > MAX_CELLS_FOR_TWO_BANKS { 1 } else { 2 };
        while self.banks.len() < self.banks_in_use {
            let costs: Vec<i32> = memory::with_capacity(self.bank_length())?;
            let first = costs.as_ptr().addr().wrapping_neg() / size_of::<i32>() % BANK_TABLES;
            self.banks.try_push(Bank { costs, first })?;
            self.placed.clear();
        }
        Ok(())
    }

    /// Brings the tables up to date for the island of a cell. The view must avoid no cells. Avoiding only
    /// lengthens routes, so the tables hold with it too.
    pub fn prepare_for(&mut self, view: &mut View, cell: Node) -> AllocResult {
        let island = view.passability.islands()?.at(cell);
        while !self.work(view, Some(island))? {}
        Ok(())
    }

    /// Does a small part of that for all islands, and says whether none is left.
    pub fn build_some(&mut self, view: &mut View) -> AllocResult<bool> {
        let mut islands = view.passability.islands()?.all().iter().copied();
        let next = islands.find(|&island| {
            Self::serve(island, &self.layout) && !self.placed.contains(&island.lowest)
        });
        Ok(self.work(view, next)? && next.is_none())
    }

    /// Does a small part of what an island needs, and says whether none is left.
    fn work(&mut self, view: &View, island: Option<Island>) -> AllocResult<bool> {
        let length = self.bank_length();
        if let Some(bank) = self.banks.iter_mut().find(|bank| bank.costs.len() < length) {
            let next = bank.costs.len() + MAX_TABLES * WORK_PER_PART as usize;
            bank.costs.resize(length.min(next), NONE);
            return Ok(false);
        }
        // If memory runs out in here, nothing can be trusted.
        self.is_lost = true;
        if let Some(island) = island.filter(|island| !self.placed.contains(&island.lowest)) {
            self.place(view, island)?;
        }
        let is_done = self.repair_some(view)?;
        self.is_lost = false;
        Ok(is_done)
    }

    /// Gives each table its landmark on an island, and takes away any other that it has there.
    fn place(&mut self, view: &View, island: Island) -> AllocResult {
        let bounds = view.passability.known_islands().bounds(island);
        let mut wanted = [None; MAX_TABLES];
        for (table, wanted) in wanted.iter_mut().enumerate().take(self.table_count()) {
            let anchor = Goals::one(anchor(bounds, table), GoalShape::default());
            let nearest = nearest_on_island(view.passability, island, &anchor, u32::MAX);
            *wanted = nearest.map(|(cell, _)| self.layout.node(cell));
        }
        for index in (0..self.sources.len()).rev() {
            let (node, table) = self.sources[index];
            if wanted[table] == Some(node) && self.table(table).get(node) == 0.0 {
                wanted[table] = None;
            } else if !view.is_open(node) || view.passability.is_on(island, node) {
                self.sources.swap_remove(index);
                self.set_by_hand(table, node, f64::INFINITY)?;
            }
        }
        for (table, node) in wanted.into_iter().enumerate() {
            if let Some(node) = node {
                self.sources.try_push((node, table))?;
                self.set_by_hand(table, node, 0.0)?;
            }
        }
        self.placed.try_push(island.lowest)
    }

    fn set_by_hand(&mut self, table: usize, node: Node, cost: f64) -> AllocResult {
        self.table(table).set(node, cost);
        self.changes.try_push(node)
    }

    fn repair_some(&mut self, view: &View) -> AllocResult<bool> {
        let mut budget = WORK_PER_PART;
        loop {
            let mut tables = 0..self.table_count();
            let behind = tables.find(|&table| self.noticed[table] < self.changes.len());
            let Some(table) = self.in_repair.or(behind) else {
                self.changes.clear_for_reuse();
                self.noticed = [0; MAX_TABLES];
                return Ok(true);
            };
            self.in_repair = Some(table);
            for &node in &self.changes[self.noticed[table]..] {
                self.repair.notice(node)?;
            }
            self.noticed[table] = self.changes.len();

            let metric = Metric {
                backward: table % 2 == 1,
                unit: SCALE,
                rounds_down: true,
                min_cost: 0.0,
                max_cost: (NONE - 1).into(),
            };
            let mut costs = Table::new(&mut self.banks, self.bank_tables, table);
            if !self.repair.run(view, metric, &mut costs, &mut budget)? {
                return Ok(false);
            }
            self.in_repair = None;
        }
    }

    pub fn target(&self, ends: &mut dyn Iterator<Item = Node>) -> AltTarget {
        let (mut if_nearer, mut if_farther) = ([NONE; MAX_TABLES], [0; MAX_TABLES]);
        for end in ends {
            let banks = self.banks[..self.banks_in_use].iter();
            let costs = banks.flat_map(|bank| {
                &bank.costs[bank.first + end as usize * self.bank_tables..][..self.bank_tables]
            });
            for (table, &cost) in costs.enumerate() {
                if_nearer[table] = if_nearer[table].min(cost);
                if_farther[table] = if_farther[table].max(cost);
            }
        }
        if !self.is_symmetric {
            for forward in (0..MAX_TABLES).step_by(2) {
                (if_farther[forward], if_nearer[forward + 1]) = (NONE, 0);
            }
        }
        AltTarget { if_nearer, if_farther }
    }

    /// For a search in which a straight step into a cell of weight 1 costs `unit`.
    pub fn toward<'a>(&'a self, target: &'a AltTarget, unit: f64) -> AltHeuristic<'a> {
        let costs = |bank: &'a Bank| bank.costs[bank.first..].as_chunks().0;
        let banks =
            [0, 1].map(|bank| self.banks[..self.banks_in_use].get(bank).map_or(&[][..], costs));
        AltHeuristic { banks, vectors: self.bank_tables / 4, target, cost_per_unit: unit / SCALE }
    }

    fn table_count(&self) -> usize {
        self.banks.len() * self.bank_tables
    }

    fn bank_length(&self) -> usize {
        self.layout.node_count() * self.bank_tables + BANK_TABLES
    }

    fn table(&mut self, table: usize) -> Table<'_> {
        Table::new(&mut self.banks, self.bank_tables, table)
    }
}

/// The point on the border of `bounds` that a table's landmark is nearest to. The first tables get the
/// corners, and later ones fill the gaps. Opposite points go to tables of opposite directions.
fn anchor(Rect { low, high }: Rect, table: usize) -> Position {
    /// In eighths of a side.
    const OFFSETS: [i32; MAX_TABLES / 4] = [0, 4, 2, 6, 1, 5, 3, 7];
    let between = |from: i32, to: i32| from + (to - from) * OFFSETS[table / 4] / 8;
    match (table + table / 4 + table / 8) % 4 {
        0 => Position { x: between(low.x, high.x), z: low.z },
        1 => Position { x: high.x, z: between(low.z, high.z) },
        2 => Position { x: between(high.x, low.x), z: high.z },
        _ => Position { x: low.x, z: between(high.z, low.z) },
    }
}

struct Table<'a> {
    costs: &'a mut [i32],
    stride: usize,
}

impl<'a> Table<'a> {
    fn new(banks: &'a mut [Bank], stride: usize, table: usize) -> Self {
        let Bank { costs, first } = &mut banks[table / stride];
        Self { costs: &mut costs[*first + table % stride..], stride }
    }
}

impl CostTable for Table<'_> {
    #[inline(always)]
    fn get(&self, node: Node) -> f64 {
        let cost = self.costs[node as usize * self.stride];
        if cost == NONE { f64::INFINITY } else { cost.into() }
    }

    #[inline(always)]
    fn set(&mut self, node: Node, cost: f64) {
        self.costs[node as usize * self.stride] = (cost as i32).min(NONE);
    }

    fn source_cost(&self, node: Node) -> f64 {
        if self.get(node) == 0.0 { 0.0 } else { f64::INFINITY }
    }
}

impl HeapBytes for Landmarks {
    fn heap_bytes(&self) -> usize {
        self.banks.iter().map(|bank| bank.costs.heap_bytes()).sum::<usize>()
            + self.sources.heap_bytes()
            + self.changes.heap_bytes()
            + self.repair.heap_bytes()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::Grid;
    use crate::grid::agent::Agent;
    use crate::grid::caches::Wanted;
    use crate::grid::test_map::Map;

    /// The estimate from each cell to a goal, if its island has landmarks.
    fn estimates(grid: &mut Grid, goal: usize) -> Option<Vec<f64>> {
        let (agent, layout) = (Agent::default(), grid.terrain.layout);
        let goal = layout.node_at(goal as u32);
        let island = grid.passability(agent.footprint).unwrap().island_at(goal).unwrap()?;
        let wanted = Wanted { landmarks: true, ..Wanted::default() };
        let tables = grid.tables(&agent, Some(goal), wanted).unwrap();
        let landmarks = tables.landmarks.filter(|_| Landmarks::serve(island, &layout))?;
        let target = landmarks.target(&mut std::iter::once(goal));
        let alt = landmarks.toward(&target, 1.0);
        let is_on_island = |node| tables.view.passability.is_on(island, node);
        Some(
            layout
                .nodes()
                .map(|at| if is_on_island(at) { alt.estimate(at) } else { 0.0 })
                .collect(),
        )
    }

    #[test]
    fn the_heuristic_is_consistent_and_well_informed() {
        let (mut estimated, mut actual) = (0.0, 0.0);
        for seed in 0..60 {
            let mut random = fastrand::Rng::with_seed(seed);
            let map = Map { cell_size: 1.0, ..Map::random(&mut random, 40) };
            let goal = random.usize(..map.size());
            let Some(estimates) = estimates(&mut map.to_grid(), goal) else {
                continue;
            };
            assert_eq!(estimates[goal], 0.0);
            let costs = map.costs_from(goal);
            for cell in (0..map.size()).filter(|&cell| costs[cell].is_finite()) {
                for (next, step) in map.steps(cell) {
                    assert!(estimates[cell] <= estimates[next] + step + 1e-9, "seed {seed}");
                }
                if map.weights.iter().all(|&weight| weight < 10.0) {
                    (estimated, actual) = (estimated + estimates[cell], actual + costs[cell]);
                }
            }
        }
        assert!(estimated > 0.9 * actual, "{estimated} of {actual}");
    }

    #[test]
    fn tables_that_were_repaired_equal_fresh_ones() {
        let mut compared = 0;
        for seed in 0..120 {
            let random = &mut fastrand::Rng::with_seed(seed);
            let mut map = Map::random(random, if seed % 8 == 0 { 90 } else { 24 });
            let mut grid = map.to_grid();
            for _ in 0..8 {
                for _ in 0..[1, 3, 20, 200][random.usize(..4)] {
                    map.edit_at_random(random, &mut grid);
                    if random.u8(..8) == 0 {
                        let mode = crate::grid::SearchMode::Prepared;
                        grid.prepare_some(mode, &Default::default()).unwrap();
                    }
                }
                let goal = random.usize(..map.size());
                let kept = estimates(&mut grid, goal);
                assert_eq!(kept, estimates(&mut map.to_grid(), goal), "seed {seed}");
                compared += usize::from(kept.is_some());
            }
        }
        assert!(compared > 300, "{compared}");
    }
}
