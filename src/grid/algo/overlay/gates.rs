//! Picks the cells of a line at which routes may cross it, by looking at a strip on either side.
//!
//! Invariant, for exact gates: a cheapest route whose ends lie outside the strips meets the line only at
//! gates. For sparse ones: every candidate can reach some gate, and be reached from it, inside each strip.
//! So a route that crosses the line anywhere can cross it at a gate, and no route is lost.

use super::bellman_ford::BellmanFord;
use crate::base::bits::ones;
use crate::base::memory::{self, AllocResult, Growable};
use crate::base::sort::sort_by_key;
use crate::cells::{Position, Rect, border};
use crate::grid::view::View;

/// How far the strips of an exact gate reach from its line, and beyond its ends.
pub const EXACT_DEPTH: i32 = 3;

/// Shrinks a cost by more than rounding could have added to it.
const TIE: f64 = 1.0 - 1e-10;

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

impl Line {
    fn cells(self, bits: u64) -> AllocResult<Vec<Position>> {
        let mut cells = memory::with_capacity(bits.count_ones() as usize)?;
        cells.extend(ones(bits).map(|offset| self.first.moved(self.along, offset as i32)));
        Ok(cells)
    }

    fn rect(self) -> Rect {
        Rect { low: self.first, high: self.first.moved(self.along, self.length) }
    }
}

/// Keeps each candidate that lies on any cheapest route between two cells that are on the strips' border
/// or have links.
///
/// Both functions take and return a bit for each cell of the line. Candidates are open, and those at the
/// line's ends are always kept, since other lines meet there.
pub fn pick_exact(
    view: &View,
    line: Line,
    candidates: u64,
    solver: &mut BellmanFord,
) -> AllocResult<u64> {
    let rect = line.rect().grown(EXACT_DEPTH, EXACT_DEPTH).clipped_to(view.layout.bounds());
    let mut cells = line.cells(candidates)?;
    let count = cells.len();
    for offset in border(rect.high.moved((rect.low.x, rect.low.z), -1)) {
        let cell = rect.low.moved((offset.x, offset.z), 1);
        if view.is_open(view.layout.node(cell)) {
            cells.try_push(cell)?;
        }
    }
    // A walk may begin or end at a link, too.
    for node in view.link_cells(rect)? {
        cells.try_push(view.layout.position(node))?;
    }
    let ends = &cells[count..];

    // From each candidate to each end, and then from one end.
    let mut costs = memory::filled(0.0, (count + 1) * ends.len())?;
    let mut gates = candidates & (1 | 1 << line.length);
    solver.load(view, rect, false);
    solver.each_source(view, &cells, &mut |solver, index, lane| {
        let row = &mut costs[index.min(count) * ends.len()..];
        row.iter_mut().zip(ends).for_each(|(cost, &end)| *cost = solver.cost(lane, end));
        let (onward, direct) = costs.split_at(count * ends.len());
        for (candidate, offset) in ones(candidates).enumerate() {
            if index >= count && gates >> offset & 1 == 0 {
                let there = solver.cost(lane, cells[candidate]);
                let mut routes = onward[candidate * ends.len()..].iter().zip(direct);
                let is_used = routes.any(|(onward, direct)| (there + onward) * TIE < *direct);
                gates |= u64::from(is_used) << offset;
            }
        }
        Ok(())
    })?;
    Ok(gates)
}

/// Takes the cheapest crossings first, and skips each that one already taken can stand in for.
pub fn pick_sparse(
    view: &View,
    line: Line,
    candidates: u64,
    spacing: Spacing,
    solver: &mut BellmanFord,
) -> AllocResult<u64> {
    let mut offsets = memory::with_capacity(candidates.count_ones() as usize)?;
    offsets.extend(ones(candidates).map(|offset| offset as i32));
    let cells = line.cells(candidates)?;
    let count = cells.len();
    let weight = |cell| view.weights.at(view.layout.node(cell));

    // For each strip, the cost from each candidate to each other.
    let mut costs = memory::filled([0.0; 2], count * count)?;
    let mut crossings = memory::collected(cells.iter().map(|&cell| weight(cell)))?;
    let on_line = line.rect();
    for (strip, depth) in [-spacing.depth, spacing.depth].into_iter().enumerate() {
        let moved = |cell: Position| cell.moved((line.along.1, line.along.0), depth);
        let far_side = Rect { low: moved(on_line.low), high: moved(on_line.high) };
        let far_side = far_side.clipped_to(view.layout.bounds());
        solver.load(view, far_side.union(on_line).clipped_to(view.layout.bounds()), true);
        solver.each_source(view, &cells, &mut |solver, index, lane| {
            let to_far_side = far_side.cells().map(|cell| solver.cost(lane, cell));
            crossings[index] += to_far_side.fold(f64::INFINITY, lesser);
            for (other, &cell) in cells.iter().enumerate() {
                costs[index * count + other][strip] = solver.cost(lane, cell);
            }
            Ok(())
        })?;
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
