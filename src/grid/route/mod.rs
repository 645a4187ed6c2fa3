//! Routes from a start to a goal: in one call, in batches, or spread over many steps.

mod batch;
mod check;
mod find_path;
mod objective;
mod options;
mod overlay_search;
mod prepare;
mod request;
mod result;
mod sliced;
mod strategy;

pub use batch::PathBatch;
pub use check::{ROUTE_STRETCH, RouteCheck, RouteOutline};
pub(super) use options::Settings;
pub use options::{GoalSize, SearchMode, SearchOptions, TurnOptions, WorldSearchOptions};
pub(super) use request::Request;
pub use result::Route;
pub use sliced::PathSearch;
