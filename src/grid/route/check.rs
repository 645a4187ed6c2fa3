//! Whether a route can still be followed.
//!
//! The cells are JavaScript's, and reading them is what takes the time. So a long route that could be
//! followed leaves a [`RouteOutline`], and a stretch of it is walked again only if an edit came near.
//!
//! Invariant: a step goes one cell, so a stretch cannot touch an edit in fewer steps from either
//! of its ends than the edit lies from that end. One that takes a link is walked after any edit.

use crate::base::error::Result;
use crate::base::memory::{self, AllocResult, Growable};
use crate::cells::{Cell, Footprint, Rect};
use crate::grid::agent::Agent;
use crate::grid::view::View;
use crate::grid::{AgentOptions, Grid};
use crate::search::Node;

/// How many steps make a stretch.
pub const ROUTE_STRETCH: usize = 64;

/// With more edits than this to measure against, walking a route is quicker.
const MAX_EDITS: usize = 512;

/// Marks the end of a stretch that takes a link. No node is this high.
const TAKES_LINK: Node = 1 << 30;

/// When a route could be followed, by whom, and roughly where it goes.
pub struct RouteOutline {
    pub generation: f64,
    pub footprint: Footprint,
    /// The ends of its stretches, from its last cell backward. The last stretch may be shorter.
    pub ends: Vec<Node>,
}

/// What came of walking a route.
pub struct RouteCheck {
    /// The index of the first cell that cannot be stepped to.
    pub fault: Option<u32>,
    pub outline: Option<RouteOutline>,
}

impl Grid {
    /// The outline of a chain that can be followed now, unless it is too short to need one.
    pub(super) fn outline(
        &self,
        nodes: &[Node],
        footprint: Footprint,
    ) -> AllocResult<Option<RouteOutline>> {
        let last = nodes.len().saturating_sub(1);
        if last <= ROUTE_STRETCH + 1 {
            return Ok(None);
        }
        let ends = (0..last.div_ceil(ROUTE_STRETCH) + 1)
            .map(|stretch| nodes[last.saturating_sub(stretch * ROUTE_STRETCH)]);
        let mut ends = memory::collected(ends)?;
        if self.terrain.links.count() > 0 {
            let cell = |node| Rect::of(self.terrain.layout.position(node));
            for (back, step) in nodes.windows(2).rev().enumerate() {
                if cell(step[0]).squared_distance(cell(step[1])) > 2 {
                    ends[back / ROUTE_STRETCH] |= TAKES_LINK;
                }
            }
        }
        Ok(Some(RouteOutline { generation: self.generation, footprint, ends }))
    }

    /// The generation now, and the parts of stretches that edits may have touched, in the order that
    /// the route takes them: the steps from its last cell back to each part's first, and to its last.
    /// `None` if the outline is no help.
    pub fn edited_stretches(
        &self,
        route: &RouteOutline,
        options: &AgentOptions,
    ) -> Result<Option<(f64, Vec<[u32; 2]>)>> {
        let layout = &self.terrain.layout;
        let agent = Agent::new(options, layout)?;
        let footprint = agent.footprint;
        let is_same_agent = footprint == route.footprint && !agent.names_cells();
        let edits = self.edits.after(route.generation);
        let Some(edits) = edits.filter(|edits| is_same_agent && edits.len() <= MAX_EDITS) else {
            return Ok(None);
        };
        let mut stretches = Vec::new();
        for (stretch, ends) in route.ends.windows(2).enumerate().rev() {
            let [one, other] = [ends[0], ends[1]].map(|end| layout.position(end & !TAKES_LINK));
            let is_in_doubt = ends[0] & TAKES_LINK != 0 && !edits.is_empty();
            let (mut nearest, mut farthest) =
                if is_in_doubt { (0, ROUTE_STRETCH as i32) } else { (i32::MAX, 0) };
            for (_, edit) in edits {
                let from = edit.steps_from(one, footprint);
                let to = ROUTE_STRETCH as i32 - edit.steps_from(other, footprint);
                if from <= to {
                    (nearest, farthest) = (nearest.min(from), farthest.max(to));
                }
            }
            if nearest <= farthest {
                let passed = (stretch * ROUTE_STRETCH) as u32;
                stretches.try_push([passed + farthest as u32, passed + nearest as u32])?;
            }
        }
        Ok(Some((self.generation, stretches)))
    }

    /// Walks part of a route from its index `from`. `cells` begins with the cell before that, if
    /// there is one.
    pub fn check_route(
        &mut self,
        cells: &[Cell],
        from: usize,
        options: &AgentOptions,
    ) -> Result<RouteCheck> {
        let layout = self.terrain.layout;
        let mut agent = Agent::new(options, &layout)?;
        let first = from.saturating_sub(1);
        let mut nodes = memory::with_capacity(cells.len())?;
        for (offset, &cell) in cells.iter().enumerate() {
            let node = layout.locate(cell, ["x", "z"]);
            let node = node.map_err(|error| error.in_entry("route.cells", first + offset))?;
            nodes.push(node.unwrap_or(OUTSIDE));
        }

        if let Some(&behind) = nodes.first().filter(|_| from > 0) {
            // The agent has left that cell already.
            agent.stop_at.retain(|&cell| !agent.footprint.covers(layout.position(behind), cell));
        }
        let start = nodes.get(from - first).copied().filter(|&node| node != OUTSIDE);
        let view = self.view(&agent, start)?;
        let fault = (from - first..nodes.len())
            .find(|&offset| !can_step(&view, nodes[offset.saturating_sub(1)], nodes[offset]));
        drop(view);
        Ok(match fault {
            Some(offset) => RouteCheck { fault: Some((first + offset) as u32), outline: None },
            None => RouteCheck { fault: None, outline: self.outline(&nodes, agent.footprint)? },
        })
    }
}

/// Stands for any cell outside the grid. It is a corner of the blocked border.
const OUTSIDE: Node = 0;

/// Staying on an open cell counts as a step.
fn can_step(view: &View, from: Node, to: Node) -> bool {
    if from == to {
        view.is_open(to)
    } else {
        from != OUTSIDE && view.step_cost(from, to).is_finite()
    }
}
