//! Conservative scanline rasterisation: marks every cell that a shape meets, a row at a time.
//!
//! A convex piece (a segment or an ellipse) meets a row of cells in one span of x, which has a closed
//! form. A polygon is its edges, drawn as segments, and an even-odd scanline fill of the cells whose
//! centres lie inside it. A rectangle is a polygon, and a capsule is a rectangle and two circles.
//!
//! Invariant: a cell that a filled shape overlaps is either crossed by its outline or wholly inside
//! it, so the two passes miss none, however thin the shape. `Touching` decides for a cell that is met
//! on its border alone. Spans are clipped to the map first, so a huge shape costs no more than one
//! that just covers it. A shape with length but no area is a thin wall, as a polyline is.

use super::canvas::{Canvas, Touching};
use crate::base::check;
use crate::base::error::{Result, error};
use crate::base::memory::AllocResult;
use crate::shapes::{
    Capsule, CapsuleAxis, Circle, Shape, ShapeBox, Vertex, check_length, is_closed,
};
use crate::tilemap::{Frame, MAX_CELLS};
use serde::Serialize;
use strum::VariantArray;
use tsify::Tsify;

/// The most rows of cells that all outlines may cross. It is a few seconds' work.
const MAX_WORK: f64 = (1 << 28) as f64;

/// What a thin wall along a grid line does: block the cells on both sides, or close the steps across it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Tsify, VariantArray)]
#[serde(rename_all = "lowercase")]
pub enum ThinWalls {
    #[default]
    Cells,
    Edges,
}

#[derive(Clone, Copy)]
pub struct RasterOptions {
    pub touching: Touching,
    pub thin_walls: ThinWalls,
    /// The cells along each side of a tile.
    pub subdivide: f64,
}

impl From<Touching> for RasterOptions {
    fn from(touching: Touching) -> Self {
        Self { touching, thin_walls: ThinWalls::Cells, subdivide: 1.0 }
    }
}

/// For each cell, row by row.
#[derive(Debug)]
pub struct Cover {
    /// 1 if a shape blocks it.
    pub blocked: Vec<u8>,
    /// As `setTerrain` takes them. Empty without [`ThinWalls::Edges`].
    pub closed_sides: Vec<u8>,
}

pub fn rasterise(frame: &Frame, shapes: &[Shape], options: RasterOptions) -> Result<Cover> {
    let parts = check::integer("subdivide", options.subdivide, 1.0, MAX_CELLS as f64)?;
    let mut canvas = Canvas::new(frame, parts, options.thin_walls == ThinWalls::Edges)?;
    let draw_all = |canvas: &mut Canvas| {
        shapes.iter().enumerate().try_for_each(|(index, shape)| {
            draw(canvas, shape, options.touching).map_err(|error| error.in_entry("shapes", index))
        })
    };
    draw_all(&mut canvas)?;
    if canvas.work > MAX_WORK {
        return Err(error!(
            LimitReached,
            "The shapes cross over ",
            MAX_WORK,
            " rows of cells in all. Use fewer, or a smaller subdivide."
        ));
    }
    canvas.end_dry_run()?;
    draw_all(&mut canvas)?;
    Ok(Cover { blocked: canvas.cells, closed_sides: canvas.sides })
}

fn draw(canvas: &mut Canvas, shape: &Shape, touching: Touching) -> Result<()> {
    match *shape {
        Shape::Rect(bounds) => {
            rectangle(canvas, &bounds.check()?, bounds.width / 2.0, bounds.height / 2.0, touching)?
        }
        Shape::Ellipse(bounds) => {
            let centre = bounds.check()?.place(0.0, 0.0);
            ellipse(
                canvas,
                centre,
                (bounds.width / 2.0, bounds.height / 2.0),
                bounds.rotation,
                touching,
            );
        }
        Shape::Circle(Circle { x, y, width, height, radius }) => {
            let centre = ShapeBox { x, y, width, height, rotation: 0.0 }.check()?.place(0.0, 0.0);
            ellipse(canvas, centre, (check_length("radius", radius)?, radius), 0.0, touching);
        }
        Shape::Capsule(shape) => capsule(canvas, shape, touching)?,
        Shape::Polygon(ref outline) => polygon(canvas, &outline.placed()?, touching)?,
        Shape::Polyline(ref outline) => polyline(canvas, &outline.placed()?, touching)?,
    }
    Ok(())
}

/// A rectangle in the middle of a box.
fn rectangle(
    canvas: &mut Canvas,
    bounds: &ShapeBox,
    half_width: f64,
    half_height: f64,
    touching: Touching,
) -> AllocResult {
    let signs = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)];
    polygon(canvas, &signs.map(|(x, y)| bounds.place(x * half_width, y * half_height)), touching)
}

fn capsule(canvas: &mut Canvas, capsule: Capsule, touching: Touching) -> Result<()> {
    let Capsule { x, y, width, height, half_height, radius, axis, rotation } = capsule;
    let bounds = ShapeBox { x, y, width, height, rotation }.check()?;
    check_length("halfHeight", half_height)?;
    check_length("radius", radius)?;
    let (end, body) = match axis {
        CapsuleAxis::X => ((half_height, 0.0), (half_height, radius)),
        CapsuleAxis::Y => ((0.0, half_height), (radius, half_height)),
    };
    for sign in [-1.0, 1.0].into_iter().filter(|_| radius > 0.0) {
        ellipse(canvas, bounds.place(sign * end.0, sign * end.1), (radius, radius), 0.0, touching);
    }
    Ok(rectangle(canvas, &bounds, body.0, body.1, touching)?)
}

fn polyline(canvas: &mut Canvas, vertices: &[Vertex], touching: Touching) -> AllocResult {
    if is_closed(vertices) {
        return polygon(canvas, vertices, touching);
    }
    for pair in vertices.windows(2) {
        thin_wall(canvas, pair[0], pair[1]);
    }
    if let [point] = *vertices {
        thin_wall(canvas, point, point);
    }
    Ok(())
}

/// It has no inside to overlap with, so it always blocks on touch.
fn thin_wall(canvas: &mut Canvas, from: Vertex, to: Vertex) {
    if !(canvas.closes_sides && canvas.close_sides(from, to)) {
        segment(canvas, from, to, Touching::Blocked);
    }
}

/// The ends of the segment that some vertices lie on, if they span one and no more.
fn as_segment(vertices: &[Vertex], hairline: f64) -> Option<(Vertex, Vertex)> {
    let farthest_from = |from: Vertex| {
        let distance = |vertex: &Vertex| vertex.plus(from.times(-1.0)).length();
        vertices.iter().copied().max_by(|one, other| distance(one).total_cmp(&distance(other)))
    };
    let from = farthest_from(*vertices.first()?)?;
    let to = farthest_from(from)?;
    let along = to.plus(from.times(-1.0));
    let is_on_it = |vertex: &Vertex| {
        vertex.plus(from.times(-1.0)).cross(along).abs() <= hairline * along.length()
    };
    (along.length() > hairline && vertices.iter().all(is_on_it)).then_some((from, to))
}

fn polygon(canvas: &mut Canvas, vertices: &[Vertex], touching: Touching) -> AllocResult {
    if let Some((from, to)) = as_segment(vertices, canvas.hairline()) {
        thin_wall(canvas, from, to);
        return Ok(());
    }
    let (mut low, mut high) =
        (Vertex { x: f64::MAX, y: f64::MAX }, Vertex { x: f64::MIN, y: f64::MIN });
    for (from, to) in vertices.iter().copied().zip(vertices.iter().copied().cycle().skip(1)) {
        segment(canvas, from, to, touching);
        canvas.add_crossings(from, to)?;
        low = Vertex { x: low.x.min(to.x), y: low.y.min(to.y) };
        high = Vertex { x: high.x.max(to.x), y: high.y.max(to.y) };
    }
    canvas.count_fill(low, high);
    canvas.fill_even_odd();
    Ok(())
}

fn segment(canvas: &mut Canvas, from: Vertex, to: Vertex, touching: Touching) {
    canvas.fill_convex(from.y.min(to.y), from.y.max(to.y), touching, &|top, bottom| {
        let x_at = |y: f64| from.x + (to.x - from.x) * ((y - from.y) / (to.y - from.y));
        let (one, other) = if from.y == to.y { (from.x, to.x) } else { (x_at(top), x_at(bottom)) };
        (one.min(other), one.max(other))
    });
}

fn ellipse(
    canvas: &mut Canvas,
    centre: Vertex,
    radii: (f64, f64),
    rotation: f64,
    touching: Touching,
) {
    let first = Vertex { x: radii.0, y: 0.0 }.rotated(rotation);
    let second = Vertex { x: 0.0, y: radii.1 }.rotated(rotation);
    let half_width = (first.x * first.x + second.x * second.x).sqrt();
    let half_height = (first.y * first.y + second.y * second.y).sqrt();
    if 2.0 * radii.0.min(radii.1) <= canvas.hairline() {
        let reach = if radii.0 > radii.1 { first } else { second };
        let (from, to) = (centre.plus(reach), centre.plus(reach.times(-1.0)));
        return match as_segment(&[from, to], canvas.hairline()) {
            Some(_) => thin_wall(canvas, from, to),
            None => segment(canvas, from, to, touching),
        };
    }
    let reach = Vertex { x: half_width, y: half_height };
    canvas.count_fill(centre.plus(reach.times(-1.0)), centre.plus(reach));

    // Any ellipse is an upright one, sheared along x. Heights run from -1 at its top to 1.
    let shear = (first.x * first.y + second.x * second.y) / half_height;
    let half_chord = radii.0 * radii.1 / half_height;
    let edge_at = |height: f64, side: f64| {
        centre.x + shear * height + side * half_chord * (1.0 - height * height).sqrt()
    };
    let rightmost = shear / half_width;
    canvas.fill_convex(centre.y - half_height, centre.y + half_height, touching, &|top, bottom| {
        let [top, bottom] = [top, bottom].map(|y| ((y - centre.y) / half_height).clamp(-1.0, 1.0));
        (
            edge_at((-rightmost).max(top).min(bottom), -1.0),
            edge_at(rightmost.max(top).min(bottom), 1.0),
        )
    });
}
