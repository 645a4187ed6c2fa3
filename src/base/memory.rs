//! Allocation that reports failure. A failed plain allocation would abort the whole wasm instance.

use super::error::{Error, error};

/// Has no fields, so that passing it up costs a search loop nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OutOfMemory;

pub type AllocResult<T = ()> = Result<T, OutOfMemory>;

impl From<OutOfMemory> for Error {
    #[cold]
    fn from(_: OutOfMemory) -> Self {
        error!(LimitReached, "Memory is used up. Use smaller maps, or fewer of them at once.")
    }
}

/// Fails while the reserve for small allocations is spent.
pub fn check_reserve() -> AllocResult {
    #[cfg(target_arch = "wasm32")]
    if !super::reserve::is_intact() {
        return Err(OutOfMemory);
    }
    Ok(())
}

pub fn appended(mut text: String, more: &str) -> AllocResult<String> {
    check_reserve()?;
    text.try_reserve(more.len()).map_err(|_| OutOfMemory)?;
    text.push_str(more);
    Ok(text)
}

pub fn copied(text: &str) -> AllocResult<String> {
    appended(String::new(), text)
}

pub fn with_capacity<T>(capacity: usize) -> AllocResult<Vec<T>> {
    check_reserve()?;
    let mut values = Vec::new();
    values.try_reserve_exact(capacity).map_err(|_| OutOfMemory)?;
    Ok(values)
}

pub fn filled<T: Clone>(value: T, length: usize) -> AllocResult<Vec<T>> {
    let mut values = with_capacity(length)?;
    values.resize(length, value);
    Ok(values)
}

/// Fills up to `count` more of a list's capacity with zeros, and says whether it was full already.
pub fn zero_some(bytes: &mut Vec<u8>, count: usize) -> bool {
    let before = bytes.len();
    bytes.resize(bytes.capacity().min(before + count), 0);
    bytes.len() == before
}

pub fn collected<T>(items: impl ExactSizeIterator<Item = T>) -> AllocResult<Vec<T>> {
    let mut values = with_capacity(items.len())?;
    values.extend(items);
    Ok(values)
}

/// The most that a reused list keeps between searches.
pub const RETAINED_BYTES: usize = 4 << 20;

pub trait Growable<T> {
    fn make_room(&mut self, additional: usize) -> AllocResult;
    fn try_push(&mut self, value: T) -> AllocResult;
    /// Appends copies of `value` until the list is at least `length` long.
    fn extend_to(&mut self, length: usize, value: T) -> AllocResult
    where
        T: Clone;
    /// Empties the list for reuse, and gives its memory back if one huge job inflated it.
    fn clear_for_reuse(&mut self);
    fn heap_bytes(&self) -> usize;
}

impl<T> Growable<T> for Vec<T> {
    #[inline(never)]
    fn make_room(&mut self, additional: usize) -> AllocResult {
        check_reserve()?;
        self.try_reserve(additional).map_err(|_| OutOfMemory)
    }

    #[inline(always)]
    fn try_push(&mut self, value: T) -> AllocResult {
        // As a loop, this proves to the compiler that `push` has room and needs no second check.
        while self.len() == self.capacity() {
            self.make_room(1)?;
        }
        self.push(value);
        Ok(())
    }

    #[inline(never)]
    fn extend_to(&mut self, length: usize, value: T) -> AllocResult
    where
        T: Clone,
    {
        self.make_room(length.saturating_sub(self.len()))?;
        self.resize(length.max(self.len()), value);
        Ok(())
    }

    fn clear_for_reuse(&mut self) {
        self.clear();
        if self.heap_bytes() > RETAINED_BYTES {
            *self = Vec::new();
        }
    }

    fn heap_bytes(&self) -> usize {
        self.capacity() * size_of::<T>()
    }
}
