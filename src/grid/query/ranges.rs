//! Movement ranges: every cell within a cost.

use crate::base::check;
use crate::base::error::Result;
use crate::base::memory::Growable;
use crate::cells::Cell;
use crate::grid::agent::Agent;
use crate::grid::algo::dijkstra::Dijkstra;
use crate::grid::{AgentOptions, Grid};
use crate::search::with_search;
use tsify::Tsify;

/// A cell, and the cheapest cost of reaching it.
#[derive(Clone, Copy, Debug, PartialEq, Tsify)]
pub struct CellCost {
    /// The column.
    pub x: f64,
    /// The row.
    pub z: f64,
    /// The cheapest cost from the start.
    pub cost: f64,
}

impl Grid {
    /// Every cell that costs at most `max_cost` to reach: cheapest first, then by index.
    pub fn cells_within(
        &mut self,
        start: Cell,
        max_cost: f64,
        options: &AgentOptions,
    ) -> Result<Vec<CellCost>> {
        let layout = self.terrain.layout;
        let start = layout.locate(start, ["start.x", "start.z"])?;
        check::number("maxCost", max_cost, 0.0, f64::INFINITY)?;
        let agent = Agent::new(options, &layout)?;
        let weights = self.weight_stats(&agent)?;
        let view = self.view(&agent, start)?;

        let mut cells = Vec::new();
        let Some(start) = start.filter(|&start| view.is_open(start)) else {
            return Ok(cells);
        };
        let mut collect = |node, cost| {
            let Cell { x, z } = layout.position(node).into();
            if cost <= max_cost {
                cells.try_push(CellCost { x, z, cost })?;
            }
            Ok(cost > max_cost)
        };
        let dijkstra = Dijkstra { sorted: true, ..Dijkstra::default() };
        with_search(|search| dijkstra.run(&view, weights, &[start], search, &mut collect))?;
        Ok(cells)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::test_map::{Map, is_close};

    #[test]
    fn ranges_hold_costs_from_a_cell_and_flow_fields_costs_to_it() {
        for seed in 0..60 {
            let mut random = fastrand::Rng::with_seed(seed);
            let mut map = Map::random(&mut random, 12);
            let centre = random.usize(..map.size());
            map.blocked[centre] = false;
            let (mut grid, options) = (map.to_grid(), AgentOptions::default());
            let range = grid.cells_within(map.cell(centre), f64::INFINITY, &options).unwrap();
            let field = grid.flow_field(&[map.cell(centre)], &options).unwrap();
            let outward = map.costs_from(centre);
            for index in (0..map.size()).filter(|&index| !map.blocked[index]) {
                let listed =
                    range.iter().find(|cell| Cell { x: cell.x, z: cell.z } == map.cell(index));
                assert_eq!(listed.map_or(f64::INFINITY, |cell| cell.cost), outward[index]);
                assert!(is_close(field.costs[index], map.costs_from(index)[centre]), "seed {seed}");
            }
        }
    }
}
