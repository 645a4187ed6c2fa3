//! The grid's algorithms, one to a file. Each takes a [`View`](super::view::View), and knows nothing
//! of the grid, its caches or its callers' options.

pub mod alt;
pub mod astar;
pub mod clearance;
pub mod dijkstra;
pub mod dynamic_dijkstra;
pub mod goals;
pub mod jps;
pub mod line_of_sight;
pub mod link_heuristic;
pub mod nearest_reachable;
pub mod overlay;
pub mod ring_scan;
pub mod shadowcasting;
pub mod smoothing;
pub mod turns;
