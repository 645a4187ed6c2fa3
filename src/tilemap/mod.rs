//! Levels made in an editor: Tiled files, where their tiles lie, and which cells a shape covers.

mod affine;
mod projection;
pub mod shapes;
mod tile_shapes;
pub mod tiled;

pub use projection::{Frame, Orientation, Projection, StaggerAxis, StaggerIndex};
pub use tile_shapes::{PlacedLayer, PlacedObject, TileArt, place_tile_shapes};

/// The most cells in one map.
pub const MAX_CELLS: usize = 4096 * 4096;
pub const MAX_CELLS_IN_ALL_LAYERS: usize = 4 * MAX_CELLS;

/// The top four bits of a gid say how its tile is flipped and turned.
pub const GID_MASK: u32 = u32::MAX >> 4;

/// The most that shapes may come to where tiles or templates repeat them.
const MAX_VERTICES: usize = 8_000_000;
