//! Reads the checked copies of a grid's arguments.
//!
//! Records are read field by field. Deserialising them would add serde's error messages, and with
//! them Rust's float formatter, to the binary.

use super::arrays::copy_floats;
use crate::base::error::Result;
use crate::base::memory;
use crate::grid::{
    Cell, CellEdit, CellPatch, DiagonalPolicy, GridConfig, SNAPSHOT_VERSION, SearchOptions,
    SnapshotCell, WayfinderOptions, WayfinderSnapshot, WorldXZ,
};
use js_sys::Float64Array;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const INPUT_TYPES: &str = r#"
export type ConfigInput = Omit<WayfinderOptions, "diagonal"> & { diagonal?: number };
export type SearchInput = SearchOptions;
export type SnapshotInput = { config: ConfigInput; revision: number; cells: Float64Array };
"#;

#[wasm_bindgen]
extern "C" {
    type PointInput;
    #[wasm_bindgen(method, getter)]
    fn x(this: &PointInput) -> f64;
    #[wasm_bindgen(method, getter)]
    fn z(this: &PointInput) -> f64;

    #[wasm_bindgen(typescript_type = "ConfigInput")]
    pub type ConfigInput;
    #[wasm_bindgen(method, getter)]
    fn width(this: &ConfigInput) -> f64;
    #[wasm_bindgen(method, getter)]
    fn height(this: &ConfigInput) -> f64;
    #[wasm_bindgen(method, getter = cellSize)]
    fn cell_size(this: &ConfigInput) -> Option<f64>;
    #[wasm_bindgen(method, getter)]
    fn origin(this: &ConfigInput) -> Option<PointInput>;
    #[wasm_bindgen(method, getter)]
    fn diagonal(this: &ConfigInput) -> Option<u8>;
    #[wasm_bindgen(method, getter = defaultCost)]
    fn default_cost(this: &ConfigInput) -> Option<f64>;

    #[wasm_bindgen(typescript_type = "SearchInput")]
    pub type SearchInput;
    #[wasm_bindgen(method, getter = maxVisited)]
    fn max_visited(this: &SearchInput) -> Option<f64>;
    #[wasm_bindgen(method, getter)]
    fn y(this: &SearchInput) -> Option<f64>;

    #[wasm_bindgen(typescript_type = "SnapshotInput")]
    pub type SnapshotInput;
    #[wasm_bindgen(method, getter)]
    fn config(this: &SnapshotInput) -> ConfigInput;
    #[wasm_bindgen(method, getter)]
    fn revision(this: &SnapshotInput) -> f64;
    #[wasm_bindgen(method, getter)]
    fn cells(this: &SnapshotInput) -> Float64Array;
}

/// The choice that a number stands for.
fn choice<T: Copy>(choices: &[T], index: Option<u8>) -> Option<T> {
    choices.get(usize::from(index?)).copied()
}

impl ConfigInput {
    pub fn read(&self) -> WayfinderOptions {
        WayfinderOptions {
            width: self.width(),
            height: self.height(),
            cell_size: self.cell_size(),
            origin: self.origin().map(|origin| WorldXZ { x: origin.x(), z: origin.z() }),
            diagonal: choice(&DiagonalPolicy::ALL, self.diagonal()),
            default_cost: self.default_cost(),
        }
    }
}

pub fn read_search_options(input: Option<SearchInput>) -> SearchOptions {
    input.map_or_else(SearchOptions::default, |input| SearchOptions {
        max_visited: input.max_visited(),
        y: input.y(),
    })
}

impl SnapshotInput {
    /// Each cell is two numbers: 1 if it is blocked, and its cost.
    pub fn read(&self) -> Result<WayfinderSnapshot> {
        let numbers = copy_floats(&self.cells())?;
        let cells = numbers
            .as_chunks()
            .0
            .iter()
            .map(|&[blocked, cost]| SnapshotCell { blocked: blocked == 1.0, cost });
        Ok(WayfinderSnapshot {
            version: SNAPSHOT_VERSION,
            config: GridConfig::resolve(&self.config().read())?,
            revision: self.revision(),
            cells: memory::collected(cells)?,
        })
    }
}

/// Each edit is five numbers: x, z, a bit for each field that is present, then those fields.
pub fn read_edits(numbers: &[f64]) -> impl ExactSizeIterator<Item = CellEdit> {
    numbers.as_chunks().0.iter().map(|&[x, z, present, blocked, cost]| {
        let has = |bit: u8| present as u8 & bit != 0;
        CellEdit {
            cell: Cell { x, z },
            patch: CellPatch {
                blocked: has(1).then_some(blocked == 1.0),
                cost: has(2).then_some(cost),
            },
        }
    })
}
