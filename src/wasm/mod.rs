//! The boundary with JavaScript. Nothing outside this folder touches a JavaScript value.
//!
//! The TypeScript layer has checked the shape of everything that arrives here and copied it, so no
//! caller's code runs while an object is borrowed.

mod arrays;
mod constants;
mod error;
mod grid;
mod grid_input;
mod grid_options;
mod grid_output;
mod grid_queries;
mod grid_search;
mod outbox;

pub use error::set_error_factory;
pub use grid::GridCore;
