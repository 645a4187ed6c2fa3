//! Short lists of tables, from the one used last to the one used longest ago.

const MOST_ENTRIES: usize = 32;

/// What each list may hold beside its newest entry.
const MOST_OLDER_BYTES: usize = 256 << 20;

/// Moves the wanted entry to the front. If there is none, makes room for it and returns false.
#[inline]
pub fn promote<T>(
    entries: &mut Vec<T>,
    is_wanted: impl Fn(&T) -> bool,
    heap_bytes: fn(&T) -> usize,
) -> bool {
    if let Some(index) = entries.iter().position(is_wanted) {
        for later in (0..index).rev() {
            entries.swap(later, later + 1);
        }
        return true;
    }
    while entries.len() >= MOST_ENTRIES
        || entries.iter().map(heap_bytes).sum::<usize>() > MOST_OLDER_BYTES
    {
        entries.pop();
    }
    false
}
