//! A hex board as JavaScript sees it.

mod records;

pub use records::add_constants;

use crate::base::error::Result;
use crate::cells::{VisibilityOptions, WorldXZ};
use crate::hex::{HexConfig, HexGrid};
use crate::queries::{self, CellMap, Map};
use crate::wasm::codec::{Address, Args, OrDefault, TypedArray, read_args, to_js, write_result};
use crate::wasm::queries::{cell_map_core, map_core};
use tsify::Ts;
use wasm_bindgen::prelude::*;

map_core!(HexCore, HexGrid, HexSearchCore, HexFieldCore);
cell_map_core!(HexCore);

#[wasm_bindgen]
impl HexCore {
    #[wasm_bindgen(constructor)]
    pub fn new(args: Args) -> Result<HexCore> {
        Ok(Self { map: HexGrid::new(&read_args(args)?)? })
    }

    pub fn config(&self) -> Result<Ts<HexConfig>> {
        to_js(self.map.config())
    }

    #[wasm_bindgen(js_name = setEdges)]
    pub fn set_edges(&mut self, args: Args) -> Result<f64> {
        self.map.set_edges(&read_args::<Vec<_>>(args)?)
    }

    #[wasm_bindgen(js_name = worldToCell)]
    pub fn world_to_cell(&self, x: f64, z: f64) -> Result<Address> {
        write_result(&self.map.world_to_cell(WorldXZ { x, z })?)
    }

    #[wasm_bindgen(js_name = toAxial)]
    pub fn to_axial(&self, args: Args) -> Result<Address> {
        write_result(&self.map.to_axial(read_args(args)?)?)
    }

    #[wasm_bindgen(js_name = cellAt)]
    pub fn cell_at(&self, args: Args) -> Result<Address> {
        write_result(&self.map.cell_at(read_args(args)?)?)
    }

    pub fn distance(&self, args: Args) -> Result<f64> {
        let (one, other) = read_args(args)?;
        self.map.distance(one, other)
    }

    #[wasm_bindgen(js_name = visibleCells)]
    pub fn visible_cells(&self, args: Args) -> Result<Address> {
        let (cell, radius, OrDefault(opaque)) = read_args(args)?;
        write_result(&self.map.visible_cells(cell, radius, &VisibilityOptions { opaque })?)
    }
}
