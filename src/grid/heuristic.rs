//! The distance to the goal over open ground.

use super::DiagonalPolicy;
use super::layout::Position;
use crate::search::Estimate;

/// 80,782 / 195,025 is a convergent of √2 − 1. No fraction with a smaller denominator lies between
/// the two, so on sides of up to 4,096 these integers order distances exactly as the floats do.
const RANK_PER_LONG_SIDE: u32 = 195_025;
const RANK_PER_SHORT_SIDE: u32 = 80_782;

#[derive(Clone, Copy)]
pub struct Metric {
    step_cost: f64,
    /// What each cell of the shorter side adds to the longer one.
    short_side_share: f64,
    short_side_rank: u32,
}

impl Metric {
    /// For straight steps of `step_cost`, and diagonal ones `diagonal_length` times that.
    pub fn new(policy: DiagonalPolicy, step_cost: f64, diagonal_length: f64) -> Self {
        let (short_side_share, short_side_rank) = match policy {
            DiagonalPolicy::Never => (1.0, RANK_PER_LONG_SIDE),
            _ => (diagonal_length - 1.0, RANK_PER_SHORT_SIDE),
        };
        Self { step_cost, short_side_share, short_side_rank }
    }

    /// The order of operations here is part of the contract.
    #[inline(always)]
    pub fn between(&self, from: Position, to: Position) -> Estimate {
        let across = (from.x - to.x).abs();
        let along = (from.z - to.z).abs();
        let long = across.max(along);
        let short = across.min(along);
        Estimate {
            remaining: (f64::from(long) + self.short_side_share * f64::from(short))
                * self.step_cost,
            rank: long as u32 * RANK_PER_LONG_SIDE + short as u32 * self.short_side_rank,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranks_order_every_distance_as_the_floats_do() {
        let metric = Metric::new(DiagonalPolicy::NoCut, 1.35, std::f64::consts::SQRT_2);
        let offsets = (0..4096).flat_map(|x| (0..=x).map(move |z| Position { x, z }));
        let mut estimates: Vec<_> =
            offsets.map(|to| metric.between(Position::default(), to)).collect();
        estimates.sort_unstable_by_key(|estimate| estimate.rank);
        let rises = |pair: &[Estimate]| {
            pair[0].rank < pair[1].rank && pair[0].remaining < pair[1].remaining
        };
        assert!(estimates.windows(2).all(rises));
    }
}
