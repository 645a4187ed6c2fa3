//! The lengths of the eight steps around a cell, two at a time, from a table of how far each cell of a
//! face lies from the centre. A table of the lengths themselves would wait longer for memory.
//!
//! Invariant: each equals, to the bit, what [`PlanetGraph::length`](super::graph::PlanetGraph::length) gives.

use super::cube::{Cube, FACES, FaceCell};
use super::graph::UnitVector;
use crate::base::memory::{self, AllocResult, Growable};
use crate::cells::{DIRECTIONS, Position, around};
use wide::f64x2;

pub struct StepLengths {
    side: u32,
    /// For each cell of any face, what turns its centre on the cube into a unit vector.
    scales: Vec<f64>,
    /// For each face and axis.
    frames: [[Frame; 3]; FACES],
}

/// One coordinate of the centres on a face.
struct Frame {
    /// That of the first cell, and from there to each of its neighbours.
    first: f64,
    steps: [f64; 8],
}

impl StepLengths {
    pub fn new(cube: &Cube) -> AllocResult<Self> {
        let centre = |face, (x, z)| cube.centre(FaceCell { face, at: Position { x, z } });
        let scales = (0..cube.side * cube.side)
            .map(|index| UnitVector::scale_of(centre(0, (index % cube.side, index / cube.side))));
        let frames = std::array::from_fn(|face| {
            std::array::from_fn(|axis| {
                let first = centre(face, (0, 0))[axis];
                Frame { first, steps: DIRECTIONS.map(|step| centre(face, step)[axis] - first) }
            })
        });
        Ok(Self { side: cube.side as u32, scales: memory::collected(scales)?, frames })
    }

    /// On the unit sphere, for a cell that is not on the border of its face, in the order of [`DIRECTIONS`].
    #[inline(always)]
    pub fn around(&self, FaceCell { face, at }: FaceCell) -> [f64; 8] {
        let index = at.z as u32 * self.side + at.x as u32;
        let scales = around(index, self.side, |first| {
            let row = &self.scales[first as usize..first as usize + 3];
            [row[0], row[1], row[2]]
        });
        let (frames, scale) = (&self.frames[face], f64x2::splat(self.scales[index as usize]));
        let centre = |Frame { first, steps }: &Frame| {
            f64x2::splat(first + f64::from(at.x) * steps[0] + f64::from(at.z) * steps[2])
        };
        let centre = [centre(&frames[0]), centre(&frames[1]), centre(&frames[2])];
        let two = |first: usize| {
            let pair = |values: &[f64; 8]| f64x2::from_array([values[first], values[first + 1]]);
            let gap = |axis: usize| {
                centre[axis] * scale - (centre[axis] + pair(&frames[axis].steps)) * pair(&scales)
            };
            let (x, y, z) = (gap(0), gap(1), gap(2));
            (x * x + y * y + z * z).sqrt().to_array()
        };
        let ([a, b], [c, d], [e, f], [g, h]) = (two(0), two(2), two(4), two(6));
        [a, b, c, d, e, f, g, h]
    }

    pub fn heap_bytes(&self) -> usize {
        self.scales.heap_bytes()
    }
}
