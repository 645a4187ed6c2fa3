//! A search that is spread over many calls. It owns its queue and stores, so any number can be live.

use super::Path;
use super::request::{Outcome, Request};
use crate::base::check;
use crate::base::error::Result;
use crate::navmesh::options::Settings;
use crate::navmesh::{NavMesh, Point, QueryOptions};
use crate::search::{Heap, Paged, Search, Store};

pub struct PathSearch {
    ends: [Point; 2],
    settings: Settings,
    /// `None` if an end is off the mesh.
    request: Option<Request>,
    search: Search<Heap, Paged>,
    marks: Paged,
    revision: f64,
    /// That of the mesh whose nodes the search holds. `None` while it has to begin again.
    serial: Option<u64>,
    /// The one step that would take a new search to where this one is, or 0 if it has taken none.
    pub replay_budget: u32,
}

impl PathSearch {
    pub fn new(
        mesh: &mut NavMesh,
        start: Point,
        goal: Point,
        options: &QueryOptions,
    ) -> Result<Self> {
        let (request, search, marks, serial) = Default::default();
        let (ends, settings, revision) = ([start, goal], Settings::new(options)?, mesh.revision);
        let mut sliced =
            Self { ends, settings, request, search, marks, revision, serial, replay_budget: 0 };
        sliced.resume(mesh)?;
        Ok(sliced)
    }

    /// A mesh that was saved and loaded numbers its nodes anew, so the search is replayed on it.
    fn resume(&mut self, mesh: &mut NavMesh) -> Result<()> {
        mesh.check_revision(self.revision)?;
        if self.serial == Some(mesh.serial) {
            return Ok(());
        }
        self.serial = None;
        self.request =
            mesh.snap_ends(self.ends[0], self.ends[1], &self.settings)?.map(Request::new);
        if let Some(request) = &mut self.request {
            request.begin(mesh, &self.settings, &mut self.search, &mut self.marks)?;
        }
        self.advance(mesh, self.replay_budget).map(drop)
    }

    fn advance(&mut self, mesh: &mut NavMesh, budget: u32) -> Result<bool> {
        // If memory runs out in the middle of an expansion, only a fresh start is sound.
        self.serial = None;
        let is_over = match &mut self.request {
            Some(request) => {
                request.step(mesh, &self.settings, (&mut self.search, &mut self.marks), budget)?
            }
            None => true,
        };
        (self.serial, self.replay_budget) = (Some(mesh.serial), self.search.visited());
        Ok(is_over)
    }

    /// Expands up to `max_nodes` more nodes, and says whether the search is over.
    pub fn step(&mut self, mesh: &mut NavMesh, max_nodes: f64) -> Result<bool> {
        self.resume(mesh)?;
        self.advance(mesh, check::integer("maxNodes", max_nodes, 1.0, f64::INFINITY)? as u32)
    }

    /// The result so far. The search can go on afterwards.
    pub fn finish(&mut self, mesh: &mut NavMesh) -> Result<Path> {
        self.resume(mesh)?;
        let outcome = match &self.request {
            Some(request) => request.outcome(&mesh.view(&self.settings.filter)?, &self.search)?,
            None => Outcome::OFF_MESH,
        };
        Ok(mesh.present(outcome, &self.settings)?)
    }

    pub fn heap_bytes(&self) -> usize {
        let request = self.request.as_ref().map_or(0, Request::heap_bytes);
        size_of::<Self>() + self.search.heap_bytes() + self.marks.heap_bytes() + request
    }
}
