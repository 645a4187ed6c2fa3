//! One block of an overlay: the cheapest route inside it from each of its gates to each other. Its cells
//! that have links count as gates too, wherever they lie.
//!
//! Invariant: a route that passes a third gate is left out, since the arcs to and from that gate add up
//! to it. So the arcs still give the cheapest cost between any two gates.

use super::bellman_ford::{BellmanFord, CELLS};
use crate::base::bits::ones;
use crate::base::memory::{self, AllocResult, Growable};
use crate::cells::{Layout, Position, Rect};
use crate::grid::view::View;
use crate::search::Node;

/// Ends a path. Every other nibble is a direction.
const END: u8 = 8;

/// With more cells that have links, a block would have too many arcs, and is always opened.
const MAX_LINK_CELLS: usize = 48;
/// The arcs between this many can be counted in 16 bits.
const MAX_GATES: usize = 256;

/// A bit for each gate on a block's four lines: the two along x, then the two along z.
pub type Gates = [u64; 4];

/// A route from one gate to another. It is packed, since a search waits mostly for these to load.
#[derive(Clone, Copy)]
#[repr(C, packed)]
pub struct Arc {
    pub cost: f64,
    /// Where it ends, from the block's lowest corner.
    x: u8,
    z: u8,
}

impl Arc {
    #[inline(always)]
    pub fn end(self, square: Square) -> Position {
        square.low.moved((self.x.into(), self.z.into()), 1)
    }
}

/// The cells from `low` to `side` beyond it, on both axes. Some may lie outside the grid.
#[derive(Clone, Copy)]
pub struct Square {
    pub low: Position,
    pub side: i32,
}

impl Square {
    pub fn rect(self) -> Rect {
        Rect { low: self.low, high: self.low.moved((1, 1), self.side) }
    }

    /// The first cell of one of its lines, and the step along that.
    pub fn line(self, line: usize) -> (Position, (i32, i32)) {
        let (x, z) = if line < 2 { (1, 0) } else { (0, 1) };
        (self.low.moved((z, x), self.side * (line as i32 % 2)), (x, z))
    }

    /// The line that a cell of the border lies on, and how far along. Corners count to those along x.
    #[inline(always)]
    fn locate(self, cell: Position) -> Option<(usize, usize)> {
        let (x, z) = (cell.x - self.low.x, cell.z - self.low.z);
        if (z == 0) | (z == self.side) {
            Some((usize::from(z != 0), x as usize))
        } else {
            ((x == 0) | (x == self.side)).then_some((2 + usize::from(x != 0), z as usize))
        }
    }
}

#[derive(Default)]
pub struct Block {
    pub gates: Gates,
    /// Its cells that have links and are no gates of a line, rising.
    link_cells: Box<[Node]>,
    /// Where the arcs begin for each cell of each line and then each of those, and where the last ones
    /// end. Empty if it has too many links.
    first_arcs: Box<[u16]>,
    arcs: Vec<Arc>,
    /// For each arc, the steps from its end back to its first gate, and where they begin.
    paths: Vec<u8>,
    first_steps: Vec<u32>,
}

impl Block {
    /// A corner must be a gate of its line along x, and not of the other.
    pub fn build(
        view: &View,
        square: Square,
        gates: Gates,
        is_exact: bool,
        solver: &mut BellmanFord,
    ) -> AllocResult<Self> {
        let line_cells = square.side as usize + 1;
        let mut cells = memory::with_capacity(4 * line_cells)?;
        for (line, &bits) in gates.iter().enumerate() {
            let (first, along) = square.line(line);
            cells.extend(ones(bits).map(|offset| first.moved(along, offset as i32)));
        }

        let line_gates = cells.len();
        let mut link_cells = view.link_cells(square.rect())?;
        link_cells.retain(|&node| {
            square
                .locate(view.layout.position(node))
                .is_none_or(|(line, at)| gates[line] >> at & 1 == 0)
        });
        if link_cells.len() > MAX_LINK_CELLS || line_gates + link_cells.len() > MAX_GATES {
            return Ok(Self { gates, ..Self::default() });
        }
        link_cells.iter().try_for_each(|&node| cells.try_push(view.layout.position(node)))?;

        let mut first_arcs = memory::filled(0, 4 * line_cells + link_cells.len() + 1)?;
        let (mut arcs, mut paths, mut first_steps) = (Vec::new(), Vec::new(), Vec::new());
        let mut directions = [0; CELLS];
        let offsets = view.layout.offsets();
        let bounds = view.layout.bounds();
        solver.load(view, square.rect().clipped_to(bounds), !is_exact);
        // No cheapest route through an exact overlay meets a line except at a gate.
        let is_inner = |at: i32, last: i32| 0 < at && at < last;
        let lines = (0..4).map(|line| square.line(line)).filter(|&(first, (x, _))| {
            is_exact
                && if x == 0 {
                    is_inner(first.x, bounds.high.x)
                } else {
                    is_inner(first.z, bounds.high.z)
                }
        });
        let on_lines =
            lines.flat_map(|(first, along)| (0..square.side).map(move |at| first.moved(along, at)));
        solver.set_ends(
            &mut on_lines.filter(|&cell| bounds.contains(cell)).chain(cells.iter().copied()),
        );
        solver.each_source(view, &cells, &mut |solver, index, lane| {
            let source = cells[index];
            for &target in &cells {
                if target == source || solver.cost(lane, target) == f64::INFINITY {
                    continue;
                }
                let Some(steps) = solver.trace((lane, source), target, &mut directions) else {
                    continue;
                };
                let (mut node, mut length) = (view.layout.node(target), 0.0);
                for direction in steps.iter().map(|&direction| usize::from(direction) % 8) {
                    length += view.weights.at(node) * view.length(direction);
                    node = node.wrapping_add_signed(offsets[direction]);
                }
                let cost = length * view.config.cell_size;
                let (x, z) = ((target.x - square.low.x) as u8, (target.z - square.low.z) as u8);
                arcs.try_push(Arc { cost, x, z })?;
                first_steps.try_push(paths.len() as u32)?;
                let (pairs, rest) = steps.as_chunks();
                for &[first, second] in pairs {
                    paths.try_push(first | second << 4)?;
                }
                paths.try_push(rest.first().map_or(END, |last| last | END << 4))?;
            }
            let (line, at) = match index.checked_sub(line_gates) {
                Some(at) => (4, at),
                None => square.locate(source).unwrap_or_default(),
            };
            first_arcs[line * line_cells + at + 1] = arcs.len() as u16;
            Ok(())
        })?;
        for index in 1..first_arcs.len() {
            first_arcs[index] = first_arcs[index].max(first_arcs[index - 1]);
        }
        Ok(Self {
            gates,
            link_cells: fitted(&link_cells)?.into(),
            first_arcs: first_arcs.into(),
            arcs: fitted(&arcs)?,
            paths: fitted(&paths)?,
            first_steps: fitted(&first_steps)?,
        })
    }

    pub fn has_too_many_links(&self) -> bool {
        self.first_arcs.is_empty()
    }

    /// Reads all arcs into the processor's cache. One pass waits for memory far less than a search does
    /// that comes for them a few at a time.
    #[inline(never)]
    pub fn prefetch(&self) {
        let per_cache_line = 64 / size_of::<Arc>();
        let arcs = self.arcs.iter().step_by(per_cache_line).fold(0, |all, arc| all ^ arc.x);
        let firsts = self.first_arcs.iter().step_by(32).fold(0, |all, first| all ^ first);
        std::hint::black_box((arcs, firsts));
    }

    /// The arcs that leave a cell, which are none unless it is a gate, and the index of the first.
    #[inline(always)]
    pub fn arcs_from(&self, square: Square, (node, cell): (Node, Position)) -> (&[Arc], usize) {
        let by_link = self.link_cells.iter().position(|&known| known == node);
        let Some((line, at)) = by_link.map(|at| (4, at)).or(square.locate(cell)) else {
            return (&[], 0);
        };
        let index = line * (square.side as usize + 1) + at;
        let first = self.first_arcs[index].into();
        (&self.arcs[first..self.first_arcs[index + 1].into()], first)
    }

    /// Appends the cells of an arc that come before `node`, its last, back to its first.
    pub fn unpack(
        &self,
        arc: usize,
        mut node: Node,
        layout: &Layout,
        nodes: &mut Vec<Node>,
    ) -> AllocResult {
        let offsets = layout.offsets();
        for nibble in 2 * self.first_steps[arc] as usize.. {
            let direction = self.paths[nibble / 2] >> (nibble % 2 * 4) & 15;
            let Some(&offset) = offsets.get(usize::from(direction)) else {
                break;
            };
            node = node.wrapping_add_signed(offset);
            nodes.try_push(node)?;
        }
        Ok(())
    }

    pub fn heap_bytes(&self) -> usize {
        size_of_val(&*self.link_cells)
            + size_of_val(&*self.first_arcs)
            + self.arcs.heap_bytes()
            + self.paths.heap_bytes()
            + self.first_steps.heap_bytes()
    }
}

/// A copy that takes no more memory than it fills.
fn fitted<T: Copy>(items: &[T]) -> AllocResult<Vec<T>> {
    memory::collected(items.iter().copied())
}
