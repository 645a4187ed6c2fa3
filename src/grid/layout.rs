//! How cells are numbered as nodes: row by row, inside a border of blocked cells.
//!
//! The border lets a search read all eight neighbours of any cell with no test for the edge. Nodes
//! keep the order of row-major indices, which the tie-break depends on.

use super::Cell;
use crate::base::check::{self, MAX_SAFE_INTEGER};
use crate::base::error::{Result, error};
use crate::search::Node;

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
    #[inline]
    pub(super) fn checked(self, names: [&'static str; 2]) -> Result<Self> {
        Ok(Self {
            x: check::integer(names[0], self.x, -MAX_SAFE_INTEGER, MAX_SAFE_INTEGER)?,
            z: check::integer(names[1], self.z, -MAX_SAFE_INTEGER, MAX_SAFE_INTEGER)?,
        })
    }
}

impl Position {
    #[inline(always)]
    pub fn moved(self, (x, z): (i32, i32), times: i32) -> Self {
        Self { x: self.x + x * times, z: self.z + z * times }
    }
}

/// Enough for the reciprocal to divide exactly: nodes are below 2^25 and strides below 2^13.
const RECIPROCAL_BITS: u32 = 38;

#[derive(Clone, Copy, Debug)]
pub struct Layout {
    pub width: u32,
    pub height: u32,
    /// From a node to the one in the next row.
    pub stride: u32,
    stride_reciprocal: u64,
}

impl Layout {
    pub fn new(width: u32, height: u32) -> Self {
        let stride = width + 2;
        Self {
            width,
            height,
            stride,
            stride_reciprocal: (1u64 << RECIPROCAL_BITS).div_ceil(stride.into()),
        }
    }

    pub fn size(&self) -> usize {
        self.width as usize * self.height as usize
    }

    pub fn node_count(&self) -> usize {
        self.stride as usize * (self.height as usize + 2)
    }

    /// The node of a position inside the grid or on its border.
    #[inline(always)]
    pub fn node(&self, position: Position) -> Node {
        (position.z + 1) as u32 * self.stride + (position.x + 1) as u32
    }

    #[inline(always)]
    pub fn position(&self, node: Node) -> Position {
        let row = ((u64::from(node) * self.stride_reciprocal) >> RECIPROCAL_BITS) as u32;
        Position { x: (node - row * self.stride) as i32 - 1, z: row as i32 - 1 }
    }

    /// The node of a row-major index.
    pub fn node_at(&self, index: u32) -> Node {
        index + 2 * (index / self.width) + self.stride + 1
    }

    /// The row-major index of a node inside the grid.
    #[inline(always)]
    pub fn index(&self, node: Node) -> u32 {
        let Position { x, z } = self.position(node);
        z as u32 * self.width + x as u32
    }

    pub fn contains(&self, position: Position) -> bool {
        (position.x as u32) < self.width && (position.z as u32) < self.height
    }

    /// The first node of each row.
    pub fn rows(&self) -> impl Iterator<Item = Node> + Clone + use<> {
        let stride = self.stride;
        (1..self.height + 1).map(move |row| row * stride + 1)
    }

    /// The node of each cell, in row-major order.
    pub fn nodes(&self) -> impl ExactSizeIterator<Item = Node> + Clone + use<> {
        let width = self.width;
        let (mut node, mut left_in_row) = (self.stride, width);
        (0..self.size()).map(move |_| {
            if left_in_row == 0 {
                node += 2;
                left_in_row = width;
            }
            node += 1;
            left_in_row -= 1;
            node
        })
    }

    /// Checks a caller's cell, and gives its node unless it is outside.
    #[inline(never)]
    pub fn locate(&self, cell: Cell, names: [&'static str; 2]) -> Result<Option<Node>> {
        let Cell { x, z } = cell.checked(names)?;
        let inside =
            (0.0..self.width.into()).contains(&x) && (0.0..self.height.into()).contains(&z);
        Ok(inside.then(|| self.node(Position { x: x as i32, z: z as i32 })))
    }

    pub fn locate_ends(&self, start: Cell, goal: Cell) -> Result<(Option<Node>, Option<Node>)> {
        Ok((self.locate(start, ["start.x", "start.z"])?, self.locate(goal, ["goal.x", "goal.z"])?))
    }

    /// The node of a cell that has to be inside.
    pub fn require(&self, cell: Cell) -> Result<Node> {
        self.locate(cell, ["x", "z"])?.ok_or_else(|| {
            error!(
                OutsideGrid,
                "The cell (",
                cell.x,
                ", ",
                cell.z,
                ") is outside the grid, where x is 0 to ",
                self.width as usize - 1,
                " and z is 0 to ",
                self.height as usize - 1,
                "."
            )
        })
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
