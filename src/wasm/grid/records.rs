//! A grid's arguments and results, field by field, in the order of `js/grid`.

use crate::base::error::Result;
use crate::cells::{Cell, DiagonalPolicy, Footprint, LIMITS, RouteStatus};
use crate::grid::{
    AgentFilter, AgentOptions, CellCost, CellEdit, CellState, FlowFieldOptions, GoalSize,
    GridConfig, GridLink, GridLinkOptions, ROUTE_STRETCH, RayHit, Route, RouteCheck, RouteLink,
    RouteOutline, SNAPSHOT_VERSION, SNAPSHOT_VERSION_WITH_AREAS, SNAPSHOT_VERSION_WITH_RULES,
    SearchMode, SearchOptions, SnapshotCell, TurnOptions, WayfinderOptions, WayfinderSnapshot,
    WorldXZ,
};
use crate::wasm::codec::{
    ArgReader, Args, Decode, Encode, Opaque, OrDefault, ResultWriter, TypedArray, constants,
    decode, encode, enums, read_args,
};
use strum::VariantArray;

constants! {
    limits: LIMITS,
    routeStretch: ROUTE_STRETCH,
    snapshotVersion: SNAPSHOT_VERSION,
    snapshotVersionWithAreas: SNAPSHOT_VERSION_WITH_AREAS,
    snapshotVersionWithRules: SNAPSHOT_VERSION_WITH_RULES,
    searchModes: SearchMode::VARIANTS,
    diagonalPolicies: DiagonalPolicy::VARIANTS,
    routeStatuses: RouteStatus::VARIANTS,
}

/// The options of every query. TypeScript refuses those that a query does not take.
#[derive(Default)]
pub struct QueryOptions {
    pub search: SearchOptions,
    pub exact_ends: bool,
    pub max_distance: Option<f64>,
    pub reachable_from: Option<Cell>,
}

enums!(SearchMode);

decode! {
    CellEdit { cell, patch }
    SnapshotCell { blocked, cost }
    WayfinderOptions { width, height, cell_size, origin, diagonal, default_cost, diagonal_cost }
    GridLinkOptions { from, to, cost, two_way: OrDefault, kind: OrDefault }
    GridLink { id, from, to, cost, two_way: OrDefault, kind: OrDefault }
    TurnOptions { turn_cost, facing }
    AgentFilter { costs: OrDefault, exclude: OrDefault, link_kinds }
    AgentOptions { agent_size, filter, avoid: OrDefault, stop_at: OrDefault }
    GoalSize { width, height }
    FlowFieldOptions { agent: OrDefault, goal_costs, max_cost, live }
    SearchOptions {
        agent: OrDefault, max_visited, y, mode: OrDefault, partial: OrDefault, smooth: OrDefault,
        radius, within, goal_size, line_of_sight: OrDefault, turns
    }
    QueryOptions { search, exact_ends: OrDefault, max_distance, reachable_from }
}

encode! {
    WorldXZ { x, z }
    CellState { x, z, blocked, cost }
    RayHit { point, normal, cell }
    RouteCheck { fault, outline }
    RouteLink { id, kind, index }
    GridLink { id, from, to, cost, two_way, kind }
}

/// Reads what a query is about, and then its options.
pub fn read_query<T: Decode>(args: Args) -> Result<(T, QueryOptions)> {
    let (subject, OrDefault(options)) = read_args(args)?;
    Ok((subject, options))
}

/// For the quickest queries, whose ends are plain parameters. Without options, nothing is sent.
pub fn read_options(args: Args) -> Result<QueryOptions> {
    if args == 0 { Ok(QueryOptions::default()) } else { read_args(args) }
}

pub fn read_snapshot(args: Args) -> Result<WayfinderSnapshot> {
    let ((version, config, revision, cells), layers, OrDefault(links)) = read_args(args)?;
    let [areas, closed_sides] =
        <[Option<TypedArray<u8>>; 2]>::map(layers, |layer| layer.map(|array| array.0));
    let config = GridConfig::resolve(&config)?;
    Ok(WayfinderSnapshot { version, config, revision, cells, areas, closed_sides, links })
}

/// Leaves out the configuration, which is cold data.
impl Encode for WayfinderSnapshot {
    fn encode(&self, result: &mut ResultWriter) {
        result.write(&(self.version, self.revision));
        result.rows(self.cells.iter().map(|cell| [cell.blocked.into(), cell.cost]));
        result.write(&(&self.areas, &self.closed_sides, &self.links));
    }
}

pub struct CellCosts(pub Vec<CellCost>);

impl Encode for CellCosts {
    fn encode(&self, result: &mut ResultWriter) {
        result.rows(self.0.iter().map(|cell| [cell.x, cell.z, cell.cost]));
    }
}

/// Unless the points were shaped, each cell is followed by its centre, so one loop builds both.
impl Encode for Route {
    fn encode(&self, result: &mut ResultWriter) {
        let outcome = &self.outcome;
        result.write(&(outcome.status, outcome.cost, outcome.visited, self.revision, self.y));
        result.write(&self.shaped.is_some());
        match &self.shaped {
            None => result.rows(self.steps().map(|(cell, at)| [cell.x, cell.z, at.x, at.z])),
            Some(points) => {
                result.rows(self.steps().map(|(cell, _)| [cell.x, cell.z]));
                result.rows(points.iter().map(|point| [point.x, point.z]));
            }
        }
        result.write(&(&outcome.links, &self.outline));
    }
}

/// JavaScript reads only the generation, and keeps the rest as 32-bit integers.
impl Encode for RouteOutline {
    fn encode(&self, result: &mut ResultWriter) {
        let Footprint { size, excluded, link_kinds, .. } = self.footprint;
        let halves = [excluded, link_kinds].map(|set| [set as i32, (set >> 32) as i32]);
        result.write(&self.generation);
        result.write(&Opaque((size, halves, &self.ends)));
    }
}

impl Decode for RouteOutline {
    fn decode(args: &mut ArgReader) -> Self {
        let (generation, size, halves, ends): (_, _, [[i32; 2]; 2], _) = args.read();
        let [excluded, link_kinds] =
            halves.map(|[low, high]| u64::from(low as u32) | u64::from(high as u32) << 32);
        Self {
            generation,
            footprint: Footprint { size, excluded, link_kinds, ..Footprint::CELL },
            ends,
        }
    }
}
