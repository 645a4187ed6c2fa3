//! The goals of a search: rectangles of one size, and a range around them. They are kept as a BVH
//! (bounding volume hierarchy) over their Morton order, so that even very many are quick to measure
//! against.
//!
//! Invariant: a box of the tree holds all the goals below it, so none of those is nearer than it is.

use super::astar::DistanceHeuristic;
use super::line_of_sight::{LinePoint, Tracer, Walls};
use crate::base::check;
use crate::base::error::Result;
use crate::base::memory::{self, AllocResult};
use crate::base::sort::sort_and_dedup;
use crate::cells::{LIMITS, Layout, Position, Rect};
use crate::grid::view::View;
use crate::search::Estimate;

/// Past this many, an estimate aims at the box around the goals and not at each.
const MAX_AIMED_AT: usize = 16;

const LEAF_GOALS: usize = 8;

/// What a goal covers, and from where it counts as reached.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct GoalShape {
    /// From a goal's own cell to its last.
    pub extent: (i32, i32),
    /// The greatest squared distance from a goal's cell at which a route may end.
    pub range: u32,
    pub needs_sight: bool,
}

impl GoalShape {
    /// Whether a goal is one cell, which has to be entered.
    pub fn is_cell(self) -> bool {
        self.extent == (0, 0) && self.range == 0
    }
}

/// Checks a distance in cells, and gives the greatest squared distance between two that is within it.
pub fn squared_range(name: &'static str, distance: f64) -> Result<u32> {
    let distance =
        check::number(name, distance, 0.0, f64::INFINITY)?.min(2.0 * f64::from(LIMITS.dimension));
    // Compared as a distance, so that `Math.sqrt(13)` takes in an offset of 2 and 3.
    let mut range = (distance * distance) as u32 + 1;
    while f64::from(range).sqrt() > distance {
        range -= 1;
    }
    Ok(range)
}

#[derive(Default)]
pub struct Goals {
    pub shape: GoalShape,
    /// Each goal's own cell, once. Empty if there is only one.
    cells: Vec<Position>,
    /// The box around those cells, and the tree of smaller ones: `i` has the halves `2i` and `2i + 1`.
    root: Rect,
    boxes: Vec<Rect>,
    aims_at_each: bool,
}

impl Goals {
    pub fn one(goal: Position, shape: GoalShape) -> Self {
        Self { shape, root: Rect::of(goal), ..Self::default() }
    }

    /// There must be at least one.
    pub fn many(goals: &[Position], shape: GoalShape) -> AllocResult<Self> {
        let mut keys = memory::collected(goals.iter().map(|&goal| {
            (spread(goal.x) | spread(goal.z) << 1) << 32 | (goal.z as u64) << 16 | goal.x as u64
        }))?;
        sort_and_dedup(&mut keys);
        let mut many = Self::one(goals[0], shape);
        if keys.len() > 1 {
            let cell_of = |&key: &u64| Position { x: key as u16 as i32, z: key as i32 >> 16 };
            many.cells = memory::collected(keys.iter().map(cell_of))?;
            let leaves = keys.len().div_ceil(LEAF_GOALS).next_power_of_two();
            many.boxes = memory::filled(Rect::default(), 2 * leaves)?;
            many.root = fit_boxes(&mut many.boxes, 1, &many.cells);
            many.aims_at_each = goals.len() <= MAX_AIMED_AT;
        }
        Ok(many)
    }

    /// The only goal, if it is one cell that has to be entered.
    pub fn single(&self) -> Option<Position> {
        (self.cells.is_empty() && self.shape.is_cell()).then_some(self.root.low)
    }

    /// Each goal's own cell.
    pub fn all(&self) -> &[Position] {
        if self.cells.is_empty() { std::slice::from_ref(&self.root.low) } else { &self.cells }
    }

    /// The cells that a goal covers. Some may lie outside the grid.
    pub fn rect(&self, goal: Position) -> Rect {
        Rect { low: goal, high: goal.moved(self.shape.extent, 1) }
    }

    pub fn bounds(&self) -> Rect {
        self.rect(self.root.low).union(self.rect(self.root.high))
    }

    /// What an estimate aims at: each goal, or the box around them all.
    pub fn aims(&self) -> impl Iterator<Item = Rect> {
        let each = if self.aims_at_each { &self.cells[..] } else { &[] };
        each.iter().map(|&goal| self.rect(goal)).chain((!self.aims_at_each).then(|| self.bounds()))
    }

    /// The distance heuristic to the goals' cells, less `slack`.
    #[inline(never)]
    pub fn estimate(&self, distance: &DistanceHeuristic, from: Position, slack: f64) -> Estimate {
        let to = |rect: Rect| distance.between(from, rect.nearest_to(from));
        let mut nearest = Estimate { remaining: f64::INFINITY, rank: 0 };
        for estimate in self.aims().map(to) {
            if (estimate.remaining, estimate.rank) < (nearest.remaining, nearest.rank) {
                nearest = estimate;
            }
        }
        let remaining = if nearest.remaining > slack { nearest.remaining - slack } else { 0.0 };
        Estimate { remaining, ..nearest }
    }

    /// The cells of the grid within a squared distance of a goal, unless they may be over `most`.
    pub fn cells_within(
        &self,
        reach: u32,
        layout: &Layout,
        most: u64,
    ) -> Option<impl Iterator<Item = Position>> {
        let (radius, bounds) = (reach.isqrt() as i32, layout.bounds());
        let around = move |goal| self.rect(goal).grown(radius, radius);
        let size = around(Position::default());
        let count = u64::from(size.width() * size.height()) * self.all().len() as u64;
        let cells = self.all().iter().flat_map(move |&goal| {
            let cells = around(goal).clipped_to(bounds).cells();
            cells.filter(move |&cell| self.rect(goal).squared_distance(Rect::of(cell)) <= reach)
        });
        (count <= most).then_some(cells)
    }

    /// The squared straight distance to the nearest goal, or `limit` if none is nearer than that.
    pub fn squared_distance(&self, from: Rect, limit: u32) -> u32 {
        self.each_nearer(from, limit, &mut |_, squared| squared)
    }

    /// Whether some goal's cell is both in range of a cell and in sight of it. Rays are stopped by the
    /// terrain alone, whoever the agent is, and not by that goal's own cells.
    pub fn is_in_sight(&self, from: Position, view: &View) -> bool {
        let (layout, policy, walls) = (view.layout, view.config.diagonal, Walls::of(view.terrain));
        let (here, range) = (Rect::of(from), self.shape.range);
        let around = here.grown(range.isqrt() as i32, range.isqrt() as i32);
        let mut sees = |goal: Position, _| {
            let rect = self.rect(goal).clipped_to(layout.bounds());
            let is_open =
                |node| view.terrain.open.get(node) || rect.contains(layout.position(node));
            let (tracer, eye) =
                (Tracer { layout, policy, is_open, walls }, LinePoint::centre(from));
            // Outward, since the walls around a goal then stop its rays at once, wherever the eye is.
            let is_seen = rect.clipped_to(around).cells().any(|cell| {
                here.squared_distance(Rect::of(cell)) <= range
                    && tracer.trace(LinePoint::centre(cell), eye, &mut |_, _| {}).is_none()
            });
            if is_seen { 0 } else { range + 1 }
        };
        self.each_nearer(here, range + 1, &mut sees) == 0
    }

    /// Shows `visit` each goal whose squared distance is below the limit. It returns the next limit,
    /// and this the last.
    #[inline(always)]
    fn each_nearer(&self, from: Rect, limit: u32, visit: Visitor) -> u32 {
        // Growing the rectangle by the goals' extent lets them be taken for single cells.
        let from = Rect { low: from.low.moved(self.shape.extent, -1), ..from };
        if from.squared_distance(self.root) >= limit {
            return limit;
        }
        self.descend(1, self.all(), from, limit, visit)
    }

    fn descend(
        &self,
        index: usize,
        goals: &[Position],
        from: Rect,
        mut limit: u32,
        visit: Visitor,
    ) -> u32 {
        if goals.len() <= LEAF_GOALS {
            for &goal in goals {
                let squared = from.squared_distance(Rect::of(goal));
                limit = if squared < limit { visit(goal, squared) } else { limit };
            }
            return limit;
        }
        let halves = <[_; 2]>::from(goals.split_at(goals.len() / 2));
        let distances = [0, 1].map(|half| from.squared_distance(self.boxes[2 * index + half]));
        let nearer = usize::from(distances[1] < distances[0]);
        for half in [nearer, 1 - nearer] {
            if distances[half] < limit {
                limit = self.descend(2 * index + half, halves[half], from, limit, visit);
            }
        }
        limit
    }
}

type Visitor<'a> = &'a mut dyn FnMut(Position, u32) -> u32;

/// Puts a zero between each two bits.
fn spread(coordinate: i32) -> u64 {
    let steps = [(8, 0x00ff_00ff), (4, 0x0f0f_0f0f), (2, 0x3333_3333), (1, 0x5555_5555)];
    steps.into_iter().fold(coordinate as u64, |bits, (shift, mask)| (bits | bits << shift) & mask)
}

fn fit_boxes(boxes: &mut [Rect], index: usize, goals: &[Position]) -> Rect {
    boxes[index] = if goals.len() <= LEAF_GOALS {
        goals.iter().copied().map(Rect::of).fold(Rect::of(goals[0]), Rect::union)
    } else {
        let (first, second) = goals.split_at(goals.len() / 2);
        fit_boxes(boxes, 2 * index, first).union(fit_boxes(boxes, 2 * index + 1, second))
    };
    boxes[index]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tree_finds_the_distance_to_the_nearest_cell_of_any_goal() {
        let random = &mut fastrand::Rng::with_seed(1);
        for count in 1..300 {
            let shape =
                GoalShape { extent: (random.i32(0..3), random.i32(0..3)), ..Default::default() };
            let mut position = || Position { x: random.i32(0..90), z: random.i32(0..90) };
            let (cells, from): (Vec<_>, _) = ((0..count).map(|_| position()).collect(), position());
            let goals = Goals::many(&cells, shape).unwrap();
            let covered = cells.iter().flat_map(|&goal| goals.rect(goal).cells());
            let squares = covered.map(|cell| (cell.x - from.x).pow(2) + (cell.z - from.z).pow(2));
            let expected = squares.min().unwrap() as u32;
            assert_eq!(goals.squared_distance(Rect::of(from), u32::MAX), expected);
            assert_eq!(goals.squared_distance(Rect::of(from), 5), expected.min(5));
        }
    }
}
