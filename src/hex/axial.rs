//! Between columns and rows, in which a board is stored, and axial coordinates, in which every hex has
//! the same six neighbours (Amit Patel, "Hexagonal Grids", 2013).
//!
//! A *line* is a row of an `r` layout, or a column of a `q` layout: what is shifted as a whole.

use crate::cells::Position;
use crate::geometry::Point;
use serde::Serialize;
use strum::VariantArray;
use tsify::Tsify;

/// Which lines of hexes are shifted by half a cell. With `r` they are rows of pointy-topped hexes, shifted
/// toward +x. With `q` they are columns of flat-topped ones, shifted toward +z.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify, VariantArray)]
#[serde(rename_all = "kebab-case")]
pub enum HexLayout {
    OddR,
    EvenR,
    OddQ,
    EvenQ,
}

/// A hex in axial coordinates, whose origin is the cell 0, 0.
#[derive(Clone, Copy, Debug, PartialEq, Tsify)]
pub struct Axial {
    /// Grows toward +x.
    pub q: f64,
    /// Grows toward +z.
    pub r: f64,
}

/// The axial step through each side, clockwise on a screen. Bit `i` of `closedSides` is side `i`.
pub const SIDES: [[i32; 2]; 6] = [[1, 0], [0, 1], [-1, 1], [-1, 0], [0, -1], [1, -1]];

impl HexLayout {
    /// Turns x and z into the place along a line and the line, and back.
    #[inline(always)]
    pub fn turned<T>(self, [one, other]: [T; 2]) -> [T; 2] {
        if matches!(self, Self::OddR | Self::EvenR) { [one, other] } else { [other, one] }
    }

    fn shifts_even(self) -> i64 {
        matches!(self, Self::EvenR | Self::EvenQ).into()
    }

    pub fn is_shifted(self, line: i64) -> bool {
        (line + self.shifts_even()) & 1 == 1
    }

    #[inline(always)]
    pub fn to_axial(self, cell: [i64; 2]) -> [i64; 2] {
        let [along, line] = self.turned(cell);
        self.turned([along - ((line + self.shifts_even()) >> 1), line])
    }

    pub fn to_cell(self, axial: [i64; 2]) -> [i64; 2] {
        let [along, line] = self.turned(axial);
        self.turned([along + ((line + self.shifts_even()) >> 1), line])
    }

    /// The cell that lies an axial offset away.
    pub fn moved(self, cell: Position, [q, r]: [i32; 2]) -> Position {
        let axial = self.to_axial([cell.x.into(), cell.z.into()]);
        let [x, z] = self.to_cell([axial[0] + i64::from(q), axial[1] + i64::from(r)]);
        Position { x: x as i32, z: z as i32 }
    }

    /// Which side of one cell faces another, if they share one.
    pub fn side_between(self, one: Position, other: Position) -> Option<usize> {
        SIDES.iter().position(|&step| self.moved(one, step) == other)
    }
}

/// Cube coordinates: q, r, and a third that makes them add up to 0.
#[inline(always)]
pub fn cube_point([q, r]: [i64; 2]) -> Point {
    Point { x: q as f64, y: r as f64, z: (-q - r) as f64 }
}

/// How many steps a difference of cube coordinates is.
pub fn steps_across(gap: Point) -> f64 {
    gap.x.abs().max(gap.y.abs()).max(gap.z.abs())
}
