//! Islands: the connected components of the open cells, kept up through edits.
//!
//! Each chunk is labelled on its own, and union-find joins the chunks' regions as a small graph. So an
//! edit relabels one chunk, and joins that graph again.
//!
//! Invariant: no route leads from one island to another. Every cell of an island can reach every other
//! only if the map's steps are symmetric.

use super::island_chunk::{Chunk, Connections, Island, RegionEdge, SIDE};
use super::{DiagonalPolicy, Layout, Position, Rect};
use crate::base::memory::{self, AllocResult, Growable};
use crate::base::union_find::UnionFind;
use crate::search::Node;

/// Labelling a chunk takes about as long as expanding this many nodes.
const WORK_PER_CHUNK: u32 = 200;

const CHUNKS_PER_PART: u32 = 16;

/// The steps out of a chunk that it keeps edges for. Islands ignore direction, so the other
/// four are some other chunk's.
const FORWARD_STEPS: [(i32, i32); 4] = [(1, 0), (0, 1), (1, 1), (-1, 1)];

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Need {
    Nothing,
    Edges,
    LabelsAndEdges,
}

pub struct Islands {
    layout: Layout,
    /// A diagonal step that cuts no corner joins nothing that straight steps do not.
    joins_diagonally: bool,
    columns: u32,
    /// Both are empty until the first refresh.
    chunks: Vec<Chunk>,
    needs: Vec<Need>,
    stale_chunks: u32,
    chunk_bytes: usize,
    /// For each chunk, the number of its first region among all regions.
    first_regions: Vec<u32>,
    island_of_region: Vec<u32>,
    islands: Vec<Island>,
}

impl Islands {
    pub fn new(layout: Layout, policy: DiagonalPolicy) -> Self {
        let columns = layout.width.div_ceil(SIDE);
        Self {
            layout,
            joins_diagonally: policy == DiagonalPolicy::Always,
            columns,
            chunks: Vec::new(),
            needs: Vec::new(),
            stale_chunks: columns * layout.height.div_ceil(SIDE),
            chunk_bytes: 0,
            first_regions: Vec::new(),
            island_of_region: Vec::new(),
            islands: Vec::new(),
        }
    }

    /// The island of an open cell.
    pub fn at(&self, node: Node) -> Island {
        self.islands[self.number_at(node) as usize]
    }

    /// Where the island of an open cell stands among [`all`](Self::all).
    pub fn number_at(&self, node: Node) -> u32 {
        self.island_of_region[self.region_at(node) as usize]
    }

    fn region_at(&self, node: Node) -> u32 {
        let cell = self.layout.position(node);
        let chunk = self.chunk_of(cell);
        self.first_regions[chunk] + u32::from(self.chunks[chunk].region_at(cell))
    }

    pub fn all(&self) -> &[Island] {
        &self.islands
    }

    /// Whether an island has any cell in the chunk that holds `cell`.
    pub fn is_in_chunk(&self, island: Island, cell: Position) -> bool {
        let chunk = self.chunk_of(cell);
        let regions = &self.island_of_region[self.first_regions[chunk] as usize..];
        let mut numbers = regions.iter().take(self.chunks[chunk].regions.len());
        numbers.any(|&number| self.islands[number as usize] == island)
    }

    /// The box around the chunks that an island has cells in.
    pub fn bounds(&self, island: Island) -> Rect {
        let corners = (0..self.chunks.len()).map(|chunk| self.corner_of(chunk));
        let squares = corners
            .filter(|&corner| self.is_in_chunk(island, corner))
            .map(|low| Rect { low, high: low.moved((1, 1), SIDE as i32 - 1) });
        squares.reduce(Rect::union).unwrap_or_default().clipped_to(self.layout.bounds())
    }

    /// Notes that a cell has opened or closed, or that its steps have changed.
    pub fn invalidate(&mut self, cell: Position) {
        if self.needs.is_empty() {
            return;
        }
        self.stale_chunks += u32::from(self.needs[self.chunk_of(cell)] != Need::LabelsAndEdges);
        self.raise_need(cell, Need::LabelsAndEdges);
        for offset in [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0)] {
            let corner = self.corner_of(self.chunk_of(cell));
            self.raise_need(corner.moved(offset, SIDE as i32), Need::Edges);
        }
    }

    /// What a refresh would cost, in expanded nodes.
    pub fn pending_work(&self) -> u32 {
        match self.stale_chunks {
            0 => 0,
            stale => stale * WORK_PER_CHUNK + self.island_of_region.len() as u32 / 8,
        }
    }

    pub fn refresh(&mut self, steps: Connections) -> AllocResult {
        if self.stale_chunks > 0 {
            self.refresh_chunks(steps, u32::MAX)?;
            self.join_regions(steps)?;
            self.stale_chunks = 0;
        }
        Ok(())
    }

    /// Does a small part of a refresh, and says whether the islands are now up to date.
    pub fn refresh_some(&mut self, steps: Connections) -> AllocResult<bool> {
        let is_labelled = self.stale_chunks == 0 || self.refresh_chunks(steps, CHUNKS_PER_PART)?;
        if is_labelled {
            self.refresh(steps)?;
        }
        Ok(is_labelled)
    }

    pub fn heap_bytes(&self) -> usize {
        self.chunk_bytes
            + self.chunks.heap_bytes()
            + self.island_of_region.heap_bytes()
            + self.islands.heap_bytes()
    }

    fn chunk_of(&self, cell: Position) -> usize {
        (cell.z as u32 / SIDE * self.columns + cell.x as u32 / SIDE) as usize
    }

    fn corner_of(&self, chunk: usize) -> Position {
        let (column, row) = (chunk as u32 % self.columns, chunk as u32 / self.columns);
        Position { x: (column * SIDE) as i32, z: (row * SIDE) as i32 }
    }

    fn raise_need(&mut self, cell: Position, need: Need) {
        let chunk = self.layout.contains(cell).then(|| self.chunk_of(cell));
        if let Some(chunk) = chunk.filter(|&chunk| self.needs[chunk] < need) {
            self.needs[chunk] = need;
        }
    }

    /// Labels chunks, and then finds their edges, up to `budget` times. Says whether none is left.
    fn refresh_chunks(&mut self, steps: Connections, mut budget: u32) -> AllocResult<bool> {
        if self.needs.is_empty() {
            self.chunks = memory::collected((0..self.stale_chunks).map(|_| Chunk::default()))?;
            self.needs = memory::filled(Need::LabelsAndEdges, self.chunks.len())?;
        }
        for (need, left) in [(Need::LabelsAndEdges, Need::Edges), (Need::Edges, Need::Nothing)] {
            for index in 0..self.chunks.len() {
                if self.needs[index] != need {
                    continue;
                }
                if budget == 0 {
                    return Ok(false);
                }
                if need == Need::Edges {
                    self.chunks[index].edges = self.find_edges(steps, index)?;
                } else {
                    let corner = self.corner_of(index);
                    self.chunks[index] =
                        Chunk::label(steps, &self.layout, corner, self.joins_diagonally)?;
                }
                (self.needs[index], budget) = (left, budget - 1);
            }
        }
        self.chunk_bytes = self.chunks.iter().map(Chunk::heap_bytes).sum();
        Ok(true)
    }

    fn find_edges(&self, steps: Connections, chunk: usize) -> AllocResult<Vec<RegionEdge>> {
        let corner = self.corner_of(chunk);
        let last = SIDE as i32 - 1;
        let is_open = |cell| self.layout.contains(cell) && steps.open.get(self.layout.node(cell));
        let mut edges = Vec::new();
        for &(x, z) in &FORWARD_STEPS[..if self.joins_diagonally { 4 } else { 2 }] {
            // The borders that this step can cross: a side one, and the bottom one.
            let side = (x != 0).then_some((corner.moved((x.max(0), 0), last), (0, 1)));
            let bottom = (z != 0).then_some((corner.moved((0, 1), last), (1, 0)));
            for (first, along) in [side, bottom].into_iter().flatten() {
                for from in (0..=last).map(|offset| first.moved(along, offset)) {
                    let to = from.moved((x, z), 1);
                    if is_open(from)
                        && is_open(to)
                        && !steps.is_walled(self.layout.node(from), (x, z))
                    {
                        let edge = self.edge(from, to);
                        if edges.last() != Some(&edge) {
                            edges.try_push(edge)?;
                        }
                    }
                }
            }
        }
        Ok(edges)
    }

    fn edge(&self, from: Position, to: Position) -> RegionEdge {
        RegionEdge {
            region: self.chunks[self.chunk_of(from)].region_at(from),
            other_region: self.chunks[self.chunk_of(to)].region_at(to),
            other_chunk: self.chunk_of(to) as u32,
        }
    }

    fn join_regions(&mut self, steps: Connections) -> AllocResult {
        let mut count = 0;
        self.first_regions = memory::collected(self.chunks.iter().map(|chunk| {
            count += chunk.regions.len() as u32;
            count - chunk.regions.len() as u32
        }))?;
        let mut sets = UnionFind::new(count)?;
        for (chunk, &first) in self.chunks.iter().zip(&self.first_regions) {
            for edge in &chunk.edges {
                let other_first = self.first_regions[edge.other_chunk as usize];
                sets.union(
                    first + u32::from(edge.region),
                    other_first + u32::from(edge.other_region),
                );
            }
        }
        for end in steps.links.iter().flat_map(|links| links.tiles()).flatten() {
            if end.node < end.other && steps.open.get(end.node) && steps.open.get(end.other) {
                sets.union(self.region_at(end.node), self.region_at(end.other));
            }
        }
        self.island_of_region = sets.into_labels();

        let regions = self.chunks.iter().flat_map(|chunk| &chunk.regions);
        self.islands = Island::merged(regions, &self.island_of_region)?;
        Ok(())
    }
}
