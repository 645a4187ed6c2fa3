//! Axis-aligned bounding boxes (AABBs).

use super::edge::{Edge, edges};
use super::point::Point;
use tsify::Tsify;

/// A box along the axes, by its lowest and highest corner.
#[derive(Clone, Copy, Debug, Tsify)]
pub struct Bounds {
    /// The lowest corner.
    pub min: Point,
    /// The highest corner.
    pub max: Point,
}

impl Bounds {
    pub(crate) const EMPTY: Self = Self {
        min: Point { x: f64::INFINITY, y: f64::INFINITY, z: f64::INFINITY },
        max: Point { x: f64::NEG_INFINITY, y: f64::NEG_INFINITY, z: f64::NEG_INFINITY },
    };

    #[cfg(feature = "navmesh")]
    pub(crate) const ALL: Self = Self { min: Self::EMPTY.max, max: Self::EMPTY.min };

    pub(crate) fn at(point: Point) -> Self {
        Self { min: point, max: point }
    }

    pub(crate) fn of(points: impl IntoIterator<Item = Point>) -> Self {
        points.into_iter().map(Self::at).fold(Self::EMPTY, Self::union)
    }

    pub(crate) fn union(self, other: Self) -> Self {
        let each = |one: Point, other: Point, pick: fn(f64, f64) -> f64| Point {
            x: pick(one.x, other.x),
            y: pick(one.y, other.y),
            z: pick(one.z, other.z),
        };
        Self { min: each(self.min, other.min, f64::min), max: each(self.max, other.max, f64::max) }
    }

    pub(crate) fn expanded(self, margin: Point) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    #[inline(always)]
    pub(crate) fn intersects(&self, other: &Self) -> bool {
        let intersects_along = |axis| {
            (self.min.axis(axis) <= other.max.axis(axis))
                & (other.min.axis(axis) <= self.max.axis(axis))
        };
        intersects_along(0) & intersects_along(1) & intersects_along(2)
    }

    /// How far a point lies outside, along each axis.
    pub fn gap_to(&self, point: Point) -> Point {
        let gap = |axis| {
            let (below, above) =
                (self.min.axis(axis) - point.axis(axis), point.axis(axis) - self.max.axis(axis));
            if below > 0.0 {
                below
            } else if above > 0.0 {
                above
            } else {
                0.0
            }
        };
        [0, 1, 2].map(gap).into()
    }

    /// The largest coordinate in XZ, which is what rounding errors scale with.
    pub fn magnitude(&self) -> f64 {
        self.min.x.abs().max(self.max.x.abs()).max(self.min.z.abs().max(self.max.z.abs()))
    }

    /// The corners of the part of a triangle that lies inside, by Sutherland–Hodgman clipping.
    pub(crate) fn clip(&self, corners: [Point; 3]) -> Vec<Point> {
        let mut ring = corners.to_vec();
        for axis in 0..3 {
            for (limit, sign) in [(self.min.axis(axis), 1.0), (self.max.axis(axis), -1.0)] {
                let depth = |point: Point| sign * (point.axis(axis) - limit);
                if !ring.iter().all(|&corner| depth(corner) >= 0.0) {
                    ring = clip_to_half_space(&ring, &depth);
                }
            }
        }
        ring
    }
}

impl Edge {
    /// Its box in XZ with a margin, at every height.
    #[inline(never)]
    pub fn column(&self, margin: f64) -> Bounds {
        let sorted = |one: f64, other: f64| if one < other { (one, other) } else { (other, one) };
        let (x, z) = (sorted(self.from.x, self.to.x), sorted(self.from.z, self.to.z));
        Bounds {
            min: Point { x: x.0 - margin, y: f64::NEG_INFINITY, z: z.0 - margin },
            max: Point { x: x.1 + margin, y: f64::INFINITY, z: z.1 + margin },
        }
    }
}

/// The part of a convex ring where `depth` is not negative.
#[inline(never)]
pub fn clip_to_half_space(ring: &[Point], depth: &dyn Fn(Point) -> f64) -> Vec<Point> {
    let mut kept = Vec::with_capacity(ring.len() + 1);
    let mut next = ring.first().map_or(0.0, |&first| depth(first));
    for edge in edges(ring.len(), |index| ring[index]) {
        let from = std::mem::replace(&mut next, depth(edge.to));
        if from >= 0.0 {
            kept.push(edge.from);
        }
        if (from >= 0.0) != (next >= 0.0) {
            kept.push(edge.at(from / (from - next)));
        }
    }
    kept
}
