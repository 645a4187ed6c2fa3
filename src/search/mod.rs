//! The search kernel: one A* loop, the queues and node stores that it runs on, and the two ways of
//! driving it that every map shares.
//!
//! | File | Holds |
//! | --- | --- |
//! | `astar` | The loop, and the [`Space`] trait through which it sees a map |
//! | `queue`, `bucket_queue`, `heap`, `dial_queue` | The open list |
//! | `store`, `dense_store`, `paged_store` | Each node's cost and parent |
//! | `workspace` | The memory that blocking searches share |
//! | `island_policy` | When a blocking search asks whether its goal can be reached at all |
//! | `sliced` | A search spread over many calls |
//! | `closest` | Where a partial route ends |
//! | `dynamic_dijkstra` | A table of costs that follows edits |
//!
//! The bucket queue and the heap pop in the same order, and both stores hold the same values. So the
//! choice among them changes speed and memory, never an answer.

mod astar;
mod bucket_queue;
mod closest;
mod dense_store;
mod dial_queue;
mod dynamic_dijkstra;
mod heap;
mod island_policy;
mod paged_store;
mod queue;
mod sliced;
mod store;
mod workspace;

pub use astar::{Estimate, Frontier, Progress, Search, Space, UNLIMITED};
pub use bucket_queue::BucketQueue;
pub use closest::ClosestNode;
pub use dense_store::DenseStore;
pub use dial_queue::DialQueue;
pub use dynamic_dijkstra::{CostTable, DynamicDijkstra, Spread};
pub use heap::Heap;
pub use island_policy::{IslandPolicy, IslandSearch};
pub use paged_store::PagedStore;
pub use queue::{Entry, Queue};
pub use sliced::{Resumable, SlicedSearch, Versioned};
pub use store::{NodeState, Store};
pub use workspace::{BlockingSearch, with_dial, with_search};

/// A node of a [`Space`]. Among equally promising nodes, the lowest is expanded first.
pub type Node = u32;
