//! The rules of the JSON snapshot.

use super::restore_link;
use crate::base::check;
use crate::base::error::{Result, error};
use crate::base::memory;
use crate::cells::{CellData, Terrain, check_revision, check_weight};
use crate::grid::caches::Caches;
use crate::grid::{Grid, GridConfig, GridLink, WayfinderOptions};
use tsify::Tsify;

pub const SNAPSHOT_VERSION: u32 = 1;

/// Written only when some cell has an area, so that other grids stay readable by the original.
pub const SNAPSHOT_VERSION_WITH_AREAS: u32 = 2;

/// Written only with closed sides, links or a `diagonalCost`.
pub const SNAPSHOT_VERSION_WITH_RULES: u32 = 3;

/// A snapshot is an object for each cell. More than this would exhaust a JavaScript heap.
const MAX_SNAPSHOT_CELLS: usize = 2048 * 2048;

/// One cell of a snapshot.
#[derive(Clone, Copy, Debug, PartialEq, Tsify)]
pub struct SnapshotCell {
    /// Whether it cannot be entered.
    pub blocked: bool,
    /// The weight of a step into it.
    pub cost: f64,
}

/// A whole grid as plain data, ready for `JSON.stringify`.
#[derive(Clone, Debug, PartialEq, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct WayfinderSnapshot {
    /// 1; 2 if it has `areas`; or 3 if it has `closedSides`, `links` or a `diagonalCost`.
    #[tsify(type = "1 | 2 | 3")]
    pub version: u32,
    /// The grid's configuration.
    pub config: GridConfig,
    /// The grid's revision.
    pub revision: f64,
    /// Row by row: the cell (x, z) is at `z * width + x`.
    pub cells: Vec<SnapshotCell>,
    /// Each cell's area, row by row. Absent while all are 0.
    #[tsify(optional)]
    pub areas: Option<Vec<u8>>,
    /// Each cell's closed sides, row by row. Absent if there are none.
    #[tsify(optional)]
    pub closed_sides: Option<Vec<u8>>,
    /// By rising id. Absent if there are none.
    #[tsify(optional)]
    pub links: Vec<GridLink>,
}

impl GridConfig {
    /// Requires one entry for each cell in the list called `name`.
    pub fn check_length(&self, name: &'static str, length: usize) -> Result<()> {
        self.layout().check_length(name, length)
    }
}

impl Grid {
    pub fn snapshot(&self) -> Result<WayfinderSnapshot> {
        let size = self.config.size();
        if size > MAX_SNAPSHOT_CELLS {
            return Err(error!(
                LimitReached,
                "A snapshot holds at most ",
                MAX_SNAPSHOT_CELLS,
                " cells, but this grid has ",
                size,
                ". Use toBytes() instead."
            ));
        }
        let Terrain { layout, open, weights, areas, .. } = &self.terrain;
        let cell_at = |node| SnapshotCell { blocked: !open.get(node), cost: weights.get(node) };
        let areas = areas.to_rows(layout)?;
        let has_areas = areas.iter().any(|&area| area != 0);
        Ok(WayfinderSnapshot {
            version: match has_areas {
                _ if self.has_rules() => SNAPSHOT_VERSION_WITH_RULES,
                true => SNAPSHOT_VERSION_WITH_AREAS,
                false => SNAPSHOT_VERSION,
            },
            config: self.config,
            revision: self.revision(),
            cells: memory::collected(layout.nodes().map(cell_at))?,
            areas: has_areas.then_some(areas),
            closed_sides: self.terrain.closed_sides()?,
            links: self.links()?,
        })
    }

    /// Refuses a configuration that [`restore`](Self::restore) would refuse.
    pub fn check_compatible(&self, options: &WayfinderOptions) -> Result<()> {
        self.require_same(&GridConfig::resolve(options)?)
    }

    fn require_same(&self, config: &GridConfig) -> Result<()> {
        let Some(field) = self.config.difference(config) else {
            return Ok(());
        };
        Err(error!(
            IncompatibleSnapshot,
            "The snapshot's ",
            field,
            " is not this grid's. Use Wayfinder.fromSnapshot() to open it as a new grid."
        ))
    }

    pub fn restore(&mut self, snapshot: &WayfinderSnapshot) -> Result<()> {
        self.require_same(&snapshot.config)?;
        let restored = Self::from_snapshot(snapshot)?;
        self.terrain = restored.terrain;
        self.set_generation(self.generation + 1.0);
        self.caches = Caches::default();
        Ok(())
    }

    pub fn from_snapshot(snapshot: &WayfinderSnapshot) -> Result<Self> {
        let revision = check_revision(snapshot.revision)?;
        snapshot.config.check_length("cells", snapshot.cells.len())?;
        let (areas, sides) = (snapshot.areas.as_deref(), snapshot.closed_sides.as_deref());
        for (name, list) in [("areas", areas), ("closedSides", sides)] {
            list.map_or(Ok(()), |list| snapshot.config.check_length(name, list.len()))?;
        }
        let mut terrain = Terrain::new(snapshot.config.layout(), snapshot.config.default_cost)?;
        terrain.revision = revision;
        for (index, (node, cell)) in terrain.layout.nodes().zip(&snapshot.cells).enumerate() {
            let data = CellData {
                blocked: cell.blocked,
                weight: check_weight("cost", cell.cost)
                    .map_err(|error| error.in_entry("cells", index))?,
                area: check::area("area", areas.map_or(0, |areas| areas[index]).into())
                    .map_err(|error| error.in_entry("areas", index))?,
                sides: terrain
                    .check_sides(sides.map_or(0, |sides| sides[index]).into())
                    .map_err(|error| error.in_entry("closedSides", index))?,
            };
            terrain.make_room_for(data)?;
            terrain.set(node, data);
        }
        snapshot.links.iter().try_for_each(|&link| restore_link(&mut terrain, link))?;
        Ok(Self::assemble(snapshot.config, terrain))
    }
}
