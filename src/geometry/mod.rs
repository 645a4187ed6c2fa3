//! Points, edges, triangles, boxes, predicates and BVHs. Nothing here knows of a mesh.
//!
//! Y is up. Whatever ends in `_xz` is measured on the ground plane alone, and "left" is the side on
//! which +z lies, seen along +x. A parameter `t` runs from 0 to 1 along an edge.

// The shared queries use only points, boxes and the BVH.
#![cfg_attr(not(any(feature = "bake", feature = "grid", feature = "navmesh")), allow(dead_code))]

mod bounds;
mod bvh;
mod edge;
mod oriented_bvh;
mod point;
mod predicates;
mod shape;
mod triangle;

pub use bounds::{Bounds, clip_to_half_space};
pub use bvh::Bvh;
pub use edge::{Edge, EdgeEnd, edges};
pub use oriented_bvh::{Capsule, OrientedBvh};
pub use point::{MAX_COORDINATE, Point};
pub use predicates::{
    FLOAT32_NOISE, ROUNDING, closest_point_in_ring, is_convex, is_left_of, is_right_of,
    is_undented, ring_contains,
};
pub use shape::{
    BoxShape, CylinderShape, Prism, PrismShape, VolumeShape, VolumeType, circle_outline,
};
pub use triangle::Triangle;
