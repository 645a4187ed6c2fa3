//! The connected regions inside one square of cells, by run-based connected-component labelling (He,
//! Chao and Suzuki, "A Run-Based Two-Scan Labeling Algorithm", 2008).
//!
//! Invariant: regions are numbered in the reading order of their first cells.

use super::{ClosedSteps, Layout, LinkIndex, Position, direction_of};
use crate::base::bits::{Bits, WINDOW, low_bits};
use crate::base::memory::{self, AllocResult, Growable};
use crate::base::union_find::UnionFind;
use crate::search::Node;

/// A chunk's row is one window of a bit set.
pub const SIDE: u32 = WINDOW;

/// What parts two open cells that touch.
pub trait ThinWalls {
    /// Whether there is no step either way between a cell and the next in one of the eight directions.
    fn is_wall(&self, node: Node, direction: usize) -> bool;
}

impl ThinWalls for ClosedSteps {
    fn is_wall(&self, node: Node, direction: usize) -> bool {
        let [leaving, entering] = self.masks()[node as usize];
        (leaving & entering) >> direction & 1 == 1
    }
}

/// What joins cells into islands.
#[derive(Clone, Copy)]
pub struct Connections<'a> {
    pub open: &'a Bits,
    /// `None` if every step between open cells exists.
    pub walls: Option<&'a dyn ThinWalls>,
    pub links: Option<&'a LinkIndex>,
}

impl<'a> Connections<'a> {
    pub fn among(open: &'a Bits) -> Self {
        Self { open, walls: None, links: None }
    }

    /// Whether a step to a neighbour is closed both ways.
    pub fn is_walled(&self, node: Node, step: (i32, i32)) -> bool {
        self.walls
            .zip(direction_of(step))
            .is_some_and(|(walls, direction)| walls.is_wall(node, direction))
    }
}

/// Cells that are connected.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Island {
    pub lowest: Node,
    pub size: u32,
}

impl Island {
    /// One island for each label. The labels first appear in rising order, from 0.
    pub fn merged<'a>(
        parts: impl Iterator<Item = &'a Self>,
        labels: &[u32],
    ) -> AllocResult<Vec<Self>> {
        let mut islands: Vec<Self> = Vec::new();
        for (&part, &label) in parts.zip(labels) {
            match islands.get_mut(label as usize) {
                Some(island) => {
                    island.lowest = island.lowest.min(part.lowest);
                    island.size += part.size;
                }
                None => islands.try_push(part)?,
            }
        }
        Ok(islands)
    }
}

/// A step from a region of one chunk into a region of another.
#[derive(Clone, Copy, PartialEq)]
pub struct RegionEdge {
    pub region: u16,
    pub other_region: u16,
    pub other_chunk: u32,
}

#[derive(Default)]
pub struct Chunk {
    /// Each open cell's region. Empty unless there are several.
    labels: Vec<u16>,
    pub regions: Vec<Island>,
    pub edges: Vec<RegionEdge>,
}

/// Open cells side by side with no wall between, from `start` up to but not including `end`.
#[derive(Clone, Copy)]
struct Run {
    row: u32,
    start: u32,
    end: u32,
}

impl Chunk {
    /// Labels the chunk whose lowest corner is `corner`. It has no edges yet.
    pub fn label(
        steps: Connections,
        layout: &Layout,
        corner: Position,
        joins_diagonally: bool,
    ) -> AllocResult<Self> {
        let runs = find_runs(steps, layout, corner)?;
        let slack = i32::from(joins_diagonally);
        let has_step = |above: Run, below: Run| {
            let first = layout.node(corner) + above.row * layout.stride;
            let mut columns =
                above.start.max(below.start.saturating_sub(1))..above.end.min(below.end + 1);
            steps.walls.is_none()
                || columns.any(|x| {
                    (-slack..slack + 1).any(|across| {
                        (below.start..below.end).contains(&x.wrapping_add_signed(across))
                            && !steps.is_walled(first + x, (across, 1))
                    })
                })
        };
        let run_labels = join_runs(&runs, slack as u32, has_step)?;
        let mut chunk = Self::default();
        if run_labels.iter().any(|&label| label > 0) {
            chunk.labels = memory::filled(0, (SIDE * SIDE) as usize)?;
        }
        for (run, &label) in runs.iter().zip(&run_labels) {
            if label as usize == chunk.regions.len() {
                let lowest = layout.node(corner) + run.row * layout.stride + run.start;
                chunk.regions.try_push(Island { lowest, size: 0 })?;
            }
            chunk.regions[label as usize].size += run.end - run.start;
            if label > 0 {
                let row = &mut chunk.labels[(run.row * SIDE) as usize..];
                row[run.start as usize..run.end as usize].fill(label as u16);
            }
        }
        Ok(chunk)
    }

    /// The region of an open cell in this chunk.
    pub fn region_at(&self, cell: Position) -> u16 {
        let index = cell.z as u32 % SIDE * SIDE + cell.x as u32 % SIDE;
        self.labels.get(index as usize).copied().unwrap_or(0)
    }

    pub fn heap_bytes(&self) -> usize {
        self.labels.heap_bytes() + self.regions.heap_bytes() + self.edges.heap_bytes()
    }
}

/// The chunk's runs, in reading order.
fn find_runs(steps: Connections, layout: &Layout, corner: Position) -> AllocResult<Vec<Run>> {
    let columns = low_bits(SIDE.min(layout.width - corner.x as u32));
    let mut runs = Vec::new();
    for row in 0..SIDE.min(layout.height - corner.z as u32) {
        let first = layout.node(corner) + row * layout.stride;
        let mut cells = steps.open.window_from(first) & columns;
        while cells != 0 {
            let start = cells.trailing_zeros();
            let mut end = start + (cells >> start).trailing_ones();
            if steps.walls.is_some() {
                end = (start + 1..end).find(|x| steps.is_walled(first + x, (-1, 0))).unwrap_or(end);
            }
            runs.try_push(Run { row, start, end })?;
            cells &= !low_bits(end);
        }
    }
    Ok(runs)
}

/// Labels the runs so that those in adjacent rows that overlap, give or take `slack`, and have a
/// step between them, are alike.
fn join_runs(
    runs: &[Run],
    slack: u32,
    has_step: impl Fn(Run, Run) -> bool,
) -> AllocResult<Vec<u32>> {
    let mut sets = UnionFind::new(runs.len() as u32)?;
    let mut first_above = 0;
    for (index, run) in runs.iter().enumerate() {
        let is_passed = |above: Run| (above.row + 1, above.end + slack) <= (run.row, run.start);
        while is_passed(runs[first_above]) {
            first_above += 1;
        }
        let mut above = first_above;
        while runs[above].row < run.row && runs[above].start < run.end + slack {
            if has_step(runs[above], *run) {
                sets.union(above as u32, index as u32);
            }
            above += 1;
        }
    }
    Ok(sets.into_labels())
}
