//! The questions other than routes. Each checks its arguments, takes a view, and runs an algorithm.

mod check_route;
mod nearest;
mod ranges;
mod raycast;
mod reachability;

pub use check_route::{ROUTE_STRETCH, RouteCheck, RouteOutline};
pub use nearest::NearestOptions;
pub use ranges::{CellCost, FlowTables};
pub use raycast::RayHit;
