//! Where a map's cells lie: in map pixels, in which Tiled saves objects, and on the screen.
//!
//! The two are the same but on an isometric or an oblique map. There a cell is a rectangle in map pixels,
//! which a linear map takes to the screen. The figures are those of Tiled's own renderers.

use super::affine::Affine;
use crate::base::check::{self, MAX_SAFE_INTEGER};
use crate::base::error::{Result, error};
use crate::shapes::Vertex;
use serde::Serialize;
use strum::VariantArray;
use tsify::Tsify;

/// How a map's cells are laid out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Tsify, VariantArray)]
#[serde(rename_all = "lowercase")]
pub enum Orientation {
    #[default]
    Orthogonal,
    Isometric,
    Oblique,
    Staggered,
    Hexagonal,
}

/// Whether columns (`'x'`) or rows (`'y'`) are shifted by half a tile.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Tsify, VariantArray)]
#[serde(rename_all = "lowercase")]
pub enum StaggerAxis {
    X,
    #[default]
    Y,
}

/// Which columns or rows are shifted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Tsify, VariantArray)]
#[serde(rename_all = "lowercase")]
pub enum StaggerIndex {
    #[default]
    Odd,
    Even,
}

/// A map's size and layout.
#[derive(Clone, Copy, Debug, Default)]
pub struct Frame {
    pub width: f64,
    pub height: f64,
    pub tile_width: f64,
    pub tile_height: f64,
    pub start_col: f64,
    pub start_row: f64,
    pub orientation: Orientation,
    pub stagger_axis: StaggerAxis,
    pub stagger_index: StaggerIndex,
    pub hex_side_length: f64,
    pub skew_x: f64,
    pub skew_y: f64,
    /// By default, where it is on a finite isometric map.
    pub origin_x: Option<f64>,
}

impl Frame {
    /// Whether every other row or column is shifted, so that cells are no rectangles in map pixels.
    pub fn is_staggered(&self) -> bool {
        matches!(self.orientation, Orientation::Staggered | Orientation::Hexagonal)
    }

    /// In map pixels, unless it is staggered.
    pub fn cell_size(&self) -> Vertex {
        let is_isometric = self.orientation == Orientation::Isometric;
        Vertex {
            x: if is_isometric { self.tile_height } else { self.tile_width },
            y: self.tile_height,
        }
    }

    pub fn origin_x(&self) -> f64 {
        self.origin_x.unwrap_or((self.height * self.tile_width / 2.0).floor())
    }
}

/// The lines of a staggered map, measured as if they were rows.
#[derive(Clone, Copy)]
struct Stagger {
    is_turned: bool,
    shifts_even_lines: bool,
    half_width: f64,
    /// The height of a tile's slanted sides, and from one line to the next.
    slant: f64,
    pitch: f64,
}

impl Stagger {
    fn of(frame: &Frame) -> Result<Self> {
        let is_turned = frame.stagger_axis == StaggerAxis::X;
        let size = Vertex { x: frame.tile_width, y: frame.tile_height };
        let Vertex { x: width, y: height } = if is_turned { size.transposed() } else { size };
        let is_hexagonal = frame.orientation == Orientation::Hexagonal;
        let side = if is_hexagonal { frame.hex_side_length } else { 0.0 };
        let slant = ((height - check::number("hexSideLength", side, 0.0, height)?) / 2.0).floor();
        let (half_width, pitch) = ((width / 2.0).floor(), slant + side);
        if half_width.min(pitch) < 1.0 {
            return Err(error!(
                InvalidInput,
                "a staggered tile must be at least 2 pixels each way."
            ));
        }
        let shifts_even_lines = frame.stagger_index == StaggerIndex::Even;
        Ok(Self { is_turned, shifts_even_lines, half_width, slant, pitch })
    }

    fn turned(&self, point: Vertex) -> Vertex {
        if self.is_turned { point.transposed() } else { point }
    }

    fn shift_of(&self, line: f64) -> f64 {
        if (line % 2.0 == 0.0) == self.shifts_even_lines { self.half_width } else { 0.0 }
    }

    /// A point of the box around a tile, as fractions of its width and height.
    fn in_box(&self, cell: Vertex, part: Vertex) -> Vertex {
        let (cell, part) = (self.turned(cell), self.turned(part));
        self.turned(Vertex {
            x: (cell.x + part.x) * 2.0 * self.half_width + self.shift_of(cell.y),
            y: cell.y * self.pitch + part.y * (self.pitch + self.slant),
        })
    }

    fn cell_at(&self, point: Vertex) -> Vertex {
        let Vertex { x, y } = self.turned(point);
        let along = |line| (x - self.shift_of(line)) / (2.0 * self.half_width);
        let line = (y / self.pitch).floor();
        // Above a tile's two upper sides lies the line before.
        let rim = self.slant * (2.0 * (along(line) - along(line).floor()) - 1.0).abs();
        let line = if y - line * self.pitch < rim { line - 1.0 } else { line };
        self.turned(Vertex { x: along(line).floor(), y: line })
    }
}

/// Cells here are in Tiled's coordinates, unless a caller gives or gets them.
#[derive(Clone, Copy)]
pub struct Projection {
    pub frame: Frame,
    pub to_screen: Affine,
    pub to_map: Affine,
    stagger: Option<Stagger>,
}

impl Projection {
    pub fn new(frame: Frame) -> Result<Self> {
        let width = check::positive("tileWidth", frame.tile_width)?;
        let height = check::positive("tileHeight", frame.tile_height)?;
        let to_screen = match frame.orientation {
            Orientation::Isometric => Affine {
                x: Vertex { x: width / height / 2.0, y: 0.5 },
                y: Vertex { x: -width / height / 2.0, y: 0.5 },
                origin: Vertex { x: check::finite("originX", frame.origin_x())?, y: 0.0 },
            },
            Orientation::Oblique => Affine {
                x: Vertex { x: 1.0, y: check::finite("skewY", frame.skew_y)? / width },
                y: Vertex { x: check::finite("skewX", frame.skew_x)? / height, y: 1.0 },
                ..Affine::IDENTITY
            },
            _ => Affine::IDENTITY,
        };
        let to_map = to_screen
            .inverse()
            .ok_or_else(|| error!(InvalidInput, "its skew leaves the tiles no area."))?;
        let stagger = frame.is_staggered().then(|| Stagger::of(&frame)).transpose()?;
        Ok(Self { frame, to_screen, to_map, stagger })
    }

    /// A point of a cell on the screen, as fractions of its sides.
    fn on_screen(&self, cell: Vertex, part: Vertex) -> Vertex {
        match self.stagger {
            Some(stagger) => stagger.in_box(cell, part),
            None => self.to_screen.apply(cell.plus(part).scaled(self.frame.cell_size())),
        }
    }

    /// Where the bottom left corner of a tile's image is drawn.
    pub fn anchor(&self, cell: Vertex) -> Vertex {
        match self.frame.orientation {
            Orientation::Isometric => {
                let left = Vertex { x: -self.frame.tile_width / 2.0, y: 0.0 };
                self.on_screen(cell, Vertex { x: 1.0, y: 1.0 }).plus(left)
            }
            _ => self.on_screen(cell, Vertex { x: 0.0, y: 1.0 }),
        }
    }

    /// The cell that holds a point in map pixels.
    pub fn cell_at(&self, point: Vertex) -> Vertex {
        let size = self.frame.cell_size();
        match self.stagger {
            Some(stagger) => stagger.cell_at(point),
            None => Vertex { x: (point.x / size.x).floor(), y: (point.y / size.y).floor() },
        }
    }

    fn contains(&self, col: f64, row: f64) -> bool {
        (0.0..self.frame.width).contains(&col) && (0.0..self.frame.height).contains(&row)
    }

    /// The centre of a caller's cell on the screen, unless it is outside.
    pub fn cell_to_pixel(&self, col: f64, row: f64) -> Result<Option<Vertex>> {
        check::integer("cell.x", col, -MAX_SAFE_INTEGER, MAX_SAFE_INTEGER)?;
        check::integer("cell.z", row, -MAX_SAFE_INTEGER, MAX_SAFE_INTEGER)?;
        let cell = Vertex { x: col + self.frame.start_col, y: row + self.frame.start_row };
        Ok(self.contains(col, row).then(|| self.on_screen(cell, Vertex { x: 0.5, y: 0.5 })))
    }

    /// The column and row under a caller's point on the screen, unless it is outside.
    pub fn pixel_to_cell(&self, Vertex { x, y }: Vertex) -> Result<Option<[f64; 2]>> {
        let point = Vertex { x: check::finite("point.x", x)?, y: check::finite("point.y", y)? };
        let cell = self.cell_at(self.to_map.apply(point));
        let (col, row) = (cell.x - self.frame.start_col, cell.y - self.frame.start_row);
        Ok(self.contains(col, row).then_some([col, row]))
    }
}
