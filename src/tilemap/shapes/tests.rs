//! The rasteriser against sampling each cell at many points.

use super::*;
use crate::tilemap::{Frame, Orientation, StaggerAxis, StaggerIndex};
use fastrand::Rng;

const FRAME: Frame = Frame {
    width: 11.0,
    height: 9.0,
    tile_width: 8.0,
    tile_height: 6.0,
    start_col: -2.0,
    start_row: 1.0,
    orientation: Orientation::Orthogonal,
    stagger_axis: StaggerAxis::Y,
    stagger_index: StaggerIndex::Odd,
    hex_side_length: 0.0,
    skew_x: 0.0,
    skew_y: 0.0,
    origin_x: None,
};

/// Each side of a cell is sampled at this many intervals.
const SAMPLES: usize = 12;

/// In pixels. Every point of a cell is nearer than this to a sample.
const SAMPLE_GAP: f64 = 0.45;

type Point = (f64, f64);

fn between(random: &mut Rng, low: f64, high: f64) -> f64 {
    low + (high - low) * random.f64()
}

fn random_shape(random: &mut Rng, kind: usize) -> Shape {
    let (x, y) = (between(random, -25.0, 70.0), between(random, -5.0, 55.0));
    let (width, height) = (between(random, 0.1, 50.0), between(random, 0.1, 40.0));
    let (rotation, radius) = (between(random, -7.0, 7.0), between(random, 0.1, 15.0));
    let axis = if random.bool() { CapsuleAxis::X } else { CapsuleAxis::Y };
    let half_height = between(random, 0.0, 20.0);
    let vertices = (0..random.usize(3..8))
        .map(|_| Vertex { x: between(random, -35.0, 35.0), y: between(random, -35.0, 35.0) })
        .collect();
    match kind {
        0 => Shape::Rect(ShapeBox { x, y, width, height, rotation }),
        1 => Shape::Ellipse(ShapeBox { x, y, width, height, rotation }),
        2 => Shape::Circle(Circle { x, y, width, height, radius }),
        3 => Shape::Capsule(Capsule { x, y, width, height, half_height, radius, axis, rotation }),
        4 => Shape::Polygon(ShapeOutline { x, y, vertices }),
        _ => Shape::Polyline(ShapeOutline { x, y, vertices }),
    }
}

/// A point as seen from the middle of a box, along the box's own axes.
fn in_box(point: Point, ShapeBox { x, y, width, height, rotation }: ShapeBox) -> Point {
    let ((sine, cosine), (dx, dy)) = (rotation.sin_cos(), (point.0 - x, point.1 - y));
    (dx * cosine + dy * sine - width / 2.0, dy * cosine - dx * sine - height / 2.0)
}

fn segment_distance(point: Point, (from, to): (Point, Point)) -> f64 {
    let (along, offset) = ((to.0 - from.0, to.1 - from.1), (point.0 - from.0, point.1 - from.1));
    let t = (along.0 * offset.0 + along.1 * offset.1) / (along.0 * along.0 + along.1 * along.1);
    let t = t.clamp(0.0, 1.0);
    (offset.0 - t * along.0).hypot(offset.1 - t * along.1)
}

/// Zero inside, by the even-odd rule, if the chain is closed.
fn chain_distance(point: Point, chain: &[Point], is_closed: bool) -> f64 {
    let edges = (0..chain.len() - usize::from(!is_closed))
        .map(|index| (chain[index], chain[(index + 1) % chain.len()]));
    let is_crossed = |&(from, to): &(Point, Point)| {
        (from.1 > point.1) != (to.1 > point.1)
            && point.0 < from.0 + (to.0 - from.0) * (point.1 - from.1) / (to.1 - from.1)
    };
    if is_closed && edges.clone().filter(is_crossed).count() % 2 == 1 {
        return 0.0;
    }
    edges.map(|edge| segment_distance(point, edge)).fold(f64::INFINITY, f64::min)
}

/// Zero or less inside. For an ellipse it is a lower bound, which is zero only on the outline.
fn distance(shape: &Shape, point: Point) -> f64 {
    match *shape {
        Shape::Rect(bounds) => {
            let (x, y) = in_box(point, bounds);
            (x.abs() - bounds.width / 2.0).max(0.0).hypot((y.abs() - bounds.height / 2.0).max(0.0))
        }
        Shape::Ellipse(bounds) => {
            let ((x, y), a, b) = (in_box(point, bounds), bounds.width / 2.0, bounds.height / 2.0);
            // The distance to a tangent, which has the whole ellipse on its other side.
            let scale = (x / a).hypot(y / b);
            (scale - 1.0) * scale / (x / (a * a)).hypot(y / (b * b))
        }
        Shape::Circle(Circle { x, y, width, height, radius }) => {
            (point.0 - x - width / 2.0).hypot(point.1 - y - height / 2.0) - radius
        }
        Shape::Capsule(Capsule { x, y, width, height, half_height, radius, axis, rotation }) => {
            let (x, y) = in_box(point, ShapeBox { x, y, width, height, rotation });
            let (along, across) = if axis == CapsuleAxis::X { (x, y) } else { (y, x) };
            (along.abs() - half_height).max(0.0).hypot(across) - radius
        }
        Shape::Polygon(ref outline) | Shape::Polyline(ref outline) => {
            let chain: Vec<_> = outline.vertices.iter().map(|at| (at.x, at.y)).collect();
            let point = (point.0 - outline.x, point.1 - outline.y);
            chain_distance(point, &chain, matches!(shape, Shape::Polygon(_)))
        }
    }
}

fn samples_of(cell: usize) -> impl Iterator<Item = Point> {
    let (col, row) = (cell % FRAME.width as usize, cell / FRAME.width as usize);
    let steps = || (0..=SAMPLES).map(|step| step as f64 / SAMPLES as f64);
    steps().flat_map(move |down| {
        steps().map(move |across| {
            (
                (col as f64 + FRAME.start_col + across) * FRAME.tile_width,
                (row as f64 + FRAME.start_row + down) * FRAME.tile_height,
            )
        })
    })
}

/// A polyline has no inside, so it is found by passing between two samples.
fn is_wall_between(shape: &Shape, from: Point, to: Point) -> bool {
    let Shape::Polyline(outline) = shape else {
        return false;
    };
    let side = |a: Point, b: Point, c: Point| (b.0 - a.0) * (c.1 - a.1) > (b.1 - a.1) * (c.0 - a.0);
    outline.vertices.windows(2).any(|ends| {
        let [a, b] = [ends[0], ends[1]].map(|at| (at.x + outline.x, at.y + outline.y));
        side(a, b, from) != side(a, b, to) && side(from, to, a) != side(from, to, b)
    })
}

#[test]
fn a_cell_is_marked_if_a_sample_is_in_the_shape_and_only_if_one_is_near() {
    let mut random = Rng::with_seed(1);
    let mut hits = [0; 6];
    for round in 0..300 {
        let shape = random_shape(&mut random, round % 6);
        let touching = if random.bool() { Touching::Blocked } else { Touching::Open };
        let cells =
            rasterise(&FRAME, std::slice::from_ref(&shape), touching.into()).unwrap().blocked;
        for (cell, &mark) in cells.iter().enumerate() {
            let samples: Vec<_> = samples_of(cell).collect();
            let gap = samples.iter().map(|&at| distance(&shape, at)).fold(f64::INFINITY, f64::min);
            if gap <= 0.0 || samples.windows(2).any(|at| is_wall_between(&shape, at[0], at[1])) {
                assert_eq!(mark, 1, "cell {cell} is missed by {shape:?}");
                hits[round % 6] += 1;
            } else if gap > SAMPLE_GAP {
                assert_eq!(mark, 0, "cell {cell} is {gap} from {shape:?}");
            }
        }
    }
    assert!(hits.iter().all(|&count| count > 200), "{hits:?}");
}

#[test]
fn touching_decides_for_the_cells_round_an_aligned_box_at_any_right_angle() {
    for quarter_turns in 0..4 {
        let rotation = f64::from(quarter_turns) * std::f64::consts::FRAC_PI_2;
        let shapes =
            [Shape::Rect(ShapeBox { x: 24.0, y: 36.0, width: 24.0, height: 24.0, rotation })];
        let frame = Frame { height: 12.0, start_row: 0.0, ..FRAME };
        let count = |touching: Touching| {
            rasterise(&frame, &shapes, touching.into()).unwrap().blocked.iter().sum::<u8>()
        };
        assert_eq!((count(Touching::Open), count(Touching::Blocked)), (3 * 4, 5 * 6));
    }
}

#[test]
fn a_bad_shape_is_refused_by_its_index() {
    let good = ShapeBox { x: 0.0, y: 0.0, width: 1.0, height: 1.0, rotation: 0.0 };
    let shapes = [Shape::Rect(good), Shape::Ellipse(ShapeBox { width: f64::NAN, ..good })];
    let error = rasterise(&FRAME, &shapes, Touching::Open.into()).unwrap_err();
    assert!(error.to_string().starts_with("shapes[1]: width"), "{error}");
}
