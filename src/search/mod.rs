//! The one best-first loop, and the queues and node stores that it runs on.
//!
//! The ring and the heap pop in the same order and both stores hold the same values, so the choice among
//! them changes speed and memory, never an answer.

mod dense;
mod dial;
mod heap;
mod kernel;
mod paged;
mod queue;
mod ring;
mod store;
mod workspace;

pub use dense::Dense;
pub use dial::Dial;
pub use heap::Heap;
pub use kernel::{Estimate, Frontier, Progress, Search, Space, UNLIMITED};
pub use paged::Paged;
pub use queue::{Entry, Queue};
pub use ring::Ring;
pub use store::Store;
pub use workspace::{PlainSearch, with_search};

/// A place in a [`Space`]. Among equally promising nodes, the lowest is expanded first.
pub type Node = u32;
