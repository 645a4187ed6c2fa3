//! What shadowcasting keeps from row to row, on squares and on hexes: the sectors that are still lit.
//!
//! Invariant: the sectors are apart, in rising order, and each has some width.

use crate::base::memory::{self, AllocResult, Growable};

/// From one slope to a greater one. A slope is columns to the side, for each row of depth.
pub type Sector = (f64, f64);

pub struct Lit {
    sectors: Vec<Sector>,
    spare: Vec<Sector>,
    /// The first and last that there are.
    pub columns: (i32, i32),
}

impl Lit {
    pub fn new(sector: Sector, columns: (i32, i32)) -> AllocResult<Self> {
        Ok(Self { sectors: memory::filled(sector, 1)?, spare: Vec::new(), columns })
    }

    pub fn is_dark(&self) -> bool {
        self.sectors.is_empty()
    }

    /// Shows `shadow_of` each column of a row that is in or beside a sector, and cuts out what it returns.
    /// A later column's shadow must not begin before an earlier one's.
    #[inline(always)]
    pub fn shade(
        &mut self,
        depth: i32,
        mut shadow_of: impl FnMut(i32, Sector) -> Option<Sector>,
    ) -> AllocResult {
        self.spare.clear();
        for &(low, high) in &self.sectors {
            let column_at = |slope: f64| (slope * f64::from(depth)).floor() as i32;
            let mut from = low;
            for column in (column_at(low) - 1).max(self.columns.0)
                ..(column_at(high) + 2).min(self.columns.1) + 1
            {
                if let Some((left, right)) = shadow_of(column, (low, high)) {
                    if from < left && from < high {
                        self.spare.try_push((from, left.min(high)))?;
                    }
                    from = from.max(right);
                }
            }
            if from < high {
                self.spare.try_push((from, high))?;
            }
        }
        std::mem::swap(&mut self.sectors, &mut self.spare);
        Ok(())
    }
}
