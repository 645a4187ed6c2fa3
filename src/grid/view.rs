//! The terrain as one agent sees it during one query. Algorithms read only this, so filters, sizes,
//! closed sides and the cells that a query names need no code of their own in any search.

use super::GridConfig;
use super::agent::Agent;
use crate::base::memory::{AllocResult, Growable};
use crate::base::sort::sort_by_key;
use crate::cells::{
    Layout, LinkEnd, Moves, Passability, Position, Rect, Terrain, Weights, direction_of,
};
use crate::search::Node;

/// Cells to avoid or to stop at are marked in the cached passability itself, and unmarked when the view
/// is dropped. So they cost by their number, and the search pays nothing for them.
pub struct View<'a> {
    pub config: &'a GridConfig,
    /// As it is for everybody.
    pub terrain: &'a Terrain,
    pub layout: Layout,
    pub weights: Weights<'a>,
    /// What a diagonal step counts as.
    pub diagonal: f64,
    pub passability: &'a mut Passability,
    avoided: Vec<Position>,
    /// By rising node, each with the closed steps that it had.
    stops: Vec<(Node, u8)>,
}

impl<'a> View<'a> {
    /// A view without the cells that the agent names.
    pub fn new(
        (config, terrain): (&'a GridConfig, &'a Terrain),
        agent: &'a Agent,
        passability: &'a mut Passability,
    ) -> Self {
        Self {
            config,
            terrain,
            layout: terrain.layout,
            weights: Weights::of(terrain, agent.factors.as_deref()),
            diagonal: config.diagonal_length(),
            passability,
            avoided: Vec::new(),
            stops: Vec::new(),
        }
    }

    #[inline(always)]
    pub fn moves(&self) -> Moves<'_> {
        self.passability.moves()
    }

    pub fn is_open(&self, node: Node) -> bool {
        self.passability.open.get(node)
    }

    /// The cells that are blocked in this view alone. No cached table knows of them.
    pub fn avoided(&self) -> &[Position] {
        &self.avoided
    }

    /// The cells that cannot be left in this view alone.
    pub fn stops(&self) -> impl Iterator<Item = Position> {
        self.stops.iter().map(|&(node, _)| self.layout.position(node))
    }

    /// Marks the cells that an agent names, less those under it if it stands at `start`.
    pub fn mark_cells(&mut self, agent: &Agent, start: Option<Position>) -> AllocResult {
        let (footprint, layout) = (agent.footprint, self.layout);
        let counts = |&&cell: &&Position| start.is_none_or(|start| !footprint.covers(start, cell));
        for &cell in agent.avoid.iter().filter(counts) {
            self.avoided.make_room(footprint.size.pow(2) as usize)?;
            footprint.each_covering(cell, |at| {
                if self.passability.set_temporarily(at, false) {
                    self.avoided.push(at);
                }
            });
        }
        let mut stops = Vec::new();
        for &cell in agent.stop_at.iter().filter(counts) {
            stops.make_room(footprint.size.pow(2) as usize)?;
            footprint.each_covering(cell, |at| stops.push((layout.node(at), 0)));
        }
        if !stops.is_empty() {
            sort_by_key(&mut stops, |stop| stop.0);
            stops.dedup();
            self.passability.closed.make_room(&layout)?;
            for (node, before) in &mut stops {
                *before = self.passability.closed.replace(*node, u8::MAX, &layout);
            }
            self.stops = stops;
        }
        Ok(())
    }

    /// Blocks one more open cell.
    pub fn block(&mut self, cell: Position) -> AllocResult {
        self.avoided.try_push(cell)?;
        self.passability.set_temporarily(cell, false);
        Ok(())
    }

    /// Whether any link ends at a cell.
    #[inline(always)]
    pub fn has_links(&self, node: Node) -> bool {
        self.passability.links.as_ref().is_some_and(|links| links.cells.get(node))
    }

    /// The open cells of a rectangle at which any link ends, in reading order.
    pub fn link_cells(&self, rect: Rect) -> AllocResult<Vec<Node>> {
        let mut nodes =
            self.passability.links.as_ref().map_or(Ok(Vec::new()), |links| links.cells_in(rect))?;
        nodes.retain(|&node| self.is_open(node));
        Ok(nodes)
    }

    /// The links at a cell, by rising id, whether or not they work.
    #[inline(always)]
    pub fn link_ends(&self, node: Node) -> &[LinkEnd] {
        match &self.passability.links {
            Some(links) if links.cells.get(node) => links.at(node),
            _ => &[],
        }
    }

    /// The links that may be taken out of an open cell, or into it.
    #[inline(always)]
    pub fn links(&self, node: Node, entering: bool) -> impl Iterator<Item = &LinkEnd> {
        self.link_ends(node).iter().filter(move |end| self.allows(end, entering))
    }

    #[inline(never)]
    fn allows(&self, end: &LinkEnd, entering: bool) -> bool {
        let (leads, from) = if entering { (end.enters, end.other) } else { (end.leaves, end.node) };
        leads
            && self.is_open(end.other)
            && self.stops.binary_search_by_key(&from, |stop| stop.0).is_err()
    }

    /// The cheapest link from one cell to another, and of those the first.
    pub fn link_between(&self, from: Node, to: Node) -> Option<&LinkEnd> {
        let links = self.links(from, false).filter(|link| link.other == to);
        links.reduce(|best, link| if link.cost < best.cost { link } else { best })
    }

    pub fn direction(&self, from: Node, to: Node) -> Option<usize> {
        let (one, other) = (self.layout.position(from), self.layout.position(to));
        direction_of((other.x - one.x, other.z - one.z))
    }

    /// The cost of walking from a cell to its neighbour, or infinity if there is no such step.
    pub fn walking_cost(&self, from: Node, to: Node) -> f64 {
        match self.direction(from, to) {
            Some(direction) if self.moves().leaving(from) >> direction & 1 == 1 => {
                self.weights.at(to) * self.config.cell_size * self.length(direction)
            }
            _ => f64::INFINITY,
        }
    }

    /// The same, or that of a link if it is less.
    pub fn step_cost(&self, from: Node, to: Node) -> f64 {
        let walking = self.walking_cost(from, to);
        self.link_between(from, to).map_or(walking, |link| link.cost.min(walking))
    }

    pub fn length(&self, direction: usize) -> f64 {
        [1.0, self.diagonal][direction % 2]
    }
}

impl Drop for View<'_> {
    fn drop(&mut self) {
        for &at in &self.avoided {
            self.passability.set_temporarily(at, true);
        }
        for &(node, before) in &self.stops {
            self.passability.closed.replace(node, before, &self.layout);
        }
    }
}
