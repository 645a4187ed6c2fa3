//! What every kind of map needs: errors, checks, fallible allocation, containers and the save container.

pub mod bits;
pub mod check;
pub mod edit_log;
pub mod error;
pub mod filter;
pub mod jagged_array;
pub mod lru;
pub mod memory;
pub mod palette;
pub mod random;
#[cfg(target_arch = "wasm32")]
mod reserve;
pub mod save;
pub mod sort;
pub mod union_find;
