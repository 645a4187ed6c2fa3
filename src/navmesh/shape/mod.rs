//! One piece of checked geometry: a whole mesh, or a tile. It knows nothing of its neighbours.

mod geometry;
mod mend;

pub use geometry::{DetailGeometry, Geometry};
pub(super) use geometry::{Soup, in_polygon};
pub(super) use mend::{DEFAULT_WELD, FLOAT32_NOISE, ROUNDING, hairline};

use super::space::{Bounds, Edge, Point, Tree, Triangle, edges, holds, nearest_in};
use crate::base::error::Result;
use crate::base::memory::{self, Growable};

pub(super) struct Shape {
    /// Mended. Polygons without area keep their numbers, and are otherwise passed over.
    pub soup: Soup,
    pub weld: f64,
    pub has_area: Vec<bool>,
    /// Each polygon's box, with its detail and a margin for rounding.
    bounds: Vec<Bounds>,
    pub tree: Tree,
    /// For each polygon, the flat area of it and of all before it.
    pub running_areas: Vec<f64>,
}

impl Shape {
    pub fn new(mut soup: Soup, weld: f64) -> Result<Self> {
        let has_area = mend::mend(&mut soup, weld)?;
        let bounds = memory::collected((0..soup.rings.count()).map(|polygon| {
            let corners =
                soup.rings.get(polygon).iter().map(|&vertex| soup.vertices[vertex as usize]);
            let bounds = Bounds::of(corners.chain(soup.detail.get(polygon).iter().copied()));
            bounds.grown(Point::splat(ROUNDING * bounds.magnitude()))
        }))?;
        let tree = Tree::new(&bounds)?;
        let mut shape = Self { soup, weld, has_area, bounds, tree, running_areas: Vec::new() };
        let mut total = 0.0;
        shape.running_areas = memory::collected((0..shape.count()).map(|polygon| {
            total += shape.fan(polygon).map(Triangle::flat_area).sum::<f64>();
            total
        }))?;
        Ok(shape)
    }

    pub fn count(&self) -> usize {
        self.has_area.len()
    }

    /// How far outside a polygon a point may be left by rounding.
    pub fn slack(&self, polygon: usize) -> f64 {
        ROUNDING * self.bounds[polygon].magnitude()
    }

    pub fn edges(&self, polygon: usize) -> impl Iterator<Item = Edge> + Clone {
        let ring = self.soup.rings.get(polygon);
        edges(ring.len(), |index| self.soup.vertices[ring[index] as usize])
    }

    /// Triangles that cover a polygon exactly.
    pub fn fan(&self, polygon: usize) -> impl Iterator<Item = Triangle> + Clone {
        let ring = self.soup.rings.get(polygon);
        let corner = |vertex: u32| self.soup.vertices[vertex as usize];
        let pairs = ring[1..].windows(2).filter(move |_| self.has_area[polygon]);
        pairs.map(move |pair| Triangle([ring[0], pair[0], pair[1]].map(corner)))
    }

    /// The triangles that give a polygon its height.
    pub fn surface(&self, polygon: usize) -> impl Iterator<Item = Triangle> {
        let detail = self.soup.detail.get(polygon).as_chunks().0;
        detail
            .iter()
            .copied()
            .map(Triangle)
            .chain(self.fan(polygon).take_while(|_| detail.is_empty()))
    }

    /// Calls `visit` with each polygon whose box meets this one, unless its area is excluded.
    pub fn near(&self, bounds: &Bounds, excluded: u64, visit: &mut dyn FnMut(usize)) {
        self.tree.near(bounds, &mut |polygon| {
            let is_included = excluded >> self.soup.areas[polygon] & 1 == 0;
            if is_included && self.has_area[polygon] && self.bounds[polygon].meets(bounds) {
                visit(polygon);
            }
        });
    }

    #[inline(never)]
    pub fn holds(&self, polygon: usize, point: Point) -> bool {
        holds(self.edges(polygon), point, self.slack(polygon))
    }

    /// The point with its height set to the surface's.
    #[inline(never)]
    pub fn lay(&self, polygon: usize, point: Point) -> Point {
        let beneath = self.surface(polygon).map(|triangle| triangle.under(point));
        Point { y: point.nearest_of(beneath, Point::flat_distance).unwrap_or(point).y, ..point }
    }

    /// The point of a polygon's surface that is nearest in XZ.
    #[inline(never)]
    pub fn settle(&self, polygon: usize, point: Point) -> Point {
        self.lay(polygon, nearest_in(self.edges(polygon), point, self.slack(polygon)))
    }

    /// The point of a polygon's surface that is nearest in 3D, among those inside a box.
    #[inline(never)]
    pub fn nearest_within(&self, polygon: usize, point: Point, bounds: &Bounds) -> Option<Point> {
        let candidates =
            self.surface(polygon).filter_map(|triangle| triangle.nearest_within(point, bounds));
        Some(self.settle(polygon, point.nearest_of(candidates, Point::distance)?))
    }

    pub fn heap_bytes(&self) -> usize {
        let lists =
            self.has_area.heap_bytes() + self.bounds.heap_bytes() + self.running_areas.heap_bytes();
        self.soup.heap_bytes() + self.tree.heap_bytes() + lists
    }
}
