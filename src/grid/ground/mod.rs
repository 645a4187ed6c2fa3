//! A grid as a crowd walks on it. An agent moves as a disc, and plans as the square of cells that holds that.

mod disc;

use super::Grid;
use super::agent::{AREA_COSTS, Agent, MAX_AGENT_SIZE};
use super::route::{Request, Route, SearchMode, Settings};
use crate::base::error::{Result, error};
use crate::base::memory::{AllocResult, Growable};
use crate::cells::{DiagonalPolicy, Footprint, Position, Rect, RouteStatus, Sides};
use crate::crowd::{Ground, LinkUse, Place, Plan, Stamp, Vector, Walker, Wall, Walls};
use crate::geometry::{Bounds, Point};
use disc::{Disc, cell_of, nearest_in};

/// One that is walled in looks for open ground within so many cells, and then stays where it is.
const RESCUE_REACHES: [i32; 4] = [1, 4, 16, 128];

impl Grid {
    #[inline(always)]
    fn disc(&self, walker: &Walker) -> Disc<'_> {
        let terrain = &self.terrain;
        Disc {
            terrain,
            sides: Sides::of(terrain),
            excluded: walker.filter.excluded,
            radius: walker.radius / self.config.cell_size,
        }
    }

    fn in_cells(&self, point: Point) -> Vector {
        let (origin, size) = (self.config.origin, self.config.cell_size);
        Vector { x: (point.x - origin.x) / size, z: (point.z - origin.z) / size }
    }

    fn in_world(&self, point: Vector) -> Point {
        let (origin, size) = (self.config.origin, self.config.cell_size);
        Point { x: origin.x + point.x * size, y: 0.0, z: origin.z + point.z * size }
    }

    /// The nearest place where a disc fits, looked for within each of some distances in turn.
    fn fit(&self, walker: &Walker, point: Point, reaches: &[i32]) -> Option<Place> {
        let (disc, centre) = (self.disc(walker), self.in_cells(point));
        let near = disc.is_open(cell_of(centre)).then(|| disc.pushed_out(centre)).flatten();
        let far = || reaches.iter().find_map(|&reach| disc.nearest_square(centre, reach, |_| true));
        let found = near.or_else(|| far().map(|(_, place)| place))?;
        Some(Place {
            point: if found == centre { point } else { self.in_world(found) },
            ..Place::default()
        })
    }

    /// The lowest cell of a square that a disc can go straight to or, `inward`, come straight from.
    fn square_for(&self, walker: &Walker, point: Point, inward: bool) -> Option<Position> {
        let (disc, centre) = (self.disc(walker), self.in_cells(point));
        let is_joined = |middle| {
            let (from, to) = if inward { (middle, centre) } else { (centre, middle) };
            disc.sweep(from, to, |_| 1.0).is_some()
        };
        // A disc in the corner of its own cell may see past neither neighbour to the middle, yet fits there.
        let own = Some(cell_of(centre)).filter(|&cell| disc.size() == 1 && disc.is_open(cell));
        own.or_else(|| {
            disc.nearest_square(centre, disc.size() as i32, is_joined).map(|(cell, _)| cell)
        })
    }
}

impl Ground for Grid {
    const KIND: u32 = 0;
    const AREA_COSTS: [f64; 2] = AREA_COSTS;

    fn ready(&mut self) -> AllocResult<Stamp> {
        Ok(Stamp { revision: self.revision(), generation: self.generation, instance: 0 })
    }

    fn check_radius(&self, radius: f64) -> Result<()> {
        let most = MAX_AGENT_SIZE / 2.0 * self.config.cell_size;
        if radius <= most {
            return Ok(());
        }
        Err(error!(
            InvalidInput,
            "radius must be at most 8 cells, which is ", most, ", but is ", radius, "."
        ))
    }

    fn normalise(point: Point) -> Point {
        point.xz()
    }

    fn locate(&self, walker: &Walker, point: Point) -> Option<Place> {
        self.fit(walker, point, &[self.disc(walker).size() as i32])
    }

    fn relocate(&self, walker: &Walker, place: &Place) -> Option<Place> {
        self.fit(walker, place.point, &RESCUE_REACHES)
    }

    fn slide(&self, walker: &Walker, from: &Place, offset: Vector) -> Place {
        let centre = self
            .disc(walker)
            .slide(self.in_cells(from.point), offset * (1.0 / self.config.cell_size));
        Place { point: self.in_world(centre), ..*from }
    }

    fn walls_near(&self, walker: &Walker, place: &Place, reach: f64) -> Walls {
        let (mut walls, size) = (Walls::default(), self.config.cell_size);
        self.disc(walker).each_wall(
            self.in_cells(place.point),
            (reach / size).min(2.0),
            |normal, gap| {
                walls.add(Wall { normal, gap: gap.max(0.0) * size });
            },
        );
        walls
    }

    fn line_cost(&self, walker: &Walker, from: &Place, to: Point) -> Option<f64> {
        let (terrain, filter) = (&self.terrain, &walker.filter);
        let weight_of = |cell| {
            let node = terrain.layout.node(cell);
            terrain.weights.get(node)
                * filter.area_costs[usize::from(terrain.areas.get(node)) % filter.area_costs.len()]
        };
        let cost =
            self.disc(walker).sweep(self.in_cells(from.point), self.in_cells(to), weight_of)?;
        Some(cost * self.config.cell_size)
    }

    fn walk_to(&self, walker: &Walker, from: &Place, to: Vector) -> Option<(Place, f64)> {
        let point = to.at_height(0.0);
        Some((Place { point, ..*from }, self.line_cost(walker, from, point)?))
    }

    fn plan(&mut self, walker: &Walker, from: &Place, target: Point) -> AllocResult<Plan> {
        let (layout, disc) = (self.terrain.layout, self.disc(walker));
        let (size, centre) = (disc.size(), self.in_cells(target));
        // A target may lie too near a wall for the disc, and still be in the open.
        let end = disc
            .is_open(cell_of(centre))
            .then(|| self.locate(walker, target))
            .flatten()
            .map(|place| place.point);
        let goal = end.and_then(|end| self.square_for(walker, end, true));
        let aim = layout.bounds().nearest_to(cell_of(
            centre - disc.middle(Position::default()) + Vector { x: 0.5, z: 0.5 },
        ));
        let mut plan = Plan { corners: Vec::new(), is_partial: true, visited: 0 };
        plan.corners.try_push((from.point, None))?;
        let Some(start) = self.square_for(walker, from.point, false) else { return Ok(plan) };

        let mut agent = Agent::with_filter(&walker.filter);
        let goes_round_corners = self.config.diagonal == DiagonalPolicy::Always;
        agent.footprint = Footprint { size, goes_round_corners, ..agent.footprint };
        // What its disc sticks out beyond the cell that stands for its square.
        let radius = walker.radius - f64::from(size - 1) / 2.0 * self.config.cell_size;
        let settings = Settings {
            mode: SearchMode::Auto,
            partial: true,
            smooth: true,
            radius,
            ignores_weights: false,
            ..Settings::for_reachability(agent)
        };
        let ends = [start, goal.unwrap_or(aim)].map(|cell| Some(layout.node(cell)));
        let outcome = Request::to_one(self, &settings, ends[0], ends[1])?.solve(self, &settings)?;
        let Route { outcome, shaped, .. } = Route::new(self, outcome, &settings, None)?;
        (plan.visited, plan.is_partial) = (
            // Smoothing a route takes about as long as expanding its cells twice.
            outcome.visited + 2 * outcome.nodes.len() as u32,
            goal.is_none() || outcome.status != RouteStatus::Found,
        );

        let mut links = outcome.links.iter().peekable();
        for (index, point) in (0..).zip(shaped.unwrap_or_default()) {
            let link = links
                .next_if(|link| link.index + 1 == index)
                .map(|link| LinkUse { id: link.id, kind: link.kind.into() });
            plan.corners.try_push((Point { x: point.x, y: 0.0, z: point.z }, link))?;
        }
        // Of a square that falls short, it goes on to the part that is nearest.
        let (disc, last) = (self.disc(walker), plan.corners[plan.corners.len() - 1].0);
        let slack = Vector { x: 1.0, z: 1.0 } * (f64::from(size) / 2.0 - disc.radius).max(0.0);
        let nearest =
            nearest_in([self.in_cells(last) - slack, self.in_cells(last) + slack], centre);
        plan.corners
            .try_push((end.filter(|_| !plan.is_partial).unwrap_or(self.in_world(nearest)), None))?;

        // The middles of the first and last square are only kept where they are needed.
        for at_end in [true, false] {
            let index = if at_end { plan.corners.len() - 2 } else { 1 };
            if let Some(&[(before, _), (middle, None), (after, None)]) =
                plan.corners.get(index.wrapping_sub(1)..).and_then(<[_]>::first_chunk)
            {
                let cost = |from, to| {
                    self.line_cost(walker, &Place { point: from, ..Place::default() }, to)
                };
                let by_middle = cost(before, middle)
                    .zip(cost(middle, after))
                    .map_or(f64::INFINITY, |(one, other)| one + other);
                if cost(before, after).is_some_and(|direct| direct <= 1.02 * by_middle) {
                    plan.corners.remove(index);
                }
            }
        }
        Ok(plan)
    }

    fn has_link(&self, walker: &Walker, link: LinkUse, ends: [Point; 2]) -> bool {
        let disc = self.disc(walker);
        self.terrain.links.contains(link.id)
            && ends
                .into_iter()
                .all(|end| disc.pushed_out(self.in_cells(end)) == Some(self.in_cells(end)))
    }

    fn may_have_changed(&self, generation: f64, bounds: &Bounds) -> bool {
        let near = Rect {
            low: cell_of(self.in_cells(bounds.min)),
            high: cell_of(self.in_cells(bounds.max)),
        };
        self.edits.after(generation).is_none_or(|edits| {
            edits.iter().any(|(_, edit)| {
                let [low, high] = edit.covering(Footprint::CELL);
                near.gap(Rect { low, high }.grown(1, 1)) == (0, 0)
            })
        })
    }
}
