//! A navigation mesh: convex polygons in 3D, in one piece or in tiles, with off-mesh connections
//! (which the API calls links) between them. Terms follow Recast/Detour.
//!
//! Each part uses only those above it:
//!
//! | Part | What it holds |
//! | --- | --- |
//! | `options` | The filter and limits of a query |
//! | `mesh` | Tiles, polygons, obstacles and off-mesh connections: all that a save holds |
//! | `graph` | The adjacency that is derived from those, and the `View` that algorithms take |
//! | `islands` | Which places lead to which, known without a search for a path |
//! | `drape` | Lays a line on the surface |
//! | `edit_log` | Where the latest commits fell |
//! | `nav_mesh` | [`NavMesh`], which owns the mesh and its graph, and caches islands and HPA* hierarchies |
//! | `edit` | Atomic commits, saves, and meshes from grids |
//! | `path` | A*, HPA*, Polyanya and the funnel. Begin at `path/find.rs` |
//! | `query` | Nearest points, raycasts, walls, random points, listings, and why a trip fails |
//! | `corridor` | Following a path while things move |
//! | `ground` | What a crowd asks of a mesh |

mod corridor;
mod drape;
mod edit;
mod edit_log;
#[cfg(test)]
mod fixtures;
mod graph;
mod ground;
mod islands;
mod mesh;
mod nav_mesh;
mod options;
mod path;
mod query;

pub use crate::geometry::{Bounds, BoxShape, CylinderShape, Point, PrismShape, VolumeShape};
pub use corridor::*;
pub use edit::{Draft, GridCells};
pub use mesh::{
    DetailGeometry, Geometry, LinkOptions, NavMeshOptions, ObstacleInfo, ObstacleOptions,
};
pub use nav_mesh::NavMesh;
pub use options::{NavFilter, PathMode, QueryOptions};
pub use path::{Corners, HierarchySize, Path, PathLink, PathSearch, PathStatus};
pub use query::{
    Explanation, FailureReason, LinkInfo, MeshPoint, NearestPoint, PolygonShape,
    RandomPointOptions, RayEnd, RayResult, SurfaceGeometry, TilePlace, Wall, WallPoint,
};
