//! The weighted grid: its terrain, edits, saves and searches.

mod bytes;
mod census;
mod config;
mod edits;
mod heuristic;
mod layout;
mod moves;
mod plane;
mod request;
mod route;
mod snapshot;
mod steps;
mod terrain;
mod types;
mod weights;
mod workspace;
mod world;

pub use config::{DiagonalPolicy, GridConfig, LIMITS, Limits, WayfinderOptions};
pub use request::{Request, SearchOptions};
pub use snapshot::{SNAPSHOT_VERSION, SnapshotCell, WayfinderSnapshot};
pub use types::*;

use crate::base::error::Result;
use census::Census;
use terrain::Terrain;

pub struct Grid {
    config: GridConfig,
    terrain: Terrain,
    /// A safe integer, kept as JavaScript keeps it.
    revision: f64,
    census: Census,
}

impl Grid {
    pub fn new(options: &WayfinderOptions) -> Result<Self> {
        let config = GridConfig::resolve(options)?;
        Ok(Self::assemble(config, Terrain::new(&config)?, 0.0))
    }

    fn assemble(config: GridConfig, terrain: Terrain, revision: f64) -> Self {
        Self { config, terrain, revision, census: Census::default() }
    }

    pub fn config(&self) -> &GridConfig {
        &self.config
    }

    pub fn revision(&self) -> f64 {
        self.revision
    }

    pub fn get_cell(&self, cell: Cell) -> Result<CellState> {
        let node = self.terrain.layout.require(cell)?;
        let Cell { x, z } = self.terrain.layout.position(node).into();
        let state = self.terrain.get(node);
        Ok(CellState { x, z, blocked: state.blocked, cost: state.weight })
    }

    /// The memory that this grid holds, with all that it has cached.
    pub fn heap_bytes(&self) -> usize {
        size_of::<Self>() + self.terrain.heap_bytes() + self.census.heap_bytes()
    }
}
