//! Questions about places on the mesh that need no path.

mod flood;
mod lookup;
mod random;
mod rays;
mod walls;

pub use lookup::{MeshPoint, NearestPoint, PolygonShape};
pub use random::RandomPointOptions;
pub(super) use rays::Track;
pub use rays::{RayEnd, RayResult};
pub use walls::{Wall, WallPoint};
