//! Paths: a search finds a [`Way`] through polygons, which is then pulled tight into points.

mod clusters;
mod cones;
mod find;
mod funnel;
mod opening;
mod outlook;
mod portals;
mod present;
mod request;
mod sliced;
mod straighten;
mod trails;
mod way;

pub use clusters::HierarchySize;
pub use present::{Corners, Path, PathLink, PathStatus};
pub use sliced::PathSearch;
pub(super) use way::{Role, Taut, Way};
