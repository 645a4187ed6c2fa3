//! What every map of square cells shares: a flat grid, and the six faces of a planet.
//!
//! | File | Holds |
//! | --- | --- |
//! | `types` | Cells, patches, statuses and limits, as callers see them |
//! | `layout` | How cells are numbered as nodes |
//! | `terrain`, `edits`, `save` | What the cells hold, how that changes, and its bytes |
//! | `moves` | Which steps leave and enter a cell, and the [`CellGraph`] trait |
//! | `passability` | Where an agent of one size fits |
//! | `islands`, `island_chunk` | Connected components |
//! | `weight_stats` | The range of the weights |

mod edits;
mod island_chunk;
mod islands;
mod layout;
mod moves;
mod passability;
mod save;
mod terrain;
mod types;
mod weight_stats;

pub use edits::EditListener;
pub use island_chunk::{Island, SIDE as CHUNK_SIDE};
pub use islands::Islands;
pub use layout::{CellAddress, Layout, Position, Rect, border};
pub use moves::{CellGraph, DIRECTIONS, Moves, around};
pub use passability::{Footprint, Passability};
pub use save::{TerrainReader, TerrainWriter, read_layer, read_policy, runs};
pub use terrain::{CellData, CellLayer, Terrain};
pub use types::*;
pub use weight_stats::{WeightStats, WeightStatsTree};
