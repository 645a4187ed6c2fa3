//! Movement ranges: every cell within a cost.

use crate::base::check;
use crate::base::error::Result;
use crate::base::memory::Growable;
use crate::base::sort::sort_by_key;
use crate::cells::{Cell, CellCost};
use crate::grid::agent::Agent;
use crate::grid::algo::dijkstra::Dijkstra;
use crate::grid::{AgentOptions, Grid, TurnOptions};
use crate::search::with_search;
use tsify::Tsify;

/// The options of `cellsWithin`.
#[derive(Clone, Debug, Default, Tsify)]
pub struct RangeOptions {
    #[serde(flatten)]
    pub agent: AgentOptions,
    #[serde(flatten)]
    pub turns: TurnOptions,
}

impl Grid {
    /// Every cell that costs at most `max_cost` to reach: cheapest first, then by index.
    pub fn cells_within(
        &mut self,
        start: Cell,
        max_cost: f64,
        options: &RangeOptions,
    ) -> Result<Vec<CellCost>> {
        let layout = self.terrain.layout;
        let start = layout.locate(start, ["start.x", "start.z"])?;
        check::number("maxCost", max_cost, 0.0, f64::INFINITY)?;
        let (agent, turns) = (Agent::new(&options.agent, &layout)?, options.turns.check()?);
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
        match turns {
            Some(turns) => Dijkstra::run_with_turns(&view, turns, start, &mut collect)?,
            None => {
                with_search(|search| dijkstra.run(&view, weights, &[start], search, &mut collect))?
            }
        }
        // A cell comes once for each facing, and a free link may lead to a lower index.
        if turns.is_some() {
            sort_by_key(&mut cells, |cell| [cell.z, cell.x, cell.cost]);
            cells.dedup_by_key(|cell| (cell.z, cell.x));
        }
        if turns.is_some() || view.passability.links.is_some() {
            sort_by_key(&mut cells, |cell| [cell.cost, cell.z, cell.x]);
        }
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
            let (mut grid, options) = (map.to_grid(), Default::default());
            let range =
                grid.cells_within(map.cell(centre), f64::INFINITY, &Default::default()).unwrap();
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
