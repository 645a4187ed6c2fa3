//! A small LRU (least recently used) cache of tables, bounded in entries and in bytes.
//!
//! Invariant: entries run from the one used last to the one used longest ago, and the one that was
//! just asked for is never evicted, however large it is.

use super::memory::AllocResult;

const MAX_ENTRIES: usize = 32;
/// What a cache may hold beside its newest entry.
const MAX_OLDER_BYTES: usize = 512 << 20;

/// A table that knows its size.
pub trait HeapBytes {
    fn heap_bytes(&self) -> usize;
}

pub struct Lru<T> {
    entries: Vec<T>,
}

impl<T> Default for Lru<T> {
    fn default() -> Self {
        Self { entries: Vec::new() }
    }
}

impl<T: HeapBytes> Lru<T> {
    /// The wanted entry. If there is none, old ones are evicted before `build` takes its memory.
    pub fn get_or_build(
        &mut self,
        is_wanted: impl Fn(&T) -> bool,
        build: impl FnOnce() -> AllocResult<T>,
    ) -> AllocResult<&mut T> {
        let index = match self.entries.iter().position(is_wanted) {
            Some(index) => index,
            None => {
                while self.entries.len() >= MAX_ENTRIES || self.heap_bytes() > MAX_OLDER_BYTES {
                    self.entries.pop();
                }
                self.entries.push(build()?);
                self.entries.len() - 1
            }
        };
        for earlier in (0..index).rev() {
            self.entries.swap(earlier, earlier + 1);
        }
        Ok(&mut self.entries[0])
    }

    /// Every entry, for catching up with an edit. It does not count as a use.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.entries.iter_mut()
    }

    pub fn clear(&mut self) {
        self.entries.clear();
    }

    pub fn heap_bytes(&self) -> usize {
        self.entries.iter().map(T::heap_bytes).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::memory::OutOfMemory;

    /// A key, and the bytes that it claims.
    impl HeapBytes for (usize, usize) {
        fn heap_bytes(&self) -> usize {
            self.1
        }
    }

    /// Says whether the entry had to be built.
    fn misses(cache: &mut Lru<(usize, usize)>, key: usize, bytes: usize) -> bool {
        let mut was_built = false;
        let build = || {
            was_built = true;
            Ok((key, bytes))
        };
        assert_eq!(cache.get_or_build(|entry| entry.0 == key, build).unwrap().0, key);
        was_built
    }

    #[test]
    fn the_entry_used_longest_ago_is_evicted() {
        let cache = &mut Lru::default();
        assert!((0..MAX_ENTRIES).all(|key| misses(cache, key, 1)));
        assert!(!misses(cache, 0, 1));
        assert!(misses(cache, MAX_ENTRIES, 1));
        assert!(!misses(cache, 0, 1));
        assert!(misses(cache, 1, 1));
    }

    #[test]
    fn a_huge_entry_stays_until_another_is_built() {
        let cache = &mut Lru::default();
        assert!(misses(cache, 0, MAX_OLDER_BYTES + 1));
        assert!(!misses(cache, 0, 0));
        assert!(misses(cache, 1, 5));
        assert_eq!(cache.heap_bytes(), 5);
    }

    #[test]
    fn a_failed_build_adds_nothing() {
        let cache = &mut Lru::default();
        misses(cache, 0, 7);
        assert!(cache.get_or_build(|_| false, || Err(OutOfMemory)).is_err());
        assert!(!misses(cache, 0, 7));
        assert_eq!(cache.heap_bytes(), 7);
    }
}
