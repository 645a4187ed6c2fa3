//! The board as the shared queries see it, with the number of steps for its heuristic.

use super::axial::{HexLayout, SIDES, cube_point, steps_across};
use crate::base::bits::ones;
use crate::base::memory::AllocResult;
use crate::cells::{
    CellLayer, DIRECTIONS, DiagonalPolicy, Island, Islands, Layout, Moves, Position, ThinWalls,
    WeightStats, Weights,
};
use crate::geometry::Point;
use crate::queries::{OpenNodes, StepCosts, StepSink, View};
use crate::search::{Estimate, Node};

/// Which of the eight cells around one in memory lie beyond its six sides.
pub struct Neighbours {
    pub cells: Layout,
    pub layout: HexLayout,
    offsets: [i32; 8],
    /// For an even line and an odd one.
    lines: [Line; 2],
}

#[derive(Default)]
struct Line {
    /// Each side's place among the [`DIRECTIONS`], and a bit for each of those.
    directions: [u8; 6],
    mask: u8,
    /// For each of those directions, the step in cube coordinates.
    steps: [Point; 8],
}

impl Neighbours {
    pub fn new(cells: Layout, layout: HexLayout) -> Self {
        let lines = [0, 1].map(|index| {
            let (cell, mut line) = (Position { x: index, z: index }, Line::default());
            for (direction, &offset) in DIRECTIONS.iter().enumerate() {
                if let Some(side) = layout.side_between(cell, cell.moved(offset, 1)) {
                    line.directions[side] = direction as u8;
                    line.mask |= 1 << direction;
                    line.steps[direction] = cube_point(SIDES[side].map(i64::from));
                }
            }
            line
        });
        Self { cells, layout, offsets: cells.offsets(), lines }
    }

    #[inline(always)]
    fn line_of(&self, Position { x, z }: Position) -> &Line {
        &self.lines[self.layout.turned([x, z])[1] as usize % 2]
    }

    #[inline(always)]
    fn toward(&self, node: Node, direction: usize) -> Node {
        node.wrapping_add_signed(self.offsets[direction % 8])
    }

    /// It may lie on the blocked border around the board.
    fn beyond(&self, node: Node, side: usize) -> Node {
        self.toward(node, self.line_of(self.cells.position(node)).directions[side % 6].into())
    }

    /// Each side with the cell beyond it, if that is on the board.
    pub fn inside(&self, node: Node) -> impl Iterator<Item = (usize, Node)> {
        let all = (0..6).map(move |side| (side, self.beyond(node, side)));
        all.filter(|&(_, other)| self.cells.contains(self.cells.position(other)))
    }
}

/// The closed sides of all cells.
#[derive(Clone, Copy)]
pub struct HexSides<'a> {
    pub neighbours: &'a Neighbours,
    pub sides: &'a CellLayer<u8>,
}

impl HexSides<'_> {
    pub fn is_closed(&self, node: Node, side: usize) -> bool {
        self.sides.get(node) >> (side % 6) & 1 == 1
    }

    /// Whether a side is closed both ways.
    pub fn is_walled(&self, node: Node, side: usize) -> bool {
        self.is_closed(node, side) && self.is_closed(self.neighbours.beyond(node, side), side + 3)
    }
}

/// To the islands, a board is a grid of eight neighbours on which two diagonals of each cell are walls.
impl ThinWalls for HexSides<'_> {
    fn is_wall(&self, node: Node, direction: usize) -> bool {
        let line = self.neighbours.line_of(self.neighbours.cells.position(node));
        let side = || line.directions.iter().position(|&toward| usize::from(toward) == direction);
        line.mask >> direction & 1 == 0
            || self.sides.get(node) != 0 && side().is_some_and(|side| self.is_walled(node, side))
    }
}

pub struct HexView<'a> {
    pub neighbours: &'a Neighbours,
    pub nodes: OpenNodes<'a>,
    /// Empty if no side is closed.
    pub sides: &'a [u8],
    pub is_symmetric: bool,
    pub weights: Weights<'a>,
    pub stats: WeightStats,
    pub cell_size: f64,
    pub islands: &'a Islands,
}

impl HexView<'_> {
    /// A bit for each direction in which the step out of a cell, or into it, is closed.
    #[inline(never)]
    fn closed_steps(&self, node: Node, line: &Line, inward: bool) -> u8 {
        line.directions.iter().enumerate().fold(0, |closed, (side, &direction)| {
            let (from, side) = if inward {
                (self.neighbours.toward(node, direction.into()), (side + 3) % 6)
            } else {
                (node, side)
            };
            closed | (self.sides[from as usize] >> side & 1) << direction
        })
    }
}

impl View for HexView<'_> {
    const HAS_MANY_TIES: bool = true;

    fn nodes(&self) -> &OpenNodes<'_> {
        &self.nodes
    }

    #[inline(always)]
    fn steps<const BACKWARD: bool>(&self, node: Node, sink: &mut impl StepSink) -> AllocResult {
        let Neighbours { cells, layout, .. } = self.neighbours;
        let cell = cells.position(node);
        let line = self.neighbours.line_of(cell);
        let weights = if BACKWARD {
            [self.weights.at(node); 8]
        } else {
            self.weights.around(node, cells.stride)
        };
        let costs = weights.map(|weight| weight * self.cell_size);
        let open = Moves::new(self.nodes.open, cells.stride, DiagonalPolicy::Always).leaving(node);
        let mut wanted = line.mask & open & sink.wants_around(cells.stride, &costs);
        if !self.sides.is_empty() {
            wanted &= !self.closed_steps(node, line, BACKWARD);
        }
        let here = cube_point(layout.to_axial([cell.x.into(), cell.z.into()]));
        for direction in ones(wanted.into()).map(|bit| bit as usize % 8) {
            sink.take(self.neighbours.toward(node, direction), costs[direction], || {
                here + line.steps[direction]
            })?;
        }
        Ok(())
    }

    fn step_costs(&self) -> StepCosts {
        let [least, usual, most] =
            [self.stats.min_weight, self.stats.typical_max(), self.stats.max_weight]
                .map(|weight| weight * self.cell_size);
        StepCosts { least, usual, most }
    }

    #[inline(always)]
    fn point(&self, node: Node) -> Point {
        let Position { x, z } = self.neighbours.cells.position(node);
        cube_point(self.neighbours.layout.to_axial([x.into(), z.into()]))
    }

    /// Ties go to the cell that is nearer in a straight line, which keeps routes from bending needlessly.
    #[inline(always)]
    fn estimate(&self, gap: Point) -> Estimate {
        let steps = (gap.x.abs() + gap.y.abs() + gap.z.abs()) * 0.5;
        Estimate {
            remaining: steps * (self.stats.min_weight * self.cell_size),
            rank: (gap.dot(gap) as f32).to_bits(),
        }
    }

    /// The number of steps, and a fraction below [`MAX_FRACTION`] that rises with the straight distance.
    fn distance(gap: Point) -> f64 {
        let steps = steps_across(gap);
        steps + gap.dot(gap) / (4.0 * steps * steps + 1.0)
    }

    fn island(&self, node: Node) -> Island {
        self.islands.at(node)
    }

    fn is_symmetric(&self) -> bool {
        self.is_symmetric
    }

    fn layout(&self) -> Option<&Layout> {
        Some(&self.neighbours.cells)
    }

    fn each_touching(&self, node: Node, visit: &mut dyn FnMut(Node) -> AllocResult) -> AllocResult {
        self.neighbours.inside(node).try_for_each(|(_, other)| visit(other))
    }
}

const MAX_FRACTION: f64 = 0.75;

/// The [`View::distance`] that takes in all cells within so many steps, and no others.
pub fn distance_of(steps: f64) -> f64 {
    if steps < 1.0 { 0.0 } else { steps.floor() + MAX_FRACTION }
}
