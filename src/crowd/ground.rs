//! What a crowd asks of its map.
//!
//! Every answer must follow from the map's contents alone, and not from its caches or from how it numbers
//! its parts. Only [`Ground::may_have_changed`] may know more or less from one copy to the next.

use super::vector::Vector;
use crate::base::error::Result;
use crate::base::filter::Filter;
use crate::base::memory::AllocResult;
use crate::geometry::{Bounds, Point};
use std::rc::Rc;

/// What decides where an agent may go.
#[derive(Clone, PartialEq)]
pub struct Walker {
    pub radius: f64,
    pub filter: Rc<Filter>,
}

/// A point on the ground.
#[derive(Clone, Copy, Default)]
pub struct Place {
    pub point: Point,
    /// On a navmesh, its polygon: the id, which lasts, and the index in this copy of the mesh.
    pub polygon: f64,
    pub index: u32,
    /// The triangle of that polygon's surface.
    pub triangle: u32,
}

/// A link that a route takes.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct LinkUse {
    pub id: f64,
    pub kind: f64,
}

/// What a search found.
#[derive(Default)]
pub struct Plan {
    /// From the start on, each with the link that leads to it if there is one.
    pub corners: Vec<(Point, Option<LinkUse>)>,
    /// Whether it stops short of the target.
    pub is_partial: bool,
    /// How many nodes were expanded.
    pub visited: u32,
}

/// The nearest point of a wall, as the half-plane that an agent's centre has to stay in.
#[derive(Clone, Copy, Default)]
pub struct Wall {
    /// Away from it, of length 1.
    pub normal: Vector,
    /// How far the agent can move toward it.
    pub gap: f64,
}

/// The nearest few walls.
#[derive(Clone, Copy, Default)]
pub struct Walls {
    all: [Wall; 3],
    count: usize,
}

impl Walls {
    pub fn as_slice(&self) -> &[Wall] {
        &self.all[..self.count]
    }

    /// Of walls that face much the same way, only the nearest is kept.
    pub fn add(&mut self, wall: Wall) {
        let alike = self.as_slice().iter().position(|known| known.normal.dot(wall.normal) > 0.7);
        if alike.is_none() && self.count < self.all.len() {
            (self.all[self.count], self.count) = (wall, self.count + 1);
            return;
        }
        let farther = |one: usize, other: usize| {
            if self.all[other].gap > self.all[one].gap { other } else { one }
        };
        let index = alike.unwrap_or(farther(farther(0, 1), 2));
        if wall.gap < self.all[index].gap {
            self.all[index] = wall;
        }
    }
}

/// Tells whether a map has changed.
#[derive(Clone, Copy, PartialEq)]
pub struct Stamp {
    /// What a save of the map holds too.
    pub revision: f64,
    /// Rises with every change, and never goes back.
    pub generation: f64,
    /// Differs between two copies, if they may number their parts differently.
    pub instance: u64,
}

pub trait Ground {
    /// Tells a save of a crowd on this kind of map from one on another.
    const KIND: u32;
    /// The lowest and highest cost that a filter may give an area.
    const AREA_COSTS: [f64; 2];

    /// Comes before any other call, and again after each change.
    fn ready(&mut self) -> AllocResult<Stamp>;

    fn check_radius(&self, _radius: f64) -> Result<()> {
        Ok(())
    }

    /// A point as this map reads it.
    fn normalise(point: Point) -> Point {
        point
    }

    /// The place that a point means, if there is ground near it.
    fn locate(&self, walker: &Walker, point: Point) -> Option<Place>;

    /// After a change: the same place if the walker can still be there, and otherwise the nearest that it
    /// can. The index may be out of date.
    fn relocate(&self, walker: &Walker, place: &Place) -> Option<Place>;

    /// Moves by an offset as far as walls allow, and slides along them.
    fn slide(&self, walker: &Walker, from: &Place, offset: Vector) -> Place;

    fn walls_near(&self, walker: &Walker, place: &Place, reach: f64) -> Walls;

    /// What it costs to walk straight to a point, unless something is in the way or it is on another floor.
    fn line_cost(&self, walker: &Walker, from: &Place, to: Point) -> Option<f64>;

    /// Where such a walk ends, whatever the point's height.
    fn walk_to(&self, walker: &Walker, from: &Place, to: Vector) -> Option<(Place, f64)>;

    /// A route to a target, or else as near to it as can be.
    fn plan(&mut self, walker: &Walker, from: &Place, target: Point) -> AllocResult<Plan>;

    /// Whether a link still leads from one point to another.
    fn has_link(&self, walker: &Walker, link: LinkUse, ends: [Point; 2]) -> bool;

    /// Whether any edit after a generation may have touched a box, in XZ.
    fn may_have_changed(&self, generation: f64, bounds: &Bounds) -> bool;
}
