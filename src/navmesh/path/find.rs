//! The calls that find paths, from their arguments to their results.

use super::endpoints::Endpoints;
use super::hpa::{HierarchySize, MeshClusters};
use super::polyanya::run_polyanya;
use super::polygon_path::{Outcome, PathStatus};
use super::request::{Request, Strategy};
use super::straight_path::{CornerKind, Corners, PathLink, StraightPath};
use crate::base::error::{Result, error};
use crate::base::memory::{self, AllocResult, Growable};
use crate::geometry::{Edge, Point};
use crate::navmesh::drape::{DrapedLine, Stretch};
use crate::navmesh::graph::{SnappedPoint, View};
use crate::navmesh::islands::{Connection, Reach};
use crate::navmesh::nav_mesh::NavMesh;
use crate::navmesh::options::{PathMode, QueryOptions, Settings};
use crate::search::{Heap, PagedStore, Resumable, Search, SlicedSearch, Store, UNLIMITED};
use tsify::Tsify;

/// The outcome of a search: plain data that the caller owns. With no path, its arrays are empty.
#[derive(Clone, Debug, PartialEq, Tsify)]
pub struct Path {
    /// How the search ended.
    pub status: PathStatus,
    #[serde(flatten)]
    pub corners: Corners,
    /// The ids of the polygons that it passes through, in order.
    pub polygons: Vec<f64>,
    /// The sum of the 3D distances between the points.
    pub length: f64,
    /// That length priced by area, with each link at its own cost. `null` with no path.
    #[tsify(type = "number | null")]
    pub cost: Option<f64>,
    /// How many nodes the search expanded.
    pub visited: u32,
    /// The mesh's revision at the time of the search.
    pub revision: f64,
}

/// How a search ended, its path, and how many nodes it expanded.
type Searched = (PathStatus, Option<StraightPath>, u32);

/// What the islands make of a trip, before any search.
struct Plan {
    /// What to search between, if anything. The second may stand in for a goal that is out of reach.
    ends: Option<[SnappedPoint; 2]>,
    /// The status, unless a limit stops the search.
    status: PathStatus,
}

impl Plan {
    fn refused(status: PathStatus) -> Self {
        Self { ends: None, status }
    }

    fn from(
        reach: &mut Reach,
        start: SnappedPoint,
        goal: Point,
        settings: &Settings,
    ) -> AllocResult<Self> {
        match reach.view.snap_point(goal, settings.snap) {
            Some(goal) => Self::between(reach, [start, goal], settings),
            None if !settings.partial => Ok(Self::refused(PathStatus::OffMesh)),
            None if reach.view.missing_tile_at(goal).is_some() => {
                Self::toward(reach, start, goal, PathStatus::NotLoaded)
            }
            None => Self::toward(reach, start, goal, PathStatus::OffMesh),
        }
    }

    fn between(
        reach: &mut Reach,
        [start, goal]: [SnappedPoint; 2],
        settings: &Settings,
    ) -> AllocResult<Self> {
        match reach.connection(&start, &goal)? {
            Connection::Joined => Ok(Self { ends: Some([start, goal]), status: PathStatus::Found }),
            Connection::NotLoaded => Self::toward(reach, start, goal.point, PathStatus::NotLoaded),
            Connection::Apart if settings.partial => {
                Self::toward(reach, start, goal.point, PathStatus::Unreachable)
            }
            Connection::Apart => Ok(Self::refused(PathStatus::Unreachable)),
        }
    }

    fn toward(
        reach: &mut Reach,
        start: SnappedPoint,
        goal: Point,
        status: PathStatus,
    ) -> AllocResult<Self> {
        let closest = reach.closest_place(&start, goal)?;
        Ok(Self { ends: Some([start, closest]), status })
    }
}

impl NavMesh {
    /// Detour's `findNearestPoly`, `findPath` and `findStraightPath` in one call.
    pub fn find_path(&mut self, start: Point, goal: Point, options: &QueryOptions) -> Result<Path> {
        // 1. Validate.
        let settings = Settings::new(options)?;
        let points = [start.checked("start")?, goal.checked("goal")?];
        let revision = self.revision;

        // 2. Snap both ends to the mesh, and ask the islands whether there is a way.
        let Plan { ends, status } = self.plan(points, &settings)?;

        // 3. Choose A* or HPA*, and search for a chain of polygons.
        let (view, outcome) = self.search(ends, &settings)?;

        // 4. Run the funnel through the polygons, straighten, and measure.
        Ok(build_result(&view, outcome, status, &settings, revision)?)
    }

    fn plan(&mut self, [start, goal]: [Point; 2], settings: &Settings) -> AllocResult<Plan> {
        self.with_islands(&settings.filter, |reach| {
            match reach.view.snap_point(start, settings.snap) {
                Some(start) => Plan::from(reach, start, goal, settings),
                None => Ok(Plan::refused(PathStatus::OffMesh)),
            }
        })
    }

    fn search<'a>(
        &'a mut self,
        ends: Option<[SnappedPoint; 2]>,
        settings: &'a Settings,
    ) -> AllocResult<(View<'a>, Option<Outcome>)> {
        let Some([start, goal]) = ends else {
            return Ok((self.view(&settings.filter)?, None));
        };
        let (view, strategy) = self.choose_strategy(settings)?;
        let mut request = Request::new(Endpoints::new(&view, start, goal));
        Ok((view, Some(request.solve(&view, strategy, settings)?)))
    }

    fn choose_strategy<'a>(
        &'a mut self,
        settings: &'a Settings,
    ) -> AllocResult<(View<'a>, Strategy<'a>)> {
        // The clusters know nothing of a limit on length.
        if settings.mode == PathMode::Hierarchical && settings.max_length == f64::INFINITY {
            let (view, hierarchy) = self.view_with_hierarchy(&settings.filter)?;
            return Ok((view, Strategy::Hpa(hierarchy)));
        }
        Ok((self.view(&settings.filter)?, Strategy::AStar))
    }

    /// The shortest path in XZ, by Polyanya.
    pub fn find_shortest_path(
        &mut self,
        start: Point,
        goal: Point,
        options: &QueryOptions,
    ) -> Result<Path> {
        let (settings, revision) = (Settings::new(options)?, self.revision);
        let view = self.view(&settings.filter)?;
        let (lowest, highest) = view.area_cost_range();
        if lowest != highest {
            return Err(error!(
                InvalidInput,
                "findShortestPath needs all areas to cost the same, but this mesh has areas that cost ",
                lowest,
                " and ",
                highest,
                ". Use findPath, or exclude the others."
            ));
        }
        let points = [start.checked("start")?, goal.checked("goal")?];
        let Plan { ends, status } = self.plan(points, &settings)?;
        let view = self.view(&settings.filter)?;
        let request = ends.map(|[start, goal]| Request::new(Endpoints::new(&view, start, goal)));
        let outcome = request.map(|it| search_shortest(&view, it, &settings)).transpose()?;
        Ok(build_result(&view, outcome, status, &settings, revision)?)
    }

    /// Whether [`find_path`](Self::find_path) would find a path.
    pub fn is_reachable(
        &mut self,
        start: Point,
        goal: Point,
        options: &QueryOptions,
    ) -> Result<bool> {
        let settings = Settings::new(options)?;
        let points = [start.checked("start")?, goal.checked("goal")?];
        let is_joined = self.with_islands(&settings.filter, |reach| {
            match points.map(|point| reach.view.snap_point(point, settings.snap)) {
                [Some(start), Some(goal)] => Ok(reach.is_joined(&start, &goal)?),
                _ => Ok(false),
            }
        })?;
        // Only the search itself can tell whether it keeps to its limits.
        let has_limit = settings.max_nodes != UNLIMITED || settings.max_length < f64::INFINITY;
        Ok(is_joined
            && (!has_limit || self.find_path(start, goal, options)?.status == PathStatus::Found))
    }

    /// The same search as for a path, between places that are known.
    pub(in crate::navmesh) fn find_straight_path(
        &mut self,
        ends: [SnappedPoint; 2],
        settings: &Settings,
    ) -> AllocResult<(PathStatus, Option<StraightPath>)> {
        let plan =
            self.with_islands(&settings.filter, |reach| Plan::between(reach, ends, settings))?;
        self.carry_out(plan, settings).map(|(status, straight, _)| (status, straight))
    }

    /// The same toward any point. It gives the number of nodes expanded too.
    pub(in crate::navmesh) fn find_straight_path_toward(
        &mut self,
        start: SnappedPoint,
        goal: Point,
        settings: &Settings,
    ) -> AllocResult<Searched> {
        let plan =
            self.with_islands(&settings.filter, |reach| Plan::from(reach, start, goal, settings))?;
        self.carry_out(plan, settings)
    }

    fn carry_out(
        &mut self,
        Plan { ends, status }: Plan,
        settings: &Settings,
    ) -> AllocResult<Searched> {
        let (view, Some(outcome)) = self.search(ends, settings)? else {
            return Ok((status, None, 0));
        };
        let visited = outcome.visited;
        let (status, straight) = straighten(&view, outcome, status, settings.max_length)?;
        Ok((status, straight, visited))
    }

    /// Builds now what searches with these options would otherwise build as they go.
    pub fn prepare(&mut self, options: &QueryOptions) -> Result<HierarchySize> {
        let settings = Settings::new(options)?;
        if settings.mode == PathMode::Standard {
            return Ok(HierarchySize::default());
        }
        let (view, hierarchy) = self.view_with_hierarchy(&settings.filter)?;
        hierarchy.prepare(&MeshClusters { view, ends: None })?;
        Ok(HierarchySize {
            clusters: view.graph.clusters.count() as u32,
            transitions: hierarchy.arrival_count() as u32,
        })
    }
}

/// Polyanya knows no limit on length, and can take far longer than A*, which crosses each portal once.
/// So if the goal is not found soon, A* goes first, and its path stands in if Polyanya gives up.
fn search_shortest(view: &View, mut request: Request, settings: &Settings) -> AllocResult<Outcome> {
    let first_budget = 2 * view.graph.polygons.count() as u32;
    let is_final = |outcome: &Outcome| {
        outcome.status == PathStatus::Found || outcome.visited == settings.max_nodes
    };
    let mut visited = 0;
    if settings.max_length == f64::INFINITY {
        let outcome = run_polyanya(view, &request.ends, settings.max_nodes, first_budget)?;
        if is_final(&outcome) {
            return Ok(outcome);
        }
        visited = outcome.visited;
    }
    let astar = request.solve(view, Strategy::AStar, settings)?;
    if astar.status != PathStatus::Found {
        return Ok(Outcome { visited: visited.max(astar.visited), ..astar });
    }
    // Each corner sees at most one interval for each vertex, unless slivers are joined in a ring.
    let outcome = run_polyanya(
        view,
        &request.ends,
        settings.max_nodes,
        first_budget.saturating_add(16).saturating_pow(2),
    )?;
    Ok(if is_final(&outcome) { outcome } else { astar })
}

/// What a search that reached its end reports: what was planned, unless the path had to be cut.
fn final_status(searched: PathStatus, planned: PathStatus, is_cut: bool) -> PathStatus {
    match searched {
        PathStatus::Found if is_cut => PathStatus::TooLong,
        PathStatus::Found => planned,
        _ => searched,
    }
}

fn straighten(
    view: &View,
    outcome: Outcome,
    planned: PathStatus,
    max_length: f64,
) -> AllocResult<(PathStatus, Option<StraightPath>)> {
    let mut straight = outcome.path.map(|path| path.straightened(view)).transpose()?;
    let is_cut = max_length < f64::INFINITY
        && straight.as_mut().is_some_and(|straight| straight.cut_to(view, max_length));
    Ok((final_status(outcome.status, planned, is_cut), straight))
}

fn drape<'a>(view: &View<'a>, straight: &StraightPath) -> AllocResult<DrapedLine<'a>> {
    let (mut line, mut stretches) = (DrapedLine::new(straight.corners[0].point), Vec::new());
    for (index, pair) in (1..).zip(straight.corners.windows(2)) {
        let (from, to) = (pair[0], pair[1]);
        if to.kind == CornerKind::Landing
            && let Some(link) = view.graph.link(straight.path.portals[from.portals_passed])
        {
            line.jump(link, to.portals_passed)?;
            continue;
        }
        stretches.clear();
        let crossings = straight.crossings(view.graph, index);
        let ends = crossings.map(|crossing| (crossing.portal_index, crossing.t));
        for (portals_passed, end) in ends.chain([(to.portals_passed, 1.0)]) {
            let poly = straight.path.poly(view.graph, portals_passed);
            stretches.try_push(Stretch { poly, portals_passed, end })?;
        }
        let is_fixed = matches!(to.kind, CornerKind::End | CornerKind::TakeOff);
        line.walk(view, Edge { from: from.point, to: to.point }, &stretches, is_fixed)?;
    }
    Ok(line)
}

fn draped_corners(line: &DrapedLine) -> AllocResult<Corners> {
    let mut corners = Corners::default();
    for sample in line.samples.iter().filter(|sample| sample.is_needed) {
        if let Some(link) = sample.link {
            let index = (corners.points.len() - 1) as f64;
            corners.links.try_push(PathLink { id: link.id, kind: link.kind.into(), index })?;
        }
        corners.points.try_push(sample.point)?;
    }
    Ok(corners)
}

/// There is no outcome if the plan called for no search.
fn build_result(
    view: &View,
    outcome: Option<Outcome>,
    status: PathStatus,
    settings: &Settings,
    revision: f64,
) -> AllocResult<Path> {
    let outcome = outcome.unwrap_or(Outcome { status, ..Outcome::OFF_MESH });
    let Outcome { status: searched, visited, .. } = outcome;
    // A draped line is longer, so it is that which is cut.
    let max_length = if settings.drape { f64::INFINITY } else { settings.max_length };
    let (status, straight) = straighten(view, outcome, status, max_length)?;
    let (corners, polygons) = Default::default();
    let mut result = Path { status, corners, polygons, length: 0.0, cost: None, visited, revision };
    let Some(mut straight) = straight else {
        return Ok(result);
    };
    if settings.drape {
        let mut line = drape(view, &straight)?;
        if line.cut_to(settings.max_length) {
            result.status = final_status(searched, status, true);
            straight.path.portals.truncate(line.last().portals_passed);
        }
        (result.corners, result.cost) = (draped_corners(&line)?, Some(line.cost()));
    } else {
        (result.corners, result.cost) = (straight.to_corners(view)?, Some(straight.cost(view)));
    }
    let legs = result.corners.points.windows(2);
    result.length = legs.fold(0.0, |length, leg| length + leg[0].distance(leg[1]));
    let polys = straight.path.polys(view.graph)?;
    result.polygons = memory::collected(polys.iter().map(|&poly| view.graph.polygon(poly).id))?;
    Ok(result)
}

/// The same search as [`NavMesh::find_path`], as [`SlicedSearch`] drives it. It owns its queue and
/// stores, so any number can be live.
pub struct PathSearch {
    ends: [Point; 2],
    settings: Settings,
    /// That of the plan.
    status: PathStatus,
    /// `None` if the plan calls for no search.
    request: Option<Request>,
    search: Search<Heap, PagedStore>,
    params: PagedStore,
}

impl NavMesh {
    pub fn begin_path(
        &mut self,
        start: Point,
        goal: Point,
        options: &QueryOptions,
    ) -> Result<SlicedSearch<PathSearch>> {
        let (request, search, params) = Default::default();
        let settings = Settings::new(options)?;
        let ends = [start.checked("start")?, goal.checked("goal")?];
        let status = PathStatus::Found;
        SlicedSearch::new(self, PathSearch { ends, settings, status, request, search, params })
    }
}

impl Resumable for PathSearch {
    type Map = NavMesh;
    type Path = Path;

    fn restart(&mut self, mesh: &mut NavMesh) -> Result<()> {
        let Plan { ends, status } = mesh.plan(self.ends, &self.settings)?;
        (self.status, self.request) = (status, None);
        if let Some([start, goal]) = ends {
            let (view, strategy) = mesh.choose_strategy(&self.settings)?;
            let request = self.request.insert(Request::new(Endpoints::new(&view, start, goal)));
            request.begin(&view, &strategy, &mut self.search, &mut self.params)?;
        }
        Ok(())
    }

    fn advance(&mut self, mesh: &mut NavMesh, budget: u32) -> Result<bool> {
        let Some(request) = &mut self.request else {
            return Ok(true);
        };
        let (view, strategy) = mesh.choose_strategy(&self.settings)?;
        Ok(request.step(
            &view,
            strategy,
            &self.settings,
            (&mut self.search, &mut self.params),
            budget,
        )?)
    }

    fn visited(&self) -> u32 {
        self.search.visited()
    }

    fn build_result(&self, mesh: &mut NavMesh) -> Result<Path> {
        let revision = mesh.revision;
        let view = mesh.view(&self.settings.filter)?;
        let request = self.request.as_ref();
        let outcome = request.map(|it| it.outcome(&view, &self.search)).transpose()?;
        Ok(build_result(&view, outcome, self.status, &self.settings, revision)?)
    }

    fn heap_bytes(&self) -> usize {
        let request = self.request.as_ref().map_or(0, Request::heap_bytes);
        self.search.heap_bytes() + self.params.heap_bytes() + request
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::navmesh::fixtures::for_each_query;

    #[test]
    fn astar_and_hpa_find_a_walkable_path_if_there_is_one_whether_sliced_or_not() {
        for_each_query(20, 12, |level, mesh, start, goal| {
            let shortest = level.shortest(start, goal);
            for mode in [PathMode::Standard, PathMode::Hierarchical] {
                let options = QueryOptions { mode, ..QueryOptions::default() };
                let path = mesh.find_path(start, goal, &options).unwrap();
                assert_eq!(path.status == PathStatus::Found, shortest.is_finite());
                if shortest.is_finite() {
                    let points = &path.corners.points;
                    assert_eq!((points[0], points[points.len() - 1]), (start, goal));
                    assert!(points.windows(2).all(|leg| level.sees(leg[0], leg[1])));
                    assert!(path.length > shortest - 1e-9 && path.length <= 1.5 * shortest);
                }
                let mut search = mesh.begin_path(start, goal, &options).unwrap();
                while !search.step(mesh, 7.0).unwrap() {}
                assert_eq!(search.finish(mesh).unwrap(), path);
            }
        });
    }
}
