//! A bit set that can be read many bits at a time, from any position.

use super::memory::{self, AllocResult, Growable};

/// How many bits of a window are meaningful: a word, less the byte lost to alignment.
pub const WINDOW: u32 = 56;

/// Clear bytes at each end, so that a window may hang over.
const MARGIN: usize = 8;

#[derive(Debug, PartialEq)]
pub struct Bits {
    bytes: Vec<u8>,
}

impl Bits {
    /// A set of `length` clear bits.
    pub fn new(length: usize) -> AllocResult<Self> {
        let bytes = memory::filled(0, length.div_ceil(8) + 2 * MARGIN)?;
        Ok(Self { bytes })
    }

    /// A set with room for `length` bits, of no use until [`clear_some`](Self::clear_some) says so.
    pub fn with_room(length: usize) -> AllocResult<Self> {
        Ok(Self { bytes: memory::with_capacity(length.div_ceil(8) + 2 * MARGIN)? })
    }

    /// Clears up to `count` more bytes of its room, and says whether there were none left.
    pub fn clear_some(&mut self, count: usize) -> bool {
        memory::zero_some(&mut self.bytes, count)
    }

    /// Adds clear bits until there are at least `length`.
    pub fn extend_to(&mut self, length: usize) -> AllocResult {
        self.bytes.extend_to(length.div_ceil(8) + 2 * MARGIN, 0)
    }

    pub fn get(&self, index: u32) -> bool {
        self.bytes[MARGIN + (index / 8) as usize] >> (index % 8) & 1 == 1
    }

    pub fn set(&mut self, index: u32, value: bool) {
        let byte = &mut self.bytes[MARGIN + (index / 8) as usize];
        *byte = *byte & !(1 << (index % 8)) | u8::from(value) << (index % 8);
    }

    /// Sets the `count` bits from `first` on.
    pub fn fill(&mut self, first: u32, count: u32) {
        for done in (0..count).step_by(WINDOW as usize) {
            self.include(first + done, low_bits(WINDOW.min(count - done)));
        }
    }

    /// Sets every bit from `first` on that is set in `window`, which has at most [`WINDOW`] bits.
    pub fn include(&mut self, first: u32, window: u64) {
        let start = MARGIN + (first / 8) as usize;
        let word = self.word(start) | window << (first % 8);
        self.bytes[start..start + 8].copy_from_slice(&word.to_le_bytes());
    }

    /// The bits from `first` upward, with `first` as the lowest.
    pub fn window_from(&self, first: u32) -> u64 {
        self.word(MARGIN + (first / 8) as usize) >> (first % 8)
    }

    /// Clears every bit unless the one `distance` above it is set too.
    pub fn erode(&mut self, distance: u32) {
        let length = 8 * (self.bytes.len() - 2 * MARGIN) as u32;
        for first in (0..length).step_by(8) {
            let above =
                if first + distance < length { self.window_from(first + distance) } else { 0 };
            self.bytes[MARGIN + first as usize / 8] &= above as u8;
        }
    }

    pub fn try_clone(&self) -> AllocResult<Self> {
        Ok(Self { bytes: memory::collected(self.bytes.iter().copied())? })
    }

    pub fn heap_bytes(&self) -> usize {
        self.bytes.heap_bytes()
    }

    fn word(&self, start: usize) -> u64 {
        let mut word = [0; 8];
        word.copy_from_slice(&self.bytes[start..start + 8]);
        u64::from_le_bytes(word)
    }
}

/// A word with its lowest `count` bits set, for a `count` below 64.
pub const fn low_bits(count: u32) -> u64 {
    (1 << count) - 1
}

/// The positions of a word's set bits, lowest first.
pub fn ones(mut word: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        if word == 0 {
            return None;
        }
        let position = word.trailing_zeros();
        word &= word - 1;
        Some(position)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_a_list_of_booleans() {
        let mut random = fastrand::Rng::with_seed(1);
        for length in 1..300 {
            let mut bits = Bits::new(length as usize).unwrap();
            let mut expected = vec![false; 2 * length as usize + 64];
            for _ in 0..6 {
                let (first, cleared) = (random.u32(..length), random.u32(..length));
                let count = random.u32(..=length - first);
                bits.fill(first, count);
                expected[first as usize..][..count as usize].fill(true);
                bits.set(cleared, false);
                expected[cleared as usize] = false;
            }
            let distance = random.u32(..length);
            bits.erode(distance);
            for index in 0..length as usize {
                expected[index] &= expected[index + distance as usize];
            }
            for first in 0..length {
                assert_eq!(bits.get(first), expected[first as usize]);
                let set = (0..WINDOW).filter(|offset| expected[(first + offset) as usize]);
                assert!(ones(bits.window_from(first) & low_bits(WINDOW)).eq(set));
            }
        }
    }
}
