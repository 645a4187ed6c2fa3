//! A cube blown up into a sphere, with a grid on each face.
//!
//! The faces are kept as one tall terrain of `cells`, so edits, saves and each face's
//! islands need no code of their own. Only steps across the seams do.

mod astar;
mod bytes;
mod caches;
mod clusters;
mod config;
mod cube;
mod find_path;
mod graph;
mod islands;
mod types;

pub use config::{PlanetConfig, PlanetOptions};
pub use find_path::{PlanetRoute, PlanetSearchMode, PlanetSearchOptions};
pub use islands::{FaceIsland, IslandGraph, IslandLink};
pub use types::*;

use crate::base::bits::ones;
use crate::base::check;
use crate::base::error::Result;
use crate::base::memory::AllocResult;
use crate::cells::{CellGraph, Island, LIMITS, Terrain, WorldPoint};
use crate::search::Node;
use caches::Caches;
use cube::{Cube, FaceCell};
use graph::{PlanetGraph, UnitVector};
use islands::PlanetIslands;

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
        Self { config, cube: Cube::over(terrain.layout), terrain, caches: Caches::default() }
    }

    pub fn config(&self) -> &PlanetConfig {
        &self.config
    }

    pub fn revision(&self) -> f64 {
        self.terrain.revision
    }

    pub fn get_cell(&self, cell: PlanetCell) -> Result<PlanetCellState> {
        let node = self.terrain.layout.require(cell)?;
        let data = self.terrain.get(node);
        let cell = self.cube.face_cell(node).into();
        Ok(PlanetCellState { cell, blocked: data.blocked, cost: data.weight })
    }

    pub fn terrain(&self) -> AllocResult<PlanetTerrainArrays> {
        let costs = self.terrain.weights.to_rows(&self.terrain.layout)?;
        Ok(PlanetTerrainArrays { blocked: self.terrain.blocked_flags()?, costs })
    }

    /// The cells that one step may enter, whether or not this one is blocked.
    pub fn neighbors(&self, cell: PlanetCell) -> Result<Vec<PlanetCell>> {
        let node = self.terrain.layout.require(cell)?;
        let graph = PlanetGraph::new(&self.config, &self.terrain);
        let directions = ones(graph.moves(node, self.cube.face_cell(node)).into());
        let nodes = directions.filter_map(|direction| graph.neighbour(node, direction));
        Ok(nodes.map(|node| self.cube.face_cell(node).into()).collect())
    }

    pub fn check_edit_count(&self, count: usize) -> Result<()> {
        self.terrain.layout.check_edit_count(count)
    }

    /// Refuses what [`set_cells`](Self::set_cells) would refuse, and changes nothing.
    pub fn check_edits(
        &mut self,
        edits: impl ExactSizeIterator<Item = PlanetCellEdit>,
    ) -> Result<()> {
        self.terrain.plan_changes(edits.map(PlanetCellEdit::split)).map(drop)
    }

    /// Returns the revision, as the other edits do.
    pub fn set_cell(&mut self, cell: PlanetCell, patch: PlanetCellPatch) -> Result<f64> {
        self.terrain.set_cell(cell, patch.into(), &mut self.caches)?;
        Ok(self.revision())
    }

    /// Makes all of the edits or none.
    pub fn set_cells(
        &mut self,
        edits: impl ExactSizeIterator<Item = PlanetCellEdit>,
    ) -> Result<f64> {
        self.terrain.set_cells(edits.map(PlanetCellEdit::split), &mut self.caches)?;
        Ok(self.revision())
    }

    pub fn set_terrain(&mut self, patch: PlanetTerrainPatch) -> Result<f64> {
        self.terrain.set_all(&patch.into(), &mut self.caches)?;
        Ok(self.revision())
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

    pub fn is_reachable(&mut self, start: PlanetCell, goal: PlanetCell) -> Result<bool> {
        let Some([start, goal]) = self.locate_ends(start, goal)? else {
            return Ok(false);
        };
        let island = self.whole_island(start)?;
        debug_assert!(self.islands().1.is_symmetric(), "sharing an island would prove nothing");
        Ok(island.is_some() && island == self.whole_island(goal)?)
    }

    /// The lowest index among all cells connected to this one, unless it is blocked.
    pub fn island_at(&mut self, cell: PlanetCell) -> Result<Option<u32>> {
        let layout = self.terrain.layout;
        Ok(self.whole_island(layout.require(cell)?)?.map(|island| layout.index(island.lowest)))
    }

    /// The same within the cell's face.
    pub fn face_island_at(&mut self, cell: PlanetCell) -> Result<Option<u32>> {
        let layout = self.terrain.layout;
        let node = layout.require(cell)?;
        if !self.terrain.open.get(node) {
            return Ok(None);
        }
        let (islands, graph) = self.islands();
        Ok(Some(layout.index(islands.on_faces(&graph)?.at(node).lowest)))
    }

    pub fn island_graph(&mut self) -> AllocResult<IslandGraph> {
        let (islands, graph) = self.islands();
        islands.island_graph(&graph)
    }

    fn whole_island(&mut self, node: Node) -> AllocResult<Option<Island>> {
        let (islands, graph) = self.islands();
        islands.whole_at(&graph, node)
    }

    fn islands(&mut self) -> (&mut PlanetIslands, PlanetGraph<'_>) {
        let islands = self.caches.islands(self.terrain.layout, self.config.diagonal);
        (islands, PlanetGraph::new(&self.config, &self.terrain))
    }

    /// The nodes of both ends, unless one is outside.
    fn locate_ends(&self, start: PlanetCell, goal: PlanetCell) -> Result<Option<[Node; 2]>> {
        let start = self.cube.locate(start, ["start.face", "start.x", "start.z"])?;
        let goal = self.cube.locate(goal, ["goal.face", "goal.x", "goal.z"])?;
        Ok(start.zip(goal).map(Into::into))
    }

    /// The memory that this planet holds, with all that it has cached.
    pub fn heap_bytes(&self) -> usize {
        size_of::<Self>() + self.terrain.heap_bytes() + self.caches.heap_bytes()
    }
}
