//! Keeps a table of cheapest costs from some sources up to date through edits (Ramalingam and Reps, "On
//! the Computational Complexity of Dynamic Graph Problems", 1996). It forgets each cost that no
//! neighbour bears out any more, and then spreads costs from the rim of that gap and from the edits.
//! So it works only on the cells whose cost changes, and their neighbours.
//!
//! Invariant: a cost that is too low belongs to a suspect, or rests on one. A cost that a neighbour or
//! a source could lower belongs to a candidate, or that neighbour is queued. With all three lists
//! empty, the table is the one that Dijkstra's algorithm gives, to the bit. The work can be paused
//! anywhere, and further edits noticed in between. A link may cost nothing, so only an offer from a
//! strictly cheaper cell bears a cost out: cells cannot then vouch for each other in a ring.

use super::astar::costs_of_entering;
use crate::base::bits::{Bits, ones};
use crate::base::memory::{AllocResult, Growable};
use crate::cells::{DIRECTIONS, Layout};
use crate::grid::view::View;
use crate::search::{BucketQueue, Entry, Node, Queue};

/// The costs that are kept up. They begin infinite.
pub trait CostTable {
    /// Infinite without a route. It is asked about the blocked border around the grid too.
    fn get(&self, node: Node) -> f64;

    fn set(&mut self, node: Node, cost: f64);

    /// What an open cell costs as a source, or infinity if it is none.
    fn source_cost(&self, node: Node) -> f64;
}

/// What the costs in a table mean.
#[derive(Clone, Copy)]
pub struct Metric {
    /// The costs lead from each cell to the sources, and not from the sources to each cell.
    pub backward: bool,
    /// The cost of a straight step into a cell of weight 1.
    pub unit: f64,
    /// Whether each step's cost is rounded down to a whole number.
    pub rounds_down: bool,
    /// No source costs less.
    pub min_cost: f64,
    /// A cell that would cost more has no route.
    pub max_cost: f64,
}

/// The work that is left to do on one table. After an error, the table must be made anew.
pub struct DynamicDijkstra {
    layout: Layout,
    suspects: Vec<Node>,
    candidates: Vec<Node>,
    queue: Box<BucketQueue>,
    is_queued: Bits,
    /// Orders the entries of one bucket as they came, so that the queue has nothing to sort.
    pushes: u32,
}

impl DynamicDijkstra {
    pub fn new(layout: Layout) -> AllocResult<Self> {
        Ok(Self {
            layout,
            suspects: Vec::new(),
            candidates: Vec::new(),
            queue: Box::default(),
            is_queued: Bits::new(layout.node_count())?,
            pushes: 0,
        })
    }

    /// Notes a cell that has changed in any way, or begun or ceased to be a source.
    pub fn notice(&mut self, view: &View, changed: Node) -> AllocResult {
        let (layout, middle) = (self.layout, self.layout.position(changed));
        let around = DIRECTIONS.iter().chain(&[(0, 0)]).map(|&step| middle.moved(step, 1));
        let around = around.filter(|&cell| layout.contains(cell)).map(|cell| layout.node(cell));
        for node in around.chain(view.link_ends(changed).iter().map(|link| link.other)) {
            self.suspects.try_push(node)?;
            self.candidates.try_push(node)?;
        }
        Ok(())
    }

    /// Notes a source of a table that is still empty, which is less work than [`notice`](Self::notice).
    pub fn add_source(&mut self, source: Node) -> AllocResult {
        self.candidates.try_push(source)
    }

    /// Works on up to `budget` cells, takes those off it, and says whether the table is now right.
    pub fn run(
        &mut self,
        view: &View,
        metric: Metric,
        table: &mut impl CostTable,
        budget: &mut u32,
    ) -> AllocResult<bool> {
        let steps = Steps { view, metric, offsets: self.layout.offsets() };
        while *budget > 0 {
            if let Some(node) = self.suspects.pop() {
                self.forget_if_unfounded(&steps, table, node)?;
            } else if let Some(node) = self.candidates.pop() {
                let cost = steps.best_offer(table, node, f64::INFINITY);
                self.lower(metric, table, node, cost)?;
            } else if let Some(node) = self.queue.pop(|node| self.is_queued.get(node))? {
                self.is_queued.set(node, false);
                let (cost, (moves, costs)) = (table.get(node), steps.of(node, metric.backward));
                for direction in ones(moves.into()) {
                    let next = steps.neighbour(node, direction);
                    self.lower(metric, table, next, cost + costs[direction as usize % 8])?;
                }
                for (next, step) in steps.links(node, metric.backward) {
                    self.lower(metric, table, next, cost + step)?;
                }
            } else {
                self.queue.clear();
                self.suspects.clear_for_reuse();
                self.candidates.clear_for_reuse();
                self.pushes = 0;
                return Ok(true);
            }
            *budget -= 1;
        }
        Ok(false)
    }

    fn forget_if_unfounded(
        &mut self,
        steps: &Steps,
        table: &mut impl CostTable,
        node: Node,
    ) -> AllocResult {
        let cost = table.get(node);
        if cost == f64::INFINITY || steps.best_offer(table, node, cost) <= cost {
            return Ok(());
        }
        table.set(node, f64::INFINITY);
        self.candidates.try_push(node)?;
        let (moves, costs) = steps.of(node, steps.metric.backward);
        let mut suspect = |next, step| {
            let may_rest_on_it = (cost + step..f64::INFINITY).contains(&table.get(next));
            if may_rest_on_it { self.suspects.try_push(next) } else { Ok(()) }
        };
        for direction in ones(moves.into()) {
            suspect(steps.neighbour(node, direction), costs[direction as usize % 8])?;
        }
        for (next, step) in steps.links(node, steps.metric.backward) {
            suspect(next, step)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn lower(
        &mut self,
        metric: Metric,
        table: &mut impl CostTable,
        node: Node,
        cost: f64,
    ) -> AllocResult {
        if cost >= table.get(node) || cost > metric.max_cost {
            return Ok(());
        }
        table.set(node, cost);
        self.is_queued.set(node, true);
        self.pushes = self.pushes.wrapping_add(1);
        // No step costs less than a unit, so only by a link can a cell lower one of its own bucket.
        let bucket = ((cost - metric.min_cost) / metric.unit).floor().abs();
        self.queue.push(Entry::new(bucket, self.pushes, node))
    }

    pub fn heap_bytes(&self) -> usize {
        size_of::<BucketQueue>()
            + self.suspects.heap_bytes()
            + self.candidates.heap_bytes()
            + self.queue.heap_bytes()
            + self.is_queued.heap_bytes()
    }
}

struct Steps<'a> {
    view: &'a View<'a>,
    metric: Metric,
    offsets: [i32; 8],
}

impl Steps<'_> {
    fn neighbour(&self, node: Node, direction: u32) -> Node {
        node.wrapping_add_signed(self.offsets[direction as usize % 8])
    }

    /// The steps that leave a cell or enter it, and their costs.
    #[inline(always)]
    fn of(&self, node: Node, entering: bool) -> (u8, [f64; 8]) {
        let View { weights, layout, .. } = self.view;
        let (moves, weights) = match entering {
            true => (self.view.moves().entering(node), [weights.at(node); 8]),
            false => (self.view.moves().leaving(node), weights.around(node, layout.stride)),
        };
        let costs = costs_of_entering(weights, self.metric.unit, self.view.diagonal);
        (moves, if self.metric.rounds_down { costs.map(f64::floor) } else { costs })
    }

    /// The same for its links, each with the cell at its other end.
    #[inline(always)]
    fn links(&self, node: Node, entering: bool) -> impl Iterator<Item = (Node, f64)> {
        self.view.links(node, entering).map(|link| {
            let cost = link.cost * (self.metric.unit / self.view.config.cell_size);
            (link.other, if self.metric.rounds_down { cost.floor() } else { cost })
        })
    }

    /// The least that a cell costs as a source, or by way of another that costs under `limit`.
    #[inline(never)]
    fn best_offer(&self, table: &impl CostTable, node: Node, limit: f64) -> f64 {
        if !self.view.is_open(node) {
            return f64::INFINITY;
        }
        let (moves, costs) = self.of(node, !self.metric.backward);
        let mut best = table.source_cost(node);
        for direction in ones(moves.into()) {
            let offer = table.get(self.neighbour(node, direction)) + costs[direction as usize % 8];
            best = if offer < best { offer } else { best };
        }
        for (other, step) in self.links(node, !self.metric.backward) {
            if table.get(other) < limit {
                best = best.min(table.get(other) + step);
            }
        }
        best
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::agent::Agent;
    use crate::grid::test_map::Map;

    struct FromOne(Node, Vec<f64>);

    impl CostTable for FromOne {
        fn get(&self, node: Node) -> f64 {
            self.1[node as usize]
        }

        fn set(&mut self, node: Node, cost: f64) {
            self.1[node as usize] = cost;
        }

        fn source_cost(&self, node: Node) -> f64 {
            if node == self.0 { 0.0 } else { f64::INFINITY }
        }
    }

    #[test]
    fn a_table_kept_up_in_any_slices_between_any_edits_equals_a_fresh_one() {
        for seed in 0..200 {
            let random = &mut fastrand::Rng::with_seed(seed);
            let mut map = Map::random(random, 30);
            let (mut grid, agent) = (map.to_grid(), Agent::default());
            let layout = Layout::new(map.width as u32, map.height as u32);
            let max_cost = if seed % 3 == 0 { 20.0 * map.cell_size } else { f64::INFINITY };
            let (unit, source) = (map.cell_size, random.usize(..map.size()));
            let metric =
                Metric { backward: false, unit, rounds_down: false, min_cost: 0.0, max_cost };
            let costs = vec![f64::INFINITY; layout.node_count()];
            let mut table = FromOne(layout.node_at(source as u32), costs);
            let mut dijkstra = DynamicDijkstra::new(layout).unwrap();
            dijkstra.add_source(table.0).unwrap();
            for _ in 0..30 {
                let edited = map.edit_at_random(random, &mut grid);
                let view = grid.view(&agent, None).unwrap();
                dijkstra.notice(&view, layout.node_at(edited as u32)).unwrap();
                let mut budget = if random.bool() { random.u32(..200) } else { u32::MAX };
                if dijkstra.run(&view, metric, &mut table, &mut budget).unwrap() {
                    let expected = map.costs_from(source).into_iter().map(|cost| {
                        if cost > max_cost || map.blocked[source] { f64::INFINITY } else { cost }
                    });
                    assert!(layout.nodes().map(|node| table.get(node)).eq(expected), "seed {seed}");
                }
            }
        }
    }
}
