//! The planet's islands: those of each face, joined by union-find over the steps across the seams.
//!
//! Invariant: the faces' islands are kept up through edits, and are joined afresh after any.

use super::PlanetCell;
use super::cube::{FACES, FaceCell};
use super::graph::PlanetGraph;
use crate::base::bits::ones;
use crate::base::lru::HeapBytes;
use crate::base::memory::{self, AllocResult, Growable};
use crate::base::sort::sort_by_key;
use crate::base::union_find::UnionFind;
use crate::cells::{
    CellGraph, Connections, DiagonalPolicy, Island, Islands, Layout, Position, border,
};
use crate::queries::CellIslands;
use crate::search::Node;
use tsify::Tsify;

/// Cells that are connected within one face.
#[derive(Clone, Debug, PartialEq, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct FaceIsland {
    /// The lowest index among its cells, which is what `faceIslandAt` gives for any of them.
    pub id: u32,
    /// From 0 to 5.
    pub face: u32,
    /// How many cells it has.
    pub cell_count: u32,
}

/// Two islands that touch across a seam.
#[derive(Clone, Debug, PartialEq, Tsify)]
pub struct IslandLink {
    /// The lower of the two ids.
    pub a: u32,
    /// The higher of the two ids.
    pub b: u32,
    /// Every legal step from `a` to `b`.
    #[tsify(type = "[PlanetCell, PlanetCell][]")]
    pub crossings: Vec<[PlanetCell; 2]>,
}

/// The islands of all faces, by rising id, and the links between them, by rising `a` and `b`.
#[derive(Clone, Debug, PartialEq, Tsify)]
pub struct IslandGraph {
    /// Those of every face.
    pub islands: Vec<FaceIsland>,
    /// One for each pair of islands that touch.
    pub links: Vec<IslandLink>,
}

pub struct PlanetIslands {
    on_faces: Islands,
    /// For each island of a face, where it stands in `wholes`. `None` after an edit.
    labels: Option<Vec<u32>>,
    /// The islands of the whole planet.
    wholes: Vec<Island>,
}

impl PlanetIslands {
    pub fn new(layout: Layout, policy: DiagonalPolicy) -> Self {
        Self { on_faces: Islands::new(layout, policy), labels: None, wholes: Vec::new() }
    }

    /// The islands of each face, brought up to date.
    pub fn on_faces(&mut self, graph: &PlanetGraph) -> AllocResult<&Islands> {
        self.on_faces.refresh(Connections::among(graph.open))?;
        Ok(&self.on_faces)
    }

    /// Brings the islands of the whole planet up to date.
    pub fn refresh(&mut self, graph: &PlanetGraph) -> AllocResult {
        if self.labels.is_none() {
            let on_faces = self.on_faces(graph)?;
            let mut sets = UnionFind::new(on_faces.all().len() as u32)?;
            each_crossing(graph, |from, to| {
                sets.union(on_faces.number_at(from), on_faces.number_at(to));
                Ok(())
            })?;
            let labels = sets.into_labels();
            self.wholes = Island::merged(on_faces.all().iter(), &labels)?;
            self.labels = Some(labels);
        }
        Ok(())
    }

    /// The planet-wide island of an open cell, after a refresh.
    pub fn at(&self, node: Node) -> Island {
        let labels = self.labels.as_deref().unwrap_or_default();
        self.wholes[labels[self.on_faces.number_at(node) as usize] as usize]
    }

    /// What a refresh would cost now, in expanded nodes.
    pub fn pending_work(&self, face_size: u32) -> u32 {
        let seam_cells = 20 * face_size;
        if self.labels.is_some() { 0 } else { self.on_faces.pending_work() + seam_cells }
    }

    pub fn island_graph(&mut self, graph: &PlanetGraph) -> AllocResult<IslandGraph> {
        let on_faces = self.on_faces(graph)?;
        let cube = graph.cube;
        let mut islands = memory::collected(on_faces.all().iter().map(|island| FaceIsland {
            id: cube.layout.index(island.lowest),
            face: cube.face_cell(island.lowest).face as u32,
            cell_count: island.size,
        }))?;
        sort_by_key(&mut islands, |island| island.id);

        let id_at = |node| cube.layout.index(on_faces.at(node).lowest);
        let mut steps = Vec::new();
        each_crossing(graph, |from, to| steps.try_push([id_at(from), id_at(to), from, to]))?;
        sort_by_key(&mut steps, |&step| step);
        let mut links = Vec::new();
        for link in steps.chunk_by(|one, next| one[..2] == next[..2]) {
            let cells =
                |&[.., from, to]: &[u32; 4]| [from, to].map(|node| cube.face_cell(node).into());
            let crossings = memory::collected(link.iter().map(cells))?;
            links.try_push(IslandLink { a: link[0][0], b: link[0][1], crossings })?;
        }
        Ok(IslandGraph { islands, links })
    }
}

impl CellIslands for PlanetIslands {
    fn invalidate(&mut self, cell: Position) {
        self.on_faces.invalidate(cell);
        self.labels = None;
    }
}

impl HeapBytes for PlanetIslands {
    fn heap_bytes(&self) -> usize {
        let labels = self.labels.as_ref().map_or(0, Growable::heap_bytes);
        self.on_faces.heap_bytes() + labels + self.wholes.heap_bytes()
    }
}

/// Calls `visit` with each legal step from a face to a higher one.
fn each_crossing(
    graph: &PlanetGraph,
    mut visit: impl FnMut(Node, Node) -> AllocResult,
) -> AllocResult {
    let cube = &graph.cube;
    for face in 0..FACES - 1 {
        for at in border(Position { x: cube.side - 1, z: cube.side - 1 }) {
            let from = cube.node(FaceCell { face, at });
            let directions = ones(graph.leaving(from).into());
            let entered = directions.filter_map(|direction| graph.neighbour(from, direction));
            for to in entered.filter(|&to| cube.face_cell(to).face > face) {
                visit(from, to)?;
            }
        }
    }
    Ok(())
}
