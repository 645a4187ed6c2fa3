//! Collider shapes: moving them, and which cells they cover.

mod affine;
mod canvas;
mod rasterise;
#[cfg(test)]
mod tests;

pub use crate::shapes::*;
pub use affine::{Affine, bounds_of, capsule_in, transformed};
pub use canvas::Touching;
pub use rasterise::{Cover, RasterOptions, ThinWalls, rasterise};
