//! A map's frame, and its placed tiles, field by field, in the order of `js/tilemap`.

use crate::tilemap::shapes::{CapsuleAxis, RasterOptions, ShapeType, ThinWalls, Touching};
use crate::tilemap::tiled::{FillMode, TileRenderSize};
use crate::tilemap::{
    Frame, GID_MASK, MAX_CELLS, MAX_CELLS_IN_ALL_LAYERS, Orientation, PlacedLayer, PlacedObject,
    StaggerAxis, StaggerIndex, TileArt,
};
use crate::wasm::codec::{OrDefault, TypedArray, constants, decode, enums};
use strum::VariantArray;

constants! {
    maxCells: MAX_CELLS,
    maxCellsInAllLayers: MAX_CELLS_IN_ALL_LAYERS,
    gidMask: GID_MASK,
    shapeTypes: ShapeType::VARIANTS,
    capsuleAxes: CapsuleAxis::VARIANTS,
    touchings: Touching::VARIANTS,
    thinWalls: ThinWalls::VARIANTS,
    orientations: Orientation::VARIANTS,
    staggerAxes: StaggerAxis::VARIANTS,
    staggerIndices: StaggerIndex::VARIANTS,
    renderSizes: TileRenderSize::VARIANTS,
    fillModes: FillMode::VARIANTS,
}

enums!(Touching, ThinWalls, Orientation, StaggerAxis, StaggerIndex, TileRenderSize, FillMode);

decode! {
    Frame {
        width, height, tile_width, tile_height, start_col, start_row, orientation, stagger_axis: OrDefault,
        stagger_index: OrDefault, hex_side_length: OrDefault, skew_x: OrDefault, skew_y: OrDefault, origin_x,
    }
    RasterOptions { touching, thin_walls, subdivide }
    TileArt { gid, size, offset, render_size: OrDefault, fill_mode: OrDefault, shapes }
    PlacedLayer { gids: TypedArray, offset }
    PlacedObject { gid, shape }
}
