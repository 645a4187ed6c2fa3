//! Where results wait for JavaScript, which reads them through a view before its next call.

use crate::base::error::Result;
use crate::base::memory::{self, Allocated, Growable, RETAINED_BYTES};
use std::cell::RefCell;

/// The address of the first number of a result.
pub type Address = *const f64;

thread_local! {
    static OUTBOX: RefCell<Vec<f64>> = const { RefCell::new(Vec::new()) };
}

/// Replaces the last result with `length` numbers, all of which `write` must set.
pub fn post_with(length: usize, write: impl FnOnce(&mut [f64])) -> Result<Address> {
    OUTBOX.with_borrow_mut(|numbers| {
        fit(numbers, length)?;
        write(&mut numbers[..length]);
        Ok(numbers.as_ptr())
    })
}

#[inline(never)]
pub fn post(values: &[f64]) -> Result<Address> {
    post_with(values.len(), |numbers| numbers.copy_from_slice(values))
}

/// Writes `N` numbers for each item, and returns the room that is left.
pub fn write_each<'a, T, const N: usize>(
    room: &'a mut [f64],
    items: &[T],
    write: impl Fn(&T) -> [f64; N],
) -> &'a mut [f64] {
    let (used, rest) = room.split_at_mut(N * items.len());
    for (numbers, item) in used.as_chunks_mut().0.iter_mut().zip(items) {
        *numbers = write(item);
    }
    rest
}

#[inline(never)]
fn fit(numbers: &mut Vec<f64>, length: usize) -> Allocated {
    if numbers.len() < length || numbers.heap_bytes() > RETAINED_BYTES {
        *numbers = Vec::new();
        *numbers = memory::filled(0.0, length)?;
    }
    Ok(())
}
