//! The questions other than routes. Each checks its arguments, takes a view, and runs an algorithm.

mod flow_field;
mod live_field;
mod nearest;
mod ranges;
mod raycast;
mod reachability;
mod visibility;

pub use flow_field::{FlowFieldOptions, FlowLinks, FlowTables};
pub use live_field::{FlowChanges, LiveField};
pub use nearest::NearestOptions;
pub use ranges::RangeOptions;
pub use raycast::RayHit;
