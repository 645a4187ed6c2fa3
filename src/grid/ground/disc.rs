//! A disc among blocked cells and closed sides, measured in cells from the grid's origin.
//!
//! Blocked cells, the border and thin walls keep the whole disc out. A one-way side only keeps its centre
//! from crossing, so that a disc which drops over a ledge is not thrown clear of it.
//!
//! Invariant: a disc that fits still fits after it slides, and its centre has crossed only sides that are open
//! to it.

use crate::cells::{Position, Rect, Sides, Terrain};
use crate::crowd::Vector;

/// In cells. A disc that just fits must not be turned away by rounding.
const ROUNDING: f64 = 1e-7;

const MAX_PUSHES: usize = 6;
const MAX_SUBSTEPS: f64 = 64.0;

pub struct Disc<'a> {
    pub terrain: &'a Terrain,
    pub sides: Option<Sides<'a>>,
    pub excluded: u64,
    pub radius: f64,
}

pub fn cell_of(point: Vector) -> Position {
    // Far outside is as good as just outside, and cannot overflow.
    let index = |coordinate: f64| (coordinate.floor() as i32).clamp(-(1 << 20), 1 << 20);
    Position { x: index(point.x), z: index(point.z) }
}

fn corner_of(cell: Position) -> Vector {
    Vector { x: cell.x.into(), z: cell.z.into() }
}

/// The point of a box that is nearest to another.
pub fn nearest_in([low, high]: [Vector; 2], point: Vector) -> Vector {
    let within = |value: f64, least: f64, most: f64| {
        if value < least {
            least
        } else if value > most {
            most
        } else {
            value
        }
    };
    Vector { x: within(point.x, low.x, high.x), z: within(point.z, low.z, high.z) }
}

impl Disc<'_> {
    #[inline(always)]
    pub fn is_open(&self, cell: Position) -> bool {
        let Terrain { layout, open, areas, .. } = self.terrain;
        layout.contains(cell)
            && open.get(layout.node(cell))
            && (self.excluded == 0 || self.excluded >> areas.get(layout.node(cell)) & 1 == 0)
    }

    /// Whether a centre may go from a cell to its neighbour in a straight direction.
    fn can_cross(&self, cell: Position, step: (i32, i32)) -> bool {
        let direction = if step.0 != 0 { 2 - 2 * step.0 } else { 4 - 2 * step.1 } as usize;
        self.is_open(cell.moved(step, 1))
            && self
                .sides
                .is_none_or(|sides| !sides.is_closed(self.terrain.layout.node(cell), direction))
    }

    /// Shows `visit` each blocked cell and thin wall that may be within `reach` of a box, as a box.
    #[inline(always)]
    fn each_obstacle(
        &self,
        [low, high]: [Vector; 2],
        reach: f64,
        mut visit: impl FnMut([Vector; 2]),
    ) {
        let (layout, margin) = (&self.terrain.layout, Vector { x: reach, z: reach });
        let near = Rect { low: cell_of(low - margin), high: cell_of(high + margin) }
            .clipped_to(layout.bounds().grown(1, 1));
        let is_plain = self.sides.is_none() && self.excluded == 0;
        for z in near.low.z..near.high.z + 1 {
            let first = layout.node(Position { z, ..near.low });
            if is_plain
                && self.terrain.open.window_from(first).trailing_ones().min(56) >= near.width()
            {
                continue;
            }
            for cell in (near.low.x..near.high.x + 1).map(|x| Position { x, z }) {
                let far = corner_of(cell.moved((1, 1), 1));
                if !self.is_open(cell) {
                    visit([corner_of(cell), far]);
                } else if let Some(sides) = &self.sides {
                    for (direction, step) in [(0, (1, 0)), (2, (0, 1))] {
                        if sides.is_wall(layout.node(cell), direction) {
                            visit([corner_of(cell.moved(step, 1)), far]);
                        }
                    }
                }
            }
        }
    }

    /// Shows `visit` the way out of each obstacle within `reach` of the disc's rim, and how far off that is.
    #[inline(always)]
    pub fn each_wall(&self, centre: Vector, reach: f64, mut visit: impl FnMut(Vector, f64)) {
        let reach = reach + self.radius;
        self.each_obstacle([centre; 2], reach, |obstacle| {
            let away = centre - nearest_in(obstacle, centre);
            if away.squared() < reach * reach {
                // On its very edge, the way out is toward the middle of the centre's own cell.
                let outward = if away == Vector::ZERO {
                    corner_of(cell_of(centre)) + Vector { x: 0.5, z: 0.5 } - centre
                } else {
                    away
                };
                visit(outward.unit(), away.length() - self.radius);
            }
        });
    }

    /// Moves a disc out of what it overlaps, the deepest first, unless that takes too many pushes.
    pub fn pushed_out(&self, mut centre: Vector) -> Option<Vector> {
        for _ in 0..MAX_PUSHES {
            let mut deepest = (Vector::ZERO, -ROUNDING);
            self.each_wall(centre, 0.0, |normal, gap| {
                deepest = if gap < deepest.1 { (normal, gap) } else { deepest }
            });
            if deepest.1 == -ROUNDING {
                return self.is_open(cell_of(centre)).then_some(centre);
            }
            centre = self.moved(centre, deepest.0 * -deepest.1);
        }
        None
    }

    /// Moves a centre along each axis in turn, and stops it short of a side that it may not cross.
    fn moved(&self, mut centre: Vector, offset: Vector) -> Vector {
        for (step, distance) in [((1, 0), offset.x), ((0, 1), offset.z)] {
            let (sign, cell) = (if distance < 0.0 { -1 } else { 1 }, cell_of(centre));
            let (step, wanted) = ((step.0 * sign, step.1 * sign), distance.abs());
            let part = if step.0 != 0 { &mut centre.x } else { &mut centre.z };
            let within = *part - part.floor();
            let to_side = if sign > 0 { 1.0 - within } else { within };
            let crossings =
                (0..).take_while(|&count| to_side + f64::from(count) <= wanted + ROUNDING);
            let mut closed =
                crossings.filter(|&count| !self.can_cross(cell.moved(step, count), step));
            let allowed =
                closed.next().map_or(wanted, |count| to_side + f64::from(count) - ROUNDING);
            *part += f64::from(sign) * allowed.max(0.0);
        }
        centre
    }

    pub fn slide(&self, mut centre: Vector, offset: Vector) -> Vector {
        // No substep is long enough to force the disc through a gap that is too narrow for it.
        let longest = (self.radius / 2.0).clamp(0.2, 0.4);
        let offset = offset.limited_to(MAX_SUBSTEPS * longest);
        let count = (offset.length() / longest).ceil();
        for _ in 0..count as u32 {
            let Some(next) = self.pushed_out(self.moved(centre, offset * (1.0 / count))) else {
                break;
            };
            centre = next;
        }
        centre
    }

    /// The weighted length of a line along which the disc can go. `weight_of` gives a cell's weight.
    pub fn sweep(
        &self,
        from: Vector,
        to: Vector,
        weight_of: impl Fn(Position) -> f64,
    ) -> Option<f64> {
        let (offset, last) = (to - from, cell_of(to));
        // A disc that rests against a wall can still go along it.
        let radius = self.radius * (1.0 - 1e-3);
        let (mut cell, mut t, mut cost) = (cell_of(from), 0.0, 0.0);
        if !self.is_open(cell) || !self.is_open(last) {
            return None;
        }
        loop {
            let exit = |at: i32, last: i32, from: f64, length: f64| match (last - at).signum() {
                0 => (0, f64::INFINITY),
                step => (step, (f64::from(at + step.max(0)) - from) / length),
            };
            let (across, along) =
                (exit(cell.x, last.x, from.x, offset.x), exit(cell.z, last.z, from.z, offset.z));
            let (step, reached) = if across.1 <= along.1 {
                ((across.0, 0), across.1)
            } else {
                ((0, along.0), along.1)
            };
            let reached = if reached < 1.0 { reached } else { 1.0 };
            let (one, other) = (from + offset * t, from + offset * reached);
            let stretch = [
                Vector { x: one.x.min(other.x), z: one.z.min(other.z) },
                Vector { x: one.x.max(other.x), z: one.z.max(other.z) },
            ];
            let mut is_hit = false;
            self.each_obstacle(stretch, radius, |obstacle @ [low, high]| {
                let corners =
                    [low, high, Vector { x: low.x, z: high.z }, Vector { x: high.x, z: low.z }];
                is_hit |= (other - nearest_in(obstacle, other)).squared() < radius * radius
                    || corners.iter().any(|&corner| {
                        (corner - corner.nearest_on(one, other)).squared() < radius * radius
                    });
            });
            (cost, t) = (cost + weight_of(cell) * (reached - t), reached);
            if is_hit || cell != last && !self.can_cross(cell, step) {
                return None;
            }
            if cell == last {
                return Some(cost * offset.length());
            }
            cell = cell.moved(step, 1);
        }
    }

    /// How many cells on a side the square has that holds the disc.
    pub fn size(&self) -> u32 {
        (2.0 * self.radius - ROUNDING).ceil().max(1.0) as u32
    }

    /// The middle of that square, when this is its lowest cell.
    pub fn middle(&self, cell: Position) -> Vector {
        corner_of(cell) + Vector { x: 0.5, z: 0.5 } * f64::from(self.size())
    }

    fn fits_square(&self, cell: Position) -> bool {
        let (size, layout) = (self.size(), &self.terrain.layout);
        Rect { low: cell, high: cell.moved((1, 1), size as i32 - 1) }
            .cells()
            .all(|cell| self.is_open(cell))
            && self.sides.is_none_or(|sides| {
                size == 1 || sides.is_undivided(layout.node(cell), size, layout)
            })
    }

    /// The square that the disc fits in which comes nearest to a point, within so many cells, if `counts` says
    /// so of its middle; and the disc's nearest place in it.
    pub fn nearest_square(
        &self,
        point: Vector,
        reach: i32,
        counts: impl Fn(Vector) -> bool,
    ) -> Option<(Position, Vector)> {
        let half = f64::from(self.size()) / 2.0;
        let slack = Vector { x: 1.0, z: 1.0 } * (half - self.radius).max(0.0);
        let around =
            Rect::of(cell_of(point - Vector { x: half - 0.5, z: half - 0.5 })).grown(reach, reach);
        let mut best: Option<(f64, Position, Vector)> = None;
        let own = Rect::of(around.low.moved((1, 1), reach)).cells();
        for cell in own.chain(around.clipped_to(self.terrain.layout.bounds()).cells()) {
            let middle = self.middle(cell);
            let place = nearest_in([middle - slack, middle + slack], point);
            let squared = (place - point).squared();
            if best.is_none_or(|best| squared < best.0)
                && squared <= f64::from(reach + 1).powi(2)
                && self.fits_square(cell)
                && counts(middle)
            {
                best = Some((squared, cell, place));
            }
        }
        best.map(|(_, cell, place)| (cell, place))
    }
}
