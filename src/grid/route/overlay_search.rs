//! The passes of a search over an overlay.
//!
//! No block knows of cells to avoid or to stop at, and opening every block that has one is slow when they
//! are many. So a long route is first searched for as if there were none. If it meets any, a second pass mends it in
//! a narrow band. Only if that fails, or costs much more, does a last pass open those blocks.
//!
//! Invariant: a route is only ever given up to its first step that the agent may not take.

use super::objective::Reach;
use crate::base::memory::AllocResult;
use crate::grid::Grid;
use crate::grid::agent::Agent;
use crate::grid::algo::goals::Goals;
use crate::grid::algo::overlay::{Detail, OverlayKind};
use crate::grid::caches::{Tables, Wanted};
use crate::grid::view::View;
use crate::search::Node;

/// A mended route is kept if it costs no more than this many times what it did.
const MAX_MENDING_FACTOR: f64 = 1.1;

#[derive(Clone, Copy, PartialEq)]
enum Pass {
    IgnoringCells,
    Mending { max_cost: f64 },
    Last,
}

pub struct OverlaySearch {
    kind: OverlayKind,
    start: Node,
    pass: Pass,
    pub detail: Detail,
}

impl OverlaySearch {
    pub fn new(
        grid: &mut Grid,
        agent: &Agent,
        kind: OverlayKind,
        start: Node,
        goals: &Goals,
        reach: Reach,
    ) -> AllocResult<Self> {
        let cell = grid.terrain.layout.position(start);
        let view = grid
            .tables(agent, Some(start), Wanted { ignores_cells: true, ..Wanted::default() })?
            .view;
        let mut detail = Detail::blocks(&view, kind, cell, goals, reach.squared)?;
        drop(view);
        if agent.names_cells() && kind == OverlayKind::Sparse && !detail.is_short(goals) {
            return Ok(Self { kind, start, pass: Pass::IgnoringCells, detail });
        }
        detail.open_around_marks(&grid.view(agent, Some(start))?, kind);
        Ok(Self { kind, start, pass: Pass::Last, detail })
    }

    /// Adds what this pass needs.
    pub fn wanted(&self, others: Wanted) -> Wanted {
        let ignores_cells = self.pass == Pass::IgnoringCells;
        Wanted { overlay: Some(self.kind), ignores_cells, ..others }
    }

    pub fn is_last_pass(&self) -> bool {
        self.pass == Pass::Last
    }

    /// Says whether a pass that found this path and cost needs another, and readies that.
    pub fn follow(
        &mut self,
        grid: &mut Grid,
        agent: &Agent,
        goals: &Goals,
        reach: Reach,
        found: Option<(Vec<Node>, f64)>,
    ) -> AllocResult<bool> {
        match (self.pass, found) {
            (Pass::IgnoringCells, Some((path, cost))) => {
                let (view, nodes) = self.unpack(grid, agent, goals, &path)?;
                if walkable_part(&view, &nodes).0 == nodes.len() {
                    return Ok(false);
                }
                self.detail = Detail::band(&view, &nodes)?;
                self.pass = Pass::Mending { max_cost: cost * MAX_MENDING_FACTOR };
            }
            (Pass::Mending { max_cost }, Some((_, cost))) if cost <= max_cost => return Ok(false),
            _ => self.begin_last_pass(grid, agent, goals, reach)?,
        }
        Ok(true)
    }

    pub fn begin_last_pass(
        &mut self,
        grid: &mut Grid,
        agent: &Agent,
        goals: &Goals,
        reach: Reach,
    ) -> AllocResult {
        let view = grid.view(agent, Some(self.start))?;
        let start = view.layout.position(self.start);
        self.detail = Detail::blocks(&view, self.kind, start, goals, reach.squared)?;
        self.detail.open_around_marks(&view, self.kind);
        self.pass = Pass::Last;
        Ok(())
    }

    /// Every cell of a path that this pass has found at some cost, as far as it can be walked, and what
    /// that costs.
    pub fn walk(
        &self,
        grid: &mut Grid,
        agent: &Agent,
        goals: &Goals,
        (path, mut cost): (&[Node], f64),
    ) -> AllocResult<(Vec<Node>, f64)> {
        let (view, mut nodes) = self.unpack(grid, agent, goals, path)?;
        if self.pass == Pass::IgnoringCells {
            let length;
            (length, cost) = walkable_part(&view, &nodes);
            nodes.truncate(length);
        }
        Ok((nodes, cost))
    }

    /// Gives the agent's whole view too.
    fn unpack<'a>(
        &self,
        grid: &'a mut Grid,
        agent: &'a Agent,
        goals: &Goals,
        path: &[Node],
    ) -> AllocResult<(View<'a>, Vec<Node>)> {
        let wanted = self.wanted(Wanted::default());
        let Tables { mut view, overlay, .. } = grid.tables(agent, Some(self.start), wanted)?;
        let nodes = overlay.map(|overlay| self.detail.unpack(&view, overlay, goals, path));
        if wanted.ignores_cells {
            view.mark_cells(agent, Some(view.layout.position(self.start)))?;
        }
        Ok((view, nodes.transpose()?.unwrap_or_default()))
    }
}

/// How many of a route's cells come before its first step that the view does not allow, and their cost.
fn walkable_part(view: &View, nodes: &[Node]) -> (usize, f64) {
    let steps = nodes.windows(2).map(|step| view.step_cost(step[0], step[1]));
    let allowed = steps.take_while(|cost| cost.is_finite());
    allowed.fold((1, 0.0), |(count, total), cost| (count + 1, total + cost))
}
