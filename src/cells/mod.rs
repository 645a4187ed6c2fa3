//! What every map of square cells shares: a flat grid, and the six faces of a planet.
//!
//! | File | Holds |
//! | --- | --- |
//! | `types` | Cells, patches, statuses and limits, as callers see them |
//! | `layout` | How cells are numbered as nodes, and the eight directions |
//! | `terrain`, `edits`, `save` | What the cells hold, how that changes, and its bytes |
//! | `moves` | Which steps leave and enter a cell, and the [`CellGraph`] trait |
//! | `sides`, `links` | Steps that are closed between neighbours, and further steps between any cells |
//! | `passability` | Where an agent of one size fits |
//! | `islands`, `island_chunk` | Connected components |
//! | `weight_stats` | The range of the weights |

mod edits;
mod island_chunk;
mod islands;
mod layout;
mod links;
mod moves;
mod passability;
mod save;
mod sides;
mod terrain;
mod types;
mod weight_stats;

pub use edits::EditListener;
pub use island_chunk::{Connections, Island, SIDE as CHUNK_SIDE};
pub use islands::Islands;
pub use layout::{
    CellAddress, DIRECTIONS, Layout, Position, Rect, border, direction_of, directions_within,
};
pub use links::{Link, LinkEnd, LinkIndex, Links};
pub use moves::{CellGraph, Moves, around};
pub use passability::{Footprint, Passability};
pub use save::{TerrainReader, TerrainWriter, read_layer, read_policy, read_sides, runs};
pub use sides::{ClosedSteps, Sides, check_sides};
pub use terrain::{CellData, CellLayer, Terrain};
pub use types::*;
pub use weight_stats::{WeightStats, WeightStatsTree};
