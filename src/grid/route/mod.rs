//! Routes from a start to a goal: in one call, in batches, or spread over many steps.

mod batch;
mod goals;
mod options;
mod plain;
mod plan;
mod points;
mod request;
mod sliced;
mod smooth;
mod target;

pub use batch::PathBatch;
pub(super) use options::Settings;
pub use options::{SearchMode, SearchOptions, WorldSearchOptions};
pub use points::Route;
pub(super) use request::Request;
pub use sliced::PathSearch;
