//! A name from a fixed list crosses as its index, so no string has to be encoded.

pub fn choice<T: Copy>(choices: &[T], index: Option<u8>) -> Option<T> {
    choices.get(usize::from(index?)).copied()
}
