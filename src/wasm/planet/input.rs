//! Reads the checked copies of a planet's arguments.

use crate::planet::{PlanetCell, PlanetCellEdit, PlanetCellPatch};
use crate::wasm::edits::unpack_edits;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "PlanetCell")]
    pub type CellInput;
    #[wasm_bindgen(method, getter)]
    fn face(this: &CellInput) -> f64;
    #[wasm_bindgen(method, getter)]
    fn x(this: &CellInput) -> f64;
    #[wasm_bindgen(method, getter)]
    fn z(this: &CellInput) -> f64;
}

impl CellInput {
    pub fn read(&self) -> PlanetCell {
        PlanetCell { face: self.face(), x: self.x(), z: self.z() }
    }
}

pub fn read_edits(numbers: &[f64]) -> impl ExactSizeIterator<Item = PlanetCellEdit> {
    unpack_edits(numbers).map(|([face, x, z], patch)| PlanetCellEdit {
        cell: PlanetCell { face, x, z },
        patch: PlanetCellPatch { blocked: patch.blocked, cost: patch.cost },
    })
}
