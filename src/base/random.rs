//! Seeded random numbers: SplitMix64. Callers replay seeds, so the sequence must never change.

const STRIDE: u64 = 0x9e37_79b9_7f4a_7c15;

/// Mixes a word so that each bit of it decides every bit of the result.
pub fn scramble(word: u64) -> u64 {
    let word = (word ^ word >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let word = (word ^ word >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    word ^ word >> 31
}

pub struct Random(pub u64);

impl Random {
    /// From 0 up to but not including 1.
    pub fn fraction(&mut self) -> f64 {
        self.0 = self.0.wrapping_add(STRIDE);
        (scramble(self.0) >> 11) as f64 / (1u64 << 53) as f64
    }
}
