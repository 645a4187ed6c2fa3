//! The records that the maps of cells share. `js/cells` is the other half.

use crate::base::error::Result;
use crate::cells::{
    Cell, CellPatch, DiagonalPolicy, EdgeEdit, RouteStatus, TerrainArrays, TerrainPatch,
    WorldPoint, WorldXZ,
};
use crate::wasm::codec::{
    Address, ArgReader, Decode, Element, TypedArray, decode, encode, enums, write_result,
};

enums!(DiagonalPolicy, RouteStatus);

decode! {
    Cell { x, z }
    WorldXZ { x, z }
    CellPatch { blocked, cost, area }
    EdgeEdit { from, to, blocked, two_way }
}

encode! {
    Cell { x, z }
    WorldPoint { x, y, z }
}

pub fn write_terrain(
    TerrainArrays { blocked, costs, areas, closed_sides }: TerrainArrays,
) -> Result<Address> {
    write_result(&(
        TypedArray(blocked),
        TypedArray(costs),
        TypedArray(areas),
        closed_sides.map(TypedArray),
    ))
}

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
