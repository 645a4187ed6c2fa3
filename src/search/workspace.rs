//! The scratch memory that all plain searches on all maps share.

use super::{Dense, Ring, Search};
use std::cell::RefCell;

pub type PlainSearch = Search<Ring, Dense>;

thread_local! {
    static SEARCH: RefCell<Option<Box<PlainSearch>>> = const { RefCell::new(None) };
}

/// Lends the shared search to `job`. A job that starts another gets a second one.
pub fn with_search<T>(job: impl FnOnce(&mut PlainSearch) -> T) -> T {
    let mut search = SEARCH.take().unwrap_or_default();
    let outcome = job(&mut search);
    SEARCH.set(Some(search));
    outcome
}
