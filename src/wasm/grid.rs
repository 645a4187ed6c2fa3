//! The grid as JavaScript sees it.

use super::arrays::{copy_bytes, copy_floats};
use super::error::to_js;
use super::grid_input::{ConfigInput, SearchInput, SnapshotInput, read_edits, read_search_options};
use super::outbox::{Address, post, post_with};
use crate::base::error::Result;
use crate::grid::{Cell, CellPatch, Grid, GridConfig, RouteResult, WorldXZ};
use js_sys::{Float64Array, Uint8Array};
use tsify::Ts;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct GridCore {
    grid: Grid,
}

#[wasm_bindgen]
impl GridCore {
    #[wasm_bindgen(constructor)]
    pub fn new(options: &ConfigInput) -> Result<GridCore> {
        let grid = Grid::new(&options.read())?;
        Ok(Self { grid })
    }

    pub fn config(&self) -> Result<Ts<GridConfig>> {
        to_js(self.grid.config())
    }

    pub fn revision(&self) -> f64 {
        self.grid.revision()
    }

    #[wasm_bindgen(js_name = heapBytes)]
    pub fn heap_bytes(&self) -> usize {
        self.grid.heap_bytes()
    }

    #[wasm_bindgen(js_name = checkCell)]
    pub fn check_cell(&self, x: f64, z: f64) -> Result<()> {
        self.grid.check_cell(Cell { x, z })
    }

    /// Posts x, z, 1 if blocked, and the cost.
    #[wasm_bindgen(js_name = getCell)]
    pub fn get_cell(&self, x: f64, z: f64) -> Result<Address> {
        let state = self.grid.get_cell(Cell { x, z })?;
        post(&[state.x, state.z, state.blocked.into(), state.cost])
    }

    #[wasm_bindgen(js_name = setCell)]
    pub fn set_cell(
        &mut self,
        x: f64,
        z: f64,
        blocked: Option<bool>,
        cost: Option<f64>,
    ) -> Result<f64> {
        self.grid.set_cell(Cell { x, z }, CellPatch { blocked, cost })
    }

    #[wasm_bindgen(js_name = checkEditCount)]
    pub fn check_edit_count(&self, count: usize) -> Result<()> {
        self.grid.check_edit_count(count)
    }

    #[wasm_bindgen(js_name = checkEdits)]
    pub fn check_edits(&mut self, edits: &Float64Array) -> Result<()> {
        self.grid.check_edits(read_edits(&copy_floats(edits)?))
    }

    #[wasm_bindgen(js_name = setCells)]
    pub fn set_cells(&mut self, edits: &Float64Array) -> Result<f64> {
        self.grid.set_cells(read_edits(&copy_floats(edits)?))
    }

    /// Posts x and z, or returns 0 for a point outside.
    #[wasm_bindgen(js_name = worldToCell)]
    pub fn world_to_cell(&self, x: f64, z: f64) -> Result<Address> {
        match self.grid.world_to_cell(WorldXZ { x, z })? {
            Some(cell) => post(&[cell.x, cell.z]),
            None => Ok(std::ptr::null()),
        }
    }

    /// Posts x, y and z.
    #[wasm_bindgen(js_name = cellToWorld)]
    pub fn cell_to_world(&self, x: f64, z: f64, y: f64) -> Result<Address> {
        let point = self.grid.cell_to_world(Cell { x, z }, y)?;
        post(&[point.x, point.y, point.z])
    }

    #[wasm_bindgen(js_name = findPath)]
    pub fn find_path(
        &mut self,
        start_x: f64,
        start_z: f64,
        goal_x: f64,
        goal_z: f64,
        options: Option<SearchInput>,
    ) -> Result<Address> {
        let start = Cell { x: start_x, z: start_z };
        let goal = Cell { x: goal_x, z: goal_z };
        post_route(&self.grid.find_path(start, goal, &read_search_options(options))?)
    }

    #[wasm_bindgen(js_name = findWorldPath)]
    pub fn find_world_path(
        &mut self,
        start_x: f64,
        start_z: f64,
        goal_x: f64,
        goal_z: f64,
        options: Option<SearchInput>,
    ) -> Result<Address> {
        let start = WorldXZ { x: start_x, z: start_z };
        let goal = WorldXZ { x: goal_x, z: goal_z };
        post_route(&self.grid.find_world_path(start, goal, &read_search_options(options))?)
    }

    /// Posts, for each cell, 1 if it is blocked and its cost.
    #[wasm_bindgen(js_name = snapshotCells)]
    pub fn snapshot_cells(&self) -> Result<Address> {
        let cells = self.grid.snapshot()?.cells;
        post_with(2 * cells.len(), |numbers| {
            numbers.extend(cells.iter().flat_map(|cell| [cell.blocked.into(), cell.cost]));
        })
    }

    #[wasm_bindgen(js_name = checkCompatible)]
    pub fn check_compatible(&self, config: &ConfigInput) -> Result<()> {
        self.grid.check_compatible(&config.read())
    }

    #[wasm_bindgen(js_name = checkCellCount)]
    pub fn check_cell_count(config: &ConfigInput, count: usize) -> Result<()> {
        GridConfig::resolve(&config.read())?.check_cell_count(count)
    }

    pub fn restore(&mut self, snapshot: &SnapshotInput) -> Result<()> {
        self.grid.restore(&snapshot.read()?)
    }

    #[wasm_bindgen(js_name = fromSnapshot)]
    pub fn from_snapshot(snapshot: &SnapshotInput) -> Result<GridCore> {
        let grid = Grid::from_snapshot(&snapshot.read()?)?;
        Ok(Self { grid })
    }

    #[wasm_bindgen(js_name = toBytes)]
    pub fn to_bytes(&self) -> Result<Uint8Array> {
        Ok(Uint8Array::new_from_slice(&self.grid.to_bytes()?))
    }

    #[wasm_bindgen(js_name = fromBytes)]
    pub fn from_bytes(bytes: &Uint8Array) -> Result<GridCore> {
        let grid = Grid::from_bytes(&copy_bytes(bytes)?)?;
        Ok(Self { grid })
    }
}

/// Posts status, cost (or NaN), visited, revision, the two counts, the cells, and the points.
fn post_route(route: &RouteResult) -> Result<Address> {
    let header = [
        (route.status as u8).into(),
        route.cost.unwrap_or(f64::NAN),
        route.visited.into(),
        route.revision,
        route.cells.len() as f64,
        route.points.len() as f64,
    ];
    let length = header.len() + 2 * route.cells.len() + 3 * route.points.len();
    post_with(length, |numbers| {
        numbers.extend(header);
        numbers.extend(route.cells.iter().flat_map(|cell| [cell.x, cell.z]));
        numbers.extend(route.points.iter().flat_map(|point| [point.x, point.y, point.z]));
    })
}
