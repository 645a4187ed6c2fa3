//! 2D shapes, field by field, in the order of `js/runtime/shape-2d.ts`.

use crate::shapes::{
    Capsule, CapsuleAxis, Circle, Shape, ShapeBox, ShapeOutline, ShapeType, Vertex,
};
use crate::wasm::codec::{ArgReader, Decode, Encode, ResultWriter, decode, encode, enums};

enums!(CapsuleAxis);

decode! {
    Vertex { x, y }
    ShapeBox { x, y, width, height, rotation }
    Circle { x, y, width, height, radius }
    Capsule { x, y, width, height, rotation, radius, half_height, axis }
    ShapeOutline { vertices, x, y }
}

impl Decode for Shape {
    fn decode(args: &mut ArgReader) -> Self {
        match args.variant() {
            ShapeType::Rect => Self::Rect(args.read()),
            ShapeType::Ellipse => Self::Ellipse(args.read()),
            ShapeType::Circle => Self::Circle(args.read()),
            ShapeType::Capsule => Self::Capsule(args.read()),
            ShapeType::Polygon => Self::Polygon(args.read()),
            ShapeType::Polyline => Self::Polyline(args.read()),
        }
    }
}

encode! {
    Vertex { x, y }
    ShapeBox { x, y, width, height, rotation }
    Circle { x, y, width, height, radius }
    Capsule { x, y, width, height, rotation, radius, half_height, axis }
    ShapeOutline { vertices, x, y }
}

impl Encode for Shape {
    fn encode(&self, result: &mut ResultWriter) {
        result.variant(&ShapeType::from(self));
        match self {
            Self::Rect(bounds) | Self::Ellipse(bounds) => result.write(bounds),
            Self::Circle(circle) => result.write(circle),
            Self::Capsule(capsule) => result.write(capsule),
            Self::Polygon(outline) | Self::Polyline(outline) => result.write(outline),
        }
    }
}
