//! Flow fields as JavaScript sees them.

use super::GridCore;
use crate::base::error::Result;
use crate::grid::{FlowChanges, FlowTables, LiveField};
use crate::wasm::codec::{Address, Args, Encode, TypedArray, read_args, write_result};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct FieldCore {
    field: LiveField,
}

#[wasm_bindgen]
impl FieldCore {
    /// Gives the revision, and then either whole tables or a list of cells.
    pub fn update(&mut self, core: &mut GridCore) -> Result<Address> {
        let revision = core.grid.revision();
        self.field.update(&mut core.grid, |changes| match changes {
            FlowChanges::All(tables) => write_result(&(revision, true, arrays_of(tables))),
            FlowChanges::Cells(cells, links) => write_result(&(revision, false, cells, links)),
        })
    }

    #[wasm_bindgen(js_name = heapBytes)]
    pub fn heap_bytes(&self) -> usize {
        self.field.heap_bytes()
    }
}

#[wasm_bindgen]
impl GridCore {
    #[wasm_bindgen(js_name = flowField)]
    pub fn flow_field(&mut self, args: Args) -> Result<Address> {
        let (goals, options): (Vec<_>, _) = read_args(args)?;
        let tables = self.grid.flow_field(&goals, &options)?;
        write_result(&(arrays_of(tables), self.grid.revision()))
    }

    #[wasm_bindgen(js_name = liveField)]
    pub fn live_field(&self, args: Args) -> Result<FieldCore> {
        let (goals, options): (Vec<_>, _) = read_args(args)?;
        Ok(FieldCore { field: LiveField::new(&self.grid, &goals, &options)? })
    }
}

fn arrays_of(FlowTables { costs, steps, links }: FlowTables) -> impl Encode {
    (TypedArray(costs), TypedArray(steps), links)
}
