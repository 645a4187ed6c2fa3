//! The lengths of the eight steps around a cell, two at a time, from a table of how far each cell of a
//! face lies from the centre. A table of the lengths themselves would wait longer for memory, so only the
//! few cells beside a seam have one.
//!
//! Invariant: each equals, to the bit, what [`PlanetGraph::length`] gives.

use super::cube::{FACES, FaceCell, from_middle};
use super::graph::{PlanetGraph, UnitVector};
use crate::base::memory::{self, AllocResult, Growable};
use crate::cells::{DIRECTIONS, Position, around};
use crate::search::Node;
use wide::f64x2;

pub struct StepLengths {
    side: u32,
    /// For each cell of any face, what turns its centre on the cube into a unit vector.
    scales: Vec<f64>,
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

impl StepLengths {
    pub fn new(graph: &PlanetGraph) -> AllocResult<Self> {
        let cube = &graph.cube;
        let centre = |x, z| cube.centre(FaceCell { face: 0, at: Position { x, z } });
        let scales = (0..cube.side * cube.side)
            .map(|index| UnitVector::scale_of(centre(index % cube.side, index / cube.side)));
        let borders = (0..4 * FACES as i32 * cube.side).map(|index| {
            let (line, along) = (index / cube.side, index % cube.side);
            let across = line % 2 * (cube.side - 1);
            let (x, z) = if line % 4 < 2 { (along, across) } else { (across, along) };
            BorderSteps::new(graph, FaceCell { face: line as usize / 4, at: Position { x, z } })
        });
        let (scales, borders) = (memory::collected(scales)?, memory::collected(borders)?);
        Ok(Self { side: cube.side as u32, scales, borders })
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
        // The centre along the face's normal, its x and its z. Signs are lost in the squares.
        let side = self.side as i32;
        let (x, z) = from_middle(at, side);
        let [depth, x, z] = [side, x, z].map(|half| f64x2::splat(half.into()));
        let squares = |first: usize| {
            let scales = f64x2::from_array([scales[first], scales[first + 1]]);
            let ((x0, z0), (x1, z1)) = (DIRECTIONS[first], DIRECTIONS[first + 1]);
            let step =
                |one: i32, other: i32| f64x2::from_array([2 * one, 2 * other].map(f64::from));
            let gaps = [
                depth * scale - depth * scales,
                x * scale - (x + step(x0, x1)) * scales,
                z * scale - (z + step(z0, z1)) * scales,
            ];
            [gaps[0] * gaps[0], gaps[1] * gaps[1], gaps[2] * gaps[2]]
        };
        let lengths = |sum: fn([f64x2; 3]) -> f64x2| {
            let two = |first| {
                (sum(squares(first)).sqrt() * f64x2::splat(radius) * f64x2::splat(weight))
                    .to_array()
            };
            let ([a, b], [c, d], [e, f], [g, h]) = (two(0), two(2), two(4), two(6));
            [a, b, c, d, e, f, g, h]
        };
        // Added in the order of the world's x, y and z, so that they round alike.
        match face / 2 {
            0 => lengths(|[depth, x, z]| depth + z + x),
            1 => lengths(|[depth, x, z]| x + depth + z),
            _ => lengths(|[depth, x, z]| x + z + depth),
        }
    }

    pub fn heap_bytes(&self) -> usize {
        self.scales.heap_bytes() + self.borders.heap_bytes()
    }
}
