//! The lengths of the eight steps around a cell, two at a time, from a table of how far each cell of a
//! face lies from the centre. A table of the lengths themselves would wait longer for memory, so only the
//! few cells beside a seam have one.
//!
//! Invariant: each equals, to the bit, what [`PlanetGraph::length`] gives.

use super::cube::{FACES, FaceCell};
use super::graph::{PlanetGraph, UnitVector};
use crate::base::memory::{self, AllocResult, Growable};
use crate::cells::{DIRECTIONS, Position, around};
use crate::search::Node;
use wide::f64x2;

pub struct StepLengths {
    side: u32,
    /// For each cell of any face, what turns its centre on the cube into a unit vector.
    scales: Vec<f64>,
    /// For each face and axis.
    frames: [[Frame; 3]; FACES],
    /// For each face, its first and last row and its first and last column.
    borders: Vec<BorderSteps>,
}

/// In the order of [`DIRECTIONS`]. Over a corner of the cube there is node 0, which is never open.
#[derive(Default)]
pub struct BorderSteps {
    pub neighbours: [Node; 8],
    pub lengths: [f64; 8],
}

impl BorderSteps {
    fn new(graph: &PlanetGraph, cell: FaceCell) -> Self {
        let (cube, mut steps) = (&graph.cube, Self::default());
        for (direction, &step) in DIRECTIONS.iter().enumerate() {
            if let Some(other) = cube.neighbour(cell, step) {
                steps.neighbours[direction] = cube.node(other);
                steps.lengths[direction] =
                    graph.length(UnitVector::of(cube, cell), UnitVector::of(cube, other));
            }
        }
        steps
    }
}

/// One coordinate of the centres on a face.
struct Frame {
    /// That of the first cell, and what it gains along x and along z.
    first: f64,
    runs: [f64; 2],
    /// From any cell to its neighbours, two at a time.
    steps: [f64x2; 4],
}

impl StepLengths {
    pub fn new(graph: &PlanetGraph) -> AllocResult<Self> {
        let cube = &graph.cube;
        let centre = |face, (x, z)| cube.centre(FaceCell { face, at: Position { x, z } });
        let scales = (0..cube.side * cube.side)
            .map(|index| UnitVector::scale_of(centre(0, (index % cube.side, index / cube.side))));
        let frames = std::array::from_fn(|face| {
            std::array::from_fn(|axis| {
                let first = centre(face, (0, 0))[axis];
                let step = |direction: usize| centre(face, DIRECTIONS[direction])[axis] - first;
                let steps =
                    [0, 2, 4, 6].map(|even| f64x2::from_array([step(even), step(even + 1)]));
                Frame { first, runs: [step(0), step(2)], steps }
            })
        });
        let borders = (0..4 * FACES as i32 * cube.side).map(|index| {
            let (line, along) = (index / cube.side, index % cube.side);
            let across = line % 2 * (cube.side - 1);
            let (x, z) = if line % 4 < 2 { (along, across) } else { (across, along) };
            BorderSteps::new(graph, FaceCell { face: line as usize / 4, at: Position { x, z } })
        });
        let (scales, borders) = (memory::collected(scales)?, memory::collected(borders)?);
        Ok(Self { side: cube.side as u32, scales, frames, borders })
    }

    /// For a cell that is on the border of its face.
    #[inline(always)]
    pub fn on_border(&self, FaceCell { face, at }: FaceCell) -> &BorderSteps {
        let (x, z, side) = (at.x as usize, at.z as usize, self.side as usize);
        let is_in_row = z == 0 || z == side - 1;
        let (line, along) = if is_in_row { (z.min(1), x) } else { (2 + x.min(1), z) };
        &self.borders[(4 * face + line) * side + along]
    }

    /// Each times `weight`, for a cell that is not on the border of its face, in the order of [`DIRECTIONS`].
    #[inline(always)]
    pub fn around(&self, FaceCell { face, at }: FaceCell, radius: f64, weight: f64) -> [f64; 8] {
        let index = at.z as u32 * self.side + at.x as u32;
        let scales = around(index, self.side, |first| {
            let row = &self.scales[first as usize..first as usize + 3];
            [row[0], row[1], row[2]]
        });
        let scale = f64x2::splat(self.scales[index as usize]);
        let frames = &self.frames[face];
        let centre = |Frame { first, runs, .. }: &Frame| {
            f64x2::splat(first + f64::from(at.x) * runs[0] + f64::from(at.z) * runs[1])
        };
        let centre = [centre(&frames[0]), centre(&frames[1]), centre(&frames[2])];
        let two = |pair: usize| {
            let scales = f64x2::from_array([scales[2 * pair], scales[2 * pair + 1]]);
            let gap = |axis: usize| {
                centre[axis] * scale - (centre[axis] + frames[axis].steps[pair]) * scales
            };
            let (x, y, z) = (gap(0), gap(1), gap(2));
            ((x * x + y * y + z * z).sqrt() * f64x2::splat(radius) * f64x2::splat(weight))
                .to_array()
        };
        let ([a, b], [c, d], [e, f], [g, h]) = (two(0), two(1), two(2), two(3));
        [a, b, c, d, e, f, g, h]
    }

    pub fn heap_bytes(&self) -> usize {
        self.scales.heap_bytes() + self.borders.heap_bytes()
    }
}
