//! Straight edges, and closed rings of them. A ring has its inside on the left.

use super::Point;

#[derive(Clone, Copy, Debug, Default)]
pub struct Edge {
    pub from: Point,
    pub to: Point,
}

/// An end of an edge, as seen when crossing it outward.
#[derive(Clone, Copy, PartialEq)]
pub enum Hand {
    Right,
    Left,
}

/// `part / whole` within 0 to 1, and 0 if that is no number.
#[inline(always)]
fn clamped_share(part: f64, whole: f64) -> f64 {
    let share = part / whole;
    if share > 1.0 {
        1.0
    } else if share > 0.0 {
        share
    } else {
        0.0
    }
}

impl Edge {
    #[inline(always)]
    pub fn vector(self) -> Point {
        self.to - self.from
    }

    #[inline(always)]
    pub fn at(self, share: f64) -> Point {
        self.from.toward(self.to, share)
    }

    /// How far along the edge comes nearest to a point in XZ.
    #[inline(always)]
    pub fn flat_share(self, point: Point) -> f64 {
        clamped_share(
            self.vector().flat_dot(point - self.from),
            self.vector().flat_dot(self.vector()),
        )
    }

    pub fn flat_nearest(self, point: Point) -> Point {
        self.at(self.flat_share(point))
    }

    #[inline(never)]
    pub fn flat_distance(self, point: Point) -> f64 {
        self.flat_nearest(point).flat_distance(point)
    }

    pub fn nearest(self, point: Point) -> Point {
        self.at(clamped_share(
            self.vector().dot(point - self.from),
            self.vector().dot(self.vector()),
        ))
    }

    /// How far along the edge it meets the line through `origin`, or else its nearer end.
    #[inline(always)]
    pub fn meeting_share(self, origin: Point, direction: Point) -> f64 {
        clamped_share(direction.turn(origin - self.from), direction.turn(self.vector()))
    }

    /// How far along the edge the shortest way between two points touches it, in XZ.
    #[inline(always)]
    pub fn waypoint_share(self, one: Point, other: Point) -> f64 {
        let (along, one, other) = (self.vector(), one - self.from, other - self.from);
        let heights = (along.turn(one).abs(), along.turn(other).abs());
        let blend = clamped_share(heights.0, heights.0 + heights.1);
        let feet = (along.flat_dot(one), along.flat_dot(other));
        clamped_share(feet.0 + (feet.1 - feet.0) * blend, along.flat_dot(along))
    }

    /// Whether a point is on the inner side of the edge's line, by more than `slack`.
    #[inline(always)]
    pub fn faces(self, point: Point, slack: f64) -> bool {
        self.vector().turn(point - self.from) > slack * self.vector().rough_length()
    }

    /// For a point on the edge's line: the end that it lies beyond, unless it is on the edge itself.
    #[inline(never)]
    pub fn end_beside(self, point: Point, slack: f64) -> Option<Hand> {
        let hand = match self.flat_share(point) {
            0.0 => Hand::Right,
            1.0 => Hand::Left,
            _ => return None,
        };
        (self.end(hand).flat_distance(point) > slack).then_some(hand)
    }

    #[inline(always)]
    pub fn end(self, hand: Hand) -> Point {
        if hand == Hand::Right { self.from } else { self.to }
    }

    /// The flat unit vector toward the inside.
    pub fn inward(self) -> Point {
        self.vector().leftward().unit()
    }
}

/// The edges between `count` corners, each given by its index.
pub fn edges(
    count: usize,
    corner: impl Fn(usize) -> Point + Clone,
) -> impl Iterator<Item = Edge> + Clone {
    (0..count).map(move |index| Edge {
        from: corner(index),
        to: corner(if index + 1 == count { 0 } else { index + 1 }),
    })
}

/// Whether a point lies inside a ring in XZ, or within `slack` of it. Rounding can leave a ring
/// very slightly concave, so this counts crossings and does not rely on half planes.
pub fn holds(mut ring: impl Iterator<Item = Edge> + Clone, point: Point, slack: f64) -> bool {
    let passes_beyond = |edge: &Edge| {
        let is_rising = edge.to.z > point.z;
        is_rising != (edge.from.z > point.z)
            && is_rising == (edge.vector().turn(point - edge.from) > 0.0)
    };
    ring.clone().filter(passes_beyond).count() % 2 == 1
        || ring.any(|edge| edge.flat_distance(point) <= slack)
}

/// The point itself if the ring holds it, or else the ring's nearest point in XZ.
pub fn nearest_in(ring: impl Iterator<Item = Edge> + Clone, point: Point, slack: f64) -> Point {
    if holds(ring.clone(), point, slack) {
        return point;
    }
    let candidates = ring.map(|edge| edge.flat_nearest(point));
    point.nearest_of(candidates, Point::flat_distance).unwrap_or(point)
}

impl Point {
    /// The first of the candidates at the least distance.
    pub(crate) fn nearest_of(
        self,
        candidates: impl Iterator<Item = Point>,
        distance: impl Fn(Point, Point) -> f64,
    ) -> Option<Point> {
        candidates.min_by(|one, other| distance(self, *one).total_cmp(&distance(self, *other)))
    }
}
