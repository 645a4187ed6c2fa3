//! The core of Wayfinder: every rule and every search, with no JavaScript needed to build or test.
//!
//! Imports run one way: `wasm`, then the maps, then `crowd` and `queries`, then `cells` and `geometry`, then `hierarchy`, then `search`, then `base`.

#[cfg(feature = "bake")]
pub mod bake;
pub mod base;
#[cfg(any(feature = "grid", feature = "queries"))]
pub mod cells;
#[cfg(any(feature = "grid", feature = "navmesh"))]
pub mod crowd;
#[cfg(any(feature = "bake", feature = "grid", feature = "navmesh", feature = "queries"))]
pub mod geometry;
#[cfg(feature = "graph")]
pub mod graph;
#[cfg(feature = "grid")]
pub mod grid;
#[cfg(feature = "grid-graph")]
pub mod grid_graph;
#[cfg(feature = "hex")]
pub mod hex;
#[cfg(any(feature = "navmesh", feature = "planet"))]
pub mod hierarchy;
#[cfg(feature = "navmesh")]
pub mod navmesh;
#[cfg(feature = "planet")]
pub mod planet;
#[cfg(feature = "queries")]
pub mod queries;
pub mod search;
#[cfg(any(feature = "bake", feature = "tilemap"))]
pub mod shapes;
#[cfg(feature = "tilemap")]
pub mod tilemap;
#[cfg(target_arch = "wasm32")]
pub mod wasm;
