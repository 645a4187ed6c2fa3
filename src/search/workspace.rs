//! The scratch memory that all blocking searches on all maps share.

use super::{BucketQueue, DenseStore, DialQueue, Frontier, Search};
use crate::base::memory::AllocResult;
use std::cell::RefCell;

/// The fastest pairing, for a search that runs to its end in one call.
pub type BlockingSearch = Search<BucketQueue, DenseStore>;

/// How deep jobs may nest, and still find their scratch kept.
const KEPT: usize = 2;

thread_local! {
    static IDLE: RefCell<[Option<Box<BlockingSearch>>; KEPT]> = const { RefCell::new([const { None }; KEPT]) };
}

/// Lends a shared search to `job`. A job that starts another gets a second one.
pub fn with_search<T>(job: impl FnOnce(&mut BlockingSearch) -> T) -> T {
    let mut search = borrow();
    let outcome = job(&mut search);
    give_back(search);
    outcome
}

fn borrow() -> Box<BlockingSearch> {
    IDLE.with_borrow_mut(|idle| idle.iter_mut().find_map(Option::take)).unwrap_or_default()
}

fn give_back(search: Box<BlockingSearch>) {
    IDLE.with_borrow_mut(|idle| {
        if let Some(place) = idle.iter_mut().rfind(|place| place.is_none()) {
            *place = Some(search);
        }
    });
}

/// Lends the store of `search` to a search on another queue.
pub fn with_dial(
    dial: DialQueue,
    search: &mut BlockingSearch,
    job: impl FnOnce(&mut Search<DialQueue, DenseStore>) -> AllocResult,
) -> AllocResult {
    let mut unsorted = Search::default();
    unsorted.frontier = Frontier { queue: dial, store: std::mem::take(&mut search.frontier.store) };
    let outcome = job(&mut unsorted);
    search.frontier.store = unsorted.frontier.store;
    outcome
}
