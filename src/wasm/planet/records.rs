//! A planet's arguments and results, field by field, in the order of `js/planet`.

use crate::cells::{DiagonalPolicy, RouteStatus};
use crate::planet::{
    FaceIsland, IslandGraph, IslandLink, PlanetCell, PlanetOptions, PlanetSearchMode,
    PlanetSearchOptions,
};
use crate::wasm::codec::{OrDefault, constants, decode, encode, enums};
use strum::VariantArray;

constants! {
    searchModes: PlanetSearchMode::VARIANTS,
    diagonalPolicies: DiagonalPolicy::VARIANTS,
    routeStatuses: RouteStatus::VARIANTS,
}

enums!(PlanetSearchMode);

decode! {
    PlanetCell { face, x, z }
    PlanetOptions { face_size, radius, diagonal, default_cost }
    PlanetSearchOptions { route, mode: OrDefault, altitude }
}

encode! {
    PlanetCell { face, x, z }
    FaceIsland { id, face, cell_count }
    IslandLink { a, b, crossings }
    IslandGraph { islands, links }
}
