//! Field of view on hexes, by symmetric shadowcasting (Albert Ford, "Symmetric Shadowcasting", 2020) in
//! six sextants. A row is one side of a ring, and a line passes through the one hex of each row whose
//! centre it comes nearest. An opaque hex stops it, and so does a thin wall between two such hexes.
//!
//! Invariant: a clear hex is seen exactly if the line between the two centres is lit, nudged to one side
//! or the other. That does not depend on the end from which it is drawn.

use super::axial::SIDES;
use super::view::HexSides;
use crate::base::bits::{Bits, WINDOW, low_bits, ones};
use crate::base::memory::{AllocResult, Growable};
use crate::cells::{Lit, Position, Rect, Terrain};
use crate::search::Node;

/// Appends the cells that can be seen from one, within so many steps, in rising order. `opaque` has a bit
/// for each area that blocks sight as blocked cells do.
pub fn field_of_view(
    terrain: &Terrain,
    walls: HexSides,
    eye: Position,
    (radius, opaque): (i32, u64),
    seen: &mut Vec<Node>,
) -> AllocResult {
    let (cells, layout) = (terrain.layout, walls.neighbours.layout);
    let bounds = Rect::of(eye).grown(radius, radius).clipped_to(cells.bounds());
    let bit_of = |cell: Position| {
        (cell.z - bounds.low.z) as u32 * bounds.width() + (cell.x - bounds.low.x) as u32
    };
    let mut visible = Bits::new((bounds.width() * bounds.height()) as usize)?;
    visible.set(bit_of(eye), true);

    for sextant in 0..6 {
        // Column 0 of each row lies straight out through this side, and the last through the next.
        let (outward, along) = (SIDES[sextant], SIDES[(sextant + 2) % 6]);
        let mut lit = Lit::new((0.0, 1.0), (0, 0))?;
        for depth in 1..radius + 1 {
            let cell_at = |column: i32| {
                let cell = layout
                    .moved(eye, [0, 1].map(|axis| outward[axis] * depth + along[axis] * column));
                cells.contains(cell).then_some(cell)
            };
            let slopes = |column: i32| {
                [-0.5, 0.0, 0.5].map(|part| (f64::from(column) + part) / f64::from(depth))
            };
            lit.columns.1 = depth;
            // A hex is entered from the column before in the row before, or from the same column.
            for from_before in
                [true, false].into_iter().filter(|_| terrain.sides.values().is_some())
            {
                lit.shade(depth, |column, _| {
                    let [left, _, right] = slopes(column);
                    let split =
                        ((f64::from(column) - 0.5) / f64::from(depth - 1)).clamp(left, right);
                    let side = sextant + 3 + usize::from(from_before);
                    let shadow = if from_before { (left, split) } else { (split, right) };
                    cell_at(column)
                        .filter(|&cell| {
                            shadow.0 < shadow.1 && walls.is_walled(cells.node(cell), side)
                        })
                        .map(|_| shadow)
                })?;
            }
            lit.shade(depth, |column, (low, high)| {
                let ([left, middle, right], cell) = (slopes(column), cell_at(column));
                let is_clear = cell.is_some_and(|cell| terrain.admits(opaque, cells.node(cell)));
                let is_seen = if is_clear {
                    (low..=high).contains(&middle)
                } else {
                    left < high && right > low
                };
                if let Some(cell) = cell.filter(|_| is_seen) {
                    visible.set(bit_of(cell), true);
                }
                (!is_clear).then_some((left, right))
            })?;
            if lit.is_dark() {
                break;
            }
        }
    }
    let count = bounds.width() * bounds.height();
    for first in (0..count).step_by(WINDOW as usize) {
        for bit in ones(visible.window_from(first) & low_bits(WINDOW)).map(|offset| first + offset)
        {
            seen.try_push(
                cells.node(bounds.low) + bit / bounds.width() * cells.stride + bit % bounds.width(),
            )?;
        }
    }
    Ok(())
}
