//! The planets, hex boards and waypoint graphs of the story.

use super::{ROUNDS, Story};
use strum::VariantArray;
use wayfinder::base::error::Error;
use wayfinder::cells::{Cell, CellPatch, DiagonalPolicy, TerrainPatch, WorldXZ};
use wayfinder::geometry::Point;
use wayfinder::graph::{Draft, EdgeOptions, EdgePatch, Graph, GraphData, GraphRoute};
use wayfinder::hex::{HexGrid, HexLayout, HexOptions, HexSearchOptions};
use wayfinder::planet::{Planet, PlanetCell, PlanetOptions, PlanetSearchMode, PlanetSearchOptions};
use wayfinder::queries::*;

/// What the story needs of a map beyond its queries.
trait Told: Map {
    fn options(route: RouteOptions<Self::Place>) -> Self::SearchOptions;
    fn note(story: &mut Story, route: Self::Route);
    fn bytes(&self) -> Result<Vec<u8>, Error>;
    fn load(bytes: &[u8]) -> Result<Self, Error>;
}

macro_rules! told {
    ($map:ty, $options:expr) => {
        impl Told for $map {
            fn options(route: RouteOptions<Self::Place>) -> Self::SearchOptions {
                $options(route)
            }

            fn note(story: &mut Story, route: Self::Route) {
                story.note_route(route.cost, route.visited, route.revision, &route.points);
            }

            fn bytes(&self) -> Result<Vec<u8>, Error> {
                Ok(self.to_bytes()?)
            }

            fn load(bytes: &[u8]) -> Result<Self, Error> {
                Self::from_bytes(bytes)
            }
        }
    };
}

told!(Planet, |route| PlanetSearchOptions { route, ..Default::default() });
told!(HexGrid, |route| HexSearchOptions { route, ..Default::default() });
told!(Graph, std::convert::identity);

fn toggle(round: u32) -> CellPatch {
    CellPatch { blocked: Some(round.is_multiple_of(2)), ..Default::default() }
}

impl Story {
    fn carry<M: Told>(&self, map: M) -> Result<M, Error> {
        if self.reloads { M::load(&map.bytes()?) } else { Ok(map) }
    }

    fn terrain_patch(&mut self, size: usize) -> TerrainPatch {
        let (blocked, costs) = self.terrain(size, 9);
        TerrainPatch { blocked: Some(blocked), costs: Some(costs), ..Default::default() }
    }

    fn planet_cell(&mut self, side: u32) -> PlanetCell {
        PlanetCell { face: self.below(6), x: self.below(side), z: self.below(side) }
    }

    pub(super) fn tell_planet(&mut self, diagonal: DiagonalPolicy) -> Result<(), Error> {
        let mut planet = Planet::new(&PlanetOptions {
            face_size: 70.0,
            radius: Some(6.3),
            diagonal: Some(diagonal),
            default_cost: None,
        })?;
        planet.set_terrain(&self.terrain_patch(6 * 70 * 70))?;
        for round in 0..ROUNDS {
            planet.set_cell(self.planet_cell(70), toggle(round))?;
            planet = self.carry(planet)?;
            let [start, goal] = [(); 2].map(|()| self.planet_cell(70));
            for &mode in PlanetSearchMode::VARIANTS {
                let options =
                    PlanetSearchOptions { mode, altitude: Some(0.1), ..Default::default() };
                Planet::note(self, find_path(&mut planet, start, goal, &options)?);
            }
            self.note([island_at(&mut planet, goal)?.map_or(-1.0, f64::from)]);
        }
        let links = planet.island_graph()?.links;
        self.note(links.iter().flat_map(|link| [link.a, link.b, link.crossings.len() as u32]));
        self.note(planet.to_bytes()?);
        Ok(())
    }

    fn tell_queries<M: Told>(
        &mut self,
        map: &mut M,
        place: fn(&mut Self) -> M::Place,
    ) -> Result<(), Error> {
        let [start, goal, other, avoided] = [(); 4].map(|()| place(self));
        let agent = QueryOptions {
            filter: AreaFilter { costs: vec![[1.0, 1.7]], exclude: vec![2.0] },
            avoid: vec![avoided],
            stop_at: vec![other],
        };
        let options =
            |partial| M::options(RouteOptions { agent: agent.clone(), partial, max_visited: None });
        M::note(self, find_path(map, start, goal, &M::options(Default::default()))?);
        M::note(self, find_path_to_any(map, start, &[goal, other], &options(true))?);
        let mut search = begin_path(map, goal, start, &options(true))?;
        while !search.step(map, 37.0)? {}
        M::note(self, search.finish(map)?);
        self.note([island_at(map, goal)?.map_or(-1.0, f64::from)]);
        self.note([is_reachable(map, start, goal, &options(false))?]);
        self.note(nodes_within(map, start, 9.0, &agent)?.iter().map(|entry| entry.1));
        self.note(FlowField::new(map, &[goal], &Default::default())?.into_tables(map)?.costs);
        let (goal_costs, max_cost) = (Some(vec![-7.3, 0.1]), Some(30.0));
        let bounded = FieldOptions { agent, goal_costs, max_cost, live: false };
        self.note(FlowField::new(map, &[goal, other], &bounded)?.into_tables(map)?.costs);
        Ok(())
    }

    fn tell_cells<M: Told + CellMap>(
        &mut self,
        mut map: M,
        cell: fn(&mut Self) -> M::Place,
        pair: fn(M::Place) -> [f64; 2],
    ) -> Result<M, Error> {
        let terrain = self.terrain_patch(map.nodes().len());
        let areas = Some(map.nodes().map(|_| self.below(9) as u8).collect());
        map.set_terrain(&TerrainPatch { areas, ..terrain })?;
        for round in 0..ROUNDS / 4 {
            map.set_cell(cell(self), toggle(round))?;
            map = self.carry(map)?;
            self.tell_queries(&mut map, cell)?;
            let (target, reachable_from) = (cell(self), Some(cell(self)));
            let options = NearestCellOptions {
                agent: Default::default(),
                max_distance: None,
                reachable_from,
            };
            self.note(nearest_open(&mut map, target, &options)?.into_iter().flat_map(pair));
        }
        self.note(map.bytes()?);
        Ok(map)
    }

    fn tell_hexes(&mut self, layout: HexLayout) -> Result<(), Error> {
        let mut empty = HexGrid::new(&HexOptions {
            width: 70.0,
            height: 40.0,
            layout,
            cell_size: Some(1.35),
            origin: None,
            default_cost: None,
        })?;
        let sides = (0..70 * 40).map(|_| (0..3).fold(63, |all, _| all & self.below(64) as u8));
        let closed_sides = Some(sides.collect());
        empty.set_terrain(&TerrainPatch { closed_sides, ..Default::default() })?;
        let cell = |story: &mut Self| Cell { x: story.below(70), z: story.below(40) };
        let pair = |Cell { x, z }| [x, z];
        let mut board = self.tell_cells(empty, cell, pair)?;
        let seen = board.visible_cells(cell(self), 20.0, &Default::default())?;
        self.note(seen.into_iter().flat_map(pair));
        let options =
            HexSearchOptions { within: Some(4.0), line_of_sight: true, ..Default::default() };
        let route = find_path(&mut board, cell(self), cell(self), &options)?;
        HexGrid::note(self, route);
        let point = WorldXZ { x: 2.0 + self.tenths(40), z: 2.0 + self.tenths(40) };
        self.note(pair(board.world_to_cell(point)?.unwrap()));
        Ok(())
    }

    fn tell_waypoints(&mut self) -> Result<(), Error> {
        let point = |story: &mut Self| Point {
            x: story.tenths(30),
            y: story.tenths(3),
            z: story.tenths(30),
        };
        let node = |story: &mut Self| story.below(400);
        let edge = |story: &mut Self| EdgeOptions {
            from: node(story),
            to: node(story),
            two_way: story.below(2) == 0.0,
            kind: story.below(9),
            ..Default::default()
        };
        let positions = (0..400).flat_map(|_| <[f64; 3]>::from(point(self))).collect();
        let edges = (0..1200).map(|_| edge(self)).collect();
        let mut graph = Graph::new(&GraphData { positions, edges })?;
        for round in 0..ROUNDS {
            let (mut draft, spur) = (Draft::default(), edge(self));
            let to = draft.add_node(&graph, point(self))?.into();
            draft.add_edge(&graph, &EdgeOptions { to, ..spur })?;
            let teleport = edge(self);
            draft.add_edge(&graph, &EdgeOptions { cost: Some(self.tenths(1)), ..teleport })?;
            draft.remove_edge(&graph, round.into())?;
            let patch = EdgePatch { blocked: Some(true), cost: None };
            draft.set_edge(&graph, (100 + round).into(), patch)?;
            graph.commit(&draft)?;
            graph = self.carry(graph)?;
            self.tell_queries(&mut graph, node)?;
            let nearest = graph.nearest(point(self))?;
            let GraphRoute { edges, .. } =
                find_path(&mut graph, node(self), node(self), &Default::default())?;
            self.note(nearest.into_iter().chain(edges));
        }
        self.note(graph.to_bytes()?);
        Ok(())
    }

    pub(super) fn tell_maps(&mut self) -> Result<(), Error> {
        HexLayout::VARIANTS.iter().try_for_each(|&layout| self.tell_hexes(layout))?;
        let options = PlanetOptions { face_size: 20.0, radius: Some(6.3), ..Default::default() };
        let pair = |PlanetCell { x, z, .. }| [x, z];
        self.tell_cells(Planet::new(&options)?, |story| story.planet_cell(20), pair)?;
        self.tell_waypoints()
    }
}
