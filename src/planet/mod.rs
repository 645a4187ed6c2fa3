//! A cube blown up into a sphere, with a grid on each face.
//!
//! The faces are kept as one tall terrain of `cells`, so edits, saves and each face's
//! islands need no code of their own. Only steps across the seams do. `routes.rs` and `view.rs` describe
//! it to the shared queries.

mod bytes;
mod caches;
mod clusters;
mod config;
mod cube;
mod graph;
mod islands;
mod routes;
mod step_lengths;
mod types;
mod view;

pub use config::{PlanetConfig, PlanetOptions};
pub use islands::{FaceIsland, IslandGraph, IslandLink};
pub use routes::{PlanetSearchMode, PlanetSearchOptions};
pub use types::*;

use crate::base::check;
use crate::base::error::Result;
use crate::base::memory::AllocResult;
use crate::cells::{LIMITS, Terrain, WorldPoint};
use caches::Caches;
use cube::{Cube, FaceCell};
use graph::UnitVector;

pub struct Planet {
    config: PlanetConfig,
    cube: Cube,
    terrain: Terrain,
    caches: Caches,
}

impl Planet {
    pub fn new(options: &PlanetOptions) -> Result<Self> {
        let config = PlanetConfig::resolve(options)?;
        let layout = Cube::new(config.face_size).layout;
        Ok(Self::assemble(config, Terrain::new(layout, config.default_cost)?))
    }

    fn assemble(config: PlanetConfig, terrain: Terrain) -> Self {
        Self { config, cube: Cube::over(terrain.layout), caches: Caches::new(&terrain), terrain }
    }

    pub fn config(&self) -> &PlanetConfig {
        &self.config
    }

    pub fn cell_to_world(&self, cell: PlanetCell, altitude: f64) -> Result<WorldPoint> {
        let face_cell = self.cube.face_cell(self.terrain.layout.require(cell)?);
        Ok(self.point_above(face_cell, self.check_altitude(altitude)?))
    }

    /// The cell in a point's direction from the centre, unless the point is the centre.
    pub fn world_to_cell(&self, WorldPoint { x, y, z }: WorldPoint) -> Result<Option<PlanetCell>> {
        let point = [check::finite("x", x)?, check::finite("y", y)?, check::finite("z", z)?];
        Ok(self.cube.cell_toward(point).map(Into::into))
    }

    /// Any lower, and a point would come out on the far side.
    fn check_altitude(&self, altitude: f64) -> Result<f64> {
        check::number("altitude", altitude, -self.config.radius, LIMITS.coordinate)
    }

    fn point_above(&self, face_cell: FaceCell, altitude: f64) -> WorldPoint {
        let UnitVector(unit) = UnitVector::of(&self.cube, face_cell);
        let [x, y, z] = unit.map(|coordinate| coordinate * (self.config.radius + altitude));
        WorldPoint { x, y, z }
    }

    /// The lowest index among the cells connected to this one within its face, unless it is blocked.
    pub fn face_island_at(&mut self, cell: PlanetCell) -> Result<Option<u32>> {
        let layout = self.terrain.layout;
        let node = layout.require(cell)?;
        if !self.terrain.open.get(node) {
            return Ok(None);
        }
        let (islands, graph) = self.caches.views.islands((&self.config, &self.terrain), 0)?;
        Ok(Some(layout.index(islands.on_faces(&graph)?.at(node).lowest)))
    }

    pub fn island_graph(&mut self) -> AllocResult<IslandGraph> {
        let (islands, graph) = self.caches.views.islands((&self.config, &self.terrain), 0)?;
        islands.island_graph(&graph)
    }

    /// The memory that this planet holds, with all that it has cached.
    pub fn heap_bytes(&self) -> usize {
        size_of::<Self>() + self.terrain.heap_bytes() + self.caches.heap_bytes()
    }
}
