//! Geometry with no notion of a mesh.

mod bounds;
mod point;
mod ring;
mod tree;
mod triangle;

pub use bounds::Bounds;
pub use point::{FARTHEST, Point};
pub use ring::{Edge, Hand, edges, holds, nearest_in};
pub use tree::Tree;
pub use triangle::Triangle;
