//! Reads Tiled maps. TMX and JSON become the same tree of elements, which one reader interprets.
//!
//! | Files | Do |
//! | --- | --- |
//! | `files`, `xml`, `json` | Build an `element` tree |
//! | `properties`, `layers` | Read custom properties, and flatten groups |
//! | `tiles`, `decode` | Read tile layers |
//! | `objects`, `tileset`, `tilesets`, `object_layers` | Read shapes, and all that is inherited, within a limit of `work` |
//! | `header`, and this file | Size the map, and put it together |

mod decode;
mod element;
mod files;
mod header;
mod json;
mod layers;
mod object_layers;
mod objects;
mod properties;
mod tiles;
mod tileset;
mod tilesets;
mod types;
mod work;
mod xml;

use crate::base::error::{Error, Result};
use crate::base::memory::Growable;
use files::{FileCache, parse_file};
pub use files::{Resolve, check_source_size};
use header::Header;
use layers::{Layer, LayerKind};
use object_layers::ObjectReader;
use tiles::CellBudget;
use tileset::Context;
use tilesets::Tilesets;
pub use types::*;
use work::Work;

/// `resolve` gives the bytes of the file at a path relative to the map, if there is one.
pub fn parse(source: &[u8], resolve: Resolve) -> Result<ParsedTilemap> {
    let about_map = |error: Error| error.about("The map".into());
    let map = parse_file(source).map_err(about_map)?;
    let header = Header::read(&map).map_err(about_map)?;
    let (mut layers, mut work) = (Vec::new(), Work::default());
    layers::flatten(&Layer::root(&map), "", &mut layers, &mut work)?;
    let layers_of = |kind| layers.iter().filter(move |layer| layer.kind == kind);

    let (projection, mut tilesets) = (&header.projection, Tilesets::of(&map)?);
    let files = &mut FileCache::new(resolve);
    let context = &mut Context { frame: &projection.frame, files, work: &mut work };
    let mut reader = ObjectReader { projection, tilesets: &mut tilesets, context };
    let mut object_layers = Vec::new();
    for layer in layers_of(LayerKind::Objects) {
        object_layers
            .try_push(reader.read_layer(layer).map_err(|error| layer.in_context(error))?)?;
    }

    // Every size is added up before any tile is unpacked.
    let (mut chunks, mut budget) = (None, CellBudget::default());
    for layer in layers_of(LayerKind::Tiles) {
        budget.add_chunks(layer.element, &mut chunks).map_err(|error| layer.in_context(error))?;
    }
    let extent = header.extent(chunks, &object_layers).map_err(about_map)?;
    let is_chunked = header.is_infinite || chunks.is_some();
    let mut budget = CellBudget::default();
    for layer in layers_of(LayerKind::Tiles) {
        let added =
            if is_chunked { budget.add(extent) } else { budget.add_layer(layer.element, extent) };
        added.map_err(|error| layer.in_context(error))?;
    }

    let mut parsed = ParsedTilemap { object_layers, ..header.to_tilemap(&map, extent)? };
    for layer in layers_of(LayerKind::Tiles) {
        let read = tiles::read_layer(layer, extent, is_chunked);
        parsed.tile_layers.try_push(read.map_err(|error| layer.in_context(error))?)?;
    }
    parsed.tilesets = tilesets.finish(context)?;
    Ok(parsed)
}
