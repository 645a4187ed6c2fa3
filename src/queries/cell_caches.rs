//! What a map of cells derives from its terrain. Dropping any of it changes no answer, only the time taken.

use super::options::Agent;
use crate::base::bits::Bits;
use crate::base::check::AREAS;
use crate::base::edit_log::EditLog;
use crate::base::lru::{HeapBytes, Lru};
use crate::base::memory::AllocResult;
use crate::cells::{
    CellData, EditListener, Islands, Layout, Position, Terrain, WeightStats, WeightStatsTree,
};
use crate::search::Node;

/// Past this many changed cells, a live flow field is rebuilt.
const MAX_LOGGED: usize = 4096;

/// One map's islands, as edits see them.
pub trait CellIslands: HeapBytes {
    /// Notes that a cell has opened or closed, or that its steps have changed.
    fn invalidate(&mut self, cell: Position);
}

impl HeapBytes for Islands {
    fn heap_bytes(&self) -> usize {
        Islands::heap_bytes(self)
    }
}

impl CellIslands for Islands {
    fn invalidate(&mut self, cell: Position) {
        Islands::invalidate(self, cell);
    }
}

/// The cells that are open to the agents which exclude the same areas, and their islands.
pub struct OpenCells<I> {
    excluded: u64,
    pub open: Bits,
    pub islands: I,
}

impl<I: CellIslands> HeapBytes for OpenCells<I> {
    fn heap_bytes(&self) -> usize {
        self.open.heap_bytes() + self.islands.heap_bytes()
    }
}

pub struct CellCaches<I> {
    pub edits: EditLog<Node>,
    weight_stats: WeightStatsTree,
    open_cells: Lru<OpenCells<I>>,
}

impl<I: CellIslands> CellCaches<I> {
    pub fn new(terrain: &Terrain) -> Self {
        Self {
            edits: EditLog::starting_at(terrain.revision),
            weight_stats: WeightStatsTree::default(),
            open_cells: Lru::default(),
        }
    }

    /// Bounds on the weights of the cells that an agent may enter.
    pub fn weight_stats(&mut self, terrain: &Terrain, agent: &Agent) -> AllocResult<WeightStats> {
        let stats = self.weight_stats.root(terrain)?;
        let scaled = |factors: &[f64; AREAS]| stats.scaled(factors, agent.excluded);
        // With no cell to enter, any bounds will do that a queue can be sized by.
        let is_sound = |stats: &WeightStats| stats.min_weight.is_finite();
        Ok(Some(agent.factors.as_deref().map_or(stats, scaled))
            .filter(is_sound)
            .unwrap_or(WeightStats::of_cell(1.0, 0)))
    }

    pub fn open_cells(
        &mut self,
        terrain: &Terrain,
        excluded: u64,
        new_islands: impl FnOnce(Layout) -> I,
    ) -> AllocResult<&mut OpenCells<I>> {
        self.open_cells.get_or_build(
            |cells| cells.excluded == excluded,
            || {
                Ok(OpenCells {
                    excluded,
                    open: terrain.admitted(excluded)?,
                    islands: new_islands(terrain.layout),
                })
            },
        )
    }

    pub fn heap_bytes(&self) -> usize {
        self.edits.heap_bytes() + self.weight_stats.heap_bytes() + self.open_cells.heap_bytes()
    }
}

impl<I: CellIslands> EditListener for CellCaches<I> {
    fn update(&mut self, terrain: &Terrain, node: Node, before: CellData) {
        self.edits.record(terrain.revision, node, MAX_LOGGED);
        self.weight_stats.update(terrain, node);
        for OpenCells { excluded, open, islands } in self.open_cells.iter_mut() {
            let is_open = terrain.admits(*excluded, node);
            if is_open != open.get(node) || before.sides != terrain.sides.get(node) {
                open.set(node, is_open);
                islands.invalidate(terrain.layout.position(node));
            }
        }
    }

    fn clear(&mut self) {
        self.weight_stats = WeightStatsTree::default();
        self.open_cells.clear();
    }
}
