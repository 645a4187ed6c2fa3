//! How a tiled world is cut into squares.

use super::shape::{DEFAULT_WELD, FLOAT32_NOISE, Soup, in_polygon};
use super::space::{Bounds, Edge, FARTHEST, Point};
use crate::base::check;
use crate::base::error::{Result, error};
use tsify::Tsify;

const FARTHEST_TILE: f64 = 1e9;

/// A tile's column and row.
pub type TileKey = (i32, i32);

/// From a tile to the one across each of its borders. The opposite of border `i` is `i ^ 1`.
pub const BORDERS: [TileKey; 4] = [(-1, 0), (1, 0), (0, -1), (0, 1)];

/// What an empty tiled world is made from.
#[derive(Clone, Copy, Debug, Default, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct NavMeshOptions {
    /// The side of a tile in world units, from 0.001.
    pub tile_size: f64,
    /// The lowest corner of tile 0, 0. Default 0, 0.
    #[tsify(optional, type = "{ x: number; z: number }")]
    pub origin: Option<Point>,
    /// The most that two tiles' edges may differ in height, and still join. Default 0.5.
    #[tsify(optional)]
    pub max_step: Option<f64>,
}

#[derive(Clone, Copy)]
pub struct Tiling {
    pub size: f64,
    pub origin: Point,
    pub max_step: f64,
}

pub fn check_key(x: f64, z: f64) -> Result<TileKey> {
    let index = |name, value| check::integer(name, value, -FARTHEST_TILE, FARTHEST_TILE);
    Ok((index("The tile's x", x)? as i32, index("The tile's z", z)? as i32))
}

pub fn beyond(key: TileKey, border: usize) -> TileKey {
    (key.0 + BORDERS[border].0, key.1 + BORDERS[border].1)
}

impl Tiling {
    pub fn new(options: &NavMeshOptions) -> Result<Self> {
        Ok(Self {
            size: check::number("tileSize", options.tile_size, 0.001, FARTHEST)?,
            origin: options.origin.unwrap_or_default().checked("origin")?,
            max_step: check::number("maxStep", options.max_step.unwrap_or(0.5), 0.0, FARTHEST)?,
        })
    }

    /// The tile that holds a point, or one just past the farthest there can be.
    pub fn key_at(&self, point: Point) -> TileKey {
        let index = |offset: f64| {
            (offset / self.size).floor().clamp(-FARTHEST_TILE - 1.0, FARTHEST_TILE + 1.0)
        };
        (index(point.x - self.origin.x) as i32, index(point.z - self.origin.z) as i32)
    }

    /// A tile's square, at every height.
    pub fn square(&self, (x, z): TileKey) -> Bounds {
        let corner =
            |x: i32, y, z: i32| self.origin + Point { x: x.into(), y, z: z.into() } * self.size;
        Bounds { min: corner(x, f64::NEG_INFINITY, z), max: corner(x + 1, f64::INFINITY, z + 1) }
    }

    /// How far from a border a vertex may be, and be meant to lie on it.
    pub fn tolerance(&self, key: TileKey) -> f64 {
        (2.0 * FLOAT32_NOISE * self.square(key).magnitude())
            .max(DEFAULT_WELD)
            .min(self.size / 1000.0)
    }

    /// Moves vertices that are nearly on a border onto it, and refuses polygons that pass one.
    pub fn fit(&self, key: TileKey, soup: &mut Soup) -> Result<()> {
        let (square, tolerance) = (self.square(key), self.tolerance(key));
        let Bounds { min, max } = square;
        let snapped = |value: f64, lines: [f64; 2]| {
            lines.into_iter().find(|line| (value - line).abs() <= tolerance).unwrap_or(value)
        };
        for vertex in &mut soup.vertices {
            (vertex.x, vertex.z) =
                (snapped(vertex.x, [min.x, max.x]), snapped(vertex.z, [min.z, max.z]));
        }
        for polygon in 0..soup.rings.count() {
            let mut corners =
                soup.rings.get(polygon).iter().map(|&vertex| soup.vertices[vertex as usize]);
            if let Some(stray) = corners.find(|&corner| !square.meets(&Bounds::at(corner))) {
                let error = error!(
                    InvalidInput,
                    "its corner (",
                    stray.x,
                    ", ",
                    stray.z,
                    ") is outside the tile, where x is ",
                    min.x,
                    " to ",
                    max.x,
                    " and z is ",
                    min.z,
                    " to ",
                    max.z,
                    ". Vertices are in world coordinates."
                );
                return Err(in_polygon(error, polygon));
            }
        }
        Ok(())
    }

    /// Which of its tile's [`BORDERS`] an edge lies along.
    pub fn border_of(&self, key: TileKey, Edge { from, to }: Edge) -> Option<u8> {
        let Bounds { min, max } = self.square(key);
        let lines = [(0, min.x), (0, max.x), (2, min.z), (2, max.z)];
        let border =
            lines.iter().position(|&(axis, line)| from.axis(axis) == line && to.axis(axis) == line);
        border.map(|border| border as u8)
    }
}
