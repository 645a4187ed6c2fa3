//! A hex board's arguments and results, field by field, in the order of `js/hex`.

use crate::cells::RouteStatus;
use crate::hex::{Axial, HexLayout, HexOptions, HexSearchOptions};
use crate::wasm::codec::{OrDefault, constants, decode, encode, enums};
use strum::VariantArray;

constants! {
    hexLayouts: HexLayout::VARIANTS,
    routeStatuses: RouteStatus::VARIANTS,
}

enums!(HexLayout);

decode! {
    Axial { q, r }
    HexOptions { width, height, layout, cell_size, origin, default_cost }
    HexSearchOptions { route, y, within, line_of_sight: OrDefault }
}

encode!(Axial { q, r });
