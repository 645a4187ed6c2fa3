//! The boundary with JavaScript. Nothing outside this folder touches a JavaScript value.
//!
//! [`codec`] says how data crosses. Each entry point has a folder, in which `records.rs` lists the
//! fields of what crosses, and the other files hold the calls.
//!
//! The TypeScript layer has checked the shape of everything that arrives here and copied it, so no
//! caller's code runs while an object is borrowed.

// A binary of one feature uses only some of the codec.
#![cfg_attr(
    not(all(feature = "grid", feature = "navmesh", feature = "planet")),
    allow(dead_code, unused_imports, unused_macros)
)]

#[cfg(any(feature = "grid", feature = "queries"))]
mod cells;
mod codec;
#[cfg(any(feature = "grid", feature = "navmesh"))]
mod crowd;
#[cfg(any(feature = "bake", feature = "grid", feature = "navmesh", feature = "queries"))]
mod geometry;
#[cfg(feature = "queries")]
mod queries;
#[cfg(any(feature = "bake", feature = "tilemap"))]
mod shapes;
#[cfg(any(feature = "grid", feature = "navmesh", feature = "queries"))]
mod sliced;

#[cfg(feature = "bake")]
mod bake;
#[cfg(feature = "graph")]
mod graph;
#[cfg(feature = "grid")]
mod grid;
#[cfg(feature = "grid-graph")]
mod grid_graph;
#[cfg(feature = "hex")]
mod hex;
#[cfg(feature = "navmesh")]
mod navmesh;
#[cfg(feature = "planet")]
mod planet;
#[cfg(feature = "tilemap")]
mod tilemap;

pub use codec::{connect, reserve_args};
#[cfg(feature = "grid")]
pub use grid::GridCore;

use crate::base::error::Result;
use js_sys::Object;
use wasm_bindgen::prelude::*;

/// The values that the build copies into the JavaScript, so that importing needs no instance.
#[wasm_bindgen]
pub fn constants() -> Result<Object> {
    let constants = Object::new();
    #[cfg(feature = "bake")]
    bake::add_constants(&constants)?;
    #[cfg(any(feature = "grid", feature = "navmesh"))]
    crowd::add_constants(&constants)?;
    #[cfg(feature = "grid")]
    grid::add_constants(&constants)?;
    #[cfg(feature = "grid-graph")]
    grid_graph::add_constants(&constants)?;
    #[cfg(feature = "graph")]
    graph::add_constants(&constants)?;
    #[cfg(feature = "hex")]
    hex::add_constants(&constants)?;
    #[cfg(feature = "navmesh")]
    navmesh::add_constants(&constants)?;
    #[cfg(feature = "planet")]
    planet::add_constants(&constants)?;
    #[cfg(feature = "tilemap")]
    tilemap::add_constants(&constants)?;
    Ok(constants)
}
