//! From a chain of nodes to the result that a caller gets.

use super::Settings;
use crate::base::memory::{self, AllocResult, Growable};
use crate::cells::{Cell, Layout, RouteStatus, Sides, WorldPoint};
use crate::grid::algo::clearance::{Capsule, way_round};
use crate::grid::algo::line_of_sight::LinePoint;
use crate::grid::algo::smoothing::{Waypoint, smooth};
use crate::grid::algo::turns::{Turns, cell_of, keeps_facing};
use crate::grid::view::View;
use crate::grid::{Grid, GridConfig, RouteLink, RouteOutline, RouteResult, WorldXZ};
use crate::search::Node;

/// What a search came to.
pub struct Outcome {
    pub status: RouteStatus,
    /// Every cell of the route. Empty without one.
    pub nodes: Vec<Node>,
    /// Indexed by cell, until the points are shaped.
    pub links: Vec<RouteLink>,
    pub cost: Option<f64>,
    pub visited: u32,
}

/// The links along a path of cells, or of states if turns count. Where walking is as cheap, it walks.
pub fn links_taken(
    view: &View,
    path: &[Node],
    turns: Option<Turns>,
) -> AllocResult<Vec<RouteLink>> {
    let mut links = Vec::new();
    for (index, step) in path.windows(2).enumerate() {
        let (from, to) = (step[0], step[1]);
        let link = match turns {
            None => {
                view.link_between(from, to).filter(|link| link.cost < view.walking_cost(from, to))
            }
            Some(turns) => view.link_between(cell_of(from), cell_of(to)).filter(|link| {
                keeps_facing(from, to) && link.cost < turns.walking_cost(view, from, to)
            }),
        };
        if let Some(link) = link {
            links.try_push(RouteLink { id: link.id, kind: link.kind, index: index as u32 })?;
        }
    }
    Ok(links)
}

/// A result whose cells and points are worked out as they are read, so they are written only once.
pub struct Route {
    pub outcome: Outcome,
    pub revision: f64,
    /// The points, unless they are simply the cells' centres.
    pub shaped: Option<Vec<WorldPoint>>,
    pub outline: Option<RouteOutline>,
    config: GridConfig,
    layout: Layout,
    agent_size: u32,
    pub y: f64,
}

impl Route {
    /// `exact_ends` are world points that replace the first and last centre.
    pub(in crate::grid) fn new(
        grid: &mut Grid,
        mut outcome: Outcome,
        settings: &Settings,
        exact_ends: Option<[Option<WorldXZ>; 2]>,
    ) -> AllocResult<Self> {
        let mut shaped = None;
        if (settings.smooth || exact_ends.is_some()) && !outcome.nodes.is_empty() {
            let [mut start, goal] = exact_ends.unwrap_or_default();
            let view = grid.view(&settings.agent, Some(outcome.nodes[0]))?;
            // Each walk between two links is shaped alone, so both ends of a link stay.
            let (mut points, mut first) = (Vec::new(), 0);
            for link in &mut outcome.links {
                let walk = &outcome.nodes[first..link.index as usize + 1];
                shape(&view, walk, settings, [start.take(), None], &mut points)?;
                (first, link.index) = (first + walk.len(), points.len() as u32 - 1);
            }
            shape(&view, &outcome.nodes[first..], settings, [start, goal], &mut points)?;
            shaped = Some(points);
        }
        Ok(Self {
            outline: grid.outline(&outcome.nodes, settings.agent.footprint)?,
            outcome,
            revision: grid.revision(),
            shaped,
            config: grid.config,
            layout: grid.terrain.layout,
            agent_size: settings.agent.footprint.size,
            y: settings.y,
        })
    }

    /// Each cell with its centre.
    pub fn steps(&self) -> impl ExactSizeIterator<Item = (Cell, WorldPoint)> {
        let Self { config, layout, agent_size, y, .. } = *self;
        let cells = self.outcome.nodes.iter().map(move |&node| Cell::from(layout.position(node)));
        cells.map(move |cell| (cell, config.centre(cell, agent_size, y)))
    }
}

impl From<Route> for RouteResult {
    fn from(route: Route) -> Self {
        let (cells, centres) = route.steps().unzip();
        let Outcome { status, cost, visited, links, .. } = route.outcome;
        Self {
            status,
            cells,
            points: route.shaped.unwrap_or(centres),
            cost,
            visited,
            revision: route.revision,
            links,
        }
    }
}

/// Appends the points of a walk that has exact ends, or is smoothed.
fn shape(
    view: &View,
    nodes: &[Node],
    settings: &Settings,
    [start, goal]: [Option<WorldXZ>; 2],
    points: &mut Vec<WorldPoint>,
) -> AllocResult {
    let (config, size, y) = (view.config, settings.agent.footprint.size, settings.y);
    let radius = if settings.smooth { settings.radius / config.cell_size } else { 0.0 };
    let waypoint = |node: Node, exact: Option<WorldXZ>| {
        let cell = view.layout.position(node);
        match exact {
            Some(point) => Waypoint {
                in_cells: LinePoint::in_cell(config, config.anchor(point, size), cell),
                point: WorldPoint { x: point.x, y, z: point.z },
            },
            None => Waypoint {
                in_cells: LinePoint::centre(cell),
                point: config.centre(cell.into(), size, y),
            },
        }
    };

    // Each exact end goes beside its cell's centre, and the centre is then dropped.
    let mut waypoints = memory::with_capacity(nodes.len() + 2)?;
    waypoints.push(waypoint(nodes[0], start));
    waypoints.push(waypoint(nodes[0], None));
    for step in nodes.windows(2) {
        if radius > 0.0
            && let Some(beside) = way_round(view, step[0], step[1])
        {
            waypoints.try_push(waypoint(beside, None))?;
        }
        waypoints.try_push(waypoint(step[1], None))?;
    }
    waypoints.try_push(waypoint(nodes[nodes.len() - 1], goal))?;
    for from_the_end in [false, true] {
        if waypoints.len() > 2 {
            let centre = if from_the_end { waypoints.len() - 2 } else { 1 };
            // Where corners may be cut, the way from an exact end can cross a wall that the way
            // from the centre only touches. Smoothing and thin walls promise clear legs, so that
            // centre stays.
            let (from, to) = (waypoints[centre - 1].in_cells, waypoints[centre + 1].in_cells);
            if !settings.smooth && Sides::of(view.terrain).is_none()
                || (view.is_clear(from, to) && Capsule { from, to, radius }.has_room(view))
            {
                waypoints.remove(centre);
            }
        }
    }
    waypoints.dedup_by_key(|waypoint| waypoint.point);
    if settings.smooth {
        waypoints = smooth(view, &waypoints, radius)?;
    }
    waypoints.iter().try_for_each(|waypoint| points.try_push(waypoint.point))
}
