//! A map as `parseTiled` returns it.

use crate::tilemap::shapes::Shape;
use serde::Serialize;
use tsify::Tsify;

/// How a map's cells are laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Orientation {
    Orthogonal,
    Isometric,
}

/// A Tiled map as plain data, with its groups flattened in file order.
#[derive(Debug, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ParsedTilemap {
    /// In cells. For an infinite map, that of the box around all chunks.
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
    /// As saved, without the layer's offset.
    pub x: f64,
    /// As saved, without the layer's offset.
    pub y: f64,
    /// With the layer's offset. `null` for points, text, objects without size, and isometric maps.
    #[tsify(type = "Shape | null")]
    pub shape: Option<Shape>,
    /// The template or tileset that the shape depends on, if it could not be had.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub missing_file: Option<String>,
}

/// Where a tileset's gids begin.
#[derive(Debug, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Tileset {
    /// The gid of its first tile.
    pub first_gid: u32,
    /// Of a tileset that is embedded in the map.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub name: Option<String>,
    /// The path of a tileset in a file of its own.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub source: Option<String>,
}
