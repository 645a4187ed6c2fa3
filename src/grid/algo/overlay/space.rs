//! An overlay as one search sees it. Each block is crossed by its arcs unless it is *opened*: then its
//! smaller blocks take its place, and those of the smallest size give way to their cells.
//!
//! Invariant: a block is opened if it holds the start or a cell at which the route may end, if a cell
//! that the query names bears on it, or if it has too many links.
//! So every arc that the search takes can be walked, and every cell of an
//! opened small block is found if it can be reached.

use super::block::{Arc, Block, Square};
use super::gates::EXACT_DEPTH;
use super::short_routes::{ShortRoutes, may_end_within};
use super::{LEVEL_SHIFT, Overlay, OverlayKind, SIDE, Tiling};
use crate::base::bits::Bits;
use crate::base::memory::{self, AllocResult, Growable, OutOfMemory};
use crate::cells::{DiagonalPolicy, Layout, Moves, Position, Rect, directions_within};
use crate::grid::algo::astar::{GridSpace, Objective};
use crate::grid::algo::goals::Goals;
use crate::grid::view::View;
use crate::search::{Estimate, Frontier, Node, Queue, Space, Store};
use std::cell::Cell;

/// For each level of a sparse overlay: a block is opened if a route of this many steps could pass it.
const SHORT_ROUTES: [u32; 2] = [64, 160];

/// A large block is also opened this near to an end, where a detour to one of its gates costs most.
const END_MARGINS: [i32; 2] = [0, 12];

/// How far from an avoided cell a [band](Detail::band) reaches.
const BAND_RADIUS: i32 = 5;

#[derive(Clone, Copy, PartialEq)]
enum State {
    Unknown,
    Opened,
    Closed,
    /// Closed, and its arcs have been read into the cache.
    Fetched,
}

/// Where one search goes cell by cell.
pub enum Detail {
    Blocks(OpenedBlocks),
    /// In these cells, and it goes nowhere else.
    Band(Bits),
}

/// Found out for each block when the search first meets it.
pub struct OpenedBlocks {
    start: Position,
    /// The squared distance from the goals within which the route may end.
    reach: u32,
    states: [Vec<Cell<State>>; 2],
    short_routes: ShortRoutes,
}

impl Detail {
    /// For a search in a view with no cells marked.
    pub fn blocks(
        view: &View,
        kind: OverlayKind,
        start: Position,
        goals: &Goals,
        reach: u32,
    ) -> AllocResult<Self> {
        let mut states = [Vec::new(), Vec::new()];
        for (level, states) in states.iter_mut().enumerate().take(kind.levels()) {
            *states = memory::filled(
                Cell::new(State::Unknown),
                Tiling::new(&view.layout, level).count(),
            )?;
        }
        let short_routes = match kind {
            OverlayKind::Exact => ShortRoutes::default(),
            OverlayKind::Sparse => ShortRoutes::new(view, start, (goals, reach), SHORT_ROUTES[0])?,
        };
        Ok(Self::Blocks(OpenedBlocks { start, reach, states, short_routes }))
    }

    /// Readies it for a search in a view that has the same cells marked as this one.
    pub fn open_around_marks(&mut self, view: &View, kind: OverlayKind) {
        let Self::Blocks(opened) = self else { return };
        for (level, states) in opened.states.iter().enumerate().take(kind.levels()) {
            let (tiling, depth) = (Tiling::new(&view.layout, level), kind.depth(level));
            for cell in view.avoided().iter().copied().chain(view.stops()) {
                for block in tiling.blocks_over(Rect::of(cell).grown(depth, depth)).cells() {
                    states[tiling.index(block)].set(State::Opened);
                }
            }
        }
    }

    /// The cells of a route, and those around each of its steps that the view does not allow.
    pub fn band(view: &View, route: &[Node]) -> AllocResult<Self> {
        let mut band = Bits::new(view.layout.node_count())?;
        for step in route.windows(2) {
            band.set(step[1], true);
            if view.step_cost(step[0], step[1]) == f64::INFINITY {
                let around =
                    Rect::of(view.layout.position(step[1])).grown(BAND_RADIUS, BAND_RADIUS);
                let around = around.clipped_to(view.layout.bounds());
                for row in 0..around.height() {
                    let first = view.layout.node(around.low) + row * view.layout.stride;
                    band.fill(first, around.width());
                }
            }
        }
        Ok(Self::Band(band))
    }

    /// Whether a route to the goals may be so short that it is searched cell by cell.
    pub fn is_short(&self, goals: &Goals) -> bool {
        matches!(self, Self::Blocks(OpenedBlocks { start, reach, short_routes, .. })
            if short_routes.exist() || may_end_within(SHORT_ROUTES[0], Rect::of(*start), goals, *reach))
    }

    pub fn heap_bytes(&self) -> usize {
        match self {
            Self::Blocks(opened) => opened.states.iter().map(Growable::heap_bytes).sum(),
            Self::Band(band) => band.heap_bytes(),
        }
    }
}

impl OpenedBlocks {
    #[inline(always)]
    fn is_opened(&self, map: &mut Map, level: usize, block: Position) -> AllocResult<bool> {
        let state = &self.states[level][map.overlay.levels[level].tiling.index(block)];
        if state.get() == State::Unknown {
            state.set(self.decide(map, level, block)?);
        }
        Ok(state.get() == State::Opened)
    }

    #[inline(never)]
    fn decide(&self, map: &mut Map, level: usize, block: Position) -> AllocResult<State> {
        let is_opened = self.is_near_the_ends(map, level, block)
            || map.overlay.block(map.view, level, block)?.has_too_many_links();
        Ok(if is_opened { State::Opened } else { State::Closed })
    }

    fn is_near_the_ends(&self, map: &Map, level: usize, block: Position) -> bool {
        let rect = map.overlay.levels[level].tiling.square(block).rect();
        let (x, z) = rect.gap(Rect::of(self.start));
        let is_exact = map.overlay.kind == OverlayKind::Exact;
        let mut margin = if is_exact { EXACT_DEPTH - 1 } else { END_MARGINS[level] };
        if x.max(z) <= margin as u32 {
            return true;
        }
        if !is_exact {
            margin = margin.max(SHORT_ROUTES[level].saturating_sub(x.max(z)) as i32);
        }
        may_end_within(margin as u32, rect, map.goals, self.reach)
            || self.short_routes.may_pass(rect, map.goals)
    }
}

struct Map<'a> {
    view: &'a View<'a>,
    overlay: &'a mut Overlay,
    goals: &'a Goals,
}

pub struct OverlaySpace<'a, G> {
    map: Map<'a>,
    detail: &'a Detail,
    cells: GridSpace<'a, G>,
    offers: Vec<Offer>,
}

#[derive(Clone, Copy, Default)]
struct Offer {
    to: Node,
    cost: f64,
    estimate: Estimate,
}

impl<'a, G: Objective> OverlaySpace<'a, G> {
    pub fn new(
        view: &'a View<'a>,
        overlay: &'a mut Overlay,
        detail: &'a Detail,
        goals: &'a Goals,
        objective: G,
    ) -> Self {
        Self {
            map: Map { view, overlay, goals },
            detail,
            cells: GridSpace::new(view, objective),
            offers: Vec::new(),
        }
    }
}

impl Map<'_> {
    /// Shows `visit` each block that holds a node and is not opened, with its square and the node's cell,
    /// and returns the directions in which it may step cell by cell.
    #[inline(always)]
    fn each_block(
        &mut self,
        detail: &Detail,
        node: Node,
        mut visit: impl FnMut(&Block, Square, Position) -> AllocResult,
    ) -> AllocResult<u8> {
        let layout: Layout = self.view.layout;
        let opened = match detail {
            Detail::Blocks(opened) => opened,
            Detail::Band(band) => {
                return Ok(Moves::new(band, layout.stride, DiagonalPolicy::Always).leaving(node));
            }
        };
        let cell = layout.position(node);
        // Without a link, only a step leads inside a block, so this one is opened.
        if (cell.x % SIDE != 0) & (cell.z % SIDE != 0) && !self.view.has_links(node) {
            return Ok(u8::MAX);
        }

        let small = Tiling { side: SIDE, ..self.overlay.levels[0].tiling };
        let Rect { low, high } = small.blocks_over(Rect::of(cell));
        let mut directions = 0;
        for z in low.z..high.z + 1 {
            for x in low.x..high.x + 1 {
                let large = Position { x: x >> LEVEL_SHIFT, z: z >> LEVEL_SHIFT };
                let (level, block) =
                    if self.overlay.levels.len() > 1 && !opened.is_opened(self, 1, large)? {
                        let is_repeat =
                            |at: i32, first: i32| at > first && at % (1 << LEVEL_SHIFT) != 0;
                        if is_repeat(x, low.x) || is_repeat(z, low.z) {
                            continue;
                        }
                        (1, large)
                    } else if !opened.is_opened(self, 0, Position { x, z })? {
                        (0, Position { x, z })
                    } else {
                        directions |= directions_within(x > low.x, x < high.x)
                            & directions_within(z > low.z, z < high.z).rotate_left(2);
                        continue;
                    };
                let square = self.overlay.levels[level].tiling.square(block);
                let state = &opened.states[level][self.overlay.levels[level].tiling.index(block)];
                let block = self.overlay.block(self.view, level, block)?;
                if state.replace(State::Fetched) != State::Fetched {
                    block.prefetch();
                }
                visit(block, square, cell)?;
            }
        }
        Ok(directions)
    }
}

impl Detail {
    /// Every cell of a route that a search with this detail has found.
    pub fn unpack(
        &self,
        view: &View,
        overlay: &mut Overlay,
        goals: &Goals,
        route: &[Node],
    ) -> AllocResult<Vec<Node>> {
        let mut map = Map { view, overlay, goals };
        let mut nodes = memory::collected(route.last().copied().into_iter())?;
        for pair in route.windows(2).rev() {
            // The search took the cheapest of the ways between the two, and a step is as good as an arc.
            let (length, mut least) = (nodes.len(), view.step_cost(pair[0], pair[1]));
            nodes.try_push(pair[0])?;
            map.each_block(self, pair[0], |block, square, cell| {
                let ((arcs, first), end) =
                    (block.arcs_from(square, (pair[0], cell)), view.layout.position(pair[1]));
                let is_cheaper = |arc: &Arc| arc.end(square) == end && { arc.cost } < least;
                if let Some(index) = arcs.iter().position(is_cheaper) {
                    least = arcs[index].cost;
                    nodes.truncate(length);
                    block.unpack(first + index, pair[1], &view.layout, &mut nodes)?;
                }
                Ok(())
            })?;
        }
        nodes.reverse();
        Ok(nodes)
    }
}

impl<G: Objective> Space for OverlaySpace<'_, G> {
    type Error = OutOfMemory;

    fn visit(&mut self, node: Node, cost: f64) -> AllocResult<bool> {
        self.cells.visit(node, cost)
    }

    #[inline(always)]
    fn expand<Q: Queue, S: Store>(
        &mut self,
        node: Node,
        cost: f64,
        frontier: &mut Frontier<Q, S>,
    ) -> AllocResult {
        // In three loops, with no branch on what they load, so that their cache misses overlap.
        let (offers, mut count) = (&mut self.offers, 0);
        let GridSpace { layout, objective, .. } = &self.cells;
        let directions = self.map.each_block(self.detail, node, |block, square, cell| {
            let (arcs, _) = block.arcs_from(square, (node, cell));
            if offers.len() < count + arcs.len() {
                offers.extend_to(count + arcs.len(), Offer::default())?;
            }
            for arc in arcs {
                let (to, cost) = (layout.node(arc.end(square)), cost + arc.cost);
                (offers[count].to, offers[count].cost) = (to, cost);
                count += usize::from(frontier.improves(to, cost));
            }
            Ok(())
        })?;
        for offer in &mut offers[..count] {
            offer.estimate = objective.estimate(offer.to, layout.position(offer.to));
        }
        for offer in &offers[..count] {
            // Two blocks may each have an arc to the same gate.
            if frontier.improves(offer.to, offer.cost) {
                frontier.reach(offer.to, node, offer.cost, offer.estimate)?;
            }
        }
        if directions != 0 {
            self.cells.expand_toward(directions, node, cost, frontier)?;
        }
        self.cells.expand_links(node, cost, frontier)
    }
}
