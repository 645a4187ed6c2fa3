//! The mesh and its caches.
//!
//! The tiles, obstacles and off-mesh connections are the mesh, and are what a save holds. The graph
//! that searches run on, and the islands and HPA* hierarchies over that, are derived from them.

use super::edit_log::EditLog;
use super::options::Filter;
use crate::base::error::{Result, error};
use crate::base::lru::{HeapBytes, Lru};
use crate::base::memory::{AllocResult, Growable};
use crate::hierarchy::{Cluster, Hierarchy};
use crate::navmesh::graph::{Graph, View};
use crate::navmesh::islands::{IslandCache, Reach};
use crate::navmesh::mesh::{
    Geometry, NavMeshOptions, OffMeshConnection, PolyMesh, PolygonSoup, TileKey, Tiles, Tiling,
    check_weld,
};
use crate::search::Versioned;
use std::sync::atomic::{AtomicU64, Ordering};

static NEXT_INSTANCE_ID: AtomicU64 = AtomicU64::new(0);

pub struct NavMesh {
    pub(super) tiles: Tiles,
    /// By rising id.
    pub(super) connections: Vec<OffMeshConnection>,
    /// Obstacles take their ids from this too, so that a save without any still knows which are used.
    pub(super) next_link_id: f64,
    pub(super) revision: f64,
    /// Differs between any two meshes, even copies.
    instance_id: u64,
    /// Missing only after memory ran out in a commit.
    pub(super) graph: Option<Graph>,
    pub(super) hierarchies: Lru<(Filter, Hierarchy)>,
    islands: IslandCache,
    pub(super) edits: EditLog,
    /// Each tile's key, with the area of it and of all before it. Empty until a point is drawn.
    pub(super) tile_areas: Vec<(TileKey, f64)>,
}

impl HeapBytes for (Filter, Hierarchy) {
    fn heap_bytes(&self) -> usize {
        self.1.heap_bytes()
    }
}

impl Versioned for NavMesh {
    fn generation(&self) -> f64 {
        self.revision
    }

    fn check_generation(&self, generation: f64) -> Result<()> {
        self.check_revision(generation)
    }

    /// A mesh that was saved and loaded numbers its nodes anew.
    fn instance_id(&self) -> u64 {
        self.instance_id
    }
}

impl NavMesh {
    /// An empty tiled world.
    pub fn new(options: &NavMeshOptions) -> Result<Self> {
        Self::with_tiles(Tiles::new(Some(Tiling::new(options)?))).with_graph()
    }

    /// A mesh in one piece.
    pub fn from_geometry(geometry: &Geometry, weld: Option<f64>) -> Result<Self> {
        let weld = weld.map(check_weld).transpose()?;
        let mut tiles = Tiles::new(None);
        tiles.insert((0, 0), 0.0, PolyMesh::new(PolygonSoup::new(geometry)?, weld)?);
        Self::with_tiles(tiles).with_graph()
    }

    pub(super) fn with_tiles(tiles: Tiles) -> Self {
        Self {
            tiles,
            connections: Vec::new(),
            next_link_id: 0.0,
            revision: 0.0,
            instance_id: NEXT_INSTANCE_ID.fetch_add(1, Ordering::Relaxed),
            graph: None,
            hierarchies: Lru::default(),
            islands: IslandCache::default(),
            edits: EditLog::default(),
            tile_areas: Vec::new(),
        }
    }

    pub(super) fn with_graph(mut self) -> Result<Self> {
        self.graph = Some(Graph::new(&mut self.tiles, &mut self.connections)?);
        Ok(self)
    }

    pub fn revision(&self) -> f64 {
        self.revision
    }

    pub fn check_revision(&self, revision: f64) -> Result<()> {
        if revision == self.revision {
            return Ok(());
        }
        Err(error!(
            Stale,
            "This search or path is from before the mesh's last commit. Search again."
        ))
    }

    /// The memory that this mesh holds, with all that it has cached.
    pub fn heap_bytes(&self) -> usize {
        let caches = self.hierarchies.heap_bytes()
            + self.islands.heap_bytes()
            + self.tile_areas.heap_bytes();
        let derived = self.graph.as_ref().map_or(0, Graph::heap_bytes) + caches;
        size_of::<Self>() + self.tiles.heap_bytes() + self.connections.heap_bytes() + derived
    }

    /// Tells the caches which clusters a commit has changed, in any order and with repeats, and
    /// which tiles it has set or removed.
    pub(super) fn note_commit(&mut self, dirty: &[Cluster], cleared: &[TileKey]) {
        if !cleared.is_empty() {
            self.tile_areas.clear();
        }
        if self.graph.as_ref().is_none_or(|graph| self.islands.invalidate(graph, dirty).is_err()) {
            self.islands.clear();
        }
    }

    /// Drops the graph and all that was derived from it. The next query builds them anew.
    pub(super) fn drop_caches(&mut self) {
        self.graph = None;
        self.hierarchies.clear();
        self.islands.clear();
        self.tile_areas.clear();
    }

    /// What an algorithm is given in place of the mesh. It rebuilds the graph if that was dropped.
    pub(super) fn view<'a>(&'a mut self, filter: &'a Filter) -> AllocResult<View<'a>> {
        Ok(self.view_and_hierarchies(filter)?.0)
    }

    /// The same with this filter's HPA* hierarchy, from an LRU cache.
    pub(super) fn view_with_hierarchy<'a>(
        &'a mut self,
        filter: &'a Filter,
    ) -> AllocResult<(View<'a>, &'a mut Hierarchy)> {
        let (view, hierarchies) = self.view_and_hierarchies(filter)?;
        let build = || Ok((filter.clone(), Hierarchy::new(view.graph.clusters.entries.len())?));
        let (_, hierarchy) = hierarchies.get_or_build(|(known, _)| known == filter, build)?;
        Ok((view, hierarchy))
    }

    /// Runs a job with this filter's islands, from an LRU cache.
    pub(super) fn with_islands<T>(
        &mut self,
        filter: &Filter,
        job: impl FnOnce(&mut Reach) -> AllocResult<T>,
    ) -> AllocResult<T> {
        let graph = match &mut self.graph {
            Some(graph) => graph,
            none => none.insert(Graph::new(&mut self.tiles, &mut self.connections)?),
        };
        let view = View { tiles: &self.tiles, graph, filter };
        let islands = self.islands.get(filter.excluded)?;
        job(&mut Reach::new(view, islands, &self.connections)).inspect_err(|_| self.islands.clear())
    }

    fn view_and_hierarchies<'a>(
        &'a mut self,
        filter: &'a Filter,
    ) -> AllocResult<(View<'a>, &'a mut Lru<(Filter, Hierarchy)>)> {
        let graph = match &mut self.graph {
            Some(graph) => graph,
            none => none.insert(Graph::new(&mut self.tiles, &mut self.connections)?),
        };
        Ok((View { tiles: &self.tiles, graph, filter }, &mut self.hierarchies))
    }
}
