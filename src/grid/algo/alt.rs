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

use super::dynamic_dijkstra::{Metric, Steps, notice_cell};
use super::goals::{GoalShape, Goals};
use super::nearest_reachable::nearest_on_island;
use crate::base::lru::HeapBytes;
use crate::base::memory::{self, AllocResult, Growable};
use crate::cells::{Island, Layout, Position, Rect};
use crate::grid::agent::AgentProfile;
use crate::grid::view::View;
use crate::search::{CostTable, DynamicDijkstra, Node};
use wide::i32x4;

/// Table units for a straight step into a cell of weight 1.
const SCALE: f64 = 1024.0;
/// Stands for no route, and for any cost above it, which only lowers the bound.
const NONE: i32 = 1 << 30;

/// Even tables hold costs from their landmark, and odd ones costs to it.
const MAX_TABLES: usize = 32;
/// Ground of one weight has this many, since each serves both ways. So has a grid of more cells.
const FEWER_TABLES: usize = 16;
const MAX_CELLS_FOR_ALL_TABLES: usize = 1_100_000;
/// There are fewer still if they would hold more costs than this, which take 270 MB.
const MAX_COSTS: usize = 1 << 26;

/// A search on an island with fewer cells, or a smaller share of all cells, is quick without help.
const MIN_ISLAND_SIZE: usize = 64;
const MAX_ISLANDS: usize = 1024;

/// Once more than this share of the cells has changed, the tables are quicker to fill than to repair.
const CELLS_PER_CHANGE: usize = 128;

/// In cells of one table.
const WORK_PER_PART: u32 = 4096;

/// Each node's costs in all tables, side by side.
#[derive(Default)]
struct Costs {
    values: Vec<i32>,
    /// Where the first node's begin: at a cache line.
    first: usize,
    tables: usize,
}

impl Costs {
    #[inline(always)]
    fn start(&self, node: Node) -> usize {
        self.first + node as usize * self.tables
    }

    fn full_length(&self, layout: &Layout) -> usize {
        layout.node_count() * self.tables + MAX_TABLES
    }
}

pub struct Landmarks {
    pub profile: AgentProfile,
    layout: Layout,
    costs: Costs,
    /// How many of the tables the terrain calls for. Any others are kept up too, in case it changes back.
    tables_in_use: usize,
    is_symmetric: bool,
    /// Each landmark and its table. A table holds 0 there.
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
    landmarks: &'a Landmarks,
    target: &'a AltTarget,
    cost_per_unit: f64,
}

impl AltHeuristic<'_> {
    #[inline(never)]
    pub fn estimate(&self, node: Node) -> f64 {
        let costs = self.landmarks.at(node);
        let most = match costs.len() {
            MAX_TABLES => self.greatest_gap(&costs[..MAX_TABLES]),
            FEWER_TABLES => self.greatest_gap(&costs[..FEWER_TABLES]),
            _ => self.greatest_gap(costs),
        };
        f64::from(most) * self.cost_per_unit
    }

    /// Inlined, so that its loop is unrolled for each usual length.
    #[inline(always)]
    fn greatest_gap(&self, costs: &[i32]) -> i32 {
        let AltTarget { if_nearer, if_farther } = self.target;
        let [costs, nearer, farther] = [costs, if_nearer, if_farther].map(|all| all.as_chunks().0);
        let mut most = i32x4::splat(0);
        for ((&costs, &nearer), &farther) in costs.iter().zip(nearer).zip(farther) {
            let [costs, nearer, farther] = [costs, nearer, farther].map(i32x4::from_array);
            most = most.max((nearer - costs).max(costs - farther));
        }
        most.reduce_max()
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
            costs: Costs::default(),
            tables_in_use: 0,
            is_symmetric: false,
            sources: Vec::new(),
            placed: Vec::new(),
            changes: Vec::new(),
            noticed: [0; MAX_TABLES],
            repair: DynamicDijkstra::new(layout.node_count())?,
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

    /// Takes on as many tables as the terrain calls for. It comes before any other use.
    pub fn fit(&mut self, view: &View, is_uniform: bool) -> AllocResult {
        let size = self.layout.size();
        self.is_symmetric = is_uniform && view.passability.is_symmetric();
        self.tables_in_use = match self.is_symmetric || size > MAX_CELLS_FOR_ALL_TABLES {
            true => FEWER_TABLES.min(1 << (MAX_COSTS / size).ilog2()),
            false => MAX_TABLES,
        };
        if self.is_lost || self.costs.tables < self.tables_in_use {
            self.is_lost = true;
            self.costs = Costs { tables: self.tables_in_use, ..Costs::default() };
            self.costs.values = memory::with_capacity(self.costs.full_length(&self.layout))?;
            let address = self.costs.values.as_ptr().addr();
            self.costs.first = address.wrapping_neg() / size_of::<i32>() % MAX_TABLES;
            self.repair = DynamicDijkstra::new(self.layout.node_count())?;
            (self.sources, self.placed, self.changes) = Default::default();
            (self.noticed, self.in_repair, self.is_lost) = ([0; MAX_TABLES], None, false);
        }
        Ok(())
    }

    /// Brings the tables up to date for the island of a cell. The view must have no cells marked. Those
    /// only lengthen routes, so the tables hold with them too.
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
        let (length, values) = (self.costs.full_length(&self.layout), &mut self.costs.values);
        if values.len() < length {
            values.resize(length.min(values.len() + MAX_TABLES * WORK_PER_PART as usize), NONE);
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
        for (table, wanted) in wanted.iter_mut().enumerate().take(self.costs.tables) {
            let anchor = Goals::one(anchor(bounds, table, self.costs.tables), GoalShape::default());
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
            let mut tables = 0..self.costs.tables;
            let behind = tables.find(|&table| self.noticed[table] < self.changes.len());
            let Some(table) = self.in_repair.or(behind) else {
                self.changes.clear_for_reuse();
                self.noticed = [0; MAX_TABLES];
                return Ok(true);
            };
            self.in_repair = Some(table);
            for &node in &self.changes[self.noticed[table]..] {
                notice_cell(&mut self.repair, view, node)?;
            }
            self.noticed[table] = self.changes.len();

            let metric = Metric {
                backward: table % 2 == 1,
                unit: SCALE,
                rounds_down: true,
                min_cost: 0.0,
                max_cost: (NONE - 1).into(),
            };
            let mut costs = Table { costs: &mut self.costs, sources: &self.sources, table };
            if !self.repair.run(&Steps::new(view, metric), &mut costs, &mut budget)? {
                return Ok(false);
            }
            self.in_repair = None;
        }
    }

    pub fn target(&self, ends: &[Node]) -> AltTarget {
        let (mut if_nearer, mut if_farther) = ([NONE; MAX_TABLES], [0; MAX_TABLES]);
        for &end in ends {
            for (table, &cost) in self.at(end).iter().enumerate() {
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
        AltHeuristic { landmarks: self, target, cost_per_unit: unit / SCALE }
    }

    /// A node's costs in the tables that are in use.
    #[inline(always)]
    fn at(&self, node: Node) -> &[i32] {
        &self.costs.values[self.costs.start(node)..][..self.tables_in_use]
    }

    fn table(&mut self, table: usize) -> Table<'_> {
        Table { costs: &mut self.costs, sources: &self.sources, table }
    }
}

/// The point on the border of `bounds` that a table's landmark is nearest to. However many tables there
/// are, those of each direction are spread evenly, and so are the first [`FEWER_TABLES`] together.
fn anchor(Rect { low, high }: Rect, table: usize, tables: usize) -> Position {
    // In eighths of a side, clockwise from the lowest corner.
    let spread = usize::from((table as u8 / 2).reverse_bits() >> 3);
    let around = spread + table % 2 * MAX_TABLES / tables.min(FEWER_TABLES);
    let between = |from: i32, to: i32| from + (to - from) * (around % 8) as i32 / 8;
    match around / 8 % 4 {
        0 => Position { x: between(low.x, high.x), z: low.z },
        1 => Position { x: high.x, z: between(low.z, high.z) },
        2 => Position { x: between(high.x, low.x), z: high.z },
        _ => Position { x: low.x, z: between(high.z, low.z) },
    }
}

struct Table<'a> {
    costs: &'a mut Costs,
    sources: &'a [(Node, usize)],
    table: usize,
}

impl CostTable for Table<'_> {
    #[inline(always)]
    fn get(&self, node: Node) -> f64 {
        let cost = self.costs.values[self.costs.start(node) + self.table];
        if cost == NONE { f64::INFINITY } else { cost.into() }
    }

    #[inline(always)]
    fn set(&mut self, node: Node, cost: f64) {
        let index = self.costs.start(node) + self.table;
        self.costs.values[index] = (cost as i32).min(NONE);
    }

    fn source_cost(&self, node: Node) -> f64 {
        // A link that costs nothing brings other cells down to 0 too.
        let is_landmark = self.get(node) == 0.0 && self.sources.contains(&(node, self.table));
        if is_landmark { 0.0 } else { f64::INFINITY }
    }
}

impl HeapBytes for Landmarks {
    fn heap_bytes(&self) -> usize {
        self.costs.values.heap_bytes()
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
        let target = landmarks.target(&[goal]);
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
