//! The shapes of 2D colliders, which block the cells of a tile map or outline a navmesh.

use crate::base::check;
use crate::base::error::Result;
use crate::base::memory;
use serde::Serialize;
use strum::{EnumDiscriminants, VariantArray};
use tsify::Tsify;

/// Far beyond any level, and small enough that no product of coordinates overflows.
const MAX_COORDINATE: f64 = 1e15;

/// A corner of a polygon or polyline, relative to the shape's `x` and `y`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Tsify)]
pub struct Vertex {
    /// Rightward, in pixels.
    pub x: f64,
    /// Downward, in pixels.
    pub y: f64,
}

/// The box that holds a shape, in map pixels.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Tsify)]
pub struct ShapeBox {
    /// The top left corner.
    pub x: f64,
    /// The top left corner.
    pub y: f64,
    /// In pixels.
    pub width: f64,
    /// In pixels.
    pub height: f64,
    /// In radians about the top left corner, clockwise on screen.
    #[tsify(optional)]
    pub rotation: f64,
}

/// A chain of vertices, in map pixels.
#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
pub struct ShapeOutline {
    /// What the vertices are measured from.
    pub x: f64,
    /// What the vertices are measured from.
    pub y: f64,
    /// Relative to `x` and `y`.
    #[tsify(type = "readonly Vertex[]")]
    pub vertices: Vec<Vertex>,
}

/// A circle in the middle of its box.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Tsify)]
pub struct Circle {
    /// The box's left edge.
    pub x: f64,
    /// The box's top edge.
    pub y: f64,
    /// Of the box that it is centred in.
    pub width: f64,
    /// Of the box that it is centred in.
    pub height: f64,
    /// In pixels.
    pub radius: f64,
}

/// The direction of a capsule's core, before rotation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify, VariantArray)]
#[serde(rename_all = "lowercase")]
pub enum CapsuleAxis {
    X,
    Y,
}

/// All that is within `radius` of a core, which runs `halfHeight` each way from its box's middle.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Capsule {
    /// The box's left edge.
    pub x: f64,
    /// The box's top edge.
    pub y: f64,
    /// Of the box that it is centred in.
    pub width: f64,
    /// Of the box that it is centred in.
    pub height: f64,
    /// Half the length of the straight part.
    pub half_height: f64,
    /// Of the round ends.
    pub radius: f64,
    /// The direction of the straight part, before rotation.
    pub axis: CapsuleAxis,
    /// In radians about the top left corner, clockwise on screen.
    #[tsify(optional)]
    pub rotation: f64,
}

/// A region that blocks the cells it meets. A polyline is a thin wall, unless it has over three
/// vertices and ends where it began.
#[derive(Clone, Debug, PartialEq, Serialize, Tsify, EnumDiscriminants)]
#[serde(tag = "type", rename_all = "lowercase")]
#[strum_discriminants(name(ShapeType), derive(Serialize, VariantArray))]
#[strum_discriminants(serde(rename_all = "lowercase"))]
pub enum Shape {
    Rect(ShapeBox),
    Ellipse(ShapeBox),
    Circle(Circle),
    Capsule(Capsule),
    Polygon(ShapeOutline),
    Polyline(ShapeOutline),
}

impl Vertex {
    pub fn plus(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y }
    }

    pub fn times(self, factor: f64) -> Self {
        Self { x: self.x * factor, y: self.y * factor }
    }

    /// Each coordinate by a factor of its own.
    pub fn scaled(self, factors: Self) -> Self {
        Self { x: self.x * factors.x, y: self.y * factors.y }
    }

    pub fn transposed(self) -> Self {
        Self { x: self.y, y: self.x }
    }

    pub fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y
    }

    pub fn cross(self, other: Self) -> f64 {
        self.x * other.y - self.y * other.x
    }

    pub fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    /// Clockwise on screen, where y points down.
    pub fn rotated(self, radians: f64) -> Self {
        let (sine, cosine) = libm::sincos(radians);
        Self { x: self.x * cosine - self.y * sine, y: self.x * sine + self.y * cosine }
    }
}

impl ShapeBox {
    /// Where a point of the unrotated box, measured from its middle, lies on the map.
    pub(crate) fn place(&self, x: f64, y: f64) -> Vertex {
        let from_corner = Vertex { x: x + self.width / 2.0, y: y + self.height / 2.0 };
        from_corner.rotated(self.rotation).plus(Vertex { x: self.x, y: self.y })
    }

    pub(crate) fn check(self) -> Result<Self> {
        check_point(Vertex { x: self.x, y: self.y })?;
        check_length("width", self.width)?;
        check_length("height", self.height)?;
        check::finite("rotation", self.rotation)?;
        Ok(self)
    }
}

impl ShapeOutline {
    /// Its vertices, checked, where they lie on the map.
    pub(crate) fn placed(&self) -> Result<Vec<Vertex>> {
        let origin = check_point(Vertex { x: self.x, y: self.y })?;
        for (index, &vertex) in self.vertices.iter().enumerate() {
            check_point(vertex).map_err(|error| error.in_entry("vertices", index))?;
        }
        Ok(memory::collected(self.vertices.iter().map(|vertex| vertex.plus(origin)))?)
    }
}

/// Whether a polyline with these vertices is filled, as a polygon is.
pub(crate) fn is_closed(vertices: &[Vertex]) -> bool {
    vertices.len() > 3 && vertices.first() == vertices.last()
}

pub(crate) fn check_length(name: &'static str, length: f64) -> Result<f64> {
    check::number(name, length, 0.0, MAX_COORDINATE)
}

pub(crate) fn check_point(place: Vertex) -> Result<Vertex> {
    check::number("x", place.x, -MAX_COORDINATE, MAX_COORDINATE)?;
    check::number("y", place.y, -MAX_COORDINATE, MAX_COORDINATE)?;
    Ok(place)
}
