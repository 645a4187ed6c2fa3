//! The weighted grid: its terrain, edits, saves and searches.
//!
//! | Part | Holds |
//! | --- | --- |
//! | `config`, `types`, `agent` | What callers pass and get, and its checks |
//! | `view` | The terrain as one agent sees it in one query |
//! | `algo/` | A*, Dijkstra, JPS, ALT, overlays, turns, sight and smoothing, each over a view |
//! | `caches` | The tables that those algorithms keep between queries |
//! | `edit_log` | Where the latest edits fell |
//! | This file | [`Grid`]: its cells, its edits, and the views that it lends |
//! | `links` | Adding and removing links |
//! | `route/`, `query/`, `save/` | The rest of its methods. Start at `route/find_path.rs`. |
//! | `ground/` | What a crowd asks of a grid |

mod agent;
mod algo;
mod caches;
mod config;
mod edit_log;
mod ground;
mod links;
mod query;
mod route;
mod save;
#[cfg(test)]
mod test_map;
mod types;
mod view;

pub use agent::{AgentFilter, AgentOptions};
pub use config::{GridConfig, WayfinderOptions};
pub use links::{GridLink, GridLinkOptions};
pub use query::{
    FlowChanges, FlowFieldOptions, FlowTables, LiveField, NearestOptions, RangeOptions, RayHit,
};
pub use route::{
    GoalSize, PathBatch, PathSearch, ROUTE_STRETCH, Route, RouteCheck, RouteOutline, SearchMode,
    SearchOptions, TurnOptions, WorldSearchOptions,
};
pub use save::{
    SNAPSHOT_VERSION, SNAPSHOT_VERSION_WITH_AREAS, SNAPSHOT_VERSION_WITH_RULES, SnapshotCell,
    WayfinderSnapshot,
};
pub use types::*;

use crate::base::edit_log::EditLog;
use crate::base::error::{Result, error};
use crate::base::memory::AllocResult;
use crate::cells::{
    Cell, CellData, CellPatch, EditListener, Footprint, Passability, Position, Terrain,
    TerrainPatch, WeightStats, WorldPoint, check_coordinate, direction_of,
};
use crate::search::{Node, Versioned};
use agent::Agent;
use caches::{Caches, Tables, Wanted};
use edit_log::EditedBox;
use view::View;

pub struct Grid {
    config: GridConfig,
    terrain: Terrain,
    /// Counts edits and restores. Unlike the revision it never goes back, so it tells what is stale.
    generation: f64,
    caches: Caches,
    edits: EditLog<EditedBox>,
}

/// All that follows one edit, which leads to `generation`.
struct Listeners<'a> {
    generation: f64,
    caches: &'a mut Caches,
    edits: &'a mut EditLog<EditedBox>,
}

impl EditListener for Listeners<'_> {
    fn update(&mut self, terrain: &Terrain, node: Node, before: CellData) {
        self.caches.update(terrain, node, before);
        self.edits.record_cell(self.generation, terrain.layout.position(node), &terrain.layout);
    }

    fn clear(&mut self) {
        self.caches.clear();
        *self.edits = EditLog::starting_at(self.generation);
    }
}

impl Grid {
    pub fn new(options: &WayfinderOptions) -> Result<Self> {
        let config = GridConfig::resolve(options)?;
        Ok(Self::assemble(config, Terrain::new(config.layout(), config.default_cost)?))
    }

    fn assemble(config: GridConfig, terrain: Terrain) -> Self {
        Self {
            config,
            terrain,
            generation: 0.0,
            caches: Caches::default(),
            edits: EditLog::starting_at(0.0),
        }
    }

    /// Goes on from a generation, with nothing known of how the terrain came to be as it is.
    pub fn set_generation(&mut self, generation: f64) {
        self.generation = generation;
        self.edits = EditLog::starting_at(generation);
    }

    pub fn config(&self) -> &GridConfig {
        &self.config
    }

    pub fn revision(&self) -> f64 {
        self.terrain.revision
    }

    pub fn get_cell(&self, cell: Cell) -> Result<CellState> {
        let node = self.terrain.layout.require(cell)?;
        let Cell { x, z } = self.terrain.layout.position(node).into();
        let data = self.terrain.get(node);
        Ok(CellState { x, z, blocked: data.blocked, cost: data.weight })
    }

    pub fn get_area(&self, cell: Cell) -> Result<u8> {
        Ok(self.terrain.areas.get(self.terrain.layout.require(cell)?))
    }

    pub fn terrain(&self) -> AllocResult<TerrainArrays> {
        self.terrain.to_arrays()
    }

    pub fn world_to_cell(&self, point: WorldXZ) -> Result<Option<Cell>> {
        Ok(self.config.locate(point, ["x", "z"])?.map(Cell::from))
    }

    pub fn cell_to_world(&self, cell: Cell, y: f64) -> Result<WorldPoint> {
        self.check_cell(cell)?;
        Ok(self.config.centre(cell, 1, check_coordinate("y", y)?))
    }

    pub fn check_cell(&self, cell: Cell) -> Result<()> {
        self.terrain.layout.require(cell).map(drop)
    }

    pub fn check_edit_count(&self, count: usize) -> Result<()> {
        self.terrain.layout.check_edit_count(count)
    }

    /// Refuses what [`set_cells`](Self::set_cells) would refuse, and changes nothing.
    pub fn check_edits(&mut self, edits: impl ExactSizeIterator<Item = CellEdit>) -> Result<()> {
        self.terrain.plan_changes(edits.map(CellEdit::split)).map(drop)
    }

    pub fn set_cell(&mut self, cell: Cell, patch: CellPatch) -> Result<f64> {
        self.edit(|terrain, listeners| terrain.set_cell(cell, patch, listeners))
    }

    /// Makes all of the edits or none.
    pub fn set_cells(&mut self, edits: impl ExactSizeIterator<Item = CellEdit>) -> Result<f64> {
        self.edit(|terrain, listeners| terrain.set_cells(edits.map(CellEdit::split), listeners))
    }

    pub fn set_terrain(&mut self, patch: &TerrainPatch) -> Result<f64> {
        self.edit(|terrain, listeners| terrain.set_all(patch, listeners))
    }

    /// Makes all of the edits, in their order, or none.
    pub fn set_edges(&mut self, edits: &[EdgeEdit]) -> Result<f64> {
        let side_between = |one: Position, other: Position| {
            let direction = direction_of((other.x - one.x, other.z - one.z));
            direction.filter(|direction| direction % 2 == 0).map(|direction| direction / 2)
        };
        let advice = "Use addLink() to join cells that are apart.";
        self.edit(|terrain, listeners| terrain.set_edges(edits, &side_between, advice, listeners))
    }

    pub fn get_closed_sides(&self, cell: Cell) -> Result<u8> {
        Ok(self.terrain.sides.get(self.terrain.layout.require(cell)?))
    }

    /// Returns the revision.
    fn edit(
        &mut self,
        change: impl FnOnce(&mut Terrain, &mut Listeners) -> Result<()>,
    ) -> Result<f64> {
        let before = self.revision();
        let Self { terrain, generation, caches, edits, .. } = self;
        change(terrain, &mut Listeners { generation: *generation + 1.0, caches, edits })?;
        self.generation += self.revision() - before;
        Ok(self.revision())
    }

    /// Bounds on the weights of the cells that an agent may enter.
    fn weight_stats(&mut self, agent: &Agent) -> AllocResult<WeightStats> {
        self.caches.weight_stats(&self.terrain, agent)
    }

    fn passability(&mut self, footprint: Footprint) -> AllocResult<&mut Passability> {
        self.caches.passability(&self.config, &self.terrain, footprint)
    }

    /// The view of an agent that stands at `start`, if the query has one.
    fn view<'a>(&'a mut self, agent: &'a Agent, start: Option<Node>) -> AllocResult<View<'a>> {
        Ok(self.tables(agent, start, Wanted::default())?.view)
    }

    /// The same, with tables.
    fn tables<'a>(
        &'a mut self,
        agent: &'a Agent,
        start: Option<Node>,
        wanted: Wanted,
    ) -> AllocResult<Tables<'a>> {
        self.caches.tables((&self.config, &self.terrain), agent, start, wanted)
    }

    /// The memory that this grid holds, with all that it has cached.
    pub fn heap_bytes(&self) -> usize {
        size_of::<Self>()
            + self.terrain.heap_bytes()
            + self.caches.heap_bytes()
            + self.edits.heap_bytes()
    }
}

impl Versioned for Grid {
    fn generation(&self) -> f64 {
        self.generation
    }

    fn check_generation(&self, generation: f64) -> Result<()> {
        if generation == self.generation {
            return Ok(());
        }
        Err(error!(Stale, "The grid has changed since this search began. Call beginPath() again."))
    }
}
