//! A board of hexes, kept as columns and rows in a terrain of `cells`.
//!
//! | File | Holds |
//! | --- | --- |
//! | `axial`, `config` | Layouts, axial coordinates and world coordinates |
//! | `view` | Its steps |
//! | `shadowcasting` | Sight |
//! | This file | [`HexGrid`], and what only hexes have |
//! | `routes`, `bytes` | What it tells the shared queries, and its save |

mod axial;
mod bytes;
mod config;
mod routes;
mod shadowcasting;
mod view;

pub use axial::{Axial, HexLayout};
pub use config::{HexConfig, HexOptions};
pub use routes::HexSearchOptions;

use crate::base::check;
use crate::base::error::Result;
use crate::base::memory::{self, AllocResult};
use crate::cells::{
    Cell, CellData, EdgeEdit, EditListener, Islands, LIMITS, Terrain, VisibilityOptions,
    WorldPoint, WorldXZ, check_coordinate,
};
use crate::queries::CellCaches;
use crate::search::Node;
use axial::{SIDES, cube_point, steps_across};
use shadowcasting::field_of_view;
use view::{HexSides, Neighbours};

/// Within this, sums and differences of coordinates stay exact.
const MAX_COORDINATE: f64 = 1e15;

pub struct HexGrid {
    config: HexConfig,
    terrain: Terrain,
    derived: Derived,
}

/// All that follows the terrain's edits.
struct Derived {
    neighbours: Neighbours,
    caches: CellCaches<Islands>,
    /// How many sides are closed one way and open the other.
    one_way_sides: u32,
}

impl Derived {
    fn count_one_way(&self, terrain: &Terrain, node: Node, own: u8) -> u32 {
        let walls = HexSides { neighbours: &self.neighbours, sides: &terrain.sides };
        let differs = |&(side, other): &(usize, Node)| {
            (own >> side & 1 == 1) != walls.is_closed(other, side + 3)
        };
        self.neighbours.inside(node).filter(differs).count() as u32
    }
}

impl EditListener for Derived {
    fn update(&mut self, terrain: &Terrain, node: Node, before: CellData) {
        self.caches.update(terrain, node, before);
        if before.sides != terrain.sides.get(node) {
            self.one_way_sides += self.count_one_way(terrain, node, terrain.sides.get(node));
            self.one_way_sides -= self.count_one_way(terrain, node, before.sides);
        }
    }

    fn clear(&mut self) {
        self.caches.clear();
    }
}

impl HexGrid {
    pub fn new(options: &HexOptions) -> Result<Self> {
        let config = HexConfig::resolve(options)?;
        Ok(Self::assemble(config, Terrain::new(config.cells(), config.default_cost)?))
    }

    fn assemble(config: HexConfig, mut terrain: Terrain) -> Self {
        terrain.side_count = SIDES.len() as u8;
        let neighbours = Neighbours::new(terrain.layout, config.layout);
        let mut derived =
            Derived { neighbours, caches: CellCaches::new(&terrain), one_way_sides: 0 };
        if terrain.sides.values().is_some() {
            let counts = terrain
                .layout
                .nodes()
                .map(|node| derived.count_one_way(&terrain, node, terrain.sides.get(node)));
            derived.one_way_sides = counts.sum::<u32>() / 2;
        }
        Self { config, terrain, derived }
    }

    pub fn config(&self) -> &HexConfig {
        &self.config
    }

    /// Makes all of the edits, in their order, or none.
    pub fn set_edges(&mut self, edits: &[EdgeEdit]) -> Result<f64> {
        let side_between = |one, other| self.config.layout.side_between(one, other);
        let advice = "Check the board's layout.";
        self.terrain.set_edges(edits, &side_between, advice, &mut self.derived)?;
        Ok(self.terrain.revision)
    }

    pub fn cell_to_world(&self, cell: Cell, y: f64) -> Result<WorldPoint> {
        let cell = self.terrain.layout.position(self.terrain.layout.require(cell)?);
        Ok(self.config.centre(cell, check_coordinate("y", y)?))
    }

    pub fn world_to_cell(&self, point: WorldXZ) -> Result<Option<Cell>> {
        Ok(self.config.locate(point)?.map(Cell::from))
    }

    /// Checks a cell that may lie outside, and gives its axial coordinates.
    fn axial(&self, Cell { x, z }: Cell, name: &'static str) -> Result<[i64; 2]> {
        Ok(self.config.layout.to_axial(check_pair(name, [("x", x), ("z", z)])?))
    }

    pub fn to_axial(&self, cell: Cell) -> Result<Axial> {
        let [q, r] = self.axial(cell, "cell")?;
        Ok(Axial { q: q as f64, r: r as f64 })
    }

    pub fn cell_at(&self, Axial { q, r }: Axial) -> Result<Cell> {
        let [x, z] = self.config.layout.to_cell(check_pair("axial", [("q", q), ("r", r)])?);
        Ok(Cell { x: x as f64, z: z as f64 })
    }

    /// The fewest steps between two cells on an open board without end.
    pub fn distance(&self, one: Cell, other: Cell) -> Result<f64> {
        Ok(steps_across(cube_point(self.axial(one, "a")?) - cube_point(self.axial(other, "b")?)))
    }

    /// By rising index.
    pub fn visible_cells(
        &self,
        eye: Cell,
        radius: f64,
        options: &VisibilityOptions,
    ) -> Result<Vec<Cell>> {
        let layout = self.terrain.layout;
        let eye = layout.locate(eye, ["cell.x", "cell.z"])?;
        let radius = check_steps("radius", radius)?;
        let opaque = check::set("An area in opaque", &options.opaque)?;
        let mut seen = Vec::new();
        if let Some(eye) = eye {
            self.look(eye, (radius, opaque), &mut seen)?;
        }
        Ok(memory::collected(seen.iter().map(|&node| layout.position(node).into()))?)
    }

    fn look(&self, eye: Node, sight: (i32, u64), seen: &mut Vec<Node>) -> AllocResult {
        let walls = HexSides { neighbours: &self.derived.neighbours, sides: &self.terrain.sides };
        field_of_view(&self.terrain, walls, self.terrain.layout.position(eye), sight, seen)
    }

    /// The memory that this board holds, with all that it has cached.
    pub fn heap_bytes(&self) -> usize {
        size_of::<Self>() + self.terrain.heap_bytes() + self.derived.caches.heap_bytes()
    }
}

/// Checks a distance, and gives the whole steps in it. No two cells are farther apart than the result can be.
fn check_steps(name: &'static str, distance: f64) -> Result<i32> {
    Ok(check::number(name, distance, 0.0, f64::INFINITY)?.min(2.0 * f64::from(LIMITS.dimension))
        as i32)
}

fn check_pair(name: &'static str, fields: [(&'static str, f64); 2]) -> Result<[i64; 2]> {
    let [one, other] = fields.map(|(field, value)| {
        check::integer(field, value, -MAX_COORDINATE, MAX_COORDINATE)
            .map_err(|error| error.in_field_of(Some(name)))
    });
    Ok([one? as i64, other? as i64])
}
