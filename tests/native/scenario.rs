//! The story of `tests/determinism/scenario.js`, told to the core as the host builds it.

mod crowds;
mod levels;
mod maps;

use strum::VariantArray;
use wayfinder::bake::outlines::{Outline, OutlineItem, OutlineOptions, Outlines, bake_outlines};
use wayfinder::base::error::Error;
use wayfinder::cells::*;
use wayfinder::grid::*;
use wayfinder::grid_graph::{self, DiagonalMovement, Graph, GridCell, Heuristic, Tiles};
use wayfinder::navmesh::*;
use wayfinder::shapes::{ShapeBox, Vertex};
use wayfinder::tilemap::shapes::{Shape, Touching, rasterise};
use wayfinder::tilemap::{Frame, tiled};

const ROUNDS: u32 = 12;

struct Story {
    seed: u32,
    hash: u32,
    reloads: bool,
}

impl Story {
    fn below(&mut self, count: u32) -> f64 {
        self.seed = self.seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        ((self.seed >> 8) % count).into()
    }

    fn tenths(&mut self, count: u32) -> f64 {
        self.below(10 * count) / 10.0
    }

    fn note<N: Into<f64>>(&mut self, numbers: impl IntoIterator<Item = N>) {
        for byte in numbers.into_iter().flat_map(|number| number.into().to_le_bytes()) {
            self.hash = (self.hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
        }
    }

    fn note_route(
        &mut self,
        cost: Option<f64>,
        visited: u32,
        revision: f64,
        points: &[WorldPoint],
    ) {
        self.note([cost.unwrap_or(-1.0), visited.into(), revision]);
        self.note(points.iter().flat_map(|point| [point.x, point.y, point.z]));
    }

    fn note_grid_route(&mut self, route: Route) {
        let RouteResult { cost, visited, revision, points, .. } = route.into();
        self.note_route(cost, visited, revision, &points);
    }

    fn note_path(&mut self, path: &Path) {
        self.note_route(path.cost, path.visited, path.revision, &[]);
        self.note_points(&path.corners.points);
    }

    fn note_points(&mut self, points: &[Point]) {
        self.note(points.iter().copied().flat_map(<[f64; 3]>::from));
    }

    fn terrain(&mut self, size: usize, heaviest: u32) -> (Vec<u8>, Vec<f64>) {
        let blocked = (0..size).map(|_| u8::from(self.below(6) == 0.0)).collect();
        (blocked, (0..size).map(|_| 1.0 + self.below(heaviest) / 3.0).collect())
    }

    fn tell_grid(&mut self, diagonal: DiagonalPolicy, heaviest: u32) -> Result<(), Error> {
        let (cell_size, diagonal) = (Some(1.35), Some(diagonal));
        let mut grid = Grid::new(&WayfinderOptions {
            width: 150.0,
            height: 100.0,
            cell_size,
            diagonal,
            ..Default::default()
        })?;
        let (blocked, costs) = self.terrain(150 * 100, heaviest);
        grid.set_terrain(&TerrainPatch {
            blocked: Some(blocked),
            costs: Some(costs),
            ..Default::default()
        })?;
        let cell = |story: &mut Self| Cell { x: story.below(150), z: story.below(100) };
        for round in 0..ROUNDS {
            let patch = CellPatch {
                blocked: Some(round % 2 == 0),
                cost: None,
                area: Some((round % 3).into()),
            };
            grid.set_cell(cell(self), patch)?;
            if self.reloads {
                grid = Grid::from_bytes(&grid.to_bytes()?)?;
            }
            let [start, goal, other] = [cell(self), cell(self), cell(self)];
            let mut agent = AgentOptions::default();
            if round % 3 == 0 {
                agent.filter =
                    AgentFilter { costs: vec![[0.0, 1.7]], exclude: vec![2.0], link_kinds: None };
            }
            for &mode in SearchMode::VARIANTS {
                let (agent, smooth) = (agent.clone(), round % 2 == 1);
                let options =
                    SearchOptions { agent, mode, partial: true, smooth, ..Default::default() };
                self.note_grid_route(grid.find_path(start, goal, &options)?);
                self.note_grid_route(grid.find_path_to_any(start, &[goal, other], &options)?);
                let mut search = grid.begin_path(goal, other, &options)?;
                while !search.step(&mut grid, 37.0)? {}
                self.note_grid_route(search.finish(&mut grid)?);
                let near = SearchOptions {
                    within: Some(3.5),
                    goal_size: Some(GoalSize { width: 2.0, height: 3.0 }),
                    line_of_sight: true,
                    agent: AgentOptions { avoid: vec![other], ..options.agent },
                    radius: Some(0.4),
                    ..options
                };
                self.note_grid_route(grid.find_path(start, goal, &near)?);
            }
            let plain = FlowFieldOptions { agent: agent.clone(), ..Default::default() };
            self.note(grid.flow_field(&[goal], &plain)?.costs);
            let (goal_costs, max_cost) = (Some(vec![-7.3, 0.1]), Some(90.0));
            let bounded =
                FlowFieldOptions { agent: agent.clone(), goal_costs, max_cost, live: false };
            self.note(grid.flow_field(&[goal, other], &bounded)?.costs);
            let route =
                RouteResult::from(grid.find_path(start, goal, &SearchOptions::default())?);
            let large = AgentOptions { agent_size: Some(2.0), ..Default::default() };
            self.note([grid.check_route(&route.cells, 0, &large)?.fault.map_or(-1.0, f64::from)]);
            self.note(
                grid.cells_within(
                    start,
                    9.0,
                    &RangeOptions { agent: agent.clone(), ..Default::default() },
                )?
                .iter()
                .flat_map(|cell| [cell.x, cell.z, cell.cost]),
            );
            let [from, to] = [start, goal].map(|Cell { x, z }| WorldXZ { x, z });
            self.note(
                grid.raycast(from, to, &agent)?.map_or([-1.0; 2], |hit| [hit.point.x, hit.point.z]),
            );
            self.note([grid.island_at(other)?.map_or(-1.0, f64::from)]);
        }
        self.note(grid.to_bytes()?);
        Ok(())
    }

    fn tell_rules(&mut self, diagonal: DiagonalPolicy) -> Result<(), Error> {
        let mut grid = Grid::new(&WayfinderOptions {
            width: 150.0,
            height: 100.0,
            cell_size: Some(1.35),
            diagonal: Some(diagonal),
            diagonal_cost: Some(1.3),
            ..Default::default()
        })?;
        let (blocked, costs) = self.terrain(150 * 100, 9);
        let sides = blocked.iter().map(|_| (0..3).fold(15, |all, _| all & self.below(16) as u8));
        let closed_sides = Some(sides.collect());
        grid.set_terrain(&TerrainPatch {
            blocked: Some(blocked),
            costs: Some(costs),
            areas: None,
            closed_sides,
        })?;
        let cell = |story: &mut Self| Cell { x: story.below(150), z: story.below(100) };
        for round in 0..ROUNDS / 2 {
            let [start, goal, other, from, to] = [(); 5].map(|()| cell(self));
            let link = GridLinkOptions {
                from,
                to,
                cost: self.tenths(9),
                two_way: round % 2 == 0,
                kind: 0.0,
            };
            self.note([grid.add_link(&link)?]);
            if self.reloads {
                grid = Grid::from_bytes(&grid.to_bytes()?)?;
            }
            for &mode in SearchMode::VARIANTS {
                let agent = AgentOptions { stop_at: vec![other], ..Default::default() };
                let options = SearchOptions {
                    agent,
                    mode,
                    partial: true,
                    smooth: true,
                    ..Default::default()
                };
                self.note_grid_route(grid.find_path(start, goal, &options)?);
            }
            let turns =
                TurnOptions { turn_cost: Some(0.7), facing: Some(WorldXZ { x: 1.0, z: 0.0 }) };
            self.note_grid_route(grid.find_path(
                start,
                goal,
                &SearchOptions { turns, ..Default::default() },
            )?);
            self.note(grid.flow_field(&[goal], &Default::default())?.costs);
            for [first, z, count] in grid.visible_cells(other, 20.0, &Default::default())? {
                self.note((first..first + count).flat_map(|x| [x, z]));
            }
        }
        self.note(grid.to_bytes()?);
        Ok(())
    }

    fn tell_graph(&mut self) -> Result<(), Error> {
        let mut floor = Floor(self.terrain(40 * 40, 9));
        let point =
            |story: &mut Self| grid_graph::Point { x: story.tenths(280), y: story.tenths(200) };
        for &diagonal in DiagonalMovement::VARIANTS {
            for &heuristic in Heuristic::VARIANTS {
                let origin = grid_graph::Point::default();
                let graph = Graph {
                    cols: 40.0,
                    rows: 40.0,
                    tile_width: 7.0,
                    tile_height: 5.0,
                    origin,
                    diagonal,
                    heuristic,
                };
                let path = graph.find_path(&mut floor, point(self), point(self))?;
                self.note([path.as_ref().map_or(-1.0, |path| path.cost)]);
                self.note(
                    path.iter()
                        .flat_map(|path| &path.waypoints)
                        .flat_map(|point| [point.x, point.y]),
                );
            }
        }
        Ok(())
    }

    fn tell_tilemap(&mut self) -> Result<(), Error> {
        let kinds = ["", "<ellipse/>", r#"<polygon points="0,0 31,7 12,29"/>"#];
        let mut file = String::from(
            r#"<map orientation="orthogonal" width="80" height="80" tilewidth="4" tileheight="4">"#,
        );
        file += r#"<objectgroup name="walls">"#;
        for index in 0..ROUNDS as usize {
            let (id, x, y, angle) =
                (index + 1, self.tenths(300), self.tenths(300), self.tenths(360));
            file += &format!(r#"<object id="{id}" x="{x}" y="{y}" width="41" height="23" "#);
            file += &format!(r#"rotation="{angle}">{}</object>"#, kinds[index % 3]);
        }
        file += "</objectgroup></map>";
        let objects =
            tiled::parse(file.as_bytes(), &mut |_| Ok(None))?.object_layers.remove(0).objects;
        let shapes: Vec<_> = objects.into_iter().filter_map(|object| object.shape).collect();
        for shape in &shapes {
            if let Shape::Polygon(outline) = shape {
                // `getCollisionShapes` copies through JSON, which has no -0.
                self.note(
                    outline.vertices.iter().flat_map(|vertex| [vertex.x + 0.0, vertex.y + 0.0]),
                );
            }
        }
        let frame = Frame {
            width: 80.0,
            height: 80.0,
            tile_width: 4.0,
            tile_height: 4.0,
            ..Default::default()
        };
        for touching in [Touching::Blocked, Touching::Open] {
            self.note(rasterise(&frame, &shapes, touching.into())?.blocked);
        }
        Ok(())
    }

    fn make_tile(&mut self, tile_x: f64, tile_z: f64) -> Geometry {
        let (mut vertices, mut indices, mut areas) = (Vec::new(), Vec::new(), Vec::new());
        let place = |story: &mut Self, tile: f64, index: u32| {
            let stray = if index.is_multiple_of(10) { 0.0 } else { story.tenths(1) / 3.0 };
            10.0 * tile + f64::from(index) + stray
        };
        for (x, z) in (0..11 * 11).map(|index| (index % 11, index / 11)) {
            vertices.extend([place(self, tile_x, x), self.tenths(1) / 3.0, place(self, tile_z, z)]);
        }
        for square in 0..100 {
            if self.below(7) != 0.0 {
                indices.extend(
                    [0, 1, 12, 0, 12, 11].map(|offset| f64::from(square + square / 10 + offset)),
                );
                areas.extend([self.below(2), 0.0]);
            }
        }
        Geometry { vertices, indices: Some(indices), areas: Some(areas), ..Default::default() }
    }

    fn set_tile(&mut self, mesh: &mut NavMesh, tile: u32) -> Result<f64, Error> {
        let (tile_x, tile_z) = (f64::from(tile % 3), f64::from(tile / 3));
        let geometry = self.make_tile(tile_x, tile_z);
        let mut draft = Draft::new(mesh);
        draft.set_tile(mesh, tile_x, tile_z, &geometry)?;
        mesh.commit(draft)
    }

    fn mesh_point(&mut self, mesh: &mut NavMesh) -> Result<Point, Error> {
        let options = RandomPointOptions { seed: self.below(1000), ..Default::default() };
        Ok(mesh.random_point(&options)?.unwrap().point)
    }

    fn walk(&mut self, mesh: &mut NavMesh, path: &Path) -> Result<(), Error> {
        let plain = &QueryOptions::default();
        let mut corridor =
            Corridor::new(mesh, (&path.corners, &path.polygons, path.revision), plain)?;
        for _ in 0..20 {
            let steering =
                steer(&corridor.corners(mesh, plain, false)?.corners, &SteerOptions::default())?;
            match steering.state {
                SteerState::AtLink => corridor.cross_link(mesh, plain)?,
                _ => corridor.move_position(
                    mesh,
                    corridor.position + steering.velocity * 0.1,
                    plain,
                )?,
            }
            self.note_points(&[corridor.position]);
        }
        Ok(())
    }

    fn tell_area_costs(
        &mut self,
        mesh: &mut NavMesh,
        start: Point,
        goal: Point,
    ) -> Result<(), Error> {
        let beyond = Point { x: 41.3, ..goal };
        for &mode in PathMode::VARIANTS {
            let filter = NavFilter { costs: vec![[0.0, 0.3], [1.0, 7.1]], ..Default::default() };
            let options =
                &QueryOptions { mode, filter, partial: true, drape: true, ..Default::default() };
            self.note_path(&mesh.find_path(start, beyond, options)?);
            let path = mesh.find_path(start, goal, options)?;
            self.note_path(&path);
            self.note(path.polygons.iter().copied());
            let mut corridor =
                Corridor::new(mesh, (&path.corners, &path.polygons, path.revision), options)?;
            for _ in 0..20 {
                let frame = corridor.advance(mesh, 0.3, &SteerOptions::default(), options)?;
                self.note_points(&[frame.position, frame.velocity]);
                if frame.state == AdvanceState::AtLink {
                    corridor.cross_link(mesh, options)?;
                }
            }
        }
        Ok(())
    }

    fn edit_obstacles(&mut self, mesh: &mut NavMesh, round: u32) -> Result<f64, Error> {
        let point = |story: &mut Self| Point { x: story.tenths(30), y: 0.0, z: story.tenths(30) };
        let (center, half_extents) = (point(self), [1.3, 0.2, 0.4].into());
        let turned = VolumeShape::Box(BoxShape { center, half_extents, yaw: self.tenths(9) });
        let round_one = CylinderShape { center: point(self), radius: 0.7, half_height: 1.0 };
        let corner = point(self);
        let points = [[0.0, 0.0], [2.1, 0.9], [0.0, 1.7], [0.8, 0.9]]
            .map(|[x, z]| corner + Point { x, y: 0.0, z })
            .to_vec();
        let mut draft = Draft::new(mesh);
        draft.add_obstacle(ObstacleOptions { shape: turned, padding: Some(0.3), area: None })?;
        let shape = VolumeShape::Cylinder(round_one);
        draft.add_obstacle(ObstacleOptions { shape, padding: None, area: Some(1.0) })?;
        if let [first, second, ..] = mesh.obstacles()?[..] {
            let prism = VolumeShape::Prism(PrismShape { points, min_y: 0.1, max_y: 1.0 });
            draft.set_obstacle(mesh, second.id, Some(prism))?;
            if round.is_multiple_of(2) {
                draft.set_obstacle(mesh, first.id, None)?;
            }
        }
        mesh.commit(draft)
    }

    fn tell_outlines(&mut self) -> Result<(), Error> {
        let corner = |story: &mut Self| Vertex { x: story.tenths(60), y: story.tenths(60) };
        let ring = |story: &mut Self, length| OutlineItem {
            shape: Outline::Ring((0..length).map(|_| corner(story)).collect()),
            area: None,
        };
        let ellipse = |story: &mut Self| {
            let Vertex { x, y } = corner(story);
            let bounds = ShapeBox { x, y, width: 9.1, height: 4.3, rotation: story.tenths(6) };
            OutlineItem { shape: Outline::Shape(Shape::Ellipse(bounds)), area: None }
        };
        for agent_radius in [0.0, 0.7] {
            let walkable = vec![ring(self, 9), ring(self, 9), ellipse(self)];
            let mut obstacles = vec![ring(self, 2), ellipse(self), ellipse(self), ring(self, 5)];
            obstacles[3].area = Some(1.0);
            let options = OutlineOptions { agent_radius, y: 0.0 };
            let baked = bake_outlines(&Outlines { walkable, obstacles }, &options)?;
            let (polygons, rings) = (&baked.polygons, &baked.polygons.rings);
            let ring = |index| rings.get(index).iter().map(|&vertex| vertex.into()).collect();
            let geometry = Geometry {
                vertices: polygons.vertices.iter().copied().flat_map(<[f64; 3]>::from).collect(),
                polygons: Some((0..rings.count()).map(ring).collect()),
                areas: Some(polygons.areas.iter().map(|&area| area.into()).collect()),
                ..Default::default()
            };
            self.note(NavMesh::from_geometry(&geometry, Some(baked.weld))?.to_bytes()?);
        }
        Ok(())
    }

    fn tell_navmesh(&mut self) -> Result<(), Error> {
        let plain = &QueryOptions::default();
        let mesh = &mut NavMesh::new(&NavMeshOptions { tile_size: 10.0, ..Default::default() })?;
        for tile in 0..9 {
            self.set_tile(mesh, tile)?;
        }
        for round in 0..ROUNDS {
            let tile = self.below(9) as u32;
            self.set_tile(mesh, tile)?;
            let (from, to) = (self.mesh_point(mesh)?, self.mesh_point(mesh)?);
            let link = LinkOptions { from, to, cost: Some(self.tenths(30)), ..Default::default() };
            if round >= ROUNDS / 2 {
                let mut draft = Draft::new(mesh);
                draft.add_link(mesh, &link)?;
                mesh.commit(draft)?;
            }
            if round >= ROUNDS / 3 {
                self.edit_obstacles(mesh, round)?;
            }
            if self.reloads {
                *mesh = NavMesh::from_bytes(&mesh.to_bytes()?)?;
            }
            let (start, goal) = (self.mesh_point(mesh)?, self.mesh_point(mesh)?);
            for &mode in PathMode::VARIANTS {
                let filter = NavFilter { costs: vec![[1.0, 2.3]], ..Default::default() };
                let options = QueryOptions { mode, filter, ..Default::default() };
                self.note_path(&mesh.find_path(start, goal, &options)?);
                let mut search = mesh.begin_path(goal, start, &options)?;
                while !search.step(mesh, 37.0)? {}
                self.note_path(&search.finish(mesh)?);
            }
            self.tell_area_costs(mesh, start, goal)?;
            let shortest = mesh.find_shortest_path(start, goal, plain)?;
            self.note_path(&shortest);
            self.note(shortest.polygons.iter().copied());
            let ray = mesh.raycast(start, goal, plain)?.unwrap();
            self.note_points(&[
                ray.point,
                mesh.move_along_surface(start, goal, plain)?.unwrap().point,
            ]);
            self.note(mesh.walls(start, 3.0, plain)?.iter().map(|wall| wall.distance));
            if shortest.cost.is_some() {
                self.walk(mesh, &shortest)?;
            }
        }
        self.note(mesh.to_bytes()?);
        let SurfaceGeometry { vertices, indices, polygons, areas, islands, walls } =
            mesh.surface_geometry(plain)?;
        let walls = walls.iter().map(|&value| f64::from(value as f32)).collect();
        for numbers in [vertices, indices, polygons, areas, islands, walls] {
            self.note(numbers);
        }
        Ok(())
    }
}

/// Which of 40 × 40 cells are blocked, and what they cost.
struct Floor((Vec<u8>, Vec<f64>));

impl Tiles for Floor {
    type Error = Error;

    fn is_walkable(&mut self, cell: GridCell) -> Result<bool, Error> {
        Ok(self.0.0[(cell.row * 40.0 + cell.col) as usize] == 0)
    }

    fn has_costs(&self) -> bool {
        true
    }

    fn cost(&mut self, cell: GridCell) -> Result<f64, Error> {
        Ok(self.0.1[(cell.row * 40.0 + cell.col) as usize])
    }
}

#[test]
fn the_scenario_gives_the_pinned_hash_with_and_without_reloads() -> Result<(), Error> {
    for reloads in [false, true] {
        let mut story = Story { seed: 1, hash: 0x811c_9dc5, reloads };
        for &diagonal in DiagonalPolicy::VARIANTS {
            story.tell_grid(diagonal, 1)?;
            story.tell_grid(diagonal, 9)?;
            story.tell_rules(diagonal)?;
            story.tell_planet(diagonal)?;
        }
        story.tell_graph()?;
        story.tell_tilemap()?;
        story.tell_navmesh()?;
        story.tell_outlines()?;
        story.tell_levels()?;
        story.tell_crowds()?;
        story.tell_maps()?;
        assert_eq!(format!("{:08x}", story.hash), include_str!("../fixtures/scenario.hash").trim());
    }
    Ok(())
}
