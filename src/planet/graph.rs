//! The planet as a graph for one agent: which steps may be taken, across seams too, and what they cost.

use super::PlanetConfig;
use super::cube::{Cube, FaceCell};
use crate::base::bits::Bits;
use crate::cells::{CellGraph, DIRECTIONS, Layout, Moves, Weights};
use crate::search::Node;

/// A point on the unit sphere.
#[derive(Clone, Copy)]
pub struct UnitVector(pub [f64; 3]);

impl UnitVector {
    #[inline(always)]
    pub fn of(cube: &Cube, face_cell: FaceCell) -> Self {
        let [x, y, z] = cube.centre(face_cell);
        let scale = Self::scale_of([x, y, z]);
        Self([x * scale, y * scale, z * scale])
    }

    #[inline(always)]
    pub fn scale_of([x, y, z]: [f64; 3]) -> f64 {
        1.0 / (x * x + y * y + z * z).sqrt()
    }

    /// The straight distance.
    pub fn chord_to(self, other: Self) -> f64 {
        let gap = |axis: usize| self.0[axis] - other.0[axis];
        (gap(0) * gap(0) + gap(1) * gap(1) + gap(2) * gap(2)).sqrt()
    }
}

#[derive(Clone, Copy)]
pub struct PlanetGraph<'a> {
    pub cube: Cube,
    pub radius: f64,
    pub open: &'a Bits,
    pub weights: Weights<'a>,
    on_face: Moves<'a>,
}

impl<'a> PlanetGraph<'a> {
    #[inline(always)]
    pub fn new(config: &PlanetConfig, cube: Cube, open: &'a Bits, weights: Weights<'a>) -> Self {
        let on_face = Moves::new(open, cube.layout.stride, config.diagonal);
        Self { cube, radius: config.radius, open, weights, on_face }
    }

    /// A bit for each direction in which a step may enter a cell.
    #[inline(always)]
    pub fn moves(&self, node: Node, face_cell: FaceCell) -> u8 {
        if self.cube.is_on_border(face_cell) {
            self.moves_on_border(face_cell)
        } else {
            self.on_face.leaving(node)
        }
    }

    #[inline(never)]
    fn moves_on_border(&self, face_cell: FaceCell) -> u8 {
        self.on_face.among(|direction| {
            let next = self.cube.neighbour(face_cell, DIRECTIONS[direction as usize]);
            next.is_some_and(|next| self.open.get(self.cube.node(next)))
        })
    }

    /// The same as [`moves`](Self::moves), given the cell's neighbours.
    #[inline(always)]
    pub fn moves_among(&self, neighbours: &[Node; 8]) -> u8 {
        self.on_face.among(|direction| self.open.get(neighbours[direction as usize]))
    }

    pub fn length(&self, from: UnitVector, to: UnitVector) -> f64 {
        from.chord_to(to) * self.radius
    }
}

impl CellGraph for PlanetGraph<'_> {
    fn layout(&self) -> &Layout {
        &self.cube.layout
    }

    fn neighbour(&self, node: Node, direction: u32) -> Option<Node> {
        let next = self.cube.neighbour(self.cube.face_cell(node), DIRECTIONS[direction as usize]);
        next.map(|next| self.cube.node(next))
    }

    fn leaving(&self, node: Node) -> u8 {
        if self.open.get(node) { self.moves(node, self.cube.face_cell(node)) } else { 0 }
    }

    fn entering(&self, node: Node) -> u8 {
        self.leaving(node)
    }

    fn is_symmetric(&self) -> bool {
        true
    }

    fn weight(&self, node: Node) -> f64 {
        self.weights.at(node)
    }

    fn step_cost(&self, from: Node, to: Node, _: u32) -> f64 {
        let unit_vector = |node| UnitVector::of(&self.cube, self.cube.face_cell(node));
        self.weight(to) * self.length(unit_vector(from), unit_vector(to))
    }
}
