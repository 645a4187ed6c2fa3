//! Line of sight, by grid traversal (Amanatides and Woo, "A Fast Voxel Traversal Algorithm for Ray
//! Tracing", 1987). Smoothing and ray casts share it, and so agree.
//!
//! Invariant: a line is clear only if every cell that it runs through or along is open. It passes
//! exactly through a corner only if both cells beside that are open, or corners may be cut. Closed
//! sides stop it as they would stop a step.

use crate::cells::{DiagonalPolicy, Layout, Moves, Position, Sides, Terrain, direction_of};
use crate::grid::view::View;
use crate::grid::{GridConfig, WorldXZ};
use crate::search::Node;

/// A point measured in cells from the grid's origin, and the cell that it counts as being in.
#[derive(Clone, Copy)]
pub struct LinePoint {
    pub x: f64,
    pub z: f64,
    cell: Position,
}

impl LinePoint {
    pub fn centre(cell: Position) -> Self {
        Self { x: f64::from(cell.x) + 0.5, z: f64::from(cell.z) + 0.5, cell }
    }

    pub fn in_cell(config: &GridConfig, point: WorldXZ, cell: Position) -> Self {
        let x = in_cells(point.x, config.origin.x, config.cell_size);
        let z = in_cells(point.z, config.origin.z, config.cell_size);
        Self { x, z, cell }
    }

    /// A point outside the grid, whose cell stays outside even if the point is tidied onto the edge.
    pub fn outside(config: &GridConfig, point: WorldXZ) -> Self {
        let Self { x, z, .. } = Self::in_cell(config, point, Position::default());
        let index = |cells: f64, is_below: bool| if is_below { cells.floor().min(-1.0) } else { cells.floor() } as i32;
        let cell = Position {
            x: index(x, point.x < config.origin.x),
            z: index(z, point.z < config.origin.z),
        };
        Self { x, z, cell }
    }

    pub fn distance_to(self, other: Self) -> f64 {
        let (across, along) = (other.x - self.x, other.z - self.z);
        (across * across + along * along).sqrt()
    }
}

/// A coordinate that is a centre or an edge but for rounding becomes exactly that. Otherwise, at a
/// cell size like 1.35, luck would decide whether a line between centres meets a corner.
fn in_cells(coordinate: f64, origin: f64, cell_size: f64) -> f64 {
    let cells = (coordinate - origin) / cell_size;
    let tidy = (2.0 * cells + 0.5).floor() / 2.0;
    let rounding = 4.0 * f64::EPSILON * (coordinate.abs() + origin.abs()) / cell_size;
    if (cells - tidy).abs() <= rounding { tidy } else { cells }
}

/// What stopped a line.
pub struct Obstacle {
    /// How much of the line lay before it, from 0 to 1.
    pub t: f64,
    /// May lie just outside the grid.
    pub cell: Position,
    /// The way back out of the cell: −1, 0 or 1 on each axis.
    pub facing: (i32, i32),
}

/// The line's progress along one axis.
#[derive(Clone, Copy)]
struct Axis {
    from: f64,
    length: f64,
    last_cell: i32,
}

impl Axis {
    /// The step out of `cell`, and the fraction of the line at which it comes; infinite if never.
    fn exit(&self, cell: i32) -> (i32, f64) {
        let step = (self.last_cell - cell).signum();
        let edge = f64::from(cell + step.max(0));
        match step {
            0 => (0, f64::INFINITY),
            _ if self.length == 0.0 => (step, 0.0),
            _ => (step, ((edge - self.from) / self.length).clamp(0.0, 1.0)),
        }
    }

    /// If the line runs exactly along an edge of `cell`, the step across that edge; otherwise 0.
    fn side(&self, cell: i32) -> i32 {
        let lies_on = |edge: i32| i32::from(self.length == 0.0 && self.from == f64::from(edge));
        lies_on(cell + 1) - lies_on(cell)
    }
}

impl View<'_> {
    pub fn is_clear(&self, from: LinePoint, to: LinePoint) -> bool {
        self.trace(from, to, &mut |_, _| {}).is_none()
    }

    /// Follows the agent along a line from a point in an open cell. `cross` sees each cell that it runs through, with
    /// the fraction of the line that lies there.
    pub fn trace(
        &self,
        from: LinePoint,
        to: LinePoint,
        cross: &mut dyn FnMut(Node, f64),
    ) -> Option<Obstacle> {
        let has_none = self.passability.closed.is_empty();
        let walls = if has_none { Walls::None } else { Walls::Steps(self.moves()) };
        self.tracer(walls).trace(from, to, cross)
    }

    /// The same for a ray, which passes one-way sides. That of a large agent is its square moving.
    pub fn cast(&self, from: LinePoint, to: LinePoint) -> Option<Obstacle> {
        match self.passability.footprint.size {
            1 => self.tracer(Walls::of(self.terrain)).trace(from, to, &mut |_, _| {}),
            _ => self.trace(from, to, &mut |_, _| {}),
        }
    }

    fn tracer<'a>(&'a self, walls: Walls<'a>) -> Tracer<'a, impl Fn(Node) -> bool> {
        let (layout, policy) = (self.layout, self.passability.policy);
        Tracer { layout, policy, is_open: |node| self.is_open(node), walls }
    }
}

/// Which sides stop a line.
#[derive(Clone, Copy)]
pub enum Walls<'a> {
    None,
    /// Those that are closed both ways.
    Sides(Sides<'a>),
    /// Those that are closed in its direction.
    Steps(Moves<'a>),
}

impl<'a> Walls<'a> {
    pub fn of(terrain: &'a Terrain) -> Self {
        Sides::of(terrain).map_or(Self::None, Self::Sides)
    }

    fn stop(&self, node: Node, step: (i32, i32), policy: DiagonalPolicy) -> bool {
        direction_of(step).is_some_and(|direction| match self {
            Self::None => false,
            Self::Sides(sides) => sides.stops_ray(node, direction, policy),
            Self::Steps(moves) => moves.closed(node)[0] >> direction & 1 == 1,
        })
    }
}

/// Follows lines through any set of open cells.
pub struct Tracer<'a, F> {
    pub layout: Layout,
    pub policy: DiagonalPolicy,
    pub is_open: F,
    pub walls: Walls<'a>,
}

impl<F: Fn(Node) -> bool> Tracer<'_, F> {
    pub fn trace(
        &self,
        from: LinePoint,
        to: LinePoint,
        cross: &mut dyn FnMut(Node, f64),
    ) -> Option<Obstacle> {
        let across = Axis { from: from.x, length: to.x - from.x, last_cell: to.cell.x };
        let along = Axis { from: from.z, length: to.z - from.z, last_cell: to.cell.z };
        let side = (across.side(from.cell.x), along.side(from.cell.z));
        let has_length = from.distance_to(to) > 0.0;
        let (mut cell, mut t) = (from.cell, 0.0);
        loop {
            let (step_x, t_x) = across.exit(cell.x);
            let (step_z, t_z) = along.exit(cell.z);
            let exit = t_x.min(t_z).min(1.0);
            if exit > t && has_length {
                if let Some(grazed) = self.graze(cell, side, t) {
                    return Some(grazed);
                }
                cross(self.layout.node(cell), exit - t);
            }
            if cell == to.cell {
                return None;
            }
            t = exit;
            let step = (step_x * i32::from(t_x <= t_z), step_z * i32::from(t_z <= t_x));
            if let Some(obstacle) = self.enter(cell, step, t) {
                return Some(obstacle);
            }
            cell = cell.moved(step, 1);
        }
    }

    /// A line along a grid line touches the cell on its other side too. The border does not count.
    fn graze(&self, cell: Position, side: (i32, i32), t: f64) -> Option<Obstacle> {
        let other = cell.moved(side, 1);
        let is_wall = self.layout.contains(other) && !(self.is_open)(self.layout.node(other));
        is_wall.then_some(Obstacle { t, cell: other, facing: (-side.0, -side.1) })
    }

    /// What stops a step out of `cell`. A diagonal step passes exactly through a corner.
    fn enter(&self, cell: Position, (x, z): (i32, i32), t: f64) -> Option<Obstacle> {
        let is_blocked = |step| !(self.is_open)(self.layout.node(cell.moved(step, 1)));
        let cuts_corners = self.policy == DiagonalPolicy::Always;
        let struck = match (is_blocked((x, 0)), is_blocked((0, z))) {
            (true, _) if !cuts_corners => (x, 0),
            (_, true) if !cuts_corners => (0, z),
            _ if is_blocked((x, z)) => (x, z),
            _ if matches!(self.walls, Walls::None) => return None,
            _ => return self.cross_side(cell, (x, z), t),
        };
        // With a wall on one side only, the line has met that wall's face.
        let facing = match (is_blocked((x, 0)), is_blocked((0, z))) {
            (true, false) => (-x, 0),
            (false, true) => (0, -z),
            _ => (-x, -z),
        };
        Some(Obstacle { t, cell: cell.moved(struck, 1), facing })
    }

    /// What stops a step between two open cells.
    #[inline(never)]
    fn cross_side(&self, cell: Position, (x, z): (i32, i32), t: f64) -> Option<Obstacle> {
        let stop = |from: (i32, i32), step| {
            self.walls.stop(self.layout.node(cell.moved(from, 1)), step, self.policy)
        };
        let across = stop((0, 0), (x, 0)) || stop((0, z), (x, 0));
        let along = stop((0, 0), (0, z)) || stop((x, 0), (0, z));
        let facing = match (across, along) {
            (true, false) => (-x, 0),
            (false, true) => (0, -z),
            _ => (-x, -z),
        };
        stop((0, 0), (x, z)).then(|| Obstacle { t, cell: cell.moved((x, z), 1), facing })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::agent::Agent;
    use crate::grid::test_map::Map;

    /// How much of a line lies in a cell, by clipping it to the cell's square.
    fn fraction_in(cell: Position, from: LinePoint, to: LinePoint) -> f64 {
        let clip = |edge: i32, from: f64, to: f64| {
            let [one, other] = [edge, edge + 1].map(|edge| (f64::from(edge) - from) / (to - from));
            (one.min(other).max(0.0), one.max(other).min(1.0))
        };
        let (across, along) = (clip(cell.x, from.x, to.x), clip(cell.z, from.z, to.z));
        (across.1.min(along.1) - across.0.max(along.0)).max(0.0)
    }

    #[test]
    fn a_line_is_clear_unless_it_runs_through_a_blocked_cell() {
        let mut clear = 0;
        for seed in 0..1000 {
            let mut random = fastrand::Rng::with_seed(seed);
            let map = Map::random(&mut random, 12);
            let (mut grid, agent) = (map.to_grid(), Agent::default());
            let view = grid.view(&agent, None).unwrap();
            let [from, to] = [(); 2].map(|()| {
                let (x, z) = (random.f64() * map.width as f64, random.f64() * map.height as f64);
                LinePoint { x, z, cell: Position { x: x as i32, z: z as i32 } }
            });
            if !view.is_open(view.layout.node(from.cell)) {
                continue;
            }
            let expected = |node| fraction_in(view.layout.position(node), from, to);
            let obstacle = view.trace(from, to, &mut |node, fraction| {
                assert!((fraction - expected(node)).abs() < 1e-9)
            });
            let is_clear =
                view.layout.nodes().all(|node| view.is_open(node) || expected(node) == 0.0);
            assert_eq!(obstacle.is_none(), is_clear, "seed {seed}");
            clear += usize::from(is_clear);
        }
        assert!((400..800).contains(&clear), "{clear}");
    }
}
