//! The crowds of the story.

use super::{ROUNDS, Story};
use wayfinder::base::error::Error;
use wayfinder::cells::*;
use wayfinder::crowd::{Crowd, CrowdAgentOptions, CrowdOptions, Ground};
use wayfinder::grid::*;
use wayfinder::navmesh::{NavMesh, NavMeshOptions, Point};

impl Story {
    fn tell_crowd<G: Ground>(
        &mut self,
        map: &mut G,
        place: fn(&mut Self, &mut G) -> Result<Point, Error>,
        edit: fn(&mut Self, &mut G, u32) -> Result<f64, Error>,
        copy: fn(&mut G) -> Result<G, Error>,
    ) -> Result<(), Error> {
        let mut crowd = Crowd::new(map, &CrowdOptions::default())?;
        for id in 0..90 {
            let position = place(self, map)?;
            let agent = CrowdAgentOptions {
                radius: Some(0.2 + f64::from(id % 3) / 7.0),
                max_speed: Some(2.0 + self.tenths(3)),
                pushable: Some(id % 9 > 0),
                ..Default::default()
            };
            crowd.add(map, position, &agent)?;
        }
        for round in 0..ROUNDS / 2 {
            let group: Vec<_> = (0..30).map(|_| self.below(90)).collect();
            crowd.set_target::<G>(&group, place(self, map)?)?;
            for _ in 0..20 {
                crowd.set_target::<G>(&[self.below(90)], place(self, map)?)?;
            }
            edit(self, map, round)?;
            if self.reloads {
                let bytes = Some(crowd.to_bytes(Some(&mut *map))?);
                *map = copy(map)?;
                crowd = Crowd::new(map, &CrowdOptions { bytes, max_plans: None })?;
            }
            for _ in 0..40 {
                let events = crowd.update(map, 0.01 + self.tenths(1) / 9.0)?;
                self.note(events.iter().map(|event| event.id));
            }
            self.note(crowd.positions().flatten());
        }
        self.note(crowd.to_bytes(Some(map))?);
        Ok(())
    }

    fn crowd_cell(&mut self) -> Cell {
        Cell { x: self.below(30), z: self.below(20) }
    }

    pub(super) fn tell_crowds(&mut self) -> Result<(), Error> {
        let size = WayfinderOptions {
            width: 30.0,
            height: 20.0,
            cell_size: Some(1.1),
            ..Default::default()
        };
        let grid = &mut Grid::new(&size)?;
        let (blocked, costs) = self.terrain(30 * 20, 3);
        grid.set_terrain(&TerrainPatch {
            blocked: Some(blocked),
            costs: Some(costs),
            ..Default::default()
        })?;
        self.tell_crowd(
            grid,
            |story, grid| {
                let Cell { x, z } =
                    grid.nearest_open(story.crowd_cell(), &Default::default())?.unwrap();
                Ok(Point { x: (x + 0.5) * 1.1, y: 0.0, z: (z + 0.5) * 1.1 })
            },
            |story, grid, _| {
                grid.set_cell(
                    story.crowd_cell(),
                    CellPatch { blocked: Some(true), cost: None, area: None },
                )?;
                let [from, to] = [story.crowd_cell(), story.crowd_cell()];
                grid.add_link(&GridLinkOptions { from, to, cost: 1.0, two_way: false, kind: 0.0 })
            },
            |grid| Grid::from_bytes(&grid.to_bytes()?),
        )?;

        let mesh = &mut NavMesh::new(&NavMeshOptions { tile_size: 10.0, ..Default::default() })?;
        for tile in [0, 1, 3, 4] {
            self.set_tile(mesh, tile)?;
        }
        self.tell_crowd(mesh, Self::mesh_point, Self::edit_obstacles, |mesh| {
            NavMesh::from_bytes(&mesh.to_bytes()?)
        })
    }
}
