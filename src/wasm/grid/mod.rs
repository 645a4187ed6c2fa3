//! The grid's terrain, edits and saves as JavaScript sees them.

mod flow_field;
mod queries;
mod records;

pub use records::add_constants;

use crate::base::error::Result;
use crate::cells::{Cell, CellPatch};
use crate::grid::{Grid, GridConfig, WorldXZ};
use crate::wasm::cells::write_terrain;
use crate::wasm::codec::{Address, Args, TypedArray, read_args, to_js, write_result};
use crate::wasm::crowd::crowd;
use records::read_snapshot;
use tsify::Ts;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct GridCore {
    grid: Grid,
}

crowd!(GridCrowdCore, Grid, GridCore.grid);

#[wasm_bindgen]
impl GridCore {
    #[wasm_bindgen(constructor)]
    pub fn new(args: Args) -> Result<GridCore> {
        Ok(Self { grid: Grid::new(&read_args(args)?)? })
    }

    pub fn config(&self) -> Result<Ts<GridConfig>> {
        to_js(self.grid.config())
    }

    pub fn revision(&self) -> f64 {
        self.grid.revision()
    }

    /// A save does not hold the generation, so an evicted grid gets it back this way.
    #[wasm_bindgen(setter)]
    pub fn set_generation(&mut self, generation: f64) {
        self.grid.set_generation(generation);
    }

    #[wasm_bindgen(js_name = heapBytes)]
    pub fn heap_bytes(&self) -> usize {
        self.grid.heap_bytes()
    }

    #[wasm_bindgen(js_name = checkCell)]
    pub fn check_cell(&self, x: f64, z: f64) -> Result<()> {
        self.grid.check_cell(Cell { x, z })
    }

    #[wasm_bindgen(js_name = getCell)]
    pub fn get_cell(&self, x: f64, z: f64) -> Result<Address> {
        write_result(&self.grid.get_cell(Cell { x, z })?)
    }

    #[wasm_bindgen(js_name = getArea)]
    pub fn get_area(&self, x: f64, z: f64) -> Result<u8> {
        self.grid.get_area(Cell { x, z })
    }

    #[wasm_bindgen(js_name = setCell)]
    pub fn set_cell(
        &mut self,
        x: f64,
        z: f64,
        blocked: Option<bool>,
        cost: Option<f64>,
        area: Option<f64>,
    ) -> Result<f64> {
        self.grid.set_cell(Cell { x, z }, CellPatch { blocked, cost, area })
    }

    #[wasm_bindgen(js_name = checkEditCount)]
    pub fn check_edit_count(&self, count: usize) -> Result<()> {
        self.grid.check_edit_count(count)
    }

    #[wasm_bindgen(js_name = checkEdits)]
    pub fn check_edits(&mut self, args: Args) -> Result<()> {
        self.grid.check_edits(read_args::<Vec<_>>(args)?.into_iter())
    }

    #[wasm_bindgen(js_name = setCells)]
    pub fn set_cells(&mut self, args: Args) -> Result<f64> {
        self.grid.set_cells(read_args::<Vec<_>>(args)?.into_iter())
    }

    #[wasm_bindgen(js_name = setTerrain)]
    pub fn set_terrain(&mut self, args: Args) -> Result<f64> {
        self.grid.set_terrain(&read_args(args)?)
    }

    #[wasm_bindgen(js_name = setEdges)]
    pub fn set_edges(&mut self, args: Args) -> Result<f64> {
        self.grid.set_edges(&read_args::<Vec<_>>(args)?)
    }

    #[wasm_bindgen(js_name = getClosedSides)]
    pub fn get_closed_sides(&self, x: f64, z: f64) -> Result<u8> {
        self.grid.get_closed_sides(Cell { x, z })
    }

    #[wasm_bindgen(js_name = addLink)]
    pub fn add_link(&mut self, args: Args) -> Result<f64> {
        self.grid.add_link(&read_args(args)?)
    }

    #[wasm_bindgen(js_name = removeLink)]
    pub fn remove_link(&mut self, id: f64) -> Result<f64> {
        self.grid.remove_link(id)
    }

    pub fn links(&self) -> Result<Address> {
        write_result(&self.grid.links()?)
    }

    pub fn terrain(&self) -> Result<Address> {
        write_terrain(self.grid.terrain()?)
    }

    #[wasm_bindgen(js_name = worldToCell)]
    pub fn world_to_cell(&self, x: f64, z: f64) -> Result<Address> {
        write_result(&self.grid.world_to_cell(WorldXZ { x, z })?)
    }

    #[wasm_bindgen(js_name = cellToWorld)]
    pub fn cell_to_world(&self, x: f64, z: f64, y: f64) -> Result<Address> {
        write_result(&self.grid.cell_to_world(Cell { x, z }, y)?)
    }

    pub fn snapshot(&self) -> Result<Address> {
        write_result(&self.grid.snapshot()?)
    }

    #[wasm_bindgen(js_name = checkCompatible)]
    pub fn check_compatible(&self, args: Args) -> Result<()> {
        self.grid.check_compatible(&read_args(args)?)
    }

    #[wasm_bindgen(js_name = checkCellCount)]
    pub fn check_cell_count(args: Args, count: usize) -> Result<()> {
        GridConfig::resolve(&read_args(args)?)?.check_length("cells", count)
    }

    pub fn restore(&mut self, args: Args) -> Result<()> {
        self.grid.restore(&read_snapshot(args)?)
    }

    #[wasm_bindgen(js_name = fromSnapshot)]
    pub fn from_snapshot(args: Args) -> Result<GridCore> {
        Ok(Self { grid: Grid::from_snapshot(&read_snapshot(args)?)? })
    }

    #[wasm_bindgen(js_name = toBytes)]
    pub fn to_bytes(&self) -> Result<Address> {
        write_result(&TypedArray(self.grid.to_bytes()?))
    }

    #[wasm_bindgen(js_name = fromBytes)]
    pub fn from_bytes(args: Args) -> Result<GridCore> {
        let TypedArray(bytes) = read_args(args)?;
        Ok(Self { grid: Grid::from_bytes(&bytes)? })
    }
}
