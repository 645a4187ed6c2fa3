//! Everything derived from the terrain. Dropping any of it changes no answer, only the time taken.

use super::PlanetConfig;
use super::cube::Cube;
use super::graph::PlanetGraph;
use super::islands::PlanetIslands;
use super::step_lengths::StepLengths;
use super::view::PlanetView;
use crate::base::check::AREAS;
use crate::base::lru::{HeapBytes, Lru};
use crate::base::memory::AllocResult;
use crate::cells::{CellData, EditListener, Terrain, Weights};
use crate::hierarchy::Hierarchy;
use crate::queries::{Agent, CellCaches, OpenCells, OpenNodes, Wanted};
use crate::search::Node;

pub struct Caches {
    pub views: ViewCaches,
    pub hierarchies: Hierarchies,
}

/// What a view borrows.
pub struct ViewCaches {
    pub cells: CellCaches<PlanetIslands>,
    lengths: Option<StepLengths>,
}

/// One for each filter.
#[derive(Default)]
pub struct Hierarchies(Lru<Filtered>);

struct Filtered {
    excluded: u64,
    factors: Option<Box<[f64; AREAS]>>,
    hierarchy: Hierarchy,
}

impl HeapBytes for Filtered {
    fn heap_bytes(&self) -> usize {
        self.hierarchy.heap_bytes()
    }
}

impl Hierarchies {
    pub fn of(&mut self, agent: &Agent, cluster_count: usize) -> AllocResult<&mut Hierarchy> {
        let Agent { excluded, factors, .. } = agent;
        let filtered = self.0.get_or_build(
            |known| known.excluded == *excluded && known.factors == *factors,
            || {
                Ok(Filtered {
                    excluded: *excluded,
                    factors: factors.clone(),
                    hierarchy: Hierarchy::new(cluster_count)?,
                })
            },
        )?;
        Ok(&mut filtered.hierarchy)
    }
}

impl ViewCaches {
    /// The islands of an agent as they stand, and the graph by which to refresh them.
    pub fn islands<'a>(
        &'a mut self,
        (config, terrain): (&PlanetConfig, &'a Terrain),
        excluded: u64,
    ) -> AllocResult<(&'a mut PlanetIslands, PlanetGraph<'a>)> {
        let OpenCells { open, islands, .. } =
            self.cells.open_cells(terrain, excluded, |layout| {
                PlanetIslands::new(layout, config.diagonal)
            })?;
        Ok((
            islands,
            PlanetGraph::new(config, Cube::over(terrain.layout), open, Weights::Equal(1.0)),
        ))
    }

    pub fn view<'a>(
        &'a mut self,
        (config, terrain): (&'a PlanetConfig, &'a Terrain),
        agent: &'a Agent,
        start: Option<Node>,
        wanted: Wanted,
    ) -> AllocResult<PlanetView<'a>> {
        let (cube, weights) =
            (Cube::over(terrain.layout), Weights::of(terrain, agent.factors.as_deref()));
        let stats = self.cells.weight_stats(terrain, agent)?;
        let OpenCells { open, islands, .. } =
            self.cells.open_cells(terrain, agent.excluded, |layout| {
                PlanetIslands::new(layout, config.diagonal)
            })?;
        let graph = PlanetGraph::new(config, cube, open, weights);
        match wanted {
            Wanted::Islands => islands.refresh(&graph)?,
            Wanted::Flood if self.lengths.is_none() => {
                self.lengths = Some(StepLengths::new(&graph)?)
            }
            _ => {}
        }
        let nodes = OpenNodes::new(open, agent, start)?;
        Ok(PlanetView::new((config, cube), nodes, (weights, stats), islands, self.lengths.as_ref()))
    }
}

impl Caches {
    pub fn new(terrain: &Terrain) -> Self {
        Self {
            views: ViewCaches { cells: CellCaches::new(terrain), lengths: None },
            hierarchies: Hierarchies::default(),
        }
    }

    pub fn heap_bytes(&self) -> usize {
        let lengths = self.views.lengths.as_ref().map_or(0, StepLengths::heap_bytes);
        self.views.cells.heap_bytes() + lengths + self.hierarchies.0.heap_bytes()
    }
}

impl EditListener for Caches {
    fn update(&mut self, terrain: &Terrain, node: Node, before: CellData) {
        self.views.cells.update(terrain, node, before);
        let cluster = terrain.layout.cluster_at(terrain.layout.position(node));
        self.hierarchies.0.iter_mut().for_each(|filtered| filtered.hierarchy.invalidate(cluster));
    }

    fn clear(&mut self) {
        self.views.cells.clear();
        self.hierarchies.0.clear();
    }
}
