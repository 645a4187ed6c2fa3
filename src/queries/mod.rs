//! The queries of hex boards, waypoint graphs and planets, each written once.
//!
//! A map describes itself by two traits. [`View`] gives its nodes and steps as one agent sees them, and
//! [`Map`] says how callers name those nodes. Each file uses only those above it.
//!
//! | File | Holds |
//! | --- | --- |
//! | `options` | What callers pass to every map, and its checked form |
//! | `view` | [`View`], and the nodes that an agent may enter |
//! | `nearest` | The nearest cell of some kind |
//! | `goals`, `astar` | Where a route may end, and the space in which it is searched for |
//! | `dijkstra` | Searches with no goal |
//! | `map` | [`Map`] |
//! | `find_path`, `sliced` | Routes, in one call or over many |
//! | `reach` | `isReachable`, `islandAt` and ranges |
//! | `flow_field` | Flow fields, and their repair after edits |
//! | `cell_caches`, `cell_map` | What maps of cells add: edits, `nearestOpen` and `findPaths` |
//!
//! The square grid has queries of its own. Its strategies, large agents and links need far more of a
//! map than these traits ask, and its standard mode must equal another package to the bit.

mod astar;
mod cell_caches;
mod cell_map;
mod dijkstra;
mod find_path;
mod flow_field;
mod goals;
mod map;
mod nearest;
mod options;
mod reach;
mod sliced;
mod view;

pub use astar::{Objective, RouteSpace};
pub use cell_caches::{CellCaches, CellIslands, OpenCells};
pub use cell_map::{CellMap, CellRoute, NearestCellOptions, RouteBatch, find_paths, nearest_open};
pub use find_path::{find_path, find_path_to_any};
pub use flow_field::{FieldChanges, FieldEntry, FieldOptions, FieldTables, FlowField, NONE};
pub use goals::{Aims, GoalRange};
pub use map::{Map, Outcome};
pub use options::{Agent, AreaFilter, QueryOptions, RouteOptions, Settings};
pub use reach::{is_reachable, island_at, nodes_within};
pub use sliced::{PathSearch, begin_path};
pub use view::{OpenNodes, StepCosts, StepSink, StepsInto, View, Wanted};
