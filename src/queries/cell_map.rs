//! What maps of cells have beyond other maps: a terrain to edit, `nearestOpen`, and batches of routes.

use super::dijkstra::spread_from;
use super::find_path::Request;
use super::map::{Map, Outcome};
use super::nearest::Nearest;
use super::options::{Agent, QueryOptions, Settings};
use super::reach::connects;
use super::view::{View, Wanted, each_step};
use crate::base::check;
use crate::base::error::{Result, error};
use crate::base::memory::{self, AllocResult, Growable};
use crate::cells::{
    CellAddress, CellData, CellPatch, EditListener, RouteStatus, Terrain, TerrainPatch, WorldPoint,
};
use crate::geometry::Point;
use crate::search::{Node, UNLIMITED};
use tsify::Tsify;

/// The outcome of a search: plain data that the caller owns.
#[derive(Clone, Debug, PartialEq, Tsify)]
pub struct CellRoute<Place> {
    /// How the search ended.
    pub status: RouteStatus,
    /// The chain of neighbouring cells, both ends included. Empty without a route.
    pub cells: Vec<Place>,
    /// The cells' centres, in world units.
    pub points: Vec<WorldPoint>,
    /// The sum of the steps' costs, or `null` without a route.
    #[tsify(type = "number | null")]
    pub cost: Option<f64>,
    /// How many nodes the search expanded, the goal included.
    pub visited: u32,
    /// The map's revision at the time of the search.
    pub revision: f64,
}

/// Many routes. Route `i` is `cells.subarray(offsets[i], offsets[i + 1])`.
#[derive(Clone, Debug, Tsify)]
pub struct RouteBatch {
    /// How each search ended.
    pub statuses: Vec<RouteStatus>,
    /// `NaN` where there is no route.
    #[tsify(type = "Float64Array")]
    pub costs: Vec<f64>,
    /// Where each route begins in `cells`, and where the last one ends.
    #[tsify(type = "Uint32Array")]
    pub offsets: Vec<u32>,
    /// The cells' indices, as in the arrays of `terrain()`.
    #[tsify(type = "Uint32Array")]
    pub cells: Vec<u32>,
    /// The map's revision at the time of the searches.
    pub revision: f64,
}

/// The options of `nearestOpen`.
#[derive(Clone, Debug, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct NearestCellOptions<Place> {
    #[serde(flatten)]
    pub agent: QueryOptions<Place>,
    /// The farthest to look, in cells. By default there is no limit.
    #[tsify(optional)]
    pub max_distance: Option<f64>,
    /// Only cells that have a route from this one count.
    #[tsify(optional)]
    pub reachable_from: Option<Place>,
}

pub trait CellMap: Map<Place: CellAddress> {
    /// How many numbers name a cell.
    const COORDINATES: usize;

    fn cell_of(coordinates: &[i32]) -> Self::Place;

    fn terrain(&self) -> &Terrain;

    /// The terrain, and all that has to follow its edits.
    fn editable(&mut self) -> (&mut Terrain, &mut dyn EditListener);

    /// Checks the cell that `nearestOpen` looks round, and gives its [point](View::point).
    fn target(&self, cell: Self::Place) -> Result<Point>;

    /// A distance in cells, as [`View::distance`] measures it.
    fn distance_of(&self, cells: f64) -> f64;

    /// The cell as it is named in results, and its contents.
    fn get_cell(&self, cell: Self::Place) -> Result<(Self::Place, CellData)> {
        let node = self.require(cell)?;
        Ok((self.place(node), self.terrain().get(node)))
    }

    /// Returns the revision, as the other edits do.
    fn set_cell(&mut self, cell: Self::Place, patch: CellPatch) -> Result<f64> {
        let (terrain, listener) = self.editable();
        terrain.set_cell(cell, patch, listener)?;
        Ok(terrain.revision)
    }

    /// Refuses what [`set_cells`](Self::set_cells) would refuse, and changes nothing.
    fn check_edits(&mut self, edits: Vec<(Self::Place, CellPatch)>) -> Result<()> {
        self.editable().0.plan_changes(edits.into_iter()).map(drop)
    }

    /// Makes all of the edits or none.
    fn set_cells(&mut self, edits: Vec<(Self::Place, CellPatch)>) -> Result<f64> {
        let (terrain, listener) = self.editable();
        terrain.set_cells(edits.into_iter(), listener)?;
        Ok(terrain.revision)
    }

    fn set_terrain(&mut self, patch: &TerrainPatch) -> Result<f64> {
        let (terrain, listener) = self.editable();
        terrain.set_all(patch, listener)?;
        Ok(terrain.revision)
    }

    /// The cells that one step may enter, whether or not this one is blocked.
    fn neighbors(&mut self, cell: Self::Place) -> Result<Vec<Self::Place>> {
        let (node, agent, mut nodes) = (self.require(cell)?, Agent::default(), Vec::new());
        each_step::<false>(&self.view(&agent, None, Wanted::Steps)?, node, |next, _| {
            nodes.try_push(next)
        })?;
        Ok(nodes.iter().map(|&node| self.place(node)).collect())
    }

    fn route_through(
        &self,
        outcome: Outcome,
        centre: impl Fn(Node) -> WorldPoint,
    ) -> AllocResult<CellRoute<Self::Place>> {
        let Outcome { status, nodes, cost, visited, .. } = outcome;
        let cells = memory::collected(nodes.iter().map(|&node| self.place(node)))?;
        let points = memory::collected(nodes.iter().copied().map(centre))?;
        Ok(CellRoute { status, cells, points, cost, visited, revision: self.revision() })
    }
}

/// `ends` holds the coordinates of a start and a goal for each route.
pub fn find_paths<M: CellMap>(
    map: &mut M,
    ends: &[i32],
    options: &M::SearchOptions,
) -> Result<RouteBatch> {
    let pairs = ends.chunks_exact(2 * M::COORDINATES);
    if !pairs.remainder().is_empty() {
        return Err(error!(
            InvalidInput,
            "ends must hold ",
            2 * M::COORDINATES,
            " numbers for each route, but has ",
            ends.len(),
            "."
        ));
    }
    let settings = map.settings(options)?;
    let mut batch = RouteBatch {
        statuses: memory::with_capacity(pairs.len())?,
        costs: memory::with_capacity(pairs.len())?,
        offsets: memory::filled(0, pairs.len() + 1)?,
        cells: Vec::new(),
        revision: map.revision(),
    };
    for (index, pair) in pairs.enumerate() {
        let ends = map.locate_ends(M::cell_of(pair), M::cell_of(&pair[M::COORDINATES..]))?;
        let outcome = Request::to_one(map, &settings, ends)?.solve(map, &settings)?;
        batch.statuses.push(outcome.status);
        batch.costs.push(outcome.cost.unwrap_or(f64::NAN));
        batch.cells.make_room(outcome.nodes.len())?;
        batch.cells.extend(outcome.nodes.iter().map(|&node| map.index(node)));
        batch.offsets[index + 1] = batch.cells.len() as u32;
    }
    Ok(batch)
}

pub fn nearest_open<M: CellMap>(
    map: &mut M,
    cell: M::Place,
    options: &NearestCellOptions<M::Place>,
) -> Result<Option<M::Place>> {
    let target = map.target(cell)?;
    let cells = options.max_distance.unwrap_or(f64::INFINITY);
    let limit = map.distance_of(check::number("maxDistance", cells, 0.0, f64::INFINITY)?);
    let agent = map.agent(&options.agent)?;
    let node = match options.reachable_from {
        None => {
            let (view, mut nearest) =
                (map.view(&agent, None, Wanted::Steps)?, Nearest::within(limit));
            nearest.scan(&view, target, &|node| view.nodes().is_open(node))?;
            nearest.lowest()
        }
        Some(start) => match map.locate(start, Some("reachableFrom"))? {
            Some(start) => nearest_reachable(map, agent, start, (target, limit))?,
            None => None,
        },
    };
    Ok(node.map(|node| map.place(node)))
}

fn nearest_reachable<M: CellMap>(
    map: &mut M,
    agent: Agent,
    start: Node,
    (target, limit): (Point, f64),
) -> Result<Option<Node>> {
    let view = map.view(&agent, Some(start), Wanted::Islands)?;
    if !view.nodes().is_open(start) {
        return Ok(None);
    }
    let island = view.island(start);
    let mut nearest = Nearest::within(limit).worthwhile_for(island);
    let is_known = nearest
        .scan(&view, target, &|node| view.nodes().is_open(node) && view.island(node) == island)?;
    drop(view);
    let settings =
        Settings { agent, max_visited: UNLIMITED, partial: false, own: Default::default() };
    if is_known
        && nearest.lowest().map_or(Ok(true), |node| connects(map, &settings, [start, node]))?
    {
        return Ok(nearest.lowest());
    }

    // The island is far off, or not all of it can be reached. Go through all that can be reached.
    let (node_count, mut nearest) = (map.node_count(), Nearest::within(limit));
    let view = map.view(&settings.agent, Some(start), Wanted::Steps)?;
    spread_from(&view, node_count, start, f64::INFINITY, &mut |node, _| {
        nearest.offer(node, M::View::distance(view.point(node) - target))
    })?;
    Ok(nearest.lowest())
}
