//! The cells of some kind that are nearest to a point, by branch and bound over rectangles of cells. It
//! needs no table, and costs by the number of cells that are nearer.
//!
//! Invariant: the points of a rectangle's corners bound those of all its cells, as [`View::layout`]
//! promises. So a rectangle that is passed over holds no cell as near as the best so far.

use super::view::View;
use crate::base::memory::{AllocResult, Growable};
use crate::base::sort::sort_by_key;
use crate::cells::{Island, Layout, Position, Rect};
use crate::geometry::{Bounds, Point};
use crate::search::Node;

const LEAF_CELLS: u32 = 16;

pub struct Nearest {
    /// That of the cells found, and until then the farthest that counts.
    pub distance: f64,
    /// All that are so near, in no order.
    pub nodes: Vec<Node>,
    /// How many more cells may be looked at.
    budget: u32,
}

impl Nearest {
    pub fn within(distance: f64) -> Self {
        Self { distance, nodes: Vec::new(), budget: u32::MAX }
    }

    /// Gives up once going through an island's own cells would have been quicker.
    pub fn worthwhile_for(self, island: Island) -> Self {
        Self { budget: island.size.saturating_mul(8).saturating_add(256), ..self }
    }

    pub fn lowest(&self) -> Option<Node> {
        self.nodes.iter().copied().min()
    }

    pub fn offer(&mut self, node: Node, distance: f64) -> AllocResult {
        if distance < self.distance {
            self.distance = distance;
            self.nodes.clear();
        }
        if distance == self.distance { self.nodes.try_push(node) } else { Ok(()) }
    }

    /// Offers the cells that count and may be near enough to `target`. Returns false if it gave up, or
    /// the map has no cells.
    pub fn scan<V: View>(
        &mut self,
        view: &V,
        target: Point,
        counts: &dyn Fn(Node) -> bool,
    ) -> AllocResult<bool> {
        let Some(&layout) = view.layout() else {
            return Ok(false);
        };
        let scan = Scan { view, layout, target, counts };
        let mut pending = Vec::new();
        for top in (0..layout.height).step_by(layout.face_pitch as usize) {
            let low = Position { x: 0, z: top as i32 };
            let high = low.moved((layout.width as i32 - 1, layout.face_height as i32 - 1), 1);
            for half in halves(Rect { low, high }, true) {
                halves(half, false)
                    .try_for_each(|quarter| pending.try_push(scan.bounded(quarter)))?;
            }
        }
        sort_by_key(&mut pending, |&(bound, _)| -bound);
        while let Some((bound, rect)) = pending.pop() {
            if bound > self.distance {
                continue;
            }
            if rect.width() * rect.height() > LEAF_CELLS {
                let first = pending.len();
                for half in halves(rect, rect.width() > rect.height()) {
                    pending.try_push(scan.bounded(half))?;
                }
                if pending[first].0 < pending[first + 1].0 {
                    pending.swap(first, first + 1);
                }
                continue;
            }
            let Some(left) = self.budget.checked_sub(LEAF_CELLS) else {
                return Ok(false);
            };
            self.budget = left;
            for node in
                rect.cells().map(|cell| layout.node(cell)).filter(|&node| (scan.counts)(node))
            {
                self.offer(node, V::distance(view.point(node) - target))?;
            }
        }
        Ok(true)
    }
}

struct Scan<'a, V> {
    view: &'a V,
    layout: Layout,
    target: Point,
    counts: &'a dyn Fn(Node) -> bool,
}

impl<V: View> Scan<'_, V> {
    /// With the least distance that any of its cells can have.
    #[inline(never)]
    fn bounded(&self, rect: Rect) -> (f64, Rect) {
        let Rect { low, high } = rect;
        let corners = [low, high, Position { x: low.x, ..high }, Position { x: high.x, ..low }];
        let bounds =
            Bounds::of(corners.iter().map(|&corner| self.view.point(self.layout.node(corner))));
        (V::distance(bounds.gap_to(self.target)), rect)
    }
}

/// The two halves, less one that would be empty.
fn halves(rect: Rect, along_x: bool) -> impl Iterator<Item = Rect> {
    let (mut first, mut second) = (rect, rect);
    if along_x {
        second.low.x += rect.width() as i32 / 2;
        first.high.x = second.low.x - 1;
    } else {
        second.low.z += rect.height() as i32 / 2;
        first.high.z = second.low.z - 1;
    }
    [first, second].into_iter().skip(usize::from(second == rect))
}
