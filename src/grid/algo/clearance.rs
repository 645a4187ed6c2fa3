//! Whether a disc can follow a clear line. A segment that misses a square comes nearest to it at one
//! of its own ends, or at one of the square's corners.
//!
//! Invariant: the radius is at most half a cell. So only the neighbours of the cells that the line
//! crosses can be in the way, and a step between two centres that cuts no corner always has room.

use super::line_of_sight::LinePoint;
use crate::base::bits::ones;
use crate::cells::{DIRECTIONS, Position};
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
        walls.filter(|&wall| view.layout.contains(wall)).all(|wall| self.passes(wall))
    }

    /// An exact end may lie too near a wall already. The line then only has to come no nearer.
    fn passes(&self, wall: Position) -> bool {
        let (left, top) = (f64::from(wall.x), f64::from(wall.z));
        // `clamp` would bring in the float formatter, for its panic.
        let gap = |end: LinePoint| {
            length(end.x - end.x.max(left).min(left + 1.0), end.z - end.z.max(top).min(top + 1.0))
        };
        let needed = self.radius.min(gap(self.from)).min(gap(self.to)) - ROUNDING;
        let corners = [(0.0, 0.0), (1.0, 0.0), (0.0, 1.0), (1.0, 1.0)];
        corners.iter().all(|(x, z)| self.distance_to(left + x, top + z) >= needed)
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
    match beside.map(|cell| view.layout.node(cell)).map(|node| (node, view.is_open(node))) {
        [(node, true), (_, false)] | [(_, false), (node, true)] => Some(node),
        _ => None,
    }
}
