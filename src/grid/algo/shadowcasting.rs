//! Field of view, by symmetric shadowcasting (Albert Ford, "Symmetric Shadowcasting", 2020). Each quarter
//! of the view is scanned row by row, and keeps the *sectors* of slopes that are still lit. An opaque cell
//! casts the shadow of a line across its middle, and a thin wall that of the side which it lies on.
//!
//! Invariant: a clear cell is seen exactly if the line between the two centres is lit, which does not
//! depend on the end from which it is drawn. An opaque cell is seen if any of its middle line is lit.

use crate::base::bits::Bits;
use crate::base::memory::AllocResult;
use crate::cells::{DIRECTIONS, Lit, Position, Rect, Sector, Sides, Terrain};
use crate::search::Node;

/// A thin wall's shadow is wider by this, so that a line which touches the wall is stopped. Slopes that
/// differ at all do so by over ten times as much.
const MARGIN: f64 = 1e-9;

/// A bit for each cell of `bounds`, row by row.
pub struct Visible {
    pub bounds: Rect,
    pub cells: Bits,
}

impl Visible {
    fn mark(&mut self, cell: Position) {
        let Rect { low, .. } = self.bounds;
        self.cells
            .set((cell.z - low.z) as u32 * self.bounds.width() + (cell.x - low.x) as u32, true);
    }
}

/// What can be seen from a cell, within a squared distance. `opaque` has a bit for each area that blocks
/// sight as blocked cells do.
pub fn field_of_view(
    terrain: &Terrain,
    eye: Position,
    range: u32,
    opaque: u64,
) -> AllocResult<Visible> {
    let radius = range.isqrt() as i32;
    let bounds = Rect::of(eye).grown(radius, radius).clipped_to(terrain.layout.bounds());
    let cells = Bits::new((bounds.width() * bounds.height()) as usize)?;
    let mut visible = Visible { bounds, cells };
    visible.mark(eye);
    for forward in [0, 2, 4, 6] {
        let quadrant =
            Quadrant { terrain, sides: Sides::of(terrain), opaque, eye, bounds, forward };
        quadrant.scan(range, &mut visible)?;
    }
    Ok(visible)
}

struct Quadrant<'a> {
    terrain: &'a Terrain,
    sides: Option<Sides<'a>>,
    opaque: u64,
    eye: Position,
    bounds: Rect,
    /// The direction in which depth grows. Columns grow toward the next one clockwise.
    forward: usize,
}

impl Quadrant<'_> {
    fn scan(&self, range: u32, visible: &mut Visible) -> AllocResult {
        let mut lit = Lit::new((-1.0, 1.0), (-self.extent(6), self.extent(2)))?;
        for depth in 1..self.extent(0) + 1 {
            if let Some(sides) = &self.sides {
                self.pass_thin_walls(sides, depth, &mut lit)?;
            }
            lit.shade(depth, |column, (low, high)| {
                let cell = self.cell(depth, column);
                let node = self.terrain.layout.node(cell);
                let (middle, rows) = (f64::from(column), f64::from(depth));
                let shadow =
                    self.is_opaque(node).then(|| ((middle - 0.5) / rows, (middle + 0.5) / rows));
                let is_seen = match shadow {
                    Some((left, right)) => left < high && right > low,
                    None => (low..=high).contains(&(middle / rows)),
                };
                if is_seen && (depth * depth + column * column) as u32 <= range {
                    visible.mark(cell);
                }
                shadow.map(|shadow| self.joined_to_walls(shadow, depth, column))
            })?;
            if lit.is_dark() {
                break;
            }
        }
        Ok(())
    }

    /// How many cells lie inside the bounds, in the direction that is `turn` eighths from forward.
    fn extent(&self, turn: usize) -> i32 {
        let far = self.bounds.nearest_to(self.eye.moved(self.step(turn), 1 << 16));
        (far.x - self.eye.x + far.z - self.eye.z).abs()
    }

    fn step(&self, turn: usize) -> (i32, i32) {
        DIRECTIONS[(self.forward + turn) % 8]
    }

    fn cell(&self, depth: i32, column: i32) -> Position {
        self.eye.moved(self.step(0), depth).moved(self.step(2), column)
    }

    fn is_opaque(&self, node: Node) -> bool {
        !self.terrain.open.get(node) || self.opaque >> self.terrain.areas.get(node) & 1 == 1
    }

    /// Whether a wall lies between a cell and the next in depth (a `turn` of 0) or in columns (2).
    fn has_wall(&self, sides: &Sides, depth: i32, column: i32, turn: usize) -> bool {
        sides.is_wall(self.terrain.layout.node(self.cell(depth, column)), self.forward + turn)
    }

    /// Casts the shadows of the thin walls between the middle of the row before and that of this one.
    fn pass_thin_walls(&self, sides: &Sides, depth: i32, lit: &mut Lit) -> AllocResult {
        let edge = f64::from(depth) - 0.5;
        // Each as its row, its side, and its two ends: the depth, and the offset from the column.
        let kinds = [
            (depth - 1, 2, [(edge - 0.5, 0.5), (edge, 0.5)]),
            (depth - 1, 0, [(edge, -0.5), (edge, 0.5)]),
            (depth, 2, [(edge, 0.5), (edge + 0.5, 0.5)]),
        ];
        for (row, turn, ends) in kinds {
            lit.shade(depth, |column, _| {
                self.has_wall(sides, row, column, turn).then(|| {
                    let [one, other] =
                        ends.map(|(rows, offset)| (f64::from(column) + offset) / rows);
                    (one.min(other) - MARGIN, one.max(other) + MARGIN)
                })
            })?;
        }
        Ok(())
    }

    /// Widens an opaque cell's shadow to each corner at which a thin wall ends, so that the two leave no gap.
    fn joined_to_walls(&self, mut shadow: Sector, depth: i32, column: i32) -> Sector {
        let Some(sides) = &self.sides else {
            return shadow;
        };
        // Each corner by the cell before it, in depth and in columns.
        for (row, left) in
            [(depth - 1, column - 1), (depth - 1, column), (depth, column - 1), (depth, column)]
        {
            let walls = [(0, 0, 0), (0, 0, 2), (0, 1, 0), (1, 0, 2)];
            if walls.iter().any(|&(rows, columns, turn)| {
                self.has_wall(sides, row + rows, left + columns, turn)
            }) {
                let slope = (f64::from(left) + 0.5) / (f64::from(row) + 0.5);
                shadow = (shadow.0.min(slope), shadow.1.max(slope));
            }
        }
        shadow
    }
}
