//! A map as `parseTiled` returns it.

use crate::tilemap::shapes::{Shape, Vertex};
use crate::tilemap::{Orientation, StaggerAxis, StaggerIndex};
use serde::{Serialize, Serializer};
use strum::VariantArray;
use tsify::Tsify;

/// The value of a custom property. Colours and files are strings, and an object is its id.
#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
#[serde(untagged)]
pub enum PropertyValue {
    Flag(bool),
    Number(f64),
    Text(String),
    List(Vec<PropertyValue>),
    Class(Properties),
}

/// Custom properties by name.
#[derive(Clone, Debug, Default, PartialEq, Tsify)]
#[tsify(type = "{ [name: string]: PropertyValue }")]
pub struct Properties(pub Vec<(String, PropertyValue)>);

/// It crosses as a `Map`, in which the last of two equal names wins, and no name is special.
impl Serialize for Properties {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}

/// A Tiled map as plain data, with its groups flattened in file order.
#[derive(Debug, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ParsedTilemap {
    /// In cells. For an infinite map, that of the box around all chunks, or without any, around its objects too.
    pub width: f64,
    /// In cells, as for `width`.
    pub height: f64,
    /// In pixels.
    pub tile_width: f64,
    /// In pixels.
    pub tile_height: f64,
    /// How Tiled draws the cells.
    pub orientation: Orientation,
    /// Tiled's column of the first cell, which is not always 0 on an infinite map.
    pub start_col: f64,
    /// Tiled's row of the first cell.
    pub start_row: f64,
    /// On a staggered or hexagonal map.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub stagger_axis: Option<StaggerAxis>,
    /// On a staggered or hexagonal map.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub stagger_index: Option<StaggerIndex>,
    /// On a hexagonal map, in pixels.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub hex_side_length: Option<f64>,
    /// On an oblique map, the pixels by which each row is shifted along x.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub skew_x: Option<f64>,
    /// On an oblique map, the pixels by which each column is shifted along y.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub skew_y: Option<f64>,
    /// On an isometric map, how far to the right the top corner of Tiled's cell 0, 0 is drawn.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub origin_x: Option<f64>,
    /// Empty if it has none.
    #[tsify(optional)]
    pub class: String,
    /// Its custom properties.
    #[tsify(optional)]
    pub properties: Properties,
    /// In the file's order, with groups flattened.
    pub tile_layers: Vec<TileLayer>,
    /// In the file's order, with groups flattened.
    pub object_layers: Vec<ObjectLayer>,
    /// In the file's order.
    pub tilesets: Vec<Tileset>,
}

/// A layer of tiles. Its visibility and offsets include those of its groups.
#[derive(Debug, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct TileLayer {
    /// As in Tiled.
    pub name: String,
    /// The names of its groups and its own, joined by `/`.
    #[tsify(optional)]
    pub path: String,
    /// Empty if it has none.
    #[tsify(optional)]
    pub class: String,
    /// Its custom properties.
    #[tsify(optional)]
    pub properties: Properties,
    /// Row by row, each cell's gid with its flag bits; 0 for no tile.
    pub data: Vec<u32>,
    /// In cells.
    pub width: f64,
    /// In cells.
    pub height: f64,
    /// Whether it and its groups are shown.
    pub visible: bool,
    /// In pixels, with those of its groups.
    pub offset_x: f64,
    /// In pixels, with those of its groups.
    pub offset_y: f64,
}

/// A layer of objects. Its visibility and offsets include those of its groups.
#[derive(Debug, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ObjectLayer {
    /// As in Tiled.
    pub name: String,
    /// The names of its groups and its own, joined by `/`.
    #[tsify(optional)]
    pub path: String,
    /// Empty if it has none.
    #[tsify(optional)]
    pub class: String,
    /// Its custom properties.
    #[tsify(optional)]
    pub properties: Properties,
    /// In the file's order.
    pub objects: Vec<MapObject>,
    /// Whether it and its groups are shown.
    pub visible: bool,
    /// In pixels, with those of its groups.
    pub offset_x: f64,
    /// In pixels, with those of its groups.
    pub offset_y: f64,
}

/// An object, with its template applied.
#[derive(Debug, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct MapObject {
    /// Tiled's id for it.
    pub id: f64,
    /// Empty if it has none.
    pub name: String,
    /// Its own, or else its template's or its tile's. Empty if it has none.
    #[tsify(optional)]
    pub class: String,
    /// Its tile's, its template's and its own, of which the later win.
    #[tsify(optional)]
    pub properties: Properties,
    /// Of a tile object, with its flag bits.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub gid: Option<u32>,
    /// As saved, without the layer's offset.
    pub x: f64,
    /// As saved, without the layer's offset.
    pub y: f64,
    /// In map pixels, with the layer's offset. `null` for points, text and objects without size.
    #[tsify(type = "Shape | null")]
    pub shape: Option<Shape>,
    /// The template or tileset that the shape depends on, if it could not be had.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub missing_file: Option<String>,
    /// What else kept its shape from being read.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub fault: Option<String>,
}

/// Whether a tile is drawn at its own size, or at the map's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Tsify, VariantArray)]
#[serde(rename_all = "kebab-case")]
pub enum TileRenderSize {
    #[default]
    Tile,
    Grid,
}

/// How a tile fills another size than its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Tsify, VariantArray)]
#[serde(rename_all = "kebab-case")]
pub enum FillMode {
    #[default]
    Stretch,
    PreserveAspectFit,
}

/// A tileset, with what is marked on its tiles.
#[derive(Debug, Default, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Tileset {
    /// The gid of its first tile.
    pub first_gid: u32,
    /// As in Tiled.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub name: Option<String>,
    /// The path of a tileset in a file of its own.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub source: Option<String>,
    /// By local id, each tile that has a class, properties or shapes. Absent if the tileset could not be read.
    // It crosses as a list by rising id.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional, type = "{ [id: number]: Tile }")]
    pub tiles: Option<Vec<Tile>>,
    /// The file that it depends on, if that could not be had.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub missing_file: Option<String>,
    /// What else kept it from being read.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub fault: Option<String>,
    /// Of its images, in pixels. Only if a tile has shapes, as are the next four.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub tile_width: Option<f64>,
    /// As for `tileWidth`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub tile_height: Option<f64>,
    /// By how many pixels its images are shifted when they are drawn.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub offset: Option<Vertex>,
    /// As in Tiled.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub tile_render_size: Option<TileRenderSize>,
    /// As in Tiled.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub fill_mode: Option<FillMode>,
}

/// What is marked on one tile of a tileset.
#[derive(Debug, Default, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Tile {
    /// From 0 within its tileset.
    pub id: u32,
    /// Empty if it has none.
    pub class: String,
    /// Its custom properties.
    pub properties: Properties,
    /// Those drawn in Tiled's collision editor, in pixels from the top left corner of its image.
    pub shapes: Vec<Shape>,
    /// Of its image, if it has shapes and differs from its tileset in size.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub width: Option<f64>,
    /// As for `width`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub height: Option<f64>,
    /// The template that its shapes depend on, if that could not be had.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub missing_file: Option<String>,
    /// What else kept its shapes from being read.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub fault: Option<String>,
}
