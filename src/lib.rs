//! The core of Wayfinder: every rule and every search, with no JavaScript needed to build or test.
//!
//! Imports run one way: `wasm`, then `grid`, then `search`, then `base`.

pub mod base;
pub mod grid;
pub mod search;
#[cfg(target_arch = "wasm32")]
pub mod wasm;
