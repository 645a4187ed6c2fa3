//! Picks the few cells of a line at which routes may cross it. It looks at a strip on either side, and
//! takes the cheapest crossings first, skipping each that one already taken can stand in for.
//!
//! Invariant: every candidate can reach some gate, and be reached from it, inside each of the two strips.
//! So a route that crosses the line anywhere can cross it at a gate, and no route is lost.

use super::bellman_ford::BellmanFord;
use crate::base::bits::ones;
use crate::base::memory::{self, AllocResult};
use crate::base::sort::sort_by_key;
use crate::cells::{Position, Rect};
use crate::grid::view::View;

/// A crossing counts as no more than this many times what it would cost at the cell's own weight. So a
/// cheap cell beside expensive ground is not stood in for by way of that ground.
const MAX_CROSSING: f64 = 10.0;

/// A gate stands in for a cell only if keeping to the strips costs no more than this many times as much
/// as weaving across the line. So a road that winds along the line keeps its crossings.
const MAX_WEAVING_GAIN: f64 = 2.0;

/// How sparse the gates of one level are.
#[derive(Clone, Copy)]
pub struct Spacing {
    /// How far the strips reach from the line.
    pub depth: i32,
    /// A gate stands in for a cell if going there and back costs no more than this many times what
    /// crossing both strips at that cell does.
    pub detour: f64,
}

/// The border between two blocks.
#[derive(Clone, Copy)]
pub struct Line {
    pub first: Position,
    pub along: (i32, i32),
    /// In steps.
    pub length: i32,
}

/// Takes and returns a bit for each cell of the line. Candidates are open, and those at the line's ends
/// are always picked, since other lines meet there.
pub fn pick(
    view: &View,
    line: Line,
    candidates: u64,
    spacing: Spacing,
    solver: &mut BellmanFord,
) -> AllocResult<u64> {
    let mut offsets = memory::with_capacity(candidates.count_ones() as usize)?;
    offsets.extend(ones(candidates).map(|offset| offset as i32));
    let cells = memory::collected(offsets.iter().map(|&at| line.first.moved(line.along, at)))?;
    let count = cells.len();
    let weight = |cell| view.weights.at(view.layout.node(cell));

    // For each strip, the cost from each candidate to each other.
    let mut costs = memory::filled([0.0; 2], count * count)?;
    let mut crossings = memory::collected(cells.iter().map(|&cell| weight(cell)))?;
    let on_line = Rect { low: line.first, high: line.first.moved(line.along, line.length) };
    for (strip, depth) in [-spacing.depth, spacing.depth].into_iter().enumerate() {
        let moved = |cell: Position| cell.moved((line.along.1, line.along.0), depth);
        let far_side = Rect { low: moved(on_line.low), high: moved(on_line.high) };
        let far_side = far_side.clipped_to(view.layout.bounds());
        solver.load(view, far_side.union(on_line).clipped_to(view.layout.bounds()), true);
        let mut first = 0;
        while first < count {
            let lanes = solver.run(view, &cells[first..]);
            let to_far_side = solver.least_costs(far_side);
            for lane in 0..lanes {
                crossings[first + lane] += to_far_side(lane);
                for (other, &cell) in cells.iter().enumerate() {
                    costs[(first + lane) * count + other][strip] = solver.cost(lane, cell);
                }
            }
            first += lanes;
        }
    }

    // The same with any crossings between, by the Floyd–Warshall algorithm.
    let mut weaving = memory::collected(costs.iter().map(|&[one, other]| lesser(one, other)))?;
    for (via, from) in (0..count * count).map(|pair| (pair / count, pair % count)) {
        let to_via = weaving[from * count + via];
        for to in 0..count {
            let offer = to_via + weaving[via * count + to];
            weaving[from * count + to] = lesser(offer, weaving[from * count + to]);
        }
    }

    // Equal crossings go from the middle outward, which spreads the gates evenly on plain ground.
    let mut order = memory::collected(0..count)?;
    sort_by_key(&mut order, |&index| {
        let off_centre = (4 * offsets[index] - 2 * line.length - 1).abs();
        (crossings[index] as f32, off_centre)
    });
    let mut gates = 0;
    for index in order {
        let most = MAX_CROSSING * f64::from(2 * spacing.depth) * weight(cells[index]);
        let max_detour = spacing.detour * crossings[index].min(most);
        let stands_in = |gate: u32| {
            let (there, back) = (index * count + gate as usize, gate as usize * count + index);
            let detour = (costs[there][0] + costs[back][1]).max(costs[there][1] + costs[back][0]);
            detour <= max_detour && detour <= MAX_WEAVING_GAIN * (weaving[there] + weaving[back])
        };
        if offsets[index] % line.length == 0 || !ones(gates).any(stands_in) {
            gates |= 1 << index;
        }
    }
    Ok(ones(gates).fold(0, |bits, gate| bits | 1 << offsets[gate as usize]))
}

/// Quicker in wasm than `min`, which has to look out for `NaN`.
fn lesser(one: f64, other: f64) -> f64 {
    if one < other { one } else { other }
}
