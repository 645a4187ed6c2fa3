//! The planet as JavaScript sees it.

mod records;

pub use records::add_constants;

use crate::base::error::Result;
use crate::cells::WorldPoint;
use crate::planet::{Planet, PlanetConfig};
use crate::queries::{self, CellMap, Map};
use crate::wasm::codec::{Address, Args, OrDefault, TypedArray, read_args, to_js, write_result};
use crate::wasm::queries::{cell_map_core, map_core};
use tsify::Ts;
use wasm_bindgen::prelude::*;

map_core!(PlanetCore, Planet, PlanetSearchCore, PlanetFieldCore);
cell_map_core!(PlanetCore);

#[wasm_bindgen]
impl PlanetCore {
    #[wasm_bindgen(constructor)]
    pub fn new(args: Args) -> Result<PlanetCore> {
        Ok(Self { map: Planet::new(&read_args(args)?)? })
    }

    pub fn config(&self) -> Result<Ts<PlanetConfig>> {
        to_js(self.map.config())
    }

    #[wasm_bindgen(js_name = worldToCell)]
    pub fn world_to_cell(&self, x: f64, y: f64, z: f64) -> Result<Address> {
        write_result(&self.map.world_to_cell(WorldPoint { x, y, z })?)
    }

    pub fn prepare(&mut self, args: Args) -> Result<()> {
        let (mode, OrDefault(filter)) = read_args(args)?;
        self.map.prepare(mode, &filter)
    }

    #[wasm_bindgen(js_name = faceIslandAt)]
    pub fn face_island_at(&mut self, args: Args) -> Result<Option<u32>> {
        self.map.face_island_at(read_args(args)?)
    }

    #[wasm_bindgen(js_name = islandGraph)]
    pub fn island_graph(&mut self) -> Result<Address> {
        write_result(&self.map.island_graph()?)
    }
}
