//! One piece of checked geometry, with its detail triangles and its BVH: a whole mesh, or a tile.
//! It knows nothing of its neighbours.

use super::soup::PolygonSoup;
use super::tolerance::Tolerance;
use super::weld::{Source, distant_pair, weld_and_orient};
use crate::base::error::Result;
use crate::base::memory::{self, AllocResult, Growable};
use crate::base::sort::sort_by_key;
use crate::geometry::{
    Bounds, Bvh, Capsule, Edge, OrientedBvh, Point, ROUNDING, Triangle, closest_point_in_ring,
    edges, ring_contains,
};

/// Boxes are too loose to search by if, taken together, they cover the polygons this many times.
const MAX_LOOSENESS: f64 = 32.0;

pub struct PolyMesh {
    /// Welded and oriented. Polygons without area keep their numbers, and are otherwise passed
    /// over.
    pub soup: PolygonSoup,
    pub tolerance: Tolerance,
    pub has_area: Vec<bool>,
    /// Each polygon's box, with its detail and a margin for rounding.
    pub bounds: Vec<Bounds>,
    pub bvh: Bvh,
    /// If the boxes are loose, a BVH that fits. Its items are in the order of `bvh`.
    oriented: Option<OrientedBvh>,
    /// For each polygon, the XZ area of it and of all before it.
    pub cumulative_areas: Vec<f64>,
}

impl PolyMesh {
    /// From a caller's polygons. A `weld` is kept as given, and the default suits the values.
    pub fn new(soup: PolygonSoup, weld: Option<f64>) -> Result<Self> {
        let tolerance = match weld {
            Some(weld) => Tolerance { weld, noise: 0.0 },
            None => Tolerance::of(&soup, f64::INFINITY),
        };
        Self::with_tolerance(soup, tolerance, Source::Caller)
    }

    pub fn with_tolerance(
        mut soup: PolygonSoup,
        tolerance: Tolerance,
        source: Source,
    ) -> Result<Self> {
        let has_area = weld_and_orient(&mut soup, tolerance, source)?;
        let bounds = memory::collected((0..soup.rings.count()).map(|polygon| {
            let corners =
                soup.rings.get(polygon).iter().map(|&vertex| soup.vertices[vertex as usize]);
            let bounds = Bounds::of(corners.chain(soup.detail.get(polygon).iter().copied()));
            bounds.expanded(Point::splat(ROUNDING * bounds.magnitude()))
        }))?;
        let bvh = Bvh::new(&bounds)?;
        let mut poly_mesh = Self {
            soup,
            tolerance,
            has_area,
            bounds,
            bvh,
            oriented: None,
            cumulative_areas: Vec::new(),
        };
        let mut total = 0.0;
        poly_mesh.cumulative_areas = memory::collected((0..poly_mesh.count()).map(|polygon| {
            total += poly_mesh.fan(polygon).map(Triangle::area_xz).sum::<f64>();
            total
        }))?;
        let box_area = |&Bounds { min, max }: &Bounds| (max.x - min.x) * (max.z - min.z);
        if poly_mesh.bounds.iter().map(box_area).sum::<f64>() > MAX_LOOSENESS * total {
            poly_mesh.oriented = Some(poly_mesh.oriented_bvh()?);
        }
        Ok(poly_mesh)
    }

    fn oriented_bvh(&self) -> AllocResult<OrientedBvh> {
        let capsules = self.bvh.order.iter().map(|&polygon| {
            let polygon = polygon as usize;
            let (Bounds { min, max }, detail) =
                (self.bounds[polygon], self.soup.detail.get(polygon));
            let corners = self.edges(polygon).map(|edge| edge.from).chain(detail.iter().copied());
            let [from, to] = distant_pair(corners.clone());
            let axis = Edge { from: Point { y: min.y, ..from }, to: Point { y: max.y, ..to } };
            let width = corners.map(|corner| axis.distance_xz(corner)).fold(0.0, f64::max);
            Capsule { axis, radius: width + 2.0 * self.epsilon(polygon) }
        });
        OrientedBvh::new(&memory::collected(capsules)?)
    }

    pub fn count(&self) -> usize {
        self.has_area.len()
    }

    /// How far outside a polygon a point may be left by rounding.
    pub fn epsilon(&self, polygon: usize) -> f64 {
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

    /// Calls `visit` with each polygon that may meet a box, in the order of the BVH, unless its area
    /// is excluded.
    pub fn near(&self, bounds: &Bounds, excluded: u64, visit: &mut dyn FnMut(usize)) {
        let mut offer = |polygon: usize| {
            let is_included = excluded >> self.soup.areas[polygon] & 1 == 0;
            if is_included && self.has_area[polygon] && self.bounds[polygon].intersects(bounds) {
                visit(polygon);
            }
        };
        match self.places_near(bounds) {
            Some(places) => {
                places.iter().for_each(|&place| offer(self.bvh.order[place as usize] as usize))
            }
            None => self.bvh.query(bounds, &mut offer),
        }
    }

    /// The rising places that the oriented BVH gives, if there is one, and memory for them.
    fn places_near(&self, &Bounds { min, max }: &Bounds) -> Option<Vec<u32>> {
        let (oriented, mut places, mut room) = (self.oriented.as_ref()?, Vec::new(), Ok(()));
        let (centre, radius) = ((min + max) * 0.5, min.distance_xz(max) * (0.5 + ROUNDING));
        oriented.query(centre, radius, [min.y, max.y], &mut |place| {
            room = room.and_then(|()| places.try_push(place as u32));
        });
        sort_by_key(&mut places, |&place| place);
        room.ok().map(|()| places)
    }

    pub fn contains(&self, polygon: usize, point: Point) -> bool {
        ring_contains(self.edges(polygon), point, self.epsilon(polygon))
    }

    /// The point with its height set to the surface's.
    pub fn with_surface_height(&self, polygon: usize, point: Point) -> Point {
        // A triangle that comes within rounding of the point beats all that are beside it.
        let epsilon = self.epsilon(polygon);
        let column = Bounds::at(point).expanded(Point { x: epsilon, y: f64::INFINITY, z: epsilon });
        let mut best = (epsilon / 2.0, None);
        for &corners in self.soup.detail.get(polygon).as_chunks().0 {
            if !Triangle(corners).is_beside(&column) {
                let beneath = Triangle(corners).closest_point_xz(point);
                if beneath.distance_xz(point) < best.0 {
                    best = (beneath.distance_xz(point), Some(beneath.y));
                }
            }
        }
        if let Some(y) = best.1 {
            return Point { y, ..point };
        }
        let beneath = self.surface(polygon).map(|triangle| triangle.closest_point_xz(point));
        Point { y: point.nearest_of(beneath, Point::distance_xz).unwrap_or(point).y, ..point }
    }

    /// The point of a polygon's surface that is nearest in XZ.
    pub fn closest_point_on_poly(&self, polygon: usize, point: Point) -> Point {
        self.with_surface_height(
            polygon,
            closest_point_in_ring(self.edges(polygon), point, self.epsilon(polygon)),
        )
    }

    /// The detail triangle of a polygon that a point is over, and its height there. `guess` is tried first.
    pub fn triangle_under(&self, polygon: usize, point: Point, guess: u32) -> Option<(u32, f64)> {
        let detail: &[[Point; 3]] = self.soup.detail.get(polygon).as_chunks().0;
        if detail.is_empty() {
            return self.fan(polygon).find_map(|triangle| Some((0, triangle.height_at(point)?)));
        }
        let under =
            |index: u32| Some((index, Triangle(*detail.get(index as usize)?).height_at(point)?));
        let column = Bounds::at(point).expanded(Point { y: f64::INFINITY, ..Point::default() });
        let near = (0..).zip(detail).filter(|(_, corners)| !Triangle(**corners).is_beside(&column));
        under(guess).or_else(|| near.map(|(index, _)| index).find_map(under))
    }

    pub fn heap_bytes(&self) -> usize {
        let lists = self.has_area.heap_bytes()
            + self.oriented.as_ref().map_or(0, OrientedBvh::heap_bytes)
            + self.bounds.heap_bytes()
            + self.cumulative_areas.heap_bytes();
        self.soup.heap_bytes() + self.bvh.heap_bytes() + lists
    }
}
