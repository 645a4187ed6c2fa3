//! Flow fields: the cost from every cell to its cheapest goal, and the first step there.

use crate::base::error::Result;
use crate::base::memory::{self, AllocResult};
use crate::cells::{Cell, Layout};
use crate::grid::agent::{Agent, locate_all};
use crate::grid::algo::dijkstra::Dijkstra;
use crate::grid::{AgentOptions, Grid};
use crate::search::{DenseStore, with_search};
use tsify::Tsify;

/// The options of a flow field.
#[derive(Clone, Debug, Default, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct FlowFieldOptions {
    #[serde(flatten)]
    pub agent: AgentOptions,
    /// For each goal, what ending there costs, within ±10¹². A lower one is preferred. Default 0.
    #[tsify(optional, type = "ArrayLike<number>")]
    pub goal_costs: Option<Vec<f64>>,
    /// A cell that would cost more has no route. By default there is no limit.
    #[tsify(optional)]
    pub max_cost: Option<f64>,
    /// Gives the field an `update()`, which catches up with the grid's edits.
    #[tsify(optional)]
    pub live: bool,
}

/// A flow field's contents, row by row.
pub struct FlowTables {
    /// Infinite where there is no route.
    pub costs: Vec<f64>,
    /// Where to step, as a place in the 3 × 3 square around the cell, row by row. 4 is to stay.
    pub steps: Vec<u8>,
    pub links: FlowLinks,
}

/// The row-major index of each cell whose way goes on by a link, and of where that leads.
pub type FlowLinks = Vec<[u32; 2]>;

impl Grid {
    /// The plain field: every goal at no cost, no limit, and no links.
    pub(super) fn plain_flow_field(
        &mut self,
        goals: &[Cell],
        options: &AgentOptions,
    ) -> Result<FlowTables> {
        let layout = self.terrain.layout;
        let goals = locate_all("goals", goals, &layout)?;
        let agent = Agent::new(options, &layout)?;
        let weights = self.weight_stats(&agent)?;
        let view = self.view(&agent, None)?;
        let mut goals = memory::collected(goals.iter().map(|&goal| layout.node(goal)))?;
        goals.retain(|&goal| view.is_open(goal));

        let mut field = FlowTables::new(&layout)?;
        with_search(|search| {
            Dijkstra::fill_backward(&view, weights, &goals, search)?;
            field.copy_from(&search.frontier.store, &layout);
            Ok(field)
        })
    }
}

impl FlowTables {
    pub(super) fn new(layout: &Layout) -> AllocResult<Self> {
        Ok(Self {
            costs: memory::filled(0.0, layout.size())?,
            steps: memory::filled(0, layout.size())?,
            links: Vec::new(),
        })
    }

    fn copy_from(&mut self, store: &DenseStore, layout: &Layout) {
        let (width, stride) = (layout.width as usize, layout.stride as i32);
        let rows = self.costs.chunks_exact_mut(width).zip(self.steps.chunks_exact_mut(width));
        for (first, (costs, steps)) in layout.rows().zip(rows) {
            let (known, parents) = store.stretch(first, width);
            for x in 0..width {
                costs[x] = known[x].cost();
                let offset = parents[x].wrapping_sub(first + x as u32) as i32;
                let along = i32::from(offset > 1) - i32::from(offset < -1);
                // A cell that was not reached has a parent left over from some other search.
                steps[x] = if known[x].is_closed() {
                    offset.wrapping_add(4 - along * (stride - 3)) as u8
                } else {
                    4
                };
            }
        }
    }
}
