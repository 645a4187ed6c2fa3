//! The triangles that give a polygon its height.

use super::{Bounds, Edge, Point, edges};

#[derive(Clone, Copy)]
pub struct Triangle(pub [Point; 3]);

impl Triangle {
    fn edges(self) -> impl Iterator<Item = Edge> + Clone {
        edges(3, move |index| self.0[index])
    }

    /// Twice the area in XZ. Its sign gives the winding.
    fn signed_area(self) -> f64 {
        let [first, second, third] = self.0;
        (second - first).turn(third - first)
    }

    pub fn flat_area(self) -> f64 {
        self.signed_area().abs() / 2.0
    }

    /// The point at these shares of the two edges from the first corner.
    pub fn at(self, shares: (f64, f64)) -> Point {
        let [first, second, third] = self.0;
        first + (second - first) * shares.0 + (third - first) * shares.1
    }

    /// The point of the triangle that is nearest in XZ: straight above or below, if there is one.
    #[inline(never)]
    pub fn under(self, point: Point) -> Point {
        let [first, second, third] = self.0;
        let (offset, area) = (point - first, self.signed_area());
        let shares = (offset.turn(third - first) / area, (second - first).turn(offset) / area);
        if shares.0 >= 0.0 && shares.1 >= 0.0 && shares.0 + shares.1 <= 1.0 {
            return Point { y: self.at(shares).y, ..point };
        }
        let on_edges = self.edges().map(|edge| edge.flat_nearest(point));
        point.nearest_of(on_edges, Point::flat_distance).unwrap_or(first)
    }

    pub fn meets(self, bounds: &Bounds) -> bool {
        self.0.iter().any(|&corner| bounds.meets(&Bounds::at(corner)))
            || !bounds.clip(self.0).is_empty()
    }

    /// The nearest point in 3D among those inside a box.
    #[inline(never)]
    pub fn nearest_within(self, point: Point, bounds: &Bounds) -> Option<Point> {
        if !bounds.meets(&Bounds::of(self.0)) {
            return None;
        }
        let foot = self.foot_of(point);
        let beneath = self.under(foot);
        if beneath.flat() == foot.flat() && bounds.meets(&Bounds::at(beneath)) {
            return Some(beneath);
        }
        let part = bounds.clip(self.0);
        let on_edges = edges(part.len(), |index| part[index]).map(|edge| edge.nearest(point));
        point.nearest_of(on_edges, Point::distance)
    }

    /// The nearest point of the triangle's plane.
    fn foot_of(self, point: Point) -> Point {
        let (one, other) = (self.0[1] - self.0[0], self.0[2] - self.0[0]);
        let normal = Point {
            x: one.y * other.z - one.z * other.y,
            y: one.z * other.x - one.x * other.z,
            z: one.x * other.y - one.y * other.x,
        };
        let normal = normal.unit();
        point - normal * normal.dot(point - self.0[0])
    }
}
