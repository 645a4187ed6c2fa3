//! The planet's terrain as a surface: which steps may be taken, and what they cost.

use super::PlanetConfig;
use super::cube::{Cube, Site};
use crate::grid::layout::Layout;
use crate::grid::moves::{DIRECTIONS, Moves};
use crate::grid::squares::Surface;
use crate::grid::terrain::Terrain;
use crate::search::Node;

/// A point on the unit sphere.
#[derive(Clone, Copy)]
pub struct Bearing(pub [f64; 3]);

impl Bearing {
    #[inline(always)]
    pub fn of(cube: &Cube, site: Site) -> Self {
        let [x, y, z] = cube.centre(site);
        let scale = 1.0 / (x * x + y * y + z * z).sqrt();
        Self([x * scale, y * scale, z * scale])
    }

    /// The straight distance.
    #[inline(always)]
    pub fn chord_to(self, other: Self) -> f64 {
        let gap = |axis: usize| self.0[axis] - other.0[axis];
        (gap(0) * gap(0) + gap(1) * gap(1) + gap(2) * gap(2)).sqrt()
    }
}

#[derive(Clone, Copy)]
pub struct Globe<'a> {
    pub cube: Cube,
    pub radius: f64,
    terrain: &'a Terrain,
    on_face: Moves<'a>,
}

impl<'a> Globe<'a> {
    pub fn new(config: &PlanetConfig, terrain: &'a Terrain) -> Self {
        Self {
            cube: Cube::over(terrain.layout),
            radius: config.radius,
            terrain,
            on_face: Moves::new(&terrain.open, terrain.layout.stride, config.diagonal),
        }
    }

    /// A bit for each direction in which a step may enter a cell.
    #[inline(always)]
    pub fn moves(&self, node: Node, site: Site) -> u8 {
        if self.cube.is_on_rim(site) { self.moves_on_rim(site) } else { self.on_face.leaving(node) }
    }

    #[inline(never)]
    fn moves_on_rim(&self, site: Site) -> u8 {
        self.on_face.among(|direction| {
            let next = self.cube.neighbour(site, DIRECTIONS[direction as usize]);
            next.is_some_and(|next| self.terrain.open.get(self.cube.node(next)))
        })
    }

    #[inline(always)]
    pub fn price(&self, entered: Node, from: Bearing, to: Bearing) -> f64 {
        self.weight(entered) * (from.chord_to(to) * self.radius)
    }
}

impl Surface for Globe<'_> {
    fn layout(&self) -> &Layout {
        &self.cube.layout
    }

    fn neighbour(&self, node: Node, direction: u32) -> Option<Node> {
        let next = self.cube.neighbour(self.cube.site(node), DIRECTIONS[direction as usize]);
        next.map(|next| self.cube.node(next))
    }

    fn exits(&self, node: Node) -> u8 {
        if self.terrain.open.get(node) { self.moves(node, self.cube.site(node)) } else { 0 }
    }

    #[inline(always)]
    fn weight(&self, node: Node) -> f64 {
        self.terrain.weights.get(node)
    }

    fn step_cost(&self, from: Node, to: Node, _: u32) -> f64 {
        let bearing = |node| Bearing::of(&self.cube, self.cube.site(node));
        self.price(to, bearing(from), bearing(to))
    }
}
