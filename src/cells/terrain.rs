//! What the cells hold. Everything else that a map keeps is derived from this.

use super::{Layout, Links, TerrainArrays};
use crate::base::bits::Bits;
use crate::base::memory::{self, AllocResult, Growable};
use crate::search::Node;

/// One value for each node, which takes no memory while all are the same.
pub struct CellLayer<T> {
    pub fill: T,
    node_count: usize,
    /// Empty while every node holds `fill`.
    values: Vec<T>,
}

impl<T: Copy + PartialEq> CellLayer<T> {
    pub fn new(fill: T, node_count: usize) -> Self {
        Self { fill, node_count, values: Vec::new() }
    }

    /// The values, unless all are certain to be `fill`.
    pub fn values(&self) -> Option<&[T]> {
        (!self.values.is_empty()).then_some(&self.values)
    }

    pub fn get(&self, node: Node) -> T {
        self.values.get(node as usize).copied().unwrap_or(self.fill)
    }

    /// Takes the memory that `value` needs, so that setting it cannot fail halfway through an edit.
    #[inline(always)]
    pub fn make_room_for(&mut self, value: T) -> AllocResult {
        if self.values.is_empty() && value != self.fill {
            self.values = memory::filled(self.fill, self.node_count)?;
        }
        Ok(())
    }

    /// Sets a value for which there is room.
    pub fn set(&mut self, node: Node, value: T) {
        match self.values.get_mut(node as usize) {
            Some(slot) => *slot = value,
            None => debug_assert!(value == self.fill),
        }
    }

    /// A value for each cell, in row-major order.
    pub fn to_rows(&self, layout: &Layout) -> AllocResult<Vec<T>> {
        memory::collected(layout.nodes().map(|node| self.get(node)))
    }

    /// Whether every node holds `value`.
    pub fn is_all(&self, value: T) -> bool {
        self.fill == value && self.values.iter().all(|&known| known == value)
    }

    pub fn heap_bytes(&self) -> usize {
        self.values.heap_bytes()
    }
}

/// The checked contents of one cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CellData {
    pub blocked: bool,
    pub weight: f64,
    pub area: u8,
    /// A bit for each side that it cannot be left by. A square's are +x, +z, −x and −z, from the lowest.
    pub sides: u8,
}

pub struct Terrain {
    pub layout: Layout,
    /// A safe integer, kept as JavaScript keeps it.
    pub revision: f64,
    pub open: Bits,
    pub weights: CellLayer<f64>,
    pub areas: CellLayer<u8>,
    pub sides: CellLayer<u8>,
    /// How many sides a cell has.
    pub side_count: u8,
    pub links: Links,
    /// Scratch for finding a cell that one batch names twice. All clear between edits.
    pub marks: Option<Bits>,
}

impl Terrain {
    /// All open, at one weight.
    pub fn new(layout: Layout, weight: f64) -> AllocResult<Self> {
        let mut open = Bits::new(layout.node_count())?;
        for first in layout.rows() {
            open.fill(first, layout.width);
        }
        Ok(Self {
            layout,
            revision: 0.0,
            open,
            weights: CellLayer::new(weight, layout.node_count()),
            areas: CellLayer::new(0, layout.node_count()),
            sides: CellLayer::new(0, layout.node_count()),
            side_count: 4,
            links: Links::default(),
            marks: None,
        })
    }

    #[inline(always)]
    pub fn get(&self, node: Node) -> CellData {
        CellData {
            blocked: !self.open.get(node),
            weight: self.weights.get(node),
            area: self.areas.get(node),
            sides: self.sides.get(node),
        }
    }

    #[inline(always)]
    pub fn make_room_for(&mut self, data: CellData) -> AllocResult {
        self.weights.make_room_for(data.weight)?;
        self.areas.make_room_for(data.area)?;
        self.sides.make_room_for(data.sides)
    }

    /// Sets a cell to contents for which there is room.
    #[inline(always)]
    pub fn set(&mut self, node: Node, data: CellData) {
        self.open.set(node, !data.blocked);
        self.weights.set(node, data.weight);
        self.areas.set(node, data.area);
        self.sides.set(node, data.sides);
    }

    /// 1 for each blocked cell and 0 for each open one, in row-major order.
    pub fn blocked_flags(&self) -> AllocResult<Vec<u8>> {
        memory::collected(self.layout.nodes().map(|node| u8::from(!self.open.get(node))))
    }

    /// Those of every cell, row by row, if any side is closed.
    pub fn closed_sides(&self) -> AllocResult<Option<Vec<u8>>> {
        (!self.sides.is_all(0)).then(|| self.sides.to_rows(&self.layout)).transpose()
    }

    pub fn to_arrays(&self) -> AllocResult<TerrainArrays> {
        Ok(TerrainArrays {
            blocked: self.blocked_flags()?,
            costs: self.weights.to_rows(&self.layout)?,
            areas: self.areas.to_rows(&self.layout)?,
            closed_sides: self.closed_sides()?,
        })
    }

    /// Whether a cell is open, and in none of the areas that have a bit in `excluded`.
    pub fn admits(&self, excluded: u64, node: Node) -> bool {
        self.open.get(node) && excluded >> self.areas.get(node) & 1 == 0
    }

    /// The same for every cell.
    pub fn admitted(&self, excluded: u64) -> AllocResult<Bits> {
        let mut open = self.open.try_clone()?;
        if excluded != 0 {
            for node in self.layout.nodes().filter(|&node| !self.admits(excluded, node)) {
                open.set(node, false);
            }
        }
        Ok(open)
    }

    pub fn heap_bytes(&self) -> usize {
        let marks = self.marks.as_ref().map_or(0, Bits::heap_bytes);
        let layers = self.weights.heap_bytes() + self.areas.heap_bytes() + self.sides.heap_bytes();
        self.open.heap_bytes() + layers + self.links.heap_bytes() + marks
    }
}

#[cfg(test)]
impl Terrain {
    /// Seeded cells of any kind, on up to `longest_side` a side.
    pub fn random(random: &mut fastrand::Rng, longest_side: u32) -> Self {
        let layout = Layout::new(random.u32(1..=longest_side), random.u32(1..=longest_side));
        let mut terrain = Self::new(layout, 1.0).unwrap();
        let walls = 0.6 * random.f64();
        layout.nodes().for_each(|node| terrain.randomise(random, node, walls));
        terrain
    }

    pub fn randomise(&mut self, random: &mut fastrand::Rng, node: Node, walls: f64) {
        let area = random.u8(..40).saturating_sub(37);
        let has_sides = self.layout.width.is_multiple_of(2) && random.f64() < walls;
        let sides = if has_sides { random.u8(..16) } else { 0 };
        let data = CellData {
            blocked: random.f64() < walls,
            weight: 1.0 + 9.0 * random.f64(),
            area,
            sides,
        };
        self.make_room_for(data).unwrap();
        self.set(node, data);
    }

    pub fn random_node(&self, random: &mut fastrand::Rng) -> Node {
        self.layout.node_at(random.u32(..self.layout.size() as u32))
    }
}
