//! Collider shapes: which cells they cover.

mod canvas;
mod rasterise;
#[cfg(test)]
mod tests;

pub use crate::shapes::*;
pub use canvas::Touching;
pub use rasterise::{Cover, RasterOptions, ThinWalls, rasterise};
