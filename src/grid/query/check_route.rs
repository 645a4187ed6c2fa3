//! Whether a route can still be followed.
//!
//! The cells are JavaScript's, and reading them is what takes the time. So a route that was whole at
//! some [`RouteStamp`] is read only here and there: a step goes one cell, so from a cell that is *n*
//! away from every later edit, *n* can be passed over. Only the stretches near an edit are walked.

use crate::base::error::Result;
use crate::cells::{Cell, DIRECTIONS, Footprint, Position};
use crate::grid::agent::Agent;
use crate::grid::view::View;
use crate::grid::{AgentOptions, Grid};

/// With more edits than this to measure against, walking a route is quicker.
const MAX_EDITS: usize = 128;

/// When a route could be followed, and by whom.
#[derive(Clone, Copy)]
pub struct RouteStamp {
    pub generation: f64,
    pub footprint: Footprint,
}

impl Grid {
    /// The stamp of a route that this agent can follow now. `None` if it avoids cells, which no
    /// earlier stamp answers for.
    pub fn route_stamp(&self, options: &AgentOptions) -> Result<Option<RouteStamp>> {
        let Agent { footprint, avoid, .. } = Agent::new(options, &self.terrain.layout)?;
        Ok(avoid.is_empty().then_some(RouteStamp { generation: self.generation, footprint }))
    }

    /// How many cells of a chain, from `cell` on, are out of reach of every edit after `generation`.
    /// `None` if the whole chain has to be walked.
    pub fn untouched_cells(&self, generation: f64, agent_size: u32, cell: Cell) -> Option<u32> {
        let edits = self.edits.after(generation).filter(|edits| edits.len() <= MAX_EDITS)?;
        let layout = &self.terrain.layout;
        let cell = layout.position(layout.locate(cell, ["x", "z"]).ok()??);
        let footprint = Footprint { size: agent_size, ..Footprint::CELL };
        Some(edits.iter().fold(u32::MAX, |least, edit| least.min(edit.steps_from(cell, footprint))))
    }

    /// The index of the first cell from `from` on that cannot be stepped to. `cells` is a stretch of
    /// the route, which begins with the cell before `from` if there is one.
    pub fn check_route(
        &mut self,
        cells: &[Cell],
        from: usize,
        options: &AgentOptions,
    ) -> Result<Option<usize>> {
        let layout = self.terrain.layout;
        let agent = Agent::new(options, &layout)?;
        let first = from.saturating_sub(1);
        let locate = |index: usize| {
            let Some(&cell) = cells.get(index - first) else { return Ok(None) };
            layout.locate(cell, ["x", "z"]).map_err(|error| error.in_entry("route.cells", index))
        };
        let view = self.view(&agent, locate(from)?)?;

        let (mut before, mut fault) = (None, None);
        // It goes on past a fault, so that what is refused does not depend on the terrain.
        for index in (0..cells.len()).map(|offset| first + offset) {
            let here = locate(index)?.map(|node| layout.position(node));
            let source = if index == 0 { here } else { before };
            if index >= from && !source.zip(here).is_some_and(|step| can_step(&view, step)) {
                fault.get_or_insert(index);
            }
            before = here;
        }
        Ok(fault)
    }
}

/// Staying on an open cell counts as a step.
fn can_step(view: &View, (from, to): (Position, Position)) -> bool {
    let node = view.layout.node(from);
    match DIRECTIONS.iter().position(|&step| from.moved(step, 1) == to) {
        Some(direction) => view.moves().leaving(node) >> direction & 1 == 1,
        None => from == to && view.is_open(node),
    }
}
