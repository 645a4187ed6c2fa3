//! Affine maps of the plane, and what they make of shapes.
//!
//! Invariant: a shape keeps its type where one of that type is its exact image, and else becomes a polygon.
//! That is exact too, but for the round ends of a capsule, which lose under 0.5% of their radius.

use crate::base::memory::{self, AllocResult};
use crate::shapes::{Capsule, CapsuleAxis, Circle, Shape, ShapeBox, ShapeOutline, Vertex};
use std::f64::consts::PI;

/// Within this, an angle counts as right and two lengths as equal.
const ROUNDING: f64 = 1e-12;

/// The sides of each half circle in a capsule's polygon.
const ARC_SIDES: usize = 16;

/// Where the two unit vectors and the origin go.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Affine {
    pub x: Vertex,
    pub y: Vertex,
    pub origin: Vertex,
}

impl Affine {
    pub const IDENTITY: Self = Self::scaling(Vertex { x: 1.0, y: 1.0 });

    pub const fn scaling(Vertex { x, y }: Vertex) -> Self {
        Self { x: Vertex { x, y: 0.0 }, y: Vertex { x: 0.0, y }, origin: Vertex { x: 0.0, y: 0.0 } }
    }

    pub fn shift(origin: Vertex) -> Self {
        Self { origin, ..Self::IDENTITY }
    }

    /// Clockwise on screen.
    pub fn rotation(radians: f64) -> Self {
        let x = Vertex { x: 1.0, y: 0.0 }.rotated(radians);
        Self { x, y: Vertex { x: -x.y, y: x.x }, ..Self::IDENTITY }
    }

    /// Takes the unit square to a box.
    pub fn onto(ShapeBox { x, y, width, height, rotation }: ShapeBox) -> Self {
        let turned = Self::scaling(Vertex { x: width, y: height }).then(Self::rotation(rotation));
        Self { origin: Vertex { x, y }, ..turned }
    }

    /// Maps a difference between points.
    pub fn linear(&self, Vertex { x, y }: Vertex) -> Vertex {
        self.x.times(x).plus(self.y.times(y))
    }

    pub fn apply(&self, point: Vertex) -> Vertex {
        self.linear(point).plus(self.origin)
    }

    pub fn then(&self, next: Self) -> Self {
        Self { x: next.linear(self.x), y: next.linear(self.y), origin: next.apply(self.origin) }
    }

    pub fn inverse(&self) -> Option<Self> {
        let (Self { x, y, origin }, scale) = (*self, 1.0 / self.x.cross(self.y));
        let x_image = Vertex { x: y.y, y: -x.y }.times(scale);
        let linear = Self { x: x_image, y: Vertex { x: -y.x, y: x.x }.times(scale), origin };
        scale.is_finite().then(|| Self { origin: linear.linear(origin).times(-1.0), ..linear })
    }

    fn keeps_right_angle(&self) -> bool {
        self.x.dot(self.y).abs() <= ROUNDING * self.x.length() * self.y.length()
    }

    /// The image of the unit square, if that is a rectangle. One that is upright gets no rotation.
    fn to_box(self) -> ShapeBox {
        let Self { x: across, y: down, origin } = self;
        let span = across.plus(down);
        let is_upright = |side: Vertex| side.x.abs().min(side.y.abs()) <= ROUNDING * side.length();
        if is_upright(across) && is_upright(down) {
            let (x, y) = (origin.x + span.x.min(0.0), origin.y + span.y.min(0.0));
            return ShapeBox { x, y, width: span.x.abs(), height: span.y.abs(), rotation: 0.0 };
        }
        // A mirror image is turned from its other corner.
        let Vertex { x, y } = if across.cross(down) < 0.0 { origin.plus(down) } else { origin };
        let heading = if across.length() > 0.0 { across } else { Vertex { x: down.y, y: -down.x } };
        let rotation = libm::atan2(heading.y, heading.x);
        ShapeBox { x, y, width: across.length(), height: down.length(), rotation }
    }

    /// The box of the ellipse in the image of the unit square, which lies along its principal axes.
    fn to_ellipse(self) -> ShapeBox {
        if self.keeps_right_angle() {
            return self.to_box();
        }
        let Self { x, y, .. } = self;
        let angle = libm::atan2(2.0 * x.dot(y), x.dot(x) - y.dot(y)) / 2.0;
        let middle = Vertex { x: 0.5, y: 0.5 };
        let turn =
            Self::shift(middle.times(-1.0)).then(Self::rotation(angle)).then(Self::shift(middle));
        turn.then(self).to_box()
    }

    /// The image of the unit square, from its corner at 0, 0 toward the one at 1, 0.
    pub fn square(&self) -> AllocResult<ShapeOutline> {
        self.outline(UNIT_SQUARE.into_iter())
    }

    fn outline(&self, corners: impl ExactSizeIterator<Item = Vertex>) -> AllocResult<ShapeOutline> {
        let vertices = memory::collected(corners.map(|corner| self.linear(corner)))?;
        Ok(ShapeOutline { x: self.origin.x, y: self.origin.y, vertices })
    }
}

pub fn transformed(shape: &Shape, map: Affine) -> AllocResult<Shape> {
    let outline = |ShapeOutline { x, y, vertices }: &ShapeOutline| {
        Affine::shift(Vertex { x: *x, y: *y }).then(map).outline(vertices.iter().copied())
    };
    Ok(match *shape {
        Shape::Polygon(ref polygon) => Shape::Polygon(outline(polygon)?),
        Shape::Polyline(ref polyline) => Shape::Polyline(outline(polyline)?),
        Shape::Rect(bounds) => match Affine::onto(bounds).then(map) {
            image if image.keeps_right_angle() => Shape::Rect(image.to_box()),
            image => Shape::Polygon(image.square()?),
        },
        Shape::Ellipse(bounds) => Shape::Ellipse(Affine::onto(bounds).then(map).to_ellipse()),
        Shape::Circle(circle) => {
            Shape::Ellipse(Affine::onto(box_of_circle(circle)).then(map).to_ellipse())
        }
        Shape::Capsule(capsule) => transformed_capsule(capsule, map)?,
    })
}

const UNIT_SQUARE: [Vertex; 4] = [
    Vertex { x: 0.0, y: 0.0 },
    Vertex { x: 1.0, y: 0.0 },
    Vertex { x: 1.0, y: 1.0 },
    Vertex { x: 0.0, y: 1.0 },
];

fn box_of_circle(Circle { x, y, width, height, radius }: Circle) -> ShapeBox {
    let (x, y) = (x + width / 2.0 - radius, y + height / 2.0 - radius);
    ShapeBox { x, y, width: 2.0 * radius, height: 2.0 * radius, rotation: 0.0 }
}

fn transformed_capsule(capsule: Capsule, map: Affine) -> AllocResult<Shape> {
    let Capsule { x, y, width, height, half_height, radius, axis, rotation } = capsule;
    // From the capsule's middle, with its core along x.
    let local = Affine::rotation(rotation);
    let local =
        if axis == CapsuleAxis::X { local } else { Affine { x: local.y, y: local.x, ..local } };
    let origin = ShapeBox { x, y, width, height, rotation }.place(0.0, 0.0);
    let image = Affine { origin, ..local }.then(map);
    if image.keeps_right_angle() && (image.x.length() / image.y.length() - 1.0).abs() <= ROUNDING {
        let (x, y) = (-half_height - radius, -radius);
        let bounds = ShapeBox { x, y, width: -2.0 * x, height: -2.0 * y, rotation: 0.0 };
        return Ok(Shape::Capsule(capsule_in(Affine::onto(bounds).then(image).to_box())));
    }
    let corners = (0..2 * (ARC_SIDES + 1)).map(|index| {
        let angle = (index % (ARC_SIDES + 1)) as f64 * PI / ARC_SIDES as f64;
        let corner =
            Vertex { x: 0.0, y: -radius }.rotated(angle).plus(Vertex { x: half_height, y: 0.0 });
        corner.times(if index <= ARC_SIDES { 1.0 } else { -1.0 })
    });
    Ok(Shape::Polygon(image.outline(corners)?))
}

pub fn capsule_in(ShapeBox { x, y, width, height, rotation }: ShapeBox) -> Capsule {
    let axis = if width > height { CapsuleAxis::X } else { CapsuleAxis::Y };
    let (half_height, radius) = ((width - height).abs() / 2.0, width.min(height) / 2.0);
    Capsule { x, y, width, height, half_height, radius, axis, rotation }
}

/// Shows `visit` points whose bounds hold a shape that fills its box, as those of a file do.
pub fn bounds_of(shape: &Shape, visit: &mut dyn FnMut(Vertex)) {
    let bounds = match *shape {
        Shape::Rect(bounds) | Shape::Ellipse(bounds) => bounds,
        Shape::Circle(circle) => box_of_circle(circle),
        Shape::Capsule(Capsule { x, y, width, height, rotation, .. }) => {
            ShapeBox { x, y, width, height, rotation }
        }
        Shape::Polygon(ShapeOutline { x, y, ref vertices })
        | Shape::Polyline(ShapeOutline { x, y, ref vertices }) => {
            return vertices.iter().for_each(|vertex| visit(vertex.plus(Vertex { x, y })));
        }
    };
    UNIT_SQUARE.into_iter().for_each(|corner| visit(Affine::onto(bounds).apply(corner)));
}
