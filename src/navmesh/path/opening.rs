//! The part of a side that can be seen from a point, between two limits.

use crate::navmesh::space::{Edge, Point};

/// The directions that bound a sweep on the right and on the left.
pub type Limits = (Option<Point>, Option<Point>);

#[derive(Clone, Copy)]
pub struct Opening {
    /// The bounding directions. They stay aimed at the vertices that gave them, and gather no error.
    pub right: Point,
    pub left: Point,
    /// How far along the side those two pass.
    pub shares: (f64, f64),
    portal: Edge,
}

impl Opening {
    /// For a side that faces the eye. There is none if it lies wholly outside the limits.
    #[inline(always)]
    pub fn through(portal: Edge, eye: Point, limits: Limits, slack: f64) -> Option<Self> {
        let (right, left) = (portal.from - eye, portal.to - eye);
        if limits.0.is_some_and(|limit| !is_left_of(left, limit, slack))
            || limits.1.is_some_and(|limit| !is_right_of(right, limit, slack))
        {
            return None;
        }
        let mut opening = Self { right, left, shares: (0.0, 1.0), portal };
        if let Some(limit) = limits.0.filter(|&limit| is_right_of(right, limit, slack)) {
            (opening.right, opening.shares.0) = (limit, portal.meeting_share(eye, limit));
        }
        if let Some(limit) = limits.1.filter(|&limit| is_left_of(left, limit, slack)) {
            (opening.left, opening.shares.1) = (limit, portal.meeting_share(eye, limit));
        }
        Some(opening)
    }

    /// The flat length of the shortest way between two points that touches the opening.
    #[inline(always)]
    pub fn length_between(&self, eye: Point, target: Point) -> f64 {
        let share = match self.portal.waypoint_share(eye, target) {
            share if share < self.shares.0 => self.shares.0,
            share if share > self.shares.1 => self.shares.1,
            share => share,
        };
        let waypoint = self.portal.at(share);
        eye.flat_distance(waypoint) + waypoint.flat_distance(target)
    }
}

#[inline(always)]
pub fn is_left_of(offset: Point, direction: Point, slack: f64) -> bool {
    direction.turn(offset) > slack * direction.rough_length()
}

#[inline(always)]
pub fn is_right_of(offset: Point, direction: Point, slack: f64) -> bool {
    offset.turn(direction) > slack * direction.rough_length()
}
