//! The weighted grid: its terrain, edits, saves and searches.

mod agent;
mod bulk;
mod bytes;
mod caches;
mod census;
mod config;
mod edits;
mod flood;
mod floor;
mod heuristic;
mod islands;
mod jump;
mod landmarks;
mod layout;
mod moves;
mod nearest;
mod plane;
mod ranges;
mod raycast;
mod reachability;
mod route;
mod sight;
mod snapshot;
mod steps;
mod terrain;
mod types;
mod view;
mod weights;
mod world;

pub use agent::{AgentFilter, AgentOptions};
pub use bulk::{TerrainArrays, TerrainPatch};
pub use config::{DiagonalPolicy, GridConfig, LIMITS, Limits, WayfinderOptions};
pub use nearest::NearestOptions;
pub use ranges::{CellCost, FlowTables};
pub use raycast::RayHit;
pub use route::{PathBatch, PathSearch, Route, SearchMode, SearchOptions, WorldSearchOptions};
pub use snapshot::{
    SNAPSHOT_VERSION, SNAPSHOT_VERSION_WITH_AREAS, SnapshotCell, WayfinderSnapshot,
};
pub use types::*;

use crate::base::error::{Result, error};
use caches::Caches;
use terrain::Terrain;

pub struct Grid {
    config: GridConfig,
    terrain: Terrain,
    /// A safe integer, kept as JavaScript keeps it.
    revision: f64,
    /// Counts edits and restores. Unlike the revision it never goes back, so it tells what is stale.
    pub edition: f64,
    caches: Caches,
}

impl Grid {
    pub fn new(options: &WayfinderOptions) -> Result<Self> {
        let config = GridConfig::resolve(options)?;
        Ok(Self::assemble(config, Terrain::new(&config)?, 0.0))
    }

    fn assemble(config: GridConfig, terrain: Terrain, revision: f64) -> Self {
        Self { config, terrain, revision, edition: 0.0, caches: Caches::default() }
    }

    pub fn config(&self) -> &GridConfig {
        &self.config
    }

    pub fn revision(&self) -> f64 {
        self.revision
    }

    pub fn check_edition(&self, edition: f64) -> Result<()> {
        if edition == self.edition {
            return Ok(());
        }
        Err(error!(Stale, "The grid has changed since this search began. Call beginPath() again."))
    }

    pub fn get_cell(&self, cell: Cell) -> Result<CellState> {
        let node = self.terrain.layout.require(cell)?;
        let Cell { x, z } = self.terrain.layout.position(node).into();
        let ground = self.terrain.get(node);
        Ok(CellState { x, z, blocked: ground.blocked, cost: ground.weight })
    }

    pub fn get_area(&self, cell: Cell) -> Result<u8> {
        Ok(self.terrain.areas.get(self.terrain.layout.require(cell)?))
    }

    /// The memory that this grid holds, with all that it has cached.
    pub fn heap_bytes(&self) -> usize {
        size_of::<Self>() + self.terrain.heap_bytes() + self.caches.heap_bytes()
    }
}
