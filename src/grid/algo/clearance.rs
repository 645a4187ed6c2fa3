//! Whether a disc can follow a clear line. A segment that misses a square or a thin wall comes nearest to
//! it at one of its own ends, or at one of the other's corners.
//!
//! Invariant: the radius is at most half a cell. So only the neighbours of the cells that the line
//! crosses can be in the way, and a step between two centres that cuts no corner always has room.

use super::line_of_sight::LinePoint;
use crate::base::bits::ones;
use crate::cells::{DIRECTIONS, DiagonalPolicy, Position, Rect, Sides};
use crate::grid::view::View;
use crate::search::Node;

/// In cells. A disc that just fits must not be turned away by rounding.
const ROUNDING: f64 = 1e-10;

/// The ground that a disc passes over, in cells.
#[derive(Clone, Copy)]
pub struct Capsule {
    pub from: LinePoint,
    pub to: LinePoint,
    pub radius: f64,
}

impl Capsule {
    /// The line must be clear.
    pub fn has_room(&self, view: &View) -> bool {
        let mut has_room = true;
        view.trace(self.from, self.to, &mut |node, _| {
            has_room = has_room && self.has_room_at(view, node);
        });
        has_room
    }

    /// Looks around one cell that the line crosses. As for rays, the border does not count.
    pub fn has_room_at(&self, view: &View, node: Node) -> bool {
        if self.radius == 0.0 {
            return true;
        }
        let (here, (_, open)) = (view.layout.position(node), view.moves().leaving_and_open(node));
        let walls =
            ones((!open).into()).map(|direction| here.moved(DIRECTIONS[direction as usize % 8], 1));
        walls.filter(|&wall| view.layout.contains(wall)).all(|wall| self.passes(wall, (1, 1)))
            && self.passes_thin_walls(view, here)
    }

    /// A large agent's cells are those where its square is already clear of them.
    fn passes_thin_walls(&self, view: &View, here: Position) -> bool {
        let Some(sides) = Sides::of(view.terrain).filter(|_| view.passability.footprint.size == 1)
        else {
            return true;
        };
        Rect::of(here).grown(1, 1).clipped_to(view.layout.bounds()).cells().all(|cell| {
            [(0, (1, 0)), (2, (0, 1))].into_iter().all(|(direction, (x, z))| {
                !sides.is_wall(view.layout.node(cell), direction)
                    || self.passes(cell.moved((x, z), 1), (z, x))
            })
        })
    }

    /// For a wall of some size, from the lowest corner of a cell. An exact end may lie too near it
    /// already. The line then only has to come no nearer.
    fn passes(&self, corner: Position, size: (i32, i32)) -> bool {
        let far = corner.moved(size, 1);
        let [left, top, right, bottom] = [corner.x, corner.z, far.x, far.z].map(f64::from);
        // `clamp` would bring in the float formatter, for its panic.
        let gap = |end: LinePoint| {
            length(end.x - end.x.max(left).min(right), end.z - end.z.max(top).min(bottom))
        };
        let needed = self.radius.min(gap(self.from)).min(gap(self.to)) - ROUNDING;
        let corners = [(left, top), (right, top), (left, bottom), (right, bottom)];
        corners.iter().all(|&(x, z)| self.distance_to(x, z) >= needed)
    }

    /// From a point to the line, which has a length if it crosses any cell.
    fn distance_to(&self, x: f64, z: f64) -> f64 {
        let (across, along) = (self.to.x - self.from.x, self.to.z - self.from.z);
        let (x, z) = (x - self.from.x, z - self.from.z);
        let t = ((x * across + z * along) / (across * across + along * along)).clamp(0.0, 1.0);
        length(x - t * across, z - t * along)
    }
}

fn length(x: f64, z: f64) -> f64 {
    (x * x + z * z).sqrt()
}

/// The open cell by which a disc goes round the corner that this step cuts. `None` if it cuts no
/// corner, or squeezes between two.
pub fn way_round(view: &View, from: Node, to: Node) -> Option<Node> {
    let (here, there) = (view.layout.position(from), view.layout.position(to));
    let beside = [Position { x: there.x, ..here }, Position { z: there.z, ..here }];
    let cuts_corners = view.passability.policy == DiagonalPolicy::Always;
    let is_way = |node| (view.walking_cost(from, node) + view.walking_cost(node, to)).is_finite();
    match beside.map(|cell| view.layout.node(cell)).map(|node| (node, cuts_corners && is_way(node)))
    {
        [(node, true), (_, false)] | [(_, false), (node, true)] => Some(node),
        _ => None,
    }
}
