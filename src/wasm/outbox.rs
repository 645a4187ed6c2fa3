//! Where results wait for JavaScript, which reads them through a view before its next call.

use crate::base::error::Result;
use crate::base::memory::Growable;
use std::cell::RefCell;

/// The address of the first number of a result.
pub type Address = *const f64;

thread_local! {
    static OUTBOX: RefCell<Vec<f64>> = const { RefCell::new(Vec::new()) };
}

/// Replaces the last result with the `length` numbers that `write` appends.
pub fn post_with(length: usize, write: impl FnOnce(&mut Vec<f64>)) -> Result<Address> {
    OUTBOX.with_borrow_mut(|numbers| {
        numbers.clear_for_reuse();
        numbers.make_room(length)?;
        write(numbers);
        debug_assert_eq!(numbers.len(), length);
        Ok(numbers.as_ptr())
    })
}

pub fn post(values: &[f64]) -> Result<Address> {
    post_with(values.len(), |numbers| numbers.extend_from_slice(values))
}
