//! Finding the place on the mesh that a point means.

use super::shape::{ROUNDING, Shape};
use super::space::{Bounds, Point};
use super::tiles::Tile;

/// A polygon that is no farther than this, straight above or below, is at distance 0.
pub const UNDERFOOT: f64 = 0.5;

#[derive(Clone, Copy)]
pub struct Spot<'a> {
    pub tile: &'a Tile,
    pub polygon: usize,
    pub point: Point,
    pub distance: f64,
}

/// A point, and the box in which to look for the mesh.
pub struct Snap {
    point: Point,
    extent: Point,
    /// A bit for each area to pass over.
    excluded: u64,
}

impl Snap {
    pub fn new(point: Point, extent: Point, excluded: u64) -> Self {
        // With this margin a point that the mesh gave out is on it, even for a box of no size.
        let margin = ROUNDING * (point.rough_length() + point.y.abs());
        Self { point, extent: extent + Point::splat(margin), excluded }
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::at(self.point).grown(self.extent)
    }

    fn each_polygon<'a>(
        &self,
        tiles: &[&'a Tile],
        bounds: &Bounds,
        visit: &mut dyn FnMut(&'a Tile, &Shape, usize),
    ) {
        for &tile in tiles {
            tile.shape
                .near(bounds, self.excluded, &mut |polygon| visit(tile, &tile.shape, polygon));
        }
    }

    /// The polygons straight above or below that are nearest, within `reach`. There are several if
    /// the point is on an edge or a vertex.
    #[inline(never)]
    pub fn in_column<'a>(&self, tiles: &[&'a Tile], reach: f64) -> Vec<Spot<'a>> {
        let reach = reach.min(self.extent.y);
        let column = Bounds::at(self.point).grown(Point { y: reach, ..Point::default() });
        let gap = |spot: &Spot| (spot.point.y - self.point.y).abs();
        let mut spots: Vec<Spot> = Vec::new();
        self.each_polygon(tiles, &column, &mut |tile, shape, polygon| {
            if !shape.holds(polygon, self.point) {
                return;
            }
            let spot = Spot { tile, polygon, point: shape.lay(polygon, self.point), distance: 0.0 };
            let slack = 1000.0 * (shape.slack(polygon) + ROUNDING * spot.point.y.abs());
            match spots.first() {
                _ if gap(&spot) > reach => {}
                Some(best) if (best.point.y - spot.point.y).abs() <= slack => spots.push(spot),
                Some(best) if gap(best) <= gap(&spot) => {}
                _ => spots = vec![spot],
            }
        });
        spots
    }

    /// The nearest place, once for each polygon that it lies on.
    #[inline(never)]
    pub fn nearest<'a>(&self, tiles: &[&'a Tile]) -> Vec<Spot<'a>> {
        let underfoot = self.in_column(tiles, UNDERFOOT);
        if !underfoot.is_empty() {
            return underfoot;
        }
        let bounds = self.bounds();
        let mut best: Option<Spot> = None;
        self.each_polygon(tiles, &bounds, &mut |tile, shape, polygon| {
            let Some(point) = shape.nearest_within(polygon, self.point, &bounds) else {
                return;
            };
            let distance = point.distance(self.point);
            if best.is_none_or(|best| distance < best.distance) {
                best = Some(Spot { tile, polygon, point, distance });
            }
        });
        best.into_iter().collect()
    }
}
