//! The grid as `search/dynamic_dijkstra.rs` sees it, which keeps landmarks and live flow fields up to date.
//!
//! Invariant: a changed cell changes only the steps within the 3 × 3 square around it, and its own links.

use super::astar::costs_of_entering;
use crate::base::bits::ones;
use crate::base::memory::AllocResult;
use crate::cells::DIRECTIONS;
use crate::grid::view::View;
use crate::search::{CostTable, DynamicDijkstra, Node, Spread};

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

/// Notes a cell that has changed in any way, or begun or ceased to be a source.
pub fn notice_cell(dijkstra: &mut DynamicDijkstra, view: &View, changed: Node) -> AllocResult {
    let (layout, middle) = (view.layout, view.layout.position(changed));
    let around = DIRECTIONS.iter().chain(&[(0, 0)]).map(|&step| middle.moved(step, 1));
    let around = around.filter(|&cell| layout.contains(cell)).map(|cell| layout.node(cell));
    let mut nodes = around.chain(view.link_ends(changed).iter().map(|link| link.other));
    nodes.try_for_each(|node| dijkstra.notice(node))
}

pub struct Steps<'a> {
    view: &'a View<'a>,
    metric: Metric,
    offsets: [i32; 8],
}

impl<'a> Steps<'a> {
    pub fn new(view: &'a View, metric: Metric) -> Self {
        Self { view, metric, offsets: view.layout.offsets() }
    }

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
}

impl Spread for Steps<'_> {
    #[inline(always)]
    fn each_onward(
        &self,
        node: Node,
        mut visit: impl FnMut(Node, f64) -> AllocResult,
    ) -> AllocResult {
        let (moves, costs) = self.of(node, self.metric.backward);
        for direction in ones(moves.into()) {
            visit(self.neighbour(node, direction), costs[direction as usize % 8])?;
        }
        for (next, step) in self.links(node, self.metric.backward) {
            visit(next, step)?;
        }
        Ok(())
    }

    /// No step costs less than a unit, so only by a link can a cell lower one of its own priority.
    fn priority(&self, cost: f64) -> f64 {
        ((cost - self.metric.min_cost) / self.metric.unit).floor().abs()
    }

    fn max_cost(&self) -> f64 {
        self.metric.max_cost
    }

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
    use crate::cells::Layout;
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
            let mut dijkstra = DynamicDijkstra::new(layout.node_count()).unwrap();
            dijkstra.add_source(table.0).unwrap();
            for _ in 0..30 {
                let edited = map.edit_at_random(random, &mut grid);
                let view = grid.view(&agent, None).unwrap();
                notice_cell(&mut dijkstra, &view, layout.node_at(edited as u32)).unwrap();
                let mut budget = if random.bool() { random.u32(..200) } else { u32::MAX };
                if dijkstra.run(&Steps::new(&view, metric), &mut table, &mut budget).unwrap() {
                    let expected = map.costs_from(source).into_iter().map(|cost| {
                        if cost > max_cost || map.blocked[source] { f64::INFINITY } else { cost }
                    });
                    assert!(layout.nodes().map(|node| table.get(node)).eq(expected), "seed {seed}");
                }
            }
        }
    }
}
