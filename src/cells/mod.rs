//! What every map of cells in rows shares: a flat grid, a hex board, and the six faces of a planet.
//!
//! | File | Holds |
//! | --- | --- |
//! | `types` | Cells, patches, statuses and limits, as callers see them |
//! | `layout` | How cells are numbered as nodes, and the eight directions |
//! | `terrain`, `edits`, `edges`, `save` | What the cells hold, how that changes, and its bytes |
//! | `moves` | Which steps leave and enter a cell, and the [`CellGraph`] trait |
//! | `sides`, `links` | Steps that are closed between neighbours, and further steps between any cells |
//! | `passability` | Where an agent of one size fits |
//! | `islands`, `island_chunk` | Connected components |
//! | `weights`, `weight_stats` | The weights that an agent pays, and their range |
//! | `flow_goals`, `sectors` | What the maps' flow fields share, and their fields of view |

mod edges;
mod edits;
mod flow_goals;
mod island_chunk;
mod islands;
mod layout;
mod links;
mod moves;
mod passability;
mod save;
mod sectors;
mod sides;
mod terrain;
mod types;
mod weight_stats;
mod weights;

pub use edges::{EdgeEdit, require_ends};
pub use edits::EditListener;
pub use flow_goals::FlowGoals;
pub use island_chunk::{Connections, Island, SIDE as CHUNK_SIDE, ThinWalls};
pub use islands::Islands;
pub use layout::{
    CellAddress, DIRECTIONS, Layout, Position, Rect, border, direction_of, directions_within,
};
pub use links::{Link, LinkEnd, LinkIndex, Links};
pub use moves::{CellGraph, Moves, around, relax_around};
pub use passability::{Footprint, Passability};
pub use save::{TerrainReader, TerrainWriter, read_areas, read_policy, read_sides, runs};
pub use sectors::{Lit, Sector};
pub use sides::{ClosedSteps, Sides};
pub use terrain::{CellData, CellLayer, Terrain};
pub use types::*;
pub use weight_stats::{WeightStats, WeightStatsTree};
pub use weights::Weights;
