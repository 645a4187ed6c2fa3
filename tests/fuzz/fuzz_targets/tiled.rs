//! What both Tiled targets do with an input.

use wayfinder::tilemap::shapes::{RasterOptions, Shape, ThinWalls, Touching, Vertex, rasterise};
use wayfinder::tilemap::tiled::{ParsedTilemap, parse};
use wayfinder::tilemap::*;

/// Parses an input that begins with `first`. What follows a zero byte is every file it refers to.
pub fn exercise(first: u8, input: &[u8]) {
    let mut files = input.splitn(2, |&byte| byte == 0);
    let Some(source) = files.next().filter(|source| source.first() == Some(&first)) else {
        return;
    };
    let other = files.next();
    let Ok(map) = parse(source, &mut |_| Ok(other.map(<[u8]>::to_vec))) else {
        return;
    };
    for layer in &map.tile_layers {
        assert_eq!(layer.data.len() as f64, layer.width * layer.height);
    }

    let frame = frame_of(&map);
    let projection = Projection::new(frame).unwrap();
    let centre = projection.cell_to_pixel(0.0, 0.0).unwrap().unwrap();
    let _ = projection.pixel_to_cell(centre);

    let objects = map.object_layers.iter().flat_map(|layer| &layer.objects);
    let mut shapes: Vec<_> = objects.filter_map(|object| object.shape.clone()).collect();
    shapes.extend(tile_shapes(&map, &projection));
    for (touching, thin_walls, subdivide) in
        [(Touching::Blocked, ThinWalls::Cells, 1.0), (Touching::Open, ThinWalls::Edges, 3.0)]
    {
        let _ = rasterise(&frame, &shapes, RasterOptions { touching, thin_walls, subdivide });
    }
}

/// A small one, laid out as the map is.
fn frame_of(map: &ParsedTilemap) -> Frame {
    Frame {
        width: 8.0,
        height: 8.0,
        tile_width: map.tile_width,
        tile_height: map.tile_height,
        start_col: -3.0,
        start_row: 0.0,
        orientation: map.orientation,
        stagger_axis: map.stagger_axis.unwrap_or_default(),
        stagger_index: map.stagger_index.unwrap_or_default(),
        hex_side_length: map.hex_side_length.unwrap_or_default(),
        skew_x: map.skew_x.unwrap_or_default(),
        skew_y: map.skew_y.unwrap_or_default(),
        origin_x: map.origin_x,
    }
}

/// Places one tile of the map with every set of flags, and in place of each tile object's own.
fn tile_shapes(map: &ParsedTilemap, projection: &Projection) -> Vec<Shape> {
    let mut tiles =
        map.tilesets.iter().flat_map(|set| set.tiles.iter().flatten().map(move |tile| (set, tile)));
    let Some((tileset, tile)) = tiles.find(|(_, tile)| !tile.shapes.is_empty()) else {
        return Vec::new();
    };
    let art = TileArt {
        gid: 1,
        size: Vertex {
            x: tile.width.or(tileset.tile_width).unwrap(),
            y: tile.height.or(tileset.tile_height).unwrap(),
        },
        offset: tileset.offset.unwrap(),
        render_size: tileset.tile_render_size.unwrap(),
        fill_mode: tileset.fill_mode.unwrap(),
        shapes: tile.shapes.clone(),
    };
    let layer = PlacedLayer {
        gids: (0..16).map(|flags| flags << 28 | 1).collect(),
        offset: Vertex::default(),
    };
    let objects = map.object_layers.iter().flat_map(|layer| &layer.objects);
    let objects: Vec<_> = objects
        .filter_map(|object| {
            Some(PlacedObject { gid: object.gid? & !GID_MASK | 1, shape: object.shape.clone()? })
        })
        .collect();
    place_tile_shapes(projection, &[art], &[layer], &objects).unwrap_or_default()
}
