//! A navmesh as a crowd walks on it. Walls bound an agent's centre, since baking left the room for its body.
//!
//! Moves and lines go from polygon to polygon, as Detour's `raycast` does, with no memory taken. That can be
//! stopped by a corner that it only grazes, so a line then asks the mesh's own ray, which cannot.
//!
//! Invariant: a place changes polygon only through a portal, and ends within its polygon.

use super::graph::{PolyIndex, Polygon, SnappedPoint, View};
use super::mesh::WALKABLE_CLIMB;
use super::nav_mesh::NavMesh;
use super::options::{AREA_COSTS, Filter, PathMode, Settings};
use super::path::{CornerKind, PathStatus};
use crate::base::memory::{AllocResult, Growable};
use crate::crowd::{Ground, LinkUse, Place, Plan, Stamp, Vector, Walker, Wall, Walls};
use crate::geometry::{Bounds, MAX_COORDINATE, Point};
use crate::search::{UNLIMITED, Versioned};

/// From this many polygons on, routes come from the hierarchy.
const LARGE_MESH: usize = 4096;

/// A straight walk that ends more than this above or below a point is on another floor.
const FLOOR_GAP: f64 = 2.0 * WALKABLE_CLIMB;

/// More than a step crosses, but for a ring of slivers.
const MAX_CROSSINGS: usize = 1024;
const MAX_POLYS_FOR_WALLS: usize = 8;

/// How a straight walk ended.
struct Walk {
    poly: PolyIndex,
    /// The share of the way that it went.
    t: f64,
    /// That share, priced by area.
    cost: f64,
    /// The side that stopped it, or `None` if it got through. One that lost its way has no length.
    wall: Option<[Vector; 2]>,
}

impl View<'_> {
    fn walk(&self, mut poly: PolyIndex, from: Vector, offset: Vector) -> Walk {
        let (mut t, mut cost) = (0.0, 0.0);
        for _ in 0..MAX_CROSSINGS {
            let polygon = self.graph.polygon(poly);
            let Some((side, ends, exit)) = exit_of(polygon, from, offset) else { break };
            // From just outside an edge, a line along it may have left the polygon far behind.
            if exit < t && (t - exit).powi(2) * offset.squared() > rounding(polygon).powi(2) {
                break;
            }
            let reached = if exit >= 1.0 {
                1.0
            } else if exit > t {
                exit
            } else {
                t
            };
            (cost, t) = (cost + (reached - t) * self.area_cost(polygon), reached);
            let neighbour = polygon.sides[side].neighbour;
            if exit >= 1.0 || !self.passes_filter(neighbour) {
                return Walk { poly, t, cost, wall: (exit < 1.0).then_some(ends) };
            }
            poly = neighbour;
        }
        Walk { poly, t, cost, wall: (offset != Vector::ZERO).then_some([from; 2]) }
    }

    /// The polygon in which a straight walk ends, and its cost.
    fn walk_line(&self, from: &Place, to: Vector) -> Option<(PolyIndex, f64)> {
        let (start, offset) = (Vector::of(from.point), to - Vector::of(from.point));
        let Walk { poly, t, cost, wall } = self.walk(from.index, start, offset);
        let Some([one, other]) = wall else { return Some((poly, cost * offset.length())) };
        let (hit, margin) = (start + offset * t, rounding(self.graph.polygon(poly)));
        let is_near = |point: Vector| (point - hit).squared() <= margin * margin;
        let runs_along = (other - one).unit().cross(to - one).abs() <= margin;
        if !(one == other || is_near(one) || is_near(other) || runs_along) {
            return None;
        }
        let (trace, hit) = self
            .raycast(&SnappedPoint::on(from.index, from.point), to.at_height(from.point.y))
            .ok()?;
        let polygon = self.graph.polygon(trace.last_poly());
        let is_through = hit.is_none() || (Vector::of(trace.point) - to).length() <= margin;
        is_through.then(|| {
            (trace.last_poly(), (cost + (1.0 - t) * self.area_cost(polygon)) * offset.length())
        })
    }

    /// `triangle` is a guess.
    fn place(&self, poly: PolyIndex, point: Point, triangle: u32) -> Place {
        let polygon = self.graph.polygon(poly);
        let under = self.tiles.get(polygon.tile).and_then(|tile| {
            tile.poly_mesh.triangle_under(polygon.number as usize, point, triangle)
        });
        let (triangle, point) = match under {
            Some((triangle, y)) => (triangle, Point { y, ..point }),
            None => (0, self.closest_point_on_poly(poly, point)),
        };
        Place { point, polygon: polygon.id, index: poly, triangle }
    }

    fn snap_place(&self, point: Point, across: f64, upward: f64) -> Option<Place> {
        let SnappedPoint { point, polys } =
            self.snap_point(point, Point { x: across, y: upward, z: across })?;
        Some(self.place(polys[0], point, 0))
    }
}

/// A length that rounding stays far below.
fn rounding(polygon: &Polygon) -> f64 {
    1e4 * polygon.epsilon
}

/// The side by which a line leaves a convex polygon, its ends, and the share of the line before it.
#[inline(always)]
fn exit_of(polygon: &Polygon, from: Vector, offset: Vector) -> Option<(usize, [Vector; 2], f64)> {
    let mut right = Vector::of(polygon.sides.last()?.from);
    let mut right_of_line = offset.cross(right - from);
    for (next, side) in polygon.sides.iter().enumerate() {
        let left = Vector::of(side.from);
        let left_of_line = offset.cross(left - from);
        if right_of_line <= 0.0 && left_of_line > 0.0 {
            return Some((
                polygon.before(next),
                [right, left],
                (right - from).cross(left - right) / (left_of_line - right_of_line),
            ));
        }
        (right, right_of_line) = (left, left_of_line);
    }
    None
}

impl NavMesh {
    /// `ready` has built the graph.
    #[inline(always)]
    fn view_of<'a>(&'a self, walker: &'a Walker) -> Option<View<'a>> {
        Some(View { tiles: &self.tiles, graph: self.graph.as_ref()?, filter: &walker.filter })
    }
}

fn snap_reach(walker: &Walker) -> f64 {
    (2.0 * walker.radius).max(1.0)
}

impl Ground for NavMesh {
    const KIND: u32 = 1;
    const AREA_COSTS: [f64; 2] = AREA_COSTS;

    fn ready(&mut self) -> AllocResult<Stamp> {
        self.view(&Filter::OPEN)?;
        Ok(Stamp {
            revision: self.revision,
            generation: self.revision,
            instance: self.instance_id(),
        })
    }

    fn locate(&self, walker: &Walker, point: Point) -> Option<Place> {
        self.view_of(walker)?.snap_place(point, snap_reach(walker), 2.0 * snap_reach(walker))
    }

    fn relocate(&self, walker: &Walker, place: &Place) -> Option<Place> {
        let (view, point) = (self.view_of(walker)?, place.point);
        let is_kept =
            view.graph.polygons.entries.get(place.index as usize).is_some_and(|polygon| {
                polygon.id == place.polygon
                    && !polygon.sides.is_empty()
                    && view.passes_filter(place.index)
            });
        let holds = |&poly: &PolyIndex| {
            let polygon = view.graph.polygon(poly);
            polygon.contains(point)
                || view.closest_point_on_poly(poly, point).distance_xz(point) <= rounding(polygon)
        };
        if let Some(index) =
            if is_kept { Some(place.index) } else { view.poly_of(place.polygon) }.filter(holds)
        {
            return Some(Place { index, ..*place });
        }
        // On its own floor if it can. But where a tile is missing, it waits for that.
        let (radius, near) = (walker.radius, snap_reach(walker));
        let extents = [
            (0.0, 2.0 * radius),
            (radius, 2.0 * radius),
            (4.0 * radius, 2.0 * radius),
            (16.0 * radius, 4.0 * radius),
            (4.0 * near, 2.0 * near),
            (32.0 * near, 8.0 * near),
            (MAX_COORDINATE, MAX_COORDINATE),
        ];
        let count = if view.missing_tile_at(point).is_some() { 2 } else { extents.len() };
        extents[..count].iter().find_map(|&(across, upward)| view.snap_place(point, across, upward))
    }

    fn slide(&self, walker: &Walker, from: &Place, mut offset: Vector) -> Place {
        let Some(view) = self.view_of(walker) else { return *from };
        let (mut poly, mut here) = (from.index, Vector::of(from.point));
        for _ in 0..4 {
            let walk = view.walk(poly, here, offset);
            (poly, here) = (walk.poly, here + offset * walk.t);
            let Some([one, other]) = walk.wall else {
                return view.place(poly, here.at_height(from.point.y), from.triangle);
            };
            if one == other {
                // It ran along the very edge, just outside. From a little way in, it finds its side.
                let sides = &view.graph.polygon(poly).sides;
                let share = 1e-6 / sides.len() as f64;
                here = sides
                    .iter()
                    .fold(here, |sum, side| sum + (Vector::of(side.from) - here) * share);
                offset = offset * (1.0 - walk.t);
                continue;
            }
            let along = (other - one).unit();
            // A little way off the wall, so that the next walk cannot take it for one to cross.
            here += along.left() * rounding(view.graph.polygon(poly));
            offset = along * (along.dot(offset) * (1.0 - walk.t));
        }
        view.place(poly, view.closest_point_on_poly(poly, here.at_height(from.point.y)), 0)
    }

    fn walls_near(&self, walker: &Walker, place: &Place, reach: f64) -> Walls {
        let (mut walls, here) = (Walls::default(), Vector::of(place.point));
        let Some(view) = self.view_of(walker) else { return walls };
        let (mut polys, mut count, mut next) = ([place.index; MAX_POLYS_FOR_WALLS], 1, 0);
        while next < count {
            let polygon = view.graph.polygon(polys[next]);
            next += 1;
            for (index, side) in polygon.sides.iter().enumerate() {
                let (one, other) =
                    (Vector::of(side.from), Vector::of(polygon.sides[polygon.after(index)].from));
                let height = (other - one).cross(here - one);
                if height * height > reach * reach * (other - one).squared() {
                    continue;
                }
                let away = here - here.nearest_on(one, other);
                if away.squared() > reach * reach {
                    continue;
                }
                if view.passes_filter(side.neighbour) {
                    if count < MAX_POLYS_FOR_WALLS && !polys[..count].contains(&side.neighbour) {
                        (polys[count], count) = (side.neighbour, count + 1);
                    }
                } else if height > 0.0 || next == 1 {
                    let gap = away.length();
                    let normal = if gap > 2.0 * rounding(polygon) {
                        away * (1.0 / gap)
                    } else {
                        (other - one).left().unit()
                    };
                    walls.add(Wall { normal, gap: gap - rounding(polygon) });
                }
            }
        }
        walls
    }

    fn line_cost(&self, walker: &Walker, from: &Place, to: Point) -> Option<f64> {
        let view = self.view_of(walker)?;
        let (poly, cost) = view.walk_line(from, Vector::of(to))?;
        let is_level = |y: f64| (y - to.y).abs() <= FLOOR_GAP;
        let is_flat = view.graph.polygon(poly).sides.iter().all(|side| is_level(side.from.y));
        (is_flat || is_level(view.place(poly, to, 0).point.y)).then_some(cost)
    }

    fn walk_to(&self, walker: &Walker, from: &Place, to: Vector) -> Option<(Place, f64)> {
        let view = self.view_of(walker)?;
        let (poly, cost) = view.walk_line(from, to)?;
        Some((view.place(poly, to.at_height(from.point.y), 0), cost))
    }

    fn plan(&mut self, walker: &Walker, from: &Place, target: Point) -> AllocResult<Plan> {
        let is_large =
            self.graph.as_ref().is_some_and(|graph| graph.polygons.count() >= LARGE_MESH);
        let near = snap_reach(walker);
        let settings = Settings {
            filter: Filter::clone(&walker.filter),
            snap: Point { x: near, y: 2.0 * near, z: near },
            max_nodes: UNLIMITED,
            max_length: f64::INFINITY,
            mode: if is_large { PathMode::Hierarchical } else { PathMode::Standard },
            partial: true,
            drape: false,
        };
        let (status, straight, visited) = self.find_straight_path_toward(
            SnappedPoint::on(from.index, from.point),
            target,
            &settings,
        )?;
        let mut plan =
            Plan { corners: Vec::new(), is_partial: status != PathStatus::Found, visited };
        let (Some(straight), Some(graph)) = (straight, &self.graph) else { return Ok(plan) };
        for corner in &straight.corners {
            let node = (corner.kind == CornerKind::Landing)
                .then(|| straight.path.portals[corner.portals_passed - 1]);
            let link = node
                .and_then(|node| graph.link(node))
                .map(|link| LinkUse { id: link.id, kind: link.kind.into() });
            if link.is_some() || plan.corners.last().is_none_or(|last| last.0 != corner.point) {
                plan.corners.try_push((corner.point, link))?;
            }
        }
        Ok(plan)
    }

    fn has_link(&self, walker: &Walker, link: LinkUse, [from, to]: [Point; 2]) -> bool {
        let Some(view) = self.view_of(walker) else { return false };
        let near = 0.01 * walker.radius;
        let polys = view
            .snap_point(from, Point { x: near, y: FLOOR_GAP, z: near })
            .map_or(Vec::new(), |snapped| snapped.polys);
        polys.into_iter().any(|poly| {
            // The take-off may lie on the edge of the polygon that holds the link.
            let sides = view.graph.polygon(poly).sides.iter().map(|side| side.neighbour);
            sides.chain([poly]).filter(|&poly| view.passes_filter(poly)).any(|poly| {
                view.links(view.graph.polygon(poly))
                    .any(|known| known.id == link.id && known.span.to.distance_xz(to) <= near)
            })
        })
    }

    fn may_have_changed(&self, generation: f64, bounds: &Bounds) -> bool {
        self.edits.may_have_touched(generation, bounds)
    }
}
