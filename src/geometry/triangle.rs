//! Triangles: areas, heights and closest points.

use super::bounds::Bounds;
use super::edge::{Edge, edges};
use super::point::Point;

#[derive(Clone, Copy)]
pub struct Triangle(pub [Point; 3]);

impl Triangle {
    fn edges(self) -> impl Iterator<Item = Edge> + Clone {
        edges(3, move |index| self.0[index])
    }

    /// Twice the area in XZ. Its sign gives the winding.
    fn signed_area(self) -> f64 {
        let [first, second, third] = self.0;
        (second - first).cross_xz(third - first)
    }

    pub fn area_xz(self) -> f64 {
        self.signed_area().abs() / 2.0
    }

    /// The point with these barycentric weights for the second and third corner.
    pub fn at(self, uv: (f64, f64)) -> Point {
        let [first, second, third] = self.0;
        first + (second - first) * uv.0 + (third - first) * uv.1
    }

    /// The point of the triangle that is nearest in XZ: straight above or below, if there is one.
    pub fn closest_point_xz(self, point: Point) -> Point {
        if let Some(y) = self.height_at(point) {
            return Point { y, ..point };
        }
        let on_edges = self.edges().map(|edge| edge.closest_point_xz(point));
        point.nearest_of(on_edges, Point::distance_xz).unwrap_or(self.0[0])
    }

    /// Its height straight above or below a point.
    #[inline(always)]
    pub fn height_at(&self, point: Point) -> Option<f64> {
        let [first, second, third] = self.0;
        let (offset, area) = (point - first, self.signed_area());
        let uv = (offset.cross_xz(third - first) / area, (second - first).cross_xz(offset) / area);
        ((uv.0 >= 0.0) & (uv.1 >= 0.0) & (uv.0 + uv.1 <= 1.0)).then(|| self.at(uv).y)
    }

    /// Whether it lies wholly to one side of a box. A baked polygon may have hundreds of triangles,
    /// and this rules most of them out.
    #[inline(always)]
    pub fn is_beside(&self, &Bounds { min, max }: &Bounds) -> bool {
        let [a, b, c] = &self.0;
        let is_beyond = |[a, b, c]: [f64; 3], low: f64, high: f64| {
            (a < low) & (b < low) & (c < low) | (a > high) & (b > high) & (c > high)
        };
        is_beyond([a.x, b.x, c.x], min.x, max.x)
            || is_beyond([a.z, b.z, c.z], min.z, max.z)
            || is_beyond([a.y, b.y, c.y], min.y, max.y)
    }

    pub fn intersects(self, bounds: &Bounds) -> bool {
        self.0.iter().any(|&corner| bounds.intersects(&Bounds::at(corner)))
            || !bounds.clip(self.0).is_empty()
    }

    /// The nearest point in 3D among those inside a box.
    pub fn nearest_within(self, point: Point, bounds: &Bounds) -> Option<Point> {
        if self.is_beside(bounds) {
            return None;
        }
        let projected = self.project_to_plane(point);
        let beneath = self.closest_point_xz(projected);
        if beneath.xz() == projected.xz() && bounds.intersects(&Bounds::at(beneath)) {
            return Some(beneath);
        }
        let part = bounds.clip(self.0);
        let on_edges = edges(part.len(), |index| part[index]).map(|edge| edge.nearest(point));
        point.nearest_of(on_edges, Point::distance)
    }

    /// The nearest point of the triangle's plane.
    fn project_to_plane(self, point: Point) -> Point {
        let (one, other) = (self.0[1] - self.0[0], self.0[2] - self.0[0]);
        let normal = Point {
            x: one.y * other.z - one.z * other.y,
            y: one.z * other.x - one.x * other.z,
            z: one.x * other.y - one.y * other.x,
        };
        let normal = normal.normalized();
        point - normal * normal.dot(point - self.0[0])
    }
}
