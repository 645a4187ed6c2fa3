//! How near to its goals an agent can get, without a search: branch and bound over halves of the map,
//! which skips the chunks that the agent's island has no cell in.
//!
//! Invariant: no cell that the agent can reach is nearer than the one found. That one may itself be out
//! of reach, behind avoided cells or one-way steps.

use super::goals::Goals;
use crate::base::bits::{low_bits, ones};
use crate::base::memory::AllocResult;
use crate::cells::{CHUNK_SIDE, DIRECTIONS, Island, Passability, Position, Rect};
use crate::grid::view::View;
use crate::search::Node;

/// How many cells are looked at, in all, for pockets that avoided cells or one-way steps seal off.
const MAX_POCKET_CELLS: usize = 1024;

/// A cell of an island that is nearest to the goals, with its squared distance, if that is below
/// `limit`. The island must have been looked up since the last edit.
pub fn nearest_on_island(
    passability: &Passability,
    island: Island,
    goals: &Goals,
    limit: u32,
) -> Option<(Position, u32)> {
    let mut search = BranchAndBound { passability, island, goals, limit, best: None };
    search.descend(passability.layout.bounds());
    search.best.map(|cell| (cell, search.limit))
}

/// The least squared distance to the goals, if it is below `limit`, of the cells that a route from
/// `start` may reach. It blocks further cells in the view.
pub fn least_distance(
    view: &mut View,
    start: Node,
    island: Island,
    goals: &Goals,
    limit: u32,
) -> AllocResult<Option<u32>> {
    let last = view.avoided().len() + MAX_POCKET_CELLS;
    while let Some((cell, squared)) = nearest_on_island(view.passability, island, goals, limit) {
        let is_sure = view.avoided().is_empty() && view.passability.is_symmetric();
        if is_sure || !block_pocket(view, cell, start, last)? {
            return Ok(Some(squared));
        }
    }
    Ok(None)
}

/// Blocks the cells from which `cell` can be reached, and says whether those are sealed off from
/// `start`. It gives up at a link, or once the view has `last` avoided cells.
fn block_pocket(view: &mut View, cell: Position, start: Node, last: usize) -> AllocResult<bool> {
    let mut next = view.avoided().len();
    view.block(cell)?;
    while let Some(&cell) = view.avoided().get(next) {
        let node = view.layout.node(cell);
        if node == start || view.has_links(node) || view.avoided().len() >= last {
            return Ok(false);
        }
        for direction in ones(view.moves().entering(node).into()) {
            view.block(cell.moved(DIRECTIONS[direction as usize], 1))?;
        }
        next += 1;
    }
    Ok(true)
}

struct BranchAndBound<'a> {
    passability: &'a Passability,
    island: Island,
    goals: &'a Goals,
    limit: u32,
    best: Option<Position>,
}

impl BranchAndBound<'_> {
    fn descend(&mut self, rect: Rect) {
        let length = rect.width().max(rect.height());
        if length <= CHUNK_SIDE && !self.may_hold_island(rect) {
            return;
        }
        if length == 1 {
            let squared = self.goals.squared_distance(rect, self.limit);
            if squared < self.limit {
                (self.best, self.limit) = (Some(rect.low), squared);
            }
            return;
        }
        // Cut between chunks, until only one is left.
        let unit = if length > CHUNK_SIDE { CHUNK_SIDE } else { 1 };
        let cut = (length.div_ceil(unit) / 2 * unit) as i32;
        let mut halves = [rect; 2];
        if length == rect.width() {
            (halves[0].high.x, halves[1].low.x) = (rect.low.x + cut - 1, rect.low.x + cut);
        } else {
            (halves[0].high.z, halves[1].low.z) = (rect.low.z + cut - 1, rect.low.z + cut);
        }
        let distances = halves.map(|half| self.goals.squared_distance(half, self.limit));
        let nearer = usize::from(distances[1] < distances[0]);
        for half in [nearer, 1 - nearer] {
            if distances[half] < self.limit {
                self.descend(halves[half]);
            }
        }
    }

    /// For a part of one chunk. Of a single cell it is certain.
    fn may_hold_island(&self, rect: Rect) -> bool {
        let Passability { layout, open, .. } = self.passability;
        let first = layout.node(rect.low);
        if rect.low == rect.high {
            return self.passability.is_on(self.island, first);
        }
        let mut rows = (0..rect.height()).map(|row| open.window_from(first + row * layout.stride));
        rows.any(|row| row & low_bits(rect.width()) != 0)
            && (rect.width().max(rect.height()) <= CHUNK_SIDE / 2
                || self.passability.known_islands().is_in_chunk(self.island, rect.low))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cells::Footprint;
    use crate::grid::algo::goals::GoalShape;
    use crate::grid::test_map::Map;

    #[test]
    fn it_finds_what_a_scan_of_the_whole_island_finds() {
        for seed in 0..150 {
            let random = &mut fastrand::Rng::with_seed(seed);
            let mut map = Map::random(random, 180);
            map.blocked.iter_mut().for_each(|blocked| *blocked |= random.u8(..5) == 0);
            let mut grid = map.to_grid();
            let passability = grid.passability(Footprint::CELL).unwrap();
            let layout = passability.layout;
            let mut any_node = || layout.node_at(random.u32(..map.size() as u32));
            let Some(island) = passability.island_at(any_node()).unwrap() else {
                continue;
            };
            let cells: Vec<_> = (0..=seed % 3).map(|_| layout.position(any_node())).collect();
            let goals = Goals::many(&cells, GoalShape::default()).unwrap();
            let distance = |node| goals.squared_distance(Rect::of(layout.position(node)), u32::MAX);
            let members = layout.nodes().filter(|&node| passability.is_on(island, node));
            let expected = members.map(distance).min().unwrap();

            let (cell, found) = nearest_on_island(passability, island, &goals, u32::MAX).unwrap();
            assert_eq!([found, distance(layout.node(cell))], [expected; 2], "seed {seed}");
            assert!(passability.is_on(island, layout.node(cell)));
            assert_eq!(nearest_on_island(passability, island, &goals, expected), None);
        }
    }
}
