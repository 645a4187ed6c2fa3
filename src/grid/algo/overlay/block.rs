//! One block of an overlay: the cheapest route inside it from each of its gates to each other.
//!
//! Invariant: a route that passes a third gate is left out, since the arcs to and from that gate add up
//! to it. So the arcs still give the cheapest cost between any two gates.

use super::bellman_ford::{BellmanFord, CELLS};
use crate::base::bits::ones;
use crate::base::memory::{self, AllocResult, Growable};
use crate::cells::{Layout, Position, Rect};
use crate::grid::algo::astar::LENGTHS;
use crate::grid::view::View;
use crate::search::Node;

/// Ends a path. Every other nibble is a direction.
const END: u8 = 8;

/// A bit for each gate on a block's four lines: the two along x, then the two along z.
pub type Gates = [u64; 4];

/// A route from one gate to another.
#[derive(Clone, Copy)]
pub struct Arc {
    pub cost: f64,
    pub to: Node,
    /// Where its steps begin among the block's paths. They lead from `to` back to the first gate.
    path: u32,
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

pub struct Block {
    pub gates: Gates,
    /// Where the arcs begin for each cell of each line, and where the last ones end.
    first_arcs: Vec<u16>,
    arcs: Vec<Arc>,
    paths: Vec<u8>,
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
        let mut first_arcs = memory::filled(0, 4 * line_cells + 1)?;
        let mut cells = memory::with_capacity(4 * line_cells)?;
        for (line, &bits) in gates.iter().enumerate() {
            let (first, along) = square.line(line);
            cells.extend(ones(bits).map(|offset| first.moved(along, offset as i32)));
        }

        let (mut arcs, mut paths, mut directions) = (Vec::new(), Vec::new(), [0; CELLS]);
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
                let to = view.layout.node(target);
                let (mut node, mut length) = (to, 0.0);
                for direction in steps.iter().map(|&direction| usize::from(direction) % 8) {
                    length += view.weights.at(node) * LENGTHS[direction];
                    node = node.wrapping_add_signed(offsets[direction]);
                }
                let cost = length * view.config.cell_size;
                arcs.try_push(Arc { cost, to, path: paths.len() as u32 })?;
                let (pairs, rest) = steps.as_chunks();
                for &[first, second] in pairs {
                    paths.try_push(first | second << 4)?;
                }
                paths.try_push(rest.first().map_or(END, |last| last | END << 4))?;
            }
            let (line, at) = square.locate(source).unwrap_or_default();
            first_arcs[line * line_cells + at + 1] = arcs.len() as u16;
            Ok(())
        })?;
        for index in 1..first_arcs.len() {
            first_arcs[index] = first_arcs[index].max(first_arcs[index - 1]);
        }
        // Copied, so that they take no more memory than they fill.
        let (arcs, paths) =
            (memory::collected(arcs.iter().copied())?, memory::collected(paths.iter().copied())?);
        Ok(Self { gates, first_arcs, arcs, paths })
    }

    /// None unless the cell is a gate.
    #[inline(always)]
    pub fn arcs_from(&self, square: Square, cell: Position) -> &[Arc] {
        let Some((line, at)) = square.locate(cell) else {
            return &[];
        };
        let index = line * (square.side as usize + 1) + at;
        &self.arcs[self.first_arcs[index].into()..self.first_arcs[index + 1].into()]
    }

    /// Appends the cells before an arc's last one, back to its first.
    pub fn unpack(&self, arc: Arc, layout: &Layout, nodes: &mut Vec<Node>) -> AllocResult {
        let offsets = layout.offsets();
        let mut node = arc.to;
        for nibble in 2 * arc.path as usize.. {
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
        self.first_arcs.heap_bytes() + self.arcs.heap_bytes() + self.paths.heap_bytes()
    }
}
