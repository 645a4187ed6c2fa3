//! A flow field that can follow edits, and whose goals may have costs of their own.
//!
//! Invariant: after an update, the costs are those of Dijkstra's algorithm to the bit, and each step
//! follows from the costs around its cell. So nothing depends on which edits came between.

use super::{FlowFieldOptions, FlowLinks, FlowTables};
use crate::base::bits::{Bits, ones};
use crate::base::error::Result;
use crate::base::memory::{self, AllocResult, Growable};
use crate::cells::{Cell, DIRECTIONS, FlowGoals, LinkEnd, Position, WeightStats};
use crate::grid::Grid;
use crate::grid::agent::Agent;
use crate::grid::algo::astar::costs_of_entering;
use crate::grid::algo::dijkstra::Dijkstra;
use crate::grid::algo::dynamic_dijkstra::{Metric, Steps, notice_cell};
use crate::grid::view::View;
use crate::search::{CostTable, DynamicDijkstra, Node, Store, UNLIMITED, with_search};

/// A repair gives way to a rebuild after this much work, and more in proportion to the field.
const MIN_REPAIR_BUDGET: u32 = 2000;

/// How many cells a repair works on between two looks at its budget.
const SLICE: u32 = 128;

/// The step of a cell that has none.
const STAY: u8 = 4;

pub enum FlowChanges {
    All(FlowTables),
    /// The row-major index, cost and step of each cell that may have changed, and all links.
    Cells(Vec<(u32, f64, u8)>, FlowLinks),
}

pub struct LiveField {
    agent: Agent,
    metric: Metric,
    /// The grid's generation at the last update, unless the next has to rebuild.
    generation: Option<f64>,
    table: Table,
    /// `None` after a repair was given up.
    dijkstra: Option<DynamicDijkstra>,
}

struct Table {
    goals: FlowGoals,
    costs: Vec<f64>,
    /// How many cells have a route.
    reached: u32,
    /// The cells whose cost was set, while there is room. A rebuild leaves none.
    touched: Vec<Node>,
    /// Scratch, which is all clear between updates.
    is_listed: Bits,
}

impl CostTable for Table {
    fn get(&self, node: Node) -> f64 {
        self.costs[node as usize]
    }

    #[inline(always)]
    fn set(&mut self, node: Node, cost: f64) {
        let before = std::mem::replace(&mut self.costs[node as usize], cost);
        self.reached += u32::from(before == f64::INFINITY);
        self.reached -= u32::from(cost == f64::INFINITY);
        if self.touched.len() < self.touched.capacity() {
            self.touched.push(node);
        }
    }

    fn source_cost(&self, node: Node) -> f64 {
        self.goals.cost(node)
    }
}

impl Grid {
    /// A field that will not be updated.
    pub fn flow_field(&mut self, goals: &[Cell], options: &FlowFieldOptions) -> Result<FlowTables> {
        if options.goal_costs.is_none()
            && options.max_cost.is_none()
            && self.terrain.links.count() == 0
        {
            return self.plain_flow_field(goals, &options.agent);
        }
        Ok(LiveField::new(self, goals, options)?.rebuild(self)?)
    }
}

impl LiveField {
    /// Only checks and keeps the arguments. The first update does the work.
    pub fn new(grid: &Grid, goals: &[Cell], options: &FlowFieldOptions) -> Result<Self> {
        let layout = &grid.terrain.layout;
        let goals = FlowGoals::new(
            layout.node_count(),
            (goals.len(), &|index| layout.locate(goals[index], ["x", "z"])),
            options.goal_costs.as_deref(),
            options.max_cost,
        )?;
        let metric = Metric {
            backward: true,
            unit: grid.config.cell_size,
            rounds_down: false,
            min_cost: goals.min_cost,
            max_cost: goals.max_cost,
        };
        let (costs, touched) = (Vec::new(), Vec::new());
        let table = Table { goals, costs, reached: 0, touched, is_listed: Bits::new(0)? };
        let agent = Agent::new(&options.agent, layout)?;
        Ok(Self { agent, metric, generation: None, table, dijkstra: None })
    }

    /// Catches up with the grid. Unless `deliver` succeeds, the next update gives all cells again.
    pub fn update<T>(
        &mut self,
        grid: &mut Grid,
        deliver: impl FnOnce(FlowChanges) -> Result<T>,
    ) -> Result<T> {
        let delivered = deliver(match self.repair(grid)? {
            Some(changes) => changes,
            None => FlowChanges::All(self.rebuild(grid)?),
        })?;
        self.generation = Some(grid.generation);
        Ok(delivered)
    }

    fn rebuild(&mut self, grid: &mut Grid) -> AllocResult<FlowTables> {
        let weights = grid.weight_stats(&self.agent)?;
        let view = grid.view(&self.agent, None)?;
        let (layout, table) = (view.layout, &mut self.table);
        let mut dijkstra = DynamicDijkstra::new(layout.node_count())?;
        (table.reached, table.touched) = (0, Vec::new());
        table.is_listed = Bits::new(layout.node_count())?;
        table.costs.clear();
        table.costs.extend_to(layout.node_count(), f64::INFINITY)?;
        if table.goals.are_free() && self.metric.max_cost == f64::INFINITY {
            table.fill_by_kernel(&view, weights)?;
        } else {
            table.goals.nodes.iter().try_for_each(|&goal| dijkstra.add_source(goal))?;
            while !dijkstra.run(&Steps::new(&view, self.metric), table, &mut { UNLIMITED })? {}
        }
        self.dijkstra = Some(dijkstra);
        let mut field = FlowTables::new(&layout)?;
        for (index, node) in layout.nodes().enumerate() {
            (field.costs[index], field.steps[index]) =
                (table.get(node), table.step_from(&view, node));
        }
        field.links = table.links(&view)?;
        Ok(field)
    }

    /// The cells that may have changed. `None` if the edits are not known, or change too much.
    fn repair(&mut self, grid: &mut Grid) -> AllocResult<Option<FlowChanges>> {
        let edits = self.generation.take().and_then(|generation| grid.edits.after(generation));
        let Some((edits, mut dijkstra)) = edits.zip(self.dijkstra.take()) else {
            return Ok(None);
        };
        let mut changed = Vec::new();
        for (_, edit) in edits {
            let [low, high] = edit.covering(self.agent.footprint);
            for z in low.z.max(0)..=high.z {
                for x in low.x.max(0)..=high.x {
                    changed.try_push(grid.terrain.layout.node(Position { x, z }))?;
                }
            }
        }

        let view = grid.view(&self.agent, None)?;
        changed.iter().try_for_each(|&node| notice_cell(&mut dijkstra, &view, node))?;
        let table = &mut self.table;
        let link_count = view.passability.links.as_ref().map_or(0, |links| links.count());
        let mut budget = MIN_REPAIR_BUDGET + table.reached / 2;
        loop {
            // The work on one cell sets the costs of its eight neighbours, and of any that it links to.
            table.touched.make_room((8 * SLICE + link_count) as usize)?;
            let is_done = dijkstra.run(&Steps::new(&view, self.metric), table, &mut { SLICE })?;
            if table.touched.len() == table.touched.capacity() {
                return Ok(None);
            }
            changed.make_room(table.touched.len())?;
            changed.append(&mut table.touched);
            if is_done {
                break;
            }
            let Some(left) = budget.checked_sub(SLICE) else { return Ok(None) };
            budget = left;
        }
        self.dijkstra = Some(dijkstra);
        Ok(Some(FlowChanges::Cells(table.cells_around(&view, &changed)?, table.links(&view)?)))
    }

    pub fn heap_bytes(&self) -> usize {
        let Table { goals, costs, touched, is_listed, .. } = &self.table;
        let lists = goals.heap_bytes() + touched.heap_bytes() + self.agent.heap_bytes();
        let layers = is_listed.heap_bytes() + costs.heap_bytes();
        lists + layers + self.dijkstra.as_ref().map_or(0, DynamicDijkstra::heap_bytes)
    }
}

impl Table {
    /// The search kernel gives the same costs sooner, but knows neither goals' costs nor a limit.
    fn fill_by_kernel(&mut self, view: &View, weights: WeightStats) -> AllocResult {
        let mut goals = memory::collected(self.goals.nodes.iter().copied())?;
        goals.retain(|&goal| view.is_open(goal));
        with_search(|search| {
            Dijkstra::fill_backward(view, weights, &goals, search)?;
            view.layout
                .nodes()
                .for_each(|node| self.set(node, search.frontier.store.state(node).cost()));
            Ok(())
        })
    }

    /// Of the neighbours that bear a cell's cost out, the cheapest, and then the first in reading
    /// order. A goal that bears it out itself stays.
    fn step_from(&self, view: &View, node: Node) -> u8 {
        let cost = self.get(node);
        if cost == f64::INFINITY || cost == self.source_cost(node) {
            return STAY;
        }
        let stride = view.layout.stride;
        let steps = costs_of_entering(
            view.weights.around(node, stride),
            view.config.cell_size,
            view.diagonal,
        );
        let mut best = (f64::INFINITY, STAY);
        for direction in ones(view.moves().leaving(node).into()).map(|bit| bit as usize % 8) {
            let (x, z) = DIRECTIONS[direction];
            let rest = self.get(node.wrapping_add_signed(z * stride as i32 + x));
            let offer = (rest, (3 * z + x + i32::from(STAY)) as u8);
            if rest + steps[direction] == cost && offer < best {
                best = offer;
            }
        }
        best.1
    }

    /// The links of the cells whose cost no neighbour bears out. Among cells of equal cost they are
    /// picked breadth first, from those that lead on, so that free links never lead round in a ring.
    fn links(&mut self, view: &View) -> AllocResult<FlowLinks> {
        let (mut links, mut settled) = (Vec::new(), Vec::new());
        let ends = view.passability.links.iter().flat_map(|links| links.tiles());
        for node in
            ends.flat_map(|ends| ends.chunk_by(|a, b| a.node == b.node)).map(|ends| ends[0].node)
        {
            let cost = self.get(node);
            if cost == f64::INFINITY {
                continue;
            }
            if cost != self.source_cost(node) && self.step_from(view, node) == STAY {
                let leads_down = |link: &&LinkEnd| {
                    self.get(link.other) < cost && self.get(link.other) + link.cost == cost
                };
                let Some(link) = view.links(node, false).find(leads_down) else { continue };
                links.try_push([node, link.other])?;
            }
            settled.try_push(node)?;
            self.is_listed.set(node, true);
        }
        let mut next = 0;
        while let Some(&node) = settled.get(next) {
            for link in view.links(node, true) {
                if !self.is_listed.get(link.other)
                    && self.get(node) + link.cost == self.get(link.other)
                {
                    self.is_listed.set(link.other, true);
                    links.try_push([link.other, node])?;
                    settled.try_push(link.other)?;
                }
            }
            next += 1;
        }
        settled.iter().for_each(|&node| self.is_listed.set(node, false));
        links.iter_mut().for_each(|ends| *ends = ends.map(|node| view.layout.index(node)));
        Ok(links)
    }

    /// Each of these cells and their neighbours, once.
    fn cells_around(&mut self, view: &View, changed: &[Node]) -> AllocResult<Vec<(u32, f64, u8)>> {
        let (layout, mut cells) = (view.layout, Vec::new());
        for &middle in changed {
            for &step in DIRECTIONS.iter().chain(&[(0, 0)]) {
                let cell = layout.position(middle).moved(step, 1);
                let node = layout.node(cell);
                if layout.contains(cell) && !self.is_listed.get(node) {
                    self.is_listed.set(node, true);
                    let step = self.step_from(view, node);
                    cells.try_push((layout.index(node), self.get(node), step))?;
                }
            }
        }
        cells.iter().for_each(|cell| self.is_listed.set(layout.node_at(cell.0), false));
        Ok(cells)
    }
}
