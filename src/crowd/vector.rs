//! Vectors on the ground plane. "Left" is as in `geometry`: the side of +z, seen along +x.

use crate::geometry::Point;
use std::ops::{Add, AddAssign, Mul, Neg, Sub};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Vector {
    pub x: f64,
    pub z: f64,
}

impl Vector {
    pub const ZERO: Self = Self { x: 0.0, z: 0.0 };

    pub fn of(point: Point) -> Self {
        Self { x: point.x, z: point.z }
    }

    pub fn between(from: Point, to: Point) -> Self {
        Self::of(to) - Self::of(from)
    }

    pub fn at_height(self, y: f64) -> Point {
        Point { x: self.x, y, z: self.z }
    }

    pub fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.z * other.z
    }

    /// Positive if `other` points to the left of this.
    pub fn cross(self, other: Self) -> f64 {
        self.x * other.z - self.z * other.x
    }

    pub fn left(self) -> Self {
        Self { x: -self.z, z: self.x }
    }

    pub fn squared(self) -> f64 {
        self.dot(self)
    }

    pub fn length(self) -> f64 {
        self.squared().sqrt()
    }

    /// Of length 1, or zero if it has none.
    pub fn unit(self) -> Self {
        let length = self.length();
        if length > 0.0 { self * (1.0 / length) } else { Self::ZERO }
    }

    pub fn limited_to(self, length: f64) -> Self {
        if self.squared() > length * length { self * (length / self.length()) } else { self }
    }

    /// The point of a line segment that is nearest to this.
    pub fn nearest_on(self, from: Self, to: Self) -> Self {
        let (along, reached) = (to - from, (to - from).dot(self - from));
        match reached {
            ..=0.0 => from,
            _ if reached >= along.squared() => to,
            _ => from + along * (reached / along.squared()),
        }
    }
}

impl Add for Vector {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, z: self.z + other.z }
    }
}

impl AddAssign for Vector {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Vector {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, z: self.z - other.z }
    }
}

impl Neg for Vector {
    type Output = Self;

    fn neg(self) -> Self {
        Self::ZERO - self
    }
}

impl Mul<f64> for Vector {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self { x: self.x * factor, z: self.z * factor }
    }
}
