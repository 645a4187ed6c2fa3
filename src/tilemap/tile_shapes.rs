//! Puts the shapes that are drawn on tiles wherever those tiles are placed, as Tiled draws their images.

use super::affine::{Affine, transformed};
use super::shapes::{Shape, ShapeBox, Vertex};
use super::tiled::{FillMode, TileRenderSize};
use super::{GID_MASK, MAX_VERTICES, Orientation, Projection};
use crate::base::check;
use crate::base::error::{Result, error};
use crate::base::memory::{self, AllocResult, Growable};
use std::f64::consts::FRAC_PI_3;

const FLIPPED_ACROSS: u32 = 1 << 31;
const FLIPPED_DOWN: u32 = 1 << 30;
/// On a hexagonal map, a turn by 60°. The next bit is one by 120°.
const FLIPPED_DIAGONALLY: u32 = 1 << 29;

/// A tile that has shapes, and how its tileset draws it.
pub struct TileArt {
    /// Without flag bits.
    pub gid: u32,
    pub size: Vertex,
    pub offset: Vertex,
    pub render_size: TileRenderSize,
    pub fill_mode: FillMode,
    /// In the pixels of its image.
    pub shapes: Vec<Shape>,
}

pub struct PlacedLayer {
    /// One for each of the map's cells, with flag bits.
    pub gids: Vec<u32>,
    /// On the screen.
    pub offset: Vertex,
}

pub struct PlacedObject {
    pub gid: u32,
    /// The outline of its image in map pixels, as `parseTiled` gave it.
    pub shape: Shape,
}

impl TileArt {
    /// What one placing counts toward the limit.
    fn vertex_count(&self) -> usize {
        let count = |shape: &Shape| match shape {
            Shape::Polygon(outline) | Shape::Polyline(outline) => outline.vertices.len().max(2),
            Shape::Capsule(_) => 34,
            _ => 2,
        };
        self.shapes.iter().map(count).sum()
    }

    /// From its image to a box of some size with a corner at 0, 0.
    fn drawn_in(&self, size: Vertex, gid: u32, is_hexagonal: bool) -> Affine {
        let mut scale = Vertex { x: size.x / self.size.x, y: size.y / self.size.y };
        if self.fill_mode == FillMode::PreserveAspectFit {
            scale = Vertex { x: scale.x.min(scale.y), y: scale.x.min(scale.y) };
        }
        let sign = |flag: u32| if gid & flag == 0 { 1.0 } else { -1.0 };
        let flips = Affine::scaling(Vertex { x: sign(FLIPPED_ACROSS), y: sign(FLIPPED_DOWN) });
        let mut middle = size.times(0.5).plus(self.offset.scaled(scale));
        let turned = if is_hexagonal {
            let sixths = (gid >> 29 & 1) + 2 * (gid >> 28 & 1);
            flips.then(Affine::rotation(f64::from(sixths) * FRAC_PI_3))
        } else if gid & FLIPPED_DIAGONALLY != 0 {
            // An image that is not square keeps its bottom left corner.
            middle = middle.plus(Vertex { x: 0.5, y: 0.5 }.times(size.y - size.x));
            Affine { x: flips.y, y: flips.x, ..flips }
        } else {
            flips
        };
        let centred = Affine::shift(self.size.times(-0.5)).then(Affine::scaling(scale));
        centred.then(turned).then(Affine::shift(middle))
    }
}

/// Takes the unit square to a tile object's image on the screen.
fn frame_of(shape: &Shape, projection: &Projection) -> Result<Affine> {
    let frame = match shape {
        Shape::Rect(bounds) => Affine::onto(bounds.check()?),
        Shape::Polygon(outline) if outline.vertices.len() == 4 => {
            let corners = outline.placed()?;
            let side = |corner: usize| corners[corner].plus(corners[0].times(-1.0));
            Affine { x: side(1), y: side(3), origin: corners[0] }
        }
        _ => return Err(error!(InvalidInput, "A tile object's shape must have four corners.")),
    };
    Ok(frame.then(projection.to_screen))
}

/// `tiles` are in rising order of gid. The shapes are in map pixels: layer by layer, and then the objects'.
pub fn place_tile_shapes(
    projection: &Projection,
    tiles: &[TileArt],
    layers: &[PlacedLayer],
    objects: &[PlacedObject],
) -> Result<Vec<Shape>> {
    for TileArt { size, offset, .. } in tiles {
        ShapeBox { x: offset.x, y: offset.y, width: size.x, height: size.y, rotation: 0.0 }
            .check()?;
        check::positive("A tile's size", size.x.min(size.y))?;
    }
    let index_of = |gid: u32| tiles.binary_search_by_key(&(gid & GID_MASK), |tile| tile.gid).ok();
    let counts = memory::collected(tiles.iter().map(TileArt::vertex_count))?;
    let gids =
        layers.iter().flat_map(|layer| &layer.gids).chain(objects.iter().map(|object| &object.gid));
    let count: u64 = gids.filter_map(|&gid| index_of(gid)).map(|index| counts[index] as u64).sum();
    if count > MAX_VERTICES as u64 {
        return Err(error!(
            LimitReached,
            "The placed tiles' shapes come to ",
            count as f64,
            " vertices, but the limit is ",
            MAX_VERTICES,
            ". Block whole tiles by a property instead."
        ));
    }

    let (frame, mut shapes) = (&projection.frame, Vec::new());
    let mut place = |tile: &TileArt, size, gid, onto_screen: Affine| -> AllocResult {
        let drawn = tile.drawn_in(size, gid, frame.orientation == Orientation::Hexagonal);
        let map = drawn.then(onto_screen).then(projection.to_map);
        tile.shapes.iter().try_for_each(|shape| shapes.try_push(transformed(shape, map)?))
    };
    for layer in layers {
        for (index, &gid) in layer.gids.iter().enumerate() {
            let Some(tile) = index_of(gid).map(|index| &tiles[index]) else { continue };
            let (col, row) = (index % frame.width as usize, index / frame.width as usize);
            let cell = Vertex { x: frame.start_col + col as f64, y: frame.start_row + row as f64 };
            let size = match tile.render_size {
                TileRenderSize::Tile => tile.size,
                TileRenderSize::Grid => Vertex { x: frame.tile_width, y: frame.tile_height },
            };
            let corner =
                projection.anchor(cell).plus(layer.offset).plus(Vertex { x: 0.0, y: -size.y });
            place(tile, size, gid, Affine::shift(corner))?;
        }
    }
    for PlacedObject { gid, shape } in objects {
        let Some(tile) = index_of(*gid).map(|index| &tiles[index]) else { continue };
        let Affine { x, y, origin } = frame_of(shape, projection)?;
        let size = Vertex { x: x.length(), y: y.length() };
        if size.x.min(size.y) > 0.0 {
            let unit =
                |side: Vertex, length: f64| Vertex { x: side.x / length, y: side.y / length };
            place(tile, size, *gid, Affine { x: unit(x, size.x), y: unit(y, size.y), origin })?;
        }
    }
    Ok(shapes)
}
