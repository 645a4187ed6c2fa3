//! The links that a short route could take, so that a search can open the blocks along it. It is the
//! Bellman–Ford algorithm over the links near the start, counting steps as if nothing were in the way.
//!
//! Invariant: unless it gives up among too many, it lists every link of every route that is that short.

use crate::base::memory::{AllocResult, Growable};
use crate::cells::{Position, Rect};
use crate::grid::algo::goals::Goals;
use crate::grid::view::View;

const MAX_LINKS: usize = 32;

#[derive(Clone, Copy)]
struct Hop {
    entrance: Position,
    exit: Position,
    /// The fewest steps from the start to its exit, and from there to the goals.
    before: u32,
    after: u32,
}

/// The routes of up to some steps that take a link, which counts as one.
#[derive(Default)]
pub struct ShortRoutes {
    start: Position,
    /// The squared distance from the goals within which a route may end.
    reach: u32,
    max_steps: u32,
    hops: Vec<Hop>,
}

fn steps_between(cell: Position, rect: Rect) -> u32 {
    let (x, z) = rect.gap(Rect::of(cell));
    x.max(z)
}

/// Whether a route could end within some steps of a rectangle.
pub fn may_end_within(steps: u32, rect: Rect, goals: &Goals, reach: u32) -> bool {
    goals.squared_distance(rect.grown(steps as i32, steps as i32), reach + 1) <= reach
}

impl ShortRoutes {
    pub fn new(
        view: &View,
        start: Position,
        (goals, reach): (&Goals, u32),
        max_steps: u32,
    ) -> AllocResult<Self> {
        let mut routes = Self { start, reach, max_steps, hops: Vec::new() };
        if view.passability.links.is_none() || !routes.gather(view)? {
            return Ok(Self::default());
        }
        for hop in &mut routes.hops {
            let ends_within = |steps| may_end_within(steps, Rect::of(hop.exit), goals, reach);
            let steps = (0..max_steps).rev().take_while(|&steps| ends_within(steps));
            hop.after = steps.last().unwrap_or(max_steps);
        }
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for index in 0..routes.hops.len() {
                let onward = routes.steps_by_link(Rect::of(routes.hops[index].exit));
                if onward < routes.hops[index].after {
                    (routes.hops[index].after, has_changed) = (onward, true);
                }
            }
        }
        routes.hops.retain(|hop| hop.before + hop.after <= max_steps);
        Ok(routes)
    }

    /// Lists the links that can be taken within the steps, and says whether they are few enough.
    fn gather(&mut self, view: &View) -> AllocResult<bool> {
        let (mut pending, mut next) = (Vec::new(), 0);
        pending.try_push((self.start, 0))?;
        while let Some(&(cell, steps)) = pending.get(next) {
            next += 1;
            let left = self.max_steps as i32 - steps as i32 - 1;
            for node in view.link_cells(Rect::of(cell).grown(left, left))? {
                let entrance = view.layout.position(node);
                let before = steps + steps_between(cell, Rect::of(entrance)) + 1;
                for exit in view.links(node, false).map(|link| view.layout.position(link.other)) {
                    let is_full = self.hops.len() == MAX_LINKS;
                    match self
                        .hops
                        .iter_mut()
                        .find(|hop| (hop.entrance, hop.exit) == (entrance, exit))
                    {
                        Some(hop) if hop.before <= before => continue,
                        Some(hop) => hop.before = before,
                        None if is_full => return Ok(false),
                        None => self.hops.try_push(Hop { entrance, exit, before, after: 0 })?,
                    }
                    if before < self.max_steps {
                        pending.try_push((exit, before))?;
                    }
                }
            }
        }
        Ok(true)
    }

    /// The fewest steps from a rectangle to the goals by way of a link, up to one too many.
    fn steps_by_link(&self, rect: Rect) -> u32 {
        let each = self.hops.iter().map(|hop| steps_between(hop.entrance, rect) + 1 + hop.after);
        each.fold(self.max_steps + 1, u32::min)
    }

    pub fn exist(&self) -> bool {
        !self.hops.is_empty()
    }

    pub fn may_pass(&self, rect: Rect, goals: &Goals) -> bool {
        if !self.exist() {
            return false;
        }
        let by_link = self.hops.iter().map(|hop| hop.before + steps_between(hop.exit, rect));
        let before = by_link.fold(steps_between(self.start, rect), u32::min);
        self.max_steps.checked_sub(before).is_some_and(|left| {
            self.steps_by_link(rect) <= left || may_end_within(left, rect, goals, self.reach)
        })
    }
}
