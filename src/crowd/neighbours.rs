//! A spatial hash (Teschner and others, "Optimized Spatial Hashing for Collision Detection of Deformable
//! Objects", 2003), built anew in each step by a counting sort. Cells along x fall in buckets side by side,
//! so a row of cells is one run of entries.
//!
//! Invariant: a query shows each entry at most once, in an order that follows from the entries alone.

use super::vector::Vector;
use crate::base::memory::{AllocResult, Growable};

const MIN_BUCKETS: usize = 1024;

/// A query looks no farther than this many cells each way, so that its rows never share a bucket.
const MAX_CELLS: i32 = 15;

/// Where a great many stand on one spot, each sees only so many of a row.
const MAX_PER_ROW: usize = 64;

#[derive(Clone, Copy, Default)]
pub struct Entry {
    pub position: Vector,
    pub radius: f32,
    pub index: u32,
}

pub struct Found {
    indices: [u32; 256],
    count: u8,
}

impl Default for Found {
    fn default() -> Self {
        Self { indices: [0; 256], count: 0 }
    }
}

impl Found {
    pub fn take(&mut self) -> &[u32] {
        &self.indices[..usize::from(std::mem::take(&mut self.count))]
    }
}

#[derive(Default)]
pub struct SpatialHash {
    cells_per_unit: f64,
    /// From a bucket to that of the cell in the next row. It is odd, so any line of cells uses all buckets.
    pitch: u32,
    /// Where each bucket begins, and the last one ends.
    starts: Vec<u32>,
    pub entries: Vec<Entry>,
    max_radius: f64,
}

impl SpatialHash {
    pub fn reserve(&mut self, count: usize) -> AllocResult {
        self.starts.clear();
        self.entries.clear();
        self.starts.make_room(bucket_count(count) + 2)?;
        self.entries.make_room(count)
    }

    /// There must be room for the entries.
    pub fn fill(&mut self, cell_size: f64, entries: &[Entry]) {
        self.entries.clear();
        self.max_radius = 0.0;
        if entries.is_empty() {
            return;
        }
        let buckets = bucket_count(entries.len());
        (self.cells_per_unit, self.pitch) = (1.0 / cell_size, buckets.isqrt() as u32 | 1);
        self.starts.clear();
        self.starts.resize(buckets + 2, 0);
        for entry in entries {
            let bucket = self.bucket_of(entry.position);
            self.starts[bucket + 2] += 1;
        }
        for bucket in 2..buckets + 2 {
            self.starts[bucket] += self.starts[bucket - 1];
        }
        self.entries.resize(entries.len(), Entry::default());
        for entry in entries {
            let bucket = self.bucket_of(entry.position);
            self.entries[self.starts[bucket + 1] as usize] = *entry;
            self.starts[bucket + 1] += 1;
            if f64::from(entry.radius) > self.max_radius {
                self.max_radius = entry.radius.into();
            }
        }
    }

    fn cell(&self, coordinate: f64) -> i32 {
        (coordinate * self.cells_per_unit).floor() as i64 as i32
    }

    fn bucket(&self, x: i32, z: i32) -> usize {
        (z as u32).wrapping_mul(self.pitch).wrapping_add(x as u32) as usize
            & (self.starts.len() - 3)
    }

    fn bucket_of(&self, position: Vector) -> usize {
        self.bucket(self.cell(position.x), self.cell(position.z))
    }

    /// Adds the entries that reach into a circle, for as long as there is room. `seed` picks among too many.
    #[inline(always)]
    pub fn find(&self, centre: Vector, radius: f64, seed: u32, found: &mut Found) {
        if self.entries.is_empty() {
            return;
        }
        let reach = radius + self.max_radius;
        let most = f64::from(MAX_CELLS) / self.cells_per_unit;
        let reach = if reach < most { reach } else { most };
        let (x, z) = (self.cell(centre.x - reach), self.cell(centre.z - reach));
        let count =
            |first: i32, last: f64| self.cell(last).wrapping_sub(first).clamp(0, 2 * MAX_CELLS) + 1;
        let (columns, buckets) = (count(x, centre.x + reach) as usize, self.starts.len() - 2);
        for row in 0..count(z, centre.z + reach) {
            let mut first = self.bucket(x, z.wrapping_add(row));
            let mut end = first + columns;
            loop {
                let mut run = &self.entries
                    [self.starts[first] as usize..self.starts[end.min(buckets)] as usize];
                if run.len() > MAX_PER_ROW {
                    run = &run[seed as usize % (run.len() - MAX_PER_ROW + 1)..][..MAX_PER_ROW];
                }
                // Without a branch, since nothing foretells which are inside.
                for entry in run {
                    let reach = radius + f64::from(entry.radius);
                    found.indices[usize::from(found.count)] = entry.index;
                    let is_inside = (entry.position - centre).squared() <= reach * reach;
                    found.count = found.count.saturating_add(is_inside.into());
                }
                if end <= buckets {
                    break;
                }
                (first, end) = (0, end - buckets);
            }
        }
    }

    pub fn heap_bytes(&self) -> usize {
        self.starts.heap_bytes() + self.entries.heap_bytes()
    }
}

fn bucket_count(entries: usize) -> usize {
    (2 * entries).next_power_of_two().max(MIN_BUCKETS)
}

/// The cells round some points, as a bit for each in a pattern that repeats every 256 cells.
pub struct ActiveCells {
    cells_per_unit: f64,
    bits: [u64; 1024],
}

impl Default for ActiveCells {
    fn default() -> Self {
        Self { cells_per_unit: 0.0, bits: [0; 1024] }
    }
}

impl ActiveCells {
    /// It then contains at least all that is within `reach` of these points.
    pub fn mark(&mut self, reach: f64, points: impl Iterator<Item = Vector>) {
        self.cells_per_unit = 1.0 / reach;
        self.bits.fill(0);
        for point in points {
            for step in 0..9 {
                let bit = self.bit(point, [step % 3 - 1, step / 3 - 1]);
                self.bits[bit / 64] |= 1 << (bit % 64);
            }
        }
    }

    pub fn contains(&self, point: Vector) -> bool {
        let bit = self.bit(point, [0, 0]);
        self.bits[bit / 64] >> (bit % 64) & 1 == 1
    }

    fn bit(&self, point: Vector, [across, along]: [i64; 2]) -> usize {
        let cell = |coordinate: f64, step| {
            ((coordinate * self.cells_per_unit).floor() as i64).wrapping_add(step) as u8
        };
        usize::from(cell(point.z, along)) << 8 | usize::from(cell(point.x, across))
    }
}
