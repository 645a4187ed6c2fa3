//! The records that grids and planets share. `js/runtime/edits.ts` writes the patches.

use crate::cells::{CellPatch, DiagonalPolicy, RouteStatus, TerrainPatch, WorldPoint};
use crate::wasm::codec::{ArgReader, Decode, Element, TypedArray, decode, encode, enums};

enums!(DiagonalPolicy, RouteStatus);
decode!(CellPatch { blocked, cost, area });
encode!(WorldPoint { x, y, z });

fn optional_array<T: Element>(args: &mut ArgReader) -> Option<Vec<T>> {
    args.read::<Option<_>>().map(|TypedArray(values)| values)
}

impl Decode for TerrainPatch {
    fn decode(args: &mut ArgReader) -> Self {
        Self {
            blocked: optional_array(args),
            costs: optional_array(args),
            areas: optional_array(args),
            closed_sides: optional_array(args),
        }
    }
}
