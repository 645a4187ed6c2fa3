//! The distance heuristic where links may be cheaper than walking: the cheapest cost to the goals over
//! open ground of the lowest weight, with the links on it.
//!
//! That is the least, over some *sources*, of a source's own cost plus the distance to it: an additively
//! weighted Voronoi diagram. The goals are the first sources. Dijkstra's algorithm spreads each over the
//! tiles of the link index in which it may be the best, and each link that ends there offers its entrance
//! as a further source. So an estimate reads only the few sources of its own tile.
//!
//! Invariant: every tile lists each source that is the best anywhere in it at under `ceiling`. Estimates
//! are cut off there, which keeps them consistent however early the work is stopped.

use super::astar::DistanceHeuristic;
use super::goals::Goals;
use crate::base::memory::{self, AllocResult, Growable};
use crate::cells::{LinkIndex, Position, Rect};
use crate::grid::view::View;
use crate::search::{Entry, Estimate, Heap, Queue};

/// Work is counted in sources compared and links looked at. This much is too little to save on.
const MIN_WORK: u32 = 200;

/// The ceiling goes to this many times the start's estimate, as a search over weights strays that far.
const CEILING_FACTOR: f64 = 1.25;

/// Ends a list. It is past any real index.
const END: u32 = u32::MAX;

#[derive(Clone, Copy, PartialEq)]
struct Source {
    rect: Rect,
    /// Negative for a goal with a range.
    cost: f64,
}

struct Listed {
    source: Source,
    /// Its costs at the corners of the tile.
    corners: [f64; 4],
    next: u32,
}

pub struct LinkHeuristic {
    distance: DistanceHeuristic,
    tile_shift: u32,
    columns: u32,
    /// Where each tile's list begins.
    heads: Vec<u32>,
    listed: Vec<Listed>,
    ceiling: f64,
}

impl LinkHeuristic {
    /// `slack` is by how much the distance to a goal may overstate what remains.
    pub fn new(
        (view, links): (&View, &LinkIndex),
        distance: DistanceHeuristic,
        (goals, slack): (&Goals, f64),
        start: Position,
        max_work: u32,
    ) -> AllocResult<Self> {
        let heuristic = Self {
            distance,
            tile_shift: links.tile_side.ilog2(),
            columns: view.layout.width.div_ceil(links.tile_side),
            heads: memory::filled(END, links.tiles().len())?,
            listed: Vec::new(),
            ceiling: f64::INFINITY,
        };
        let mut builder = Builder {
            view,
            links,
            heuristic,
            arrivals: Vec::new(),
            queue: Heap::default(),
            work: 0,
        };
        for rect in goals.aims() {
            builder.offer(
                Source { rect, cost: -slack },
                builder.heuristic.corner_of(rect.low),
                0.0,
            )?;
        }
        builder.run(start, max_work)?;
        Ok(builder.heuristic)
    }

    #[inline(never)]
    pub fn estimate(&self, from: Position) -> Estimate {
        let (mut least, mut best) = (self.ceiling, None);
        for Listed { source, .. } in self.list(from) {
            let cost = self.cost(source, from);
            if cost < least {
                (least, best) = (cost, Some(source));
            }
        }
        let remaining = if least > 0.0 { least } else { 0.0 };
        // As without links, a tie goes to the cell with less to go, and then to the one more in line.
        let (x, z) = best.map_or((0, 0), |source| source.rect.gap(Rect::of(from)));
        Estimate { remaining, rank: (remaining as f32).to_bits() + x.min(z) }
    }

    pub fn heap_bytes(&self) -> usize {
        self.heads.heap_bytes() + self.listed.heap_bytes()
    }

    #[inline(always)]
    fn cost(&self, source: &Source, from: Position) -> f64 {
        source.cost + self.distance.between(from, source.rect.nearest_to(from)).remaining
    }

    fn corner_of(&self, cell: Position) -> Position {
        let mask = -1 << self.tile_shift;
        Position { x: cell.x & mask, z: cell.z & mask }
    }

    fn tile_of(&self, cell: Position) -> usize {
        ((cell.z as u32 >> self.tile_shift) * self.columns + (cell.x as u32 >> self.tile_shift))
            as usize
    }

    /// A tile with the first row and column of the next ones, so that no line slips between two.
    fn square(&self, corner: Position) -> Rect {
        Rect { low: corner, high: corner.moved((1, 1), 1 << self.tile_shift) }
    }

    #[inline(always)]
    fn list(&self, cell: Position) -> impl Iterator<Item = &Listed> {
        let first = self.listed.get(self.heads[self.tile_of(cell)] as usize);
        std::iter::successors(first, |listed| self.listed.get(listed.next as usize))
    }

    /// The plane that touches a source's costs in the middle of a square, at its corners. The costs are
    /// convex, so they lie on or above it.
    fn tangent(&self, source: &Source, square: Rect) -> [f64; 4] {
        let middle = square.low.moved((1, 1), 1 << self.tile_shift >> 1);
        let nearest = source.rect.nearest_to(middle);
        let (x, z) = (middle.x - nearest.x, middle.z - nearest.z);
        let DistanceHeuristic { step_cost, short_side_factor, .. } = self.distance;
        let slope = |own: i32, is_long| {
            f64::from(own.signum()) * if is_long { 1.0 } else { short_side_factor }
        };
        let (across, along) = (slope(x, x.abs() >= z.abs()), slope(z, x.abs() < z.abs()));
        corners(square).map(|corner| {
            let cells =
                across * f64::from(corner.x - nearest.x) + along * f64::from(corner.z - nearest.z);
            source.cost + cells * step_cost
        })
    }
}

fn corners(Rect { low, high }: Rect) -> [Position; 4] {
    [low, Position { x: high.x, ..low }, Position { z: high.z, ..low }, high]
}

struct Builder<'a> {
    view: &'a View<'a>,
    links: &'a LinkIndex,
    heuristic: LinkHeuristic,
    /// A source, the corner of a tile that it reaches, and its least cost there. The queue indexes these.
    arrivals: Vec<(Source, Position, f64)>,
    queue: Heap,
    work: u32,
}

impl Builder<'_> {
    fn run(&mut self, start: Position, max_work: u32) -> AllocResult {
        let mut at_start = f64::INFINITY;
        while let Some(index) = self.queue.pop(|_| true)? {
            let (source, corner, least) = self.arrivals[index as usize];
            if self.work > MIN_WORK && (self.work > max_work || least >= CEILING_FACTOR * at_start)
            {
                self.heuristic.ceiling = least;
                break;
            }
            if self.may_be_best(&source, corner) {
                at_start = at_start.min(self.heuristic.cost(&source, start));
                self.spread(source, corner, least)?;
            }
        }
        Ok(())
    }

    /// Queues a source for a tile, if it costs at least `floor` there. So it spreads only outward.
    fn offer(&mut self, source: Source, corner: Position, floor: f64) -> AllocResult {
        let nearest = self.heuristic.square(corner).nearest_to(source.rect.nearest_to(corner));
        let cost = self.heuristic.cost(&source, nearest);
        let least = if cost > 0.0 { cost } else { 0.0 };
        if least >= floor && self.may_be_best(&source, corner) {
            self.queue.push(Entry::new(least, 0, self.arrivals.len() as u32))?;
            self.arrivals.try_push((source, corner, least))?;
        }
        Ok(())
    }

    fn may_be_best(&mut self, source: &Source, corner: Position) -> bool {
        let heuristic = &self.heuristic;
        let square = heuristic.square(corner);
        let tangent = heuristic.tangent(source, square);
        let is_at_home = source.rect.low == source.rect.high && square.contains(source.rect.low);
        self.work += 1;
        heuristic.list(corner).all(|listed| {
            self.work += 1;
            let is_no_better = (0..4).all(|at| listed.corners[at] <= tangent[at])
                || listed.source == *source
                || is_at_home && heuristic.cost(&listed.source, source.rect.low) <= source.cost;
            !is_no_better
        })
    }

    /// Lists a source in a tile, and passes it on through the tile's links and sides.
    fn spread(&mut self, source: Source, corner: Position, least: f64) -> AllocResult {
        let (view, heuristic) = (self.view, &mut self.heuristic);
        let tile = heuristic.tile_of(corner);
        let corners = corners(heuristic.square(corner)).map(|at| heuristic.cost(&source, at));
        heuristic.listed.try_push(Listed { source, corners, next: heuristic.heads[tile] })?;
        heuristic.heads[tile] = heuristic.listed.len() as u32 - 1;

        for end in self.links.tiles()[tile].iter().filter(|end| end.enters) {
            self.work += 1;
            let (exit, entrance) =
                (view.layout.position(end.node), view.layout.position(end.other));
            let cost = end.cost + self.heuristic.cost(&source, exit).max(0.0);
            let is_shortcut = cost < self.heuristic.cost(&source, entrance);
            if is_shortcut && view.is_open(end.node) && view.is_open(end.other) {
                self.offer(
                    Source { rect: Rect::of(entrance), cost },
                    self.heuristic.corner_of(entrance),
                    0.0,
                )?;
            }
        }
        for step in [(1, 0), (0, 1), (-1, 0), (0, -1)] {
            let next = corner.moved(step, self.links.tile_side as i32);
            if view.layout.contains(next) {
                self.offer(source, next, least)?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::GridLinkOptions;
    use crate::grid::agent::Agent;
    use crate::grid::algo::goals::GoalShape;
    use crate::grid::test_map::Map;

    #[test]
    fn it_is_consistent_whenever_it_stops_and_exact_on_open_ground_if_it_does_not() {
        for seed in 0..300 {
            let random = &mut fastrand::Rng::with_seed(seed);
            let mut map = Map { cell_size: 1.0, ..Map::random(random, 70) };
            map.blocked.fill(false);
            map.weights.fill(1.0);
            let (mut grid, agent) = (map.to_grid(), Agent::default());
            for _ in 0..random.usize(1..150) {
                let [from, to] = [(); 2].map(|()| random.usize(..map.size()));
                let cost = [0.0, 3.0, 40.0][seed as usize % 3] * random.f64();
                let link = GridLinkOptions {
                    from: map.cell(from),
                    to: map.cell(to),
                    cost,
                    two_way: false,
                    kind: 0.0,
                };
                if grid.add_link(&link).is_ok() {
                    map.links.push((from, to, cost));
                }
            }
            let view = grid.view(&agent, None).unwrap();
            let Some(links) = &view.passability.links else { continue };
            let at = |index: usize| view.layout.position(view.layout.node_at(index as u32));
            let [start, goal] = [(); 2].map(|()| random.usize(..map.size()));
            let goals = Goals::one(at(goal), GoalShape::default());
            let distance = DistanceHeuristic::new(map.diagonal, 1.0, view.diagonal);
            for max_work in [random.u32(..2000), u32::MAX] {
                let heuristic = LinkHeuristic::new(
                    (&view, links),
                    distance,
                    (&goals, 0.0),
                    at(start),
                    max_work,
                )
                .unwrap();
                let estimate = |index| heuristic.estimate(at(index)).remaining;
                assert_eq!(estimate(goal), 0.0);
                for from in 0..map.size() {
                    let holds =
                        |&(to, step): &(usize, f64)| estimate(from) <= estimate(to) + step + 1e-9;
                    assert!(map.steps(from).iter().all(holds), "seed {seed}");
                }
                let shortfall = map.costs_from(start)[goal] - estimate(start);
                assert!(max_work < u32::MAX || shortfall.abs() < 1e-9, "seed {seed}");
            }
        }
    }
}
