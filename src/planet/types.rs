//! The plain data that goes in and out. The entry's TypeScript types are generated from these.

use tsify::Tsify;

/// A cell of a planet.
#[derive(Clone, Copy, Debug, PartialEq, Tsify)]
pub struct PlanetCell {
    /// 0 to 5, for +X, −X, +Y, −Y, +Z and −Z.
    pub face: f64,
    /// The column, along an OpenGL cube map's s.
    pub x: f64,
    /// The row, along an OpenGL cube map's t.
    pub z: f64,
}

/// A change to one cell. It needs at least one field.
#[derive(Clone, Copy, Debug, Default, PartialEq, Tsify)]
pub struct PlanetCellPatch {
    /// A blocked cell cannot be entered. It keeps its cost.
    #[tsify(optional)]
    pub blocked: Option<bool>,
    /// The weight of a step into the cell, from 1 to 1,000.
    #[tsify(optional)]
    pub cost: Option<f64>,
    /// The kind of ground, from 0 to 63, which a `filter` can price or exclude.
    #[tsify(optional)]
    pub area: Option<f64>,
}

/// A cell, and the change to make to it.
#[derive(Clone, Copy, Debug, PartialEq, Tsify)]
pub struct PlanetCellEdit {
    #[serde(flatten)]
    pub cell: PlanetCell,
    #[serde(flatten)]
    pub patch: PlanetCellPatch,
}

/// A cell and its terrain.
#[derive(Clone, Copy, Debug, PartialEq, Tsify)]
pub struct PlanetCellState {
    #[serde(flatten)]
    pub cell: PlanetCell,
    /// Whether it cannot be entered.
    pub blocked: bool,
    /// The weight of a step into it.
    pub cost: f64,
}

/// A cell, and the cheapest cost of reaching it.
#[derive(Clone, Copy, Debug, PartialEq, Tsify)]
pub struct PlanetCellCost {
    #[serde(flatten)]
    pub cell: PlanetCell,
    /// The cheapest cost from the start.
    pub cost: f64,
}

/// New contents for every cell: face by face, then row by row. It needs at least one field.
#[derive(Clone, Debug, Default, Tsify)]
pub struct PlanetTerrainPatch {
    /// Booleans, or 0 and 1.
    #[tsify(optional, type = "ArrayLike<boolean | number>")]
    pub blocked: Option<Vec<u8>>,
    /// Weights from 1 to 1,000.
    #[tsify(optional, type = "ArrayLike<number>")]
    pub costs: Option<Vec<f64>>,
    /// Integers from 0 to 63.
    #[tsify(optional, type = "ArrayLike<number>")]
    pub areas: Option<Vec<u8>>,
}

/// A copy of every cell's contents: face by face, then row by row.
#[derive(Clone, Debug, PartialEq, Tsify)]
pub struct PlanetTerrainArrays {
    /// 1 for a blocked cell, else 0.
    #[tsify(type = "Uint8Array")]
    pub blocked: Vec<u8>,
    /// Each cell's weight.
    #[tsify(type = "Float64Array")]
    pub costs: Vec<f64>,
    /// Each cell's area. Absent if all are 0.
    #[tsify(optional, type = "Uint8Array")]
    pub areas: Vec<u8>,
}
