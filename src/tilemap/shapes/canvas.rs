//! The cells that shapes are drawn on, a row at a time.

use crate::base::check;
use crate::base::error::{Result, error};
use crate::base::memory::{self, AllocResult, Growable};
use crate::shapes::Vertex;
use crate::tilemap::{Frame, MAX_CELLS};
use serde::Serialize;
use std::ops::Range;
use strum::VariantArray;
use tsify::Tsify;

/// Within this fraction of a cell, a shape counts as exactly touching. Otherwise rounding would decide
/// for a rectangle that was turned by a right angle.
const TOUCH_EPSILON: f64 = 1e-9;

/// Whether a filled shape blocks a cell whose edge or corner it only touches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify, VariantArray)]
#[serde(rename_all = "lowercase")]
pub enum Touching {
    Blocked,
    Open,
}

/// The columns or the rows.
#[derive(Clone, Copy)]
struct Axis {
    first: f64,
    count: usize,
    cell_size: f64,
}

impl Axis {
    fn in_cells(&self, pixels: f64) -> f64 {
        pixels / self.cell_size - self.first
    }

    fn in_pixels(&self, cells: f64) -> f64 {
        (cells + self.first) * self.cell_size
    }

    /// The casts saturate, which clips to the grid on the low side.
    fn clip(&self, first: f64, end: f64) -> Range<usize> {
        let end = (end as usize).min(self.count);
        (first as usize).min(end)..end
    }

    /// The cells that meet a span of pixels, once each is grown by `margin`.
    fn meeting(&self, low: f64, high: f64, margin: f64) -> Range<usize> {
        self.clip(
            (self.in_cells(low) - margin).ceil() - 1.0,
            (self.in_cells(high) + margin).floor() + 1.0,
        )
    }

    /// The cells whose centres lie from `low` up to but not including `high`.
    fn centred_in(&self, low: f64, high: f64) -> Range<usize> {
        self.clip((self.in_cells(low) - 0.5).ceil(), (self.in_cells(high) - 0.5).ceil())
    }
}

/// Filling this many cells takes about as long as working out one row's span.
const CELLS_PER_SPAN: f64 = 256.0;

pub struct Canvas {
    /// Empty during the dry run, which only adds up `work`.
    pub cells: Vec<u8>,
    /// Empty unless thin walls close sides. The bits are east, south, west and north.
    pub sides: Vec<u8>,
    /// In spans.
    pub work: f64,
    pub closes_sides: bool,
    columns: Axis,
    rows: Axis,
    /// For the polygon being drawn, the index of the cell after each place where an edge crosses the
    /// line through a row's centres.
    crossings: Vec<u32>,
}

impl Canvas {
    /// With `parts` by `parts` cells to a tile.
    pub fn new(frame: &Frame, parts: f64, closes_sides: bool) -> Result<Self> {
        let size = frame.width * frame.height * parts * parts;
        if size > MAX_CELLS as f64 {
            return Err(error!(
                LimitReached,
                "The map has ", size, " cells, but the limit is ", MAX_CELLS, "."
            ));
        }
        let axis = |first: f64, count: f64, cell_size: f64| Axis {
            first: first * parts,
            count: (count * parts) as usize,
            cell_size: cell_size / parts,
        };
        let columns = axis(
            check::finite("startCol", frame.start_col)?,
            check::integer("width", frame.width, 1.0, MAX_CELLS as f64)?,
            check::positive("tileWidth", frame.cell_size().x)?,
        );
        let rows = axis(
            check::finite("startRow", frame.start_row)?,
            check::integer("height", frame.height, 1.0, MAX_CELLS as f64)?,
            check::positive("tileHeight", frame.cell_size().y)?,
        );
        let (cells, sides, crossings) = Default::default();
        Ok(Self { cells, sides, work: 0.0, closes_sides, columns, rows, crossings })
    }

    pub fn end_dry_run(&mut self) -> AllocResult {
        self.cells = memory::filled(0, self.columns.count * self.rows.count)?;
        self.sides = memory::filled(0, if self.closes_sides { self.cells.len() } else { 0 })?;
        Ok(())
    }

    /// In map pixels, what is too thin to have an inside.
    pub fn hairline(&self) -> f64 {
        2.0 * TOUCH_EPSILON * self.columns.cell_size.max(self.rows.cell_size)
    }

    /// Counts the filling of a shape that lies between two corners.
    pub fn count_fill(&mut self, low: Vertex, high: Vertex) {
        let columns = self.columns.meeting(low.x, high.x, 0.0).len();
        self.work +=
            (columns * self.rows.meeting(low.y, high.y, 0.0).len()) as f64 / CELLS_PER_SPAN;
    }

    /// Closes the steps across a segment if it runs along a grid line, and says whether it does.
    pub fn close_sides(&mut self, from: Vertex, to: Vertex) -> bool {
        let stride = self.columns.count;
        let upright = (self.columns, self.rows, [from, to], [1, stride], [1, 4]);
        let level =
            (self.rows, self.columns, [from, to].map(Vertex::transposed), [stride, 1], [2, 8]);
        [upright, level].into_iter().any(|(across, along, [from, to], strides, bits)| {
            let line = across.in_cells(from.x).round();
            if [from, to].iter().any(|end| (across.in_cells(end.x) - line).abs() > TOUCH_EPSILON) {
                return false;
            }
            let run = along.meeting(from.y.min(to.y), from.y.max(to.y), -TOUCH_EPSILON);
            self.work += run.len() as f64;
            // No step crosses the map's border.
            if !self.sides.is_empty() && (1.0..across.count as f64).contains(&line) {
                for after in run.map(|cell| line as usize * strides[0] + cell * strides[1]) {
                    self.sides[after - strides[0]] |= bits[0];
                    self.sides[after] |= bits[1];
                }
            }
            true
        })
    }

    /// Draws a convex piece. `span` gives its least and greatest x between two heights within it.
    pub fn fill_convex(
        &mut self,
        top: f64,
        bottom: f64,
        touching: Touching,
        span: &dyn Fn(f64, f64) -> (f64, f64),
    ) {
        let margin = if touching == Touching::Blocked { TOUCH_EPSILON } else { -TOUCH_EPSILON };
        let rows = self.rows.meeting(top, bottom, margin);
        self.work += rows.len() as f64;
        for row in if self.cells.is_empty() { 0..0 } else { rows } {
            let height_at =
                |cells: f64| self.rows.in_pixels(row as f64 + cells).max(top).min(bottom);
            let (left, right) = span(height_at(-margin), height_at(1.0 + margin));
            self.cells[row * self.columns.count..][self.columns.meeting(left, right, margin)]
                .fill(1);
        }
    }

    /// Notes where one edge of a polygon crosses the rows' centres.
    pub fn add_crossings(&mut self, from: Vertex, to: Vertex) -> AllocResult {
        let rows = self.rows.centred_in(from.y.min(to.y), from.y.max(to.y));
        self.work += rows.len() as f64;
        for row in if self.cells.is_empty() { 0..0 } else { rows } {
            let t = (self.rows.in_pixels(row as f64 + 0.5) - from.y) / (to.y - from.y);
            let x = from.x + (to.x - from.x) * t.clamp(0.0, 1.0);
            let column = self.columns.centred_in(f64::NEG_INFINITY, x).end;
            self.crossings.try_push((row * self.columns.count + column) as u32)?;
        }
        Ok(())
    }

    /// Fills a closed polygon, even-odd. Each row has an even number of crossings, so in order of
    /// index they pair up.
    pub fn fill_even_odd(&mut self) {
        self.crossings.sort_unstable();
        for &[first, end] in self.crossings.as_chunks().0 {
            self.cells[first as usize..end as usize].fill(1);
        }
        self.crossings.clear();
    }
}
