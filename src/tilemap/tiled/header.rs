//! What a map says of itself, and how many cells it spans.

use super::element::Element;
use super::tiles::Extent;
use super::types::{ObjectLayer, ParsedTilemap, Properties};
use crate::base::error::{Result, error};
use crate::base::memory;
use crate::tilemap::affine::bounds_of;
use crate::tilemap::shapes::Vertex;
use crate::tilemap::{Frame, Orientation, Projection, StaggerAxis};

const ORIENTATIONS: [&str; 5] = ["orthogonal", "isometric", "oblique", "staggered", "hexagonal"];

pub struct Header {
    /// With the size that the header states, which on an infinite map may be 0.
    pub projection: Projection,
    pub is_infinite: bool,
}

impl Header {
    pub fn read(map: &Element) -> Result<Self> {
        let kind = map.text("type").unwrap_or(&map.name);
        if !matches!(kind, "map" | "") {
            return Err(error!(
                InvalidInput,
                "it is a ",
                kind.to_owned(),
                ", and not a Tiled map."
            ));
        }
        let is_infinite = map.flag("infinite")?.unwrap_or(false);
        let side = |name| match is_infinite {
            true => Ok(map.integer(name, 0.0, i32::MAX.into())?.unwrap_or(0) as f64),
            false => map.size(name).map(|side| side as f64),
        };
        let mut frame = Frame {
            orientation: map.variant("orientation", &ORIENTATIONS)?,
            width: side("width")?,
            height: side("height")?,
            tile_width: map.size("tilewidth")? as f64,
            tile_height: map.size("tileheight")? as f64,
            ..Frame::default()
        };
        let number = |name| map.number(name).map(Option::unwrap_or_default);
        if frame.is_staggered() {
            frame.stagger_axis = map.variant("staggeraxis", &["x", "y"])?;
            frame.stagger_index = map.variant("staggerindex", &["odd", "even"])?;
            frame.hex_side_length = number("hexsidelength")?;
        } else if frame.orientation == Orientation::Oblique {
            (frame.skew_x, frame.skew_y) = (number("skewx")?, number("skewy")?);
        }
        Ok(Self { projection: Projection::new(frame)?, is_infinite })
    }

    /// `chunks` is the box around all chunks, if there are any.
    pub fn extent(&self, chunks: Option<Extent>, layers: &[ObjectLayer]) -> Result<Extent> {
        let frame = &self.projection.frame;
        let stated =
            Extent { col: 0, row: 0, width: frame.width as i64, height: frame.height as i64 };
        let mut extent = match chunks {
            Some(chunks) => chunks,
            None if self.is_infinite => {
                let stated = (stated.width.min(stated.height) > 0).then_some(stated);
                self.around_objects(stated, layers).unwrap_or(Extent::of_cell(Vertex::default()))
            }
            None => stated,
        };
        // From an even line, so that the stagger index holds for cells that are counted from 0.
        if frame.is_staggered() {
            let (first, count) = match frame.stagger_axis {
                StaggerAxis::X => (&mut extent.col, &mut extent.width),
                StaggerAxis::Y => (&mut extent.row, &mut extent.height),
            };
            (*first, *count) = (*first & !1, *count + (*first & 1));
        }
        extent.cell_count().map(|_| extent)
    }

    fn around_objects(&self, mut extent: Option<Extent>, layers: &[ObjectLayer]) -> Option<Extent> {
        let mut hold = |point| {
            let cell = Extent::of_cell(self.projection.cell_at(point));
            extent = Some(extent.map_or(cell, |extent| extent.around(cell)));
        };
        for layer in layers {
            let offset =
                self.projection.to_map.linear(Vertex { x: layer.offset_x, y: layer.offset_y });
            for object in &layer.objects {
                let Some(shape) = &object.shape else {
                    hold(Vertex { x: object.x, y: object.y }.plus(offset));
                    continue;
                };
                // A shape that ends on a grid line needs no cell beyond it.
                let (mut low, mut high) =
                    (Vertex { x: f64::MAX, y: f64::MAX }, Vertex { x: f64::MIN, y: f64::MIN });
                bounds_of(shape, &mut |Vertex { x, y }| {
                    low = Vertex { x: low.x.min(x), y: low.y.min(y) };
                    high = Vertex { x: high.x.max(x.next_down()), y: high.y.max(y.next_down()) };
                });
                if low.x < f64::MAX {
                    let high = Vertex { x: high.x.max(low.x), y: high.y.max(low.y) };
                    [low, high, Vertex { x: low.x, ..high }, Vertex { x: high.x, ..low }]
                        .into_iter()
                        .for_each(&mut hold);
                }
            }
        }
        extent
    }

    /// With no layers or tilesets yet.
    pub fn to_tilemap(&self, map: &Element, extent: Extent) -> Result<ParsedTilemap> {
        let frame = &self.projection.frame;
        let on = |orientation, value| (frame.orientation == orientation).then_some(value);
        Ok(ParsedTilemap {
            width: extent.width as f64,
            height: extent.height as f64,
            tile_width: frame.tile_width,
            tile_height: frame.tile_height,
            orientation: frame.orientation,
            start_col: extent.col as f64,
            start_row: extent.row as f64,
            stagger_axis: frame.is_staggered().then_some(frame.stagger_axis),
            stagger_index: frame.is_staggered().then_some(frame.stagger_index),
            hex_side_length: on(Orientation::Hexagonal, frame.hex_side_length),
            skew_x: on(Orientation::Oblique, frame.skew_x),
            skew_y: on(Orientation::Oblique, frame.skew_y),
            origin_x: on(Orientation::Isometric, frame.origin_x()),
            class: memory::copied(map.text("class").unwrap_or_default())?,
            properties: Properties::of(map)?,
            tile_layers: Vec::new(),
            object_layers: Vec::new(),
            tilesets: Vec::new(),
        })
    }
}
