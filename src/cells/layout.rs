//! How cells are numbered as nodes: row by row, inside a border of blocked cells.
//!
//! The border lets a search read all eight neighbours of any cell with no test for the edge. Nodes
//! keep the order of row-major indices, which the tie-break depends on.
//!
//! A flat grid has one face. A planet's six lie one after another, with blocked rows between them.

use super::Cell;
use crate::base::check::{self, MAX_SAFE_INTEGER};
use crate::base::error::{Error, Result, error};
use crate::search::{Node, UNLIMITED};

/// The eight directions as (x, z), clockwise from +x, so the odd ones are diagonal. Bit `i` of a
/// mask of moves is direction `i`.
pub const DIRECTIONS: [(i32, i32); 8] =
    [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)];

/// Which of the [`DIRECTIONS`] a step has, if it leads to a neighbour.
pub fn direction_of((x, z): (i32, i32)) -> Option<usize> {
    const BY_Z_AND_X: [[u8; 3]; 3] = [[5, 6, 7], [4, 8, 0], [3, 2, 1]];
    let direction = *BY_Z_AND_X.get((z + 1) as usize)?.get((x + 1) as usize)?;
    (direction < 8).then_some(direction.into())
}

/// The directions that do not lead out of a rectangle on x. Turned left by two bits, the same on z.
pub fn directions_within(is_first: bool, is_last: bool) -> u8 {
    !(if is_first { 0b0011_1000 } else { 0 } | if is_last { 0b1000_0011 } else { 0 })
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Position {
    pub x: i32,
    pub z: i32,
}

impl From<Position> for Cell {
    fn from(position: Position) -> Self {
        Self { x: position.x.into(), z: position.z.into() }
    }
}

impl Cell {
    pub fn checked(self, names: [&'static str; 2]) -> Result<Self> {
        Ok(Self {
            x: check::integer(names[0], self.x, -MAX_SAFE_INTEGER, MAX_SAFE_INTEGER)?,
            z: check::integer(names[1], self.z, -MAX_SAFE_INTEGER, MAX_SAFE_INTEGER)?,
        })
    }
}

impl Position {
    pub fn moved(self, (x, z): (i32, i32), times: i32) -> Self {
        Self { x: self.x + x * times, z: self.z + z * times }
    }
}

/// The cells from `low` to `high`, both included.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    pub low: Position,
    pub high: Position,
}

impl Rect {
    pub fn of(cell: Position) -> Self {
        Self { low: cell, high: cell }
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            low: Position { x: self.low.x.min(other.low.x), z: self.low.z.min(other.low.z) },
            high: Position { x: self.high.x.max(other.high.x), z: self.high.z.max(other.high.z) },
        }
    }

    pub fn grown(self, x: i32, z: i32) -> Self {
        Self { low: self.low.moved((x, z), -1), high: self.high.moved((x, z), 1) }
    }

    /// Each corner moved to the nearest cell of `other`: the intersection, if there is one.
    pub fn clipped_to(self, other: Self) -> Self {
        Self { low: other.nearest_to(self.low), high: other.nearest_to(self.high) }
    }

    pub fn nearest_to(self, cell: Position) -> Position {
        Position {
            x: cell.x.max(self.low.x).min(self.high.x),
            z: cell.z.max(self.low.z).min(self.high.z),
        }
    }

    pub fn contains(self, cell: Position) -> bool {
        self.nearest_to(cell) == cell
    }

    /// How far apart the nearest two cells are, on x and on z.
    pub fn gap(self, other: Self) -> (u32, u32) {
        let x = (self.low.x - other.high.x).max(other.low.x - self.high.x);
        let z = (self.low.z - other.high.z).max(other.low.z - self.high.z);
        (x.max(0) as u32, z.max(0) as u32)
    }

    pub fn squared_distance(self, other: Self) -> u32 {
        let (x, z) = self.gap(other);
        x * x + z * z
    }

    pub fn width(self) -> u32 {
        (self.high.x - self.low.x + 1) as u32
    }

    pub fn height(self) -> u32 {
        (self.high.z - self.low.z + 1) as u32
    }

    /// In reading order.
    pub fn cells(self) -> impl Iterator<Item = Position> {
        (0..self.width() * self.height()).map(move |index| {
            self.low.moved(((index % self.width()) as i32, (index / self.width()) as i32), 1)
        })
    }
}

/// The outermost cells of the rectangle from 0, 0 to `last`, in reading order.
pub fn border(last: Position) -> impl Iterator<Item = Position> {
    (0..last.z + 1).flat_map(move |z| {
        let to_next = if z == 0 || z == last.z { 1 } else { last.x.max(1) };
        (0..last.x + 1).step_by(to_next as usize).map(move |x| Position { x, z })
    })
}

/// Enough for the reciprocal to divide exactly: nodes are below 2^25 and strides below 2^13.
const RECIPROCAL_BITS: u32 = 38;

#[derive(Clone, Copy, Debug)]
pub struct Layout {
    pub width: u32,
    /// The rows of all faces, and those between them.
    pub height: u32,
    pub face_height: u32,
    /// From a face's first row to the next face's.
    pub face_pitch: u32,
    faces: u32,
    /// From a node to the one in the next row.
    pub stride: u32,
    stride_reciprocal: u64,
    pitch_reciprocal: u64,
}

impl Layout {
    pub fn new(width: u32, height: u32) -> Self {
        Self::of_faces(1, width, height, height)
    }

    pub fn of_faces(faces: u32, width: u32, face_height: u32, face_pitch: u32) -> Self {
        let stride = width + 2;
        Self {
            width,
            height: (faces - 1) * face_pitch + face_height,
            face_height,
            face_pitch,
            faces,
            stride,
            stride_reciprocal: (1u64 << RECIPROCAL_BITS).div_ceil(stride.into()),
            pitch_reciprocal: (1u64 << RECIPROCAL_BITS).div_ceil(face_pitch.into()),
        }
    }

    /// The number of cells.
    pub fn size(&self) -> usize {
        self.width as usize * (self.faces * self.face_height) as usize
    }

    pub fn node_count(&self) -> usize {
        self.stride as usize * (self.height as usize + 2)
    }

    /// The node of a position inside the grid or on its border.
    pub fn node(&self, position: Position) -> Node {
        (position.z + 1) as u32 * self.stride + (position.x + 1) as u32
    }

    pub fn position(&self, node: Node) -> Position {
        let row = ((u64::from(node) * self.stride_reciprocal) >> RECIPROCAL_BITS) as u32;
        Position { x: (node - row * self.stride) as i32 - 1, z: row as i32 - 1 }
    }

    /// The face that a row is on.
    #[inline(always)]
    pub fn face_of(&self, row: u32) -> u32 {
        ((u64::from(row) * self.pitch_reciprocal) >> RECIPROCAL_BITS) as u32
    }

    /// The node of a row-major index.
    pub fn node_at(&self, index: u32) -> Node {
        let row = index / self.width;
        self.row_start(row) + index - row * self.width
    }

    /// The row-major index of a cell's node.
    #[inline(always)]
    pub fn index(&self, node: Node) -> u32 {
        let Position { x, z } = self.position(node);
        (z as u32 - self.face_of(z as u32) * (self.face_pitch - self.face_height)) * self.width
            + x as u32
    }

    fn row_start(&self, row: u32) -> Node {
        let face = if row < self.face_height { 0 } else { row / self.face_height };
        (row + face * (self.face_pitch - self.face_height) + 1) * self.stride + 1
    }

    /// From a node to its neighbour in each of the [`DIRECTIONS`].
    pub fn offsets(&self) -> [i32; 8] {
        DIRECTIONS.map(|(x, z)| z * self.stride as i32 + x)
    }

    pub fn bounds(&self) -> Rect {
        let high = Position { x: self.width as i32 - 1, z: self.height as i32 - 1 };
        Rect { low: Position::default(), high }
    }

    pub fn contains(&self, position: Position) -> bool {
        (position.x as u32) < self.width && (position.z as u32) < self.height
    }

    /// The first node of each row.
    pub fn rows(&self) -> impl Iterator<Item = Node> + Clone + use<> {
        let layout = *self;
        (0..self.faces * self.face_height).map(move |row| layout.row_start(row))
    }

    /// The node of each cell, in row-major order.
    pub fn nodes(&self) -> impl ExactSizeIterator<Item = Node> + Clone + use<> {
        let layout = *self;
        let (mut node, mut next_row, mut left_in_row) = (0, 0, 0);
        (0..self.size()).map(move |_| {
            node += 1;
            if left_in_row == 0 {
                (node, left_in_row) = (layout.row_start(next_row), layout.width);
                next_row += 1;
            }
            left_in_row -= 1;
            node
        })
    }

    /// Checks a caller's cell, and gives its node unless it is outside.
    pub fn locate(&self, cell: Cell, names: [&'static str; 2]) -> Result<Option<Node>> {
        let Cell { x, z } = cell.checked(names)?;
        let inside =
            (0.0..self.width.into()).contains(&x) && (0.0..self.height.into()).contains(&z);
        Ok(inside.then(|| self.node(Position { x: x as i32, z: z as i32 })))
    }

    pub fn locate_ends(&self, start: Cell, goal: Cell) -> Result<(Option<Node>, Option<Node>)> {
        Ok((self.locate(start, ["start.x", "start.z"])?, self.locate(goal, ["goal.x", "goal.z"])?))
    }

    pub fn require(&self, cell: impl CellAddress) -> Result<Node> {
        cell.require(self)
    }

    pub fn check_max_visited(&self, limit: Option<f64>, nodes_per_cell: usize) -> Result<u32> {
        let Some(limit) = limit else {
            return Ok(UNLIMITED);
        };
        Ok(check::integer("maxVisited", limit, 1.0, (nodes_per_cell * self.size()) as f64)? as u32)
    }

    /// Requires one entry for each cell in the list called `name`.
    pub fn check_length(&self, name: &'static str, length: usize) -> Result<()> {
        if length == self.size() {
            return Ok(());
        }
        Err(error!(
            InvalidInput,
            name,
            " has ",
            length,
            " entries, but there are ",
            self.size(),
            " cells."
        ))
    }
}

/// A cell as a caller names it.
pub trait CellAddress: Copy {
    /// Checks the cell, which has to be inside, and gives its node.
    fn require(self, layout: &Layout) -> Result<Node>;

    /// Names the cell at the head of a message.
    fn name_in(self, error: Error) -> Error;
}

impl CellAddress for Cell {
    fn require(self, layout: &Layout) -> Result<Node> {
        layout.locate(self, ["x", "z"])?.ok_or_else(|| {
            self.name_in(error!(
                OutsideGrid,
                " is outside the grid, where x is 0 to ",
                layout.width as usize - 1,
                " and z is 0 to ",
                layout.height as usize - 1,
                "."
            ))
        })
    }

    #[cold]
    fn name_in(self, error: Error) -> Error {
        error.after(&["The cell (".into(), self.x.into(), ", ".into(), self.z.into(), ")".into()])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_reciprocal_divides_exactly_at_every_width() {
        for width in 1..=4096 {
            let layout = Layout::new(width, 4096);
            for (x, z) in [(-1, 4096), (0, 0), (width as i32, 4096), (width as i32, 4095)] {
                let position = Position { x, z };
                assert_eq!(layout.position(layout.node(position)), position);
            }
        }
    }
}
