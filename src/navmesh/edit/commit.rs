//! Atomic edits. A [`Draft`] checks each edit as it is made, and the mesh sees none until the
//! commit.

use crate::base::check::{self, MAX_SAFE_INTEGER};
use crate::base::error::{Result, error};
use crate::base::memory::{self, AllocResult, Growable, OutOfMemory};
use crate::base::sort::sort_and_dedup;
use crate::geometry::{Bounds, VolumeShape};
use crate::navmesh::graph::{Graph, Pending, View, WALL};
use crate::navmesh::mesh::{
    Cuts, FIRST_PIECE_ID, Geometry, LinkOptions, Obstacle, ObstacleInfo, ObstacleOptions,
    OffMeshConnection, PolygonSoup, SnapResult, SortedMap, TileKey, Tiles, Tiling, check_key,
    id_key, key_order, place_of, stale_polygon,
};
use crate::navmesh::nav_mesh::NavMesh;
use crate::navmesh::options::Filter;

pub struct Draft {
    /// The tiles that are replaced or removed.
    cleared: SortedMap<TileKey>,
    /// The tiles that are set, which have no ids yet, and the obstacles that are added or moved.
    tiles: Tiles,
    areas: Vec<(f64, u8)>,
    added_connections: Vec<OffMeshConnection>,
    /// Their ids.
    removed_connections: SortedMap<u64>,
    /// The ids of those that are moved or removed.
    cleared_obstacles: SortedMap<u64>,
    next_link_id: f64,
}

fn require_tiling(mesh: &NavMesh) -> Result<Tiling> {
    mesh.tiles.tiling.ok_or_else(|| {
        error!(
            InvalidInput,
            "This mesh is in one piece. Make a tiled one with new NavMesh({ tileSize })."
        )
    })
}

impl Draft {
    pub fn new(mesh: &NavMesh) -> Self {
        Self {
            cleared: SortedMap::default(),
            tiles: Tiles::new(mesh.tiles.tiling),
            areas: Vec::new(),
            added_connections: Vec::new(),
            removed_connections: SortedMap::default(),
            cleared_obstacles: SortedMap::default(),
            next_link_id: mesh.next_link_id,
        }
    }

    fn clears(&self, key: TileKey) -> bool {
        self.cleared.get(key_order(key)).is_some()
    }

    pub fn set_tile(&mut self, mesh: &NavMesh, x: f64, z: f64, geometry: &Geometry) -> Result<()> {
        let (tiling, key) = (require_tiling(mesh)?, check_key(x, z)?);
        let poly_mesh = tiling.fit(key, PolygonSoup::new(geometry)?, None)?;
        self.tiles.make_room(1)?;
        self.remove_tile(mesh, x, z)?;
        self.tiles.insert(key, 0.0, poly_mesh);
        Ok(())
    }

    pub fn remove_tile(&mut self, mesh: &NavMesh, x: f64, z: f64) -> Result<()> {
        require_tiling(mesh)?;
        let key = check_key(x, z)?;
        if !self.clears(key) {
            self.cleared.make_room(1)?;
            self.cleared.insert(key_order(key), key);
        }
        self.tiles.remove(key);
        Ok(())
    }

    /// For a piece, it sets the area of the polygon that was cut.
    pub fn set_area(&mut self, mesh: &NavMesh, polygon: f64, area: f64) -> Result<()> {
        let (tile, number) = match &mesh.graph {
            Some(graph) => {
                View { tiles: &mesh.tiles, graph, filter: &Filter::OPEN }.require(polygon)?
            }
            None if polygon >= FIRST_PIECE_ID => return Err(OutOfMemory.into()),
            None => mesh.tiles.require(polygon)?,
        };
        if self.clears(tile.key) {
            return Err(stale_polygon(polygon));
        }
        Ok(self.areas.try_push((tile.first_id + number as f64, check::area("area", area)?))?)
    }

    /// Returns the link's id.
    pub fn add_link(&mut self, mesh: &NavMesh, options: &LinkOptions) -> Result<f64> {
        let connection = OffMeshConnection::new(self.next_link_id, options)?;
        for (end, name) in ["from", "to"].into_iter().enumerate() {
            let bounds = connection.bounds(end);
            let kept = mesh.tiles.near(&bounds).filter(|tile| !self.clears(tile.key));
            let near: Vec<_> = kept.chain(self.tiles.near(&bounds)).collect();
            // An end under an obstacle is accepted, and comes into use when that goes.
            let near = (&near[..], &Cuts::default());
            if let SnapResult::OffMesh = connection.snap_end(end, mesh.tiles.tiling.as_ref(), near)
            {
                return Err(error!(
                    InvalidInput,
                    "The link's ",
                    name,
                    " has no polygon within its radius of ",
                    connection.radius,
                    ". Move it onto the mesh, or raise the radius."
                ));
            }
        }
        self.added_connections.try_push(connection)?;
        self.next_link_id += 1.0;
        Ok(connection.id)
    }

    pub fn remove_link(&mut self, mesh: &NavMesh, id: f64) -> Result<()> {
        let id = check::integer("A link id", id, 0.0, MAX_SAFE_INTEGER)?;
        if id >= self.next_link_id || mesh.tiles.obstacles.get(id_key(id)).is_some() {
            return Err(error!(InvalidInput, "There is no link ", id, "."));
        }
        let exists = place_of(&mesh.connections, id).or(place_of(&self.added_connections, id));
        let key = u128::from(id as u64);
        if exists.is_some() && self.removed_connections.get(key).is_none() {
            self.removed_connections.make_room(1)?;
            self.removed_connections.insert(key, id as u64);
            return Ok(());
        }
        Err(error!(Stale, "Link ", id, " has already been removed."))
    }

    /// Returns the obstacle's id.
    pub fn add_obstacle(&mut self, options: ObstacleOptions) -> Result<f64> {
        let id = self.next_link_id;
        let obstacle = Obstacle::new(id, options)?;
        self.tiles.obstacles.make_room(1)?;
        self.tiles.insert_obstacle(obstacle);
        self.next_link_id += 1.0;
        Ok(id)
    }

    /// Gives an obstacle another shape, or with none, removes it.
    pub fn set_obstacle(
        &mut self,
        mesh: &NavMesh,
        id: f64,
        shape: Option<VolumeShape>,
    ) -> Result<()> {
        let id = check::integer("An obstacle id", id, 0.0, MAX_SAFE_INTEGER)?;
        let key = id_key(id);
        let kept =
            mesh.tiles.obstacles.get(key).filter(|_| self.cleared_obstacles.get(key).is_none());
        let Some(&ObstacleInfo { padding, area, .. }) =
            self.tiles.obstacles.get(key).or(kept).map(|obstacle| &obstacle.info)
        else {
            if id >= self.next_link_id || place_of(&mesh.connections, id).is_some() {
                return Err(error!(InvalidInput, "There is no obstacle ", id, "."));
            }
            return Err(error!(Stale, "Obstacle ", id, " has already been removed."));
        };
        let (padding, area) = (Some(padding), area.map(f64::from));
        let moved = shape.map(|shape| Obstacle::new(id, ObstacleOptions { shape, padding, area }));
        let moved = moved.transpose()?;
        self.tiles.obstacles.make_room(1)?;
        if kept.is_some() {
            self.cleared_obstacles.make_room(1)?;
            self.cleared_obstacles.insert(key, id as u64);
        }
        self.tiles.remove_obstacle(id as u64);
        moved.into_iter().for_each(|obstacle| self.tiles.insert_obstacle(obstacle));
        Ok(())
    }
}

impl NavMesh {
    /// Returns the revision.
    pub fn commit(&mut self, mut draft: Draft) -> Result<f64> {
        let new_ids: f64 = draft.tiles.all.iter().map(|tile| tile.poly_mesh.count() as f64).sum();
        if self.revision.max(self.tiles.next_id + new_ids).max(draft.next_link_id)
            >= MAX_SAFE_INTEGER
        {
            return Err(error!(
                LimitReached,
                "The mesh's revisions or ids are used up. Make a new mesh."
            ));
        }
        self.tiles.make_room(draft.tiles.all.len())?;
        self.tiles.obstacles.make_room(draft.tiles.obstacles.len())?;
        self.connections.make_room(draft.added_connections.len())?;
        let mut cleared = memory::with_capacity(draft.cleared.len())?;
        cleared.extend(&draft.cleared);
        let mut pending =
            Pending { connections: self.stale_connections(&draft)?, polygons: Vec::new() };

        // Nothing below can fail.
        self.revision += 1.0;
        self.edits.begin_commit(self.revision);
        let new_link_ids = self.next_link_id as u64..draft.next_link_id as u64;
        self.next_link_id = draft.next_link_id;
        draft.areas.iter().for_each(|&(polygon, area)| self.set_area(polygon, area, &mut pending));
        self.update_graph(&mut |graph, tiles, connections| {
            let mut changed = Vec::new();
            for &id in &pending.connections {
                if let Some(place) = place_of(connections, id as f64) {
                    graph.detach(&mut connections[place], &mut changed)?;
                }
            }
            graph.refresh_links(changed)?;
            // Tiles are stitched by whole polygons, which are then cut again with the rest.
            let others = std::mem::take(&mut pending.polygons);
            cleared.iter().try_for_each(|&key| graph.note_around(tiles, key, &mut pending))?;
            graph.recut(tiles, connections, &mut pending, true)?;
            others.into_iter().try_for_each(|id| pending.polygons.try_push(id))
        });
        self.connections.extend(draft.added_connections);
        remove_connections(&mut self.connections, &draft.removed_connections);
        let obstacles = std::mem::take(&mut draft.tiles.obstacles);
        self.replace_tiles(&cleared, draft.tiles, &mut pending);
        self.replace_obstacles(&draft.cleared_obstacles, obstacles, &mut pending);
        self.update_graph(&mut |graph, tiles, connections| {
            graph.recut(tiles, connections, &mut pending, false)?;
            sort_and_dedup(&mut pending.connections);
            let mut changed = Vec::new();
            for id in pending.connections.iter().copied().chain(new_link_ids.clone()) {
                if let Some(place) = place_of(connections, id as f64) {
                    graph.attach(tiles, &mut connections[place], &mut changed)?;
                }
            }
            graph.refresh_links(changed)
        });
        if let Some(graph) = &mut self.graph {
            let dirty = std::mem::take(&mut graph.dirty_clusters);
            self.note_commit(&dirty, &cleared);
            if let Some(graph) = &mut self.graph {
                graph.dirty_clusters = dirty;
            }
        }
        if self
            .graph
            .as_mut()
            .is_none_or(|graph| graph.flush_dirty_clusters(&mut self.hierarchies).is_err())
        {
            self.drop_caches();
        }
        Ok(self.revision)
    }

    /// The rising ids of the connections that a draft removes, or whose ends it could move.
    fn stale_connections(&self, draft: &Draft) -> AllocResult<Vec<u64>> {
        let mut ids = memory::with_capacity(draft.removed_connections.len())?;
        ids.extend(draft.removed_connections.iter().filter(|&&id| id < self.next_link_id as u64));
        if let (Some(graph), Some(tiling)) = (&self.graph, self.tiles.tiling) {
            let mut squares = draft.cleared.iter().map(|&key| tiling.square(key));
            squares.try_for_each(|square| {
                // A link with a wide radius is listed by many squares.
                if ids.len() > 2 * self.connections.len() {
                    sort_and_dedup(&mut ids);
                }
                graph.list_connections_near(square, &mut ids)
            })?;
        }
        sort_and_dedup(&mut ids);
        Ok(ids)
    }

    fn set_area(&mut self, polygon: f64, area: u8, pending: &mut Pending) {
        let found = self.tiles.find(polygon).map(|(tile, number)| (tile.key, number));
        let Some((tile, number)) =
            found.and_then(|(key, number)| Some((self.tiles.get_mut(key)?, number)))
        else {
            return;
        };
        tile.poly_mesh.soup.areas[number] = area;
        self.edits.record(self.revision, tile.poly_mesh.bounds[number]);
        if let Some(&poly) = tile.polys.get(number).filter(|&&poly| poly != WALL) {
            self.update_graph(&mut |graph, tiles, _| match tiles.find(polygon) {
                Some((tile, _)) if graph.is_cut(poly) => {
                    graph.note_polygon(tile, number, &Bounds::ALL, pending)
                }
                _ => graph.set_area(poly, area),
            });
        }
    }

    fn replace_tiles(&mut self, cleared: &[TileKey], added: Tiles, pending: &mut Pending) {
        for &key in cleared.iter().rev() {
            if let Some(tiling) = &self.tiles.tiling {
                self.edits.record(self.revision, tiling.square(key));
            }
            if let Some(tile) = self.tiles.remove(key) {
                self.update_graph(&mut |graph, tiles, _| graph.remove_tile(tiles, &tile));
            }
        }
        for tile in added.all.into_values() {
            self.tiles.insert(tile.key, self.tiles.next_id, tile.poly_mesh);
            self.update_graph(&mut |graph, tiles, _| {
                graph.add_tile(tiles, tile.key)?;
                tiles.get(tile.key).map_or(Ok(()), |tile| graph.note_tile(tile, pending))
            });
        }
    }

    fn replace_obstacles(
        &mut self,
        cleared: &SortedMap<u64>,
        added: SortedMap<Obstacle>,
        pending: &mut Pending,
    ) {
        for &id in cleared {
            if let Some(gone) = self.tiles.remove_obstacle(id) {
                self.edits.record(self.revision, gone.bounds);
                self.update_graph(&mut |graph, tiles, _| {
                    graph.note_obstacle(tiles, &gone, false, pending)
                });
            }
        }
        for new in added.into_values() {
            self.edits.record(self.revision, new.bounds);
            self.update_graph(&mut |graph, tiles, _| {
                graph.note_obstacle(tiles, &new, true, pending)
            });
            self.tiles.insert_obstacle(new);
        }
    }

    /// If memory runs out the graph is dropped, and the next query builds it anew.
    fn update_graph(&mut self, change: &mut GraphChange) {
        if let Some(graph) = &mut self.graph
            && change(graph, &mut self.tiles, &mut self.connections).is_err()
        {
            self.graph = None;
        }
    }
}

type GraphChange<'a> =
    dyn FnMut(&mut Graph, &mut Tiles, &mut [OffMeshConnection]) -> AllocResult + 'a;

/// Moves each run of the connections that stay once, and none before the first that goes.
fn remove_connections(connections: &mut Vec<OffMeshConnection>, ids: &SortedMap<u64>) {
    let (mut removed, mut run) = (0, 0);
    for id in ids.iter().map(|&id| id as f64).chain([f64::INFINITY]) {
        let end = run + connections[run..].partition_point(|connection| connection.id < id);
        if removed > 0 {
            connections.copy_within(run..end, run - removed);
        }
        (removed, run) = (removed + 1, end + 1);
    }
    connections.truncate(connections.len() - ids.len());
}
