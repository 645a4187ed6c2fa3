//! Everything derived from the terrain, in LRU caches by kind of agent. Each table is built when a
//! query first borrows it.
//!
//! Invariant: dropping any of it changes no answer, only the time taken.

use super::GridConfig;
use super::agent::{Agent, AgentProfile};
use super::algo::alt::Landmarks;
use super::algo::jps::JpsTables;
use super::algo::overlay::{Overlay, OverlayKind};
use super::view::View;
use crate::base::lru::{HeapBytes, Lru};
use crate::base::memory::AllocResult;
use crate::cells::{
    CellData, DiagonalPolicy, EditListener, Footprint, Link, Passability, Terrain, WeightStats,
    WeightStatsTree,
};
use crate::search::Node;

/// The tables that follow from a footprint alone, whatever the weights.
struct FootprintTables {
    passability: Passability,
    jps: Option<JpsTables>,
}

impl HeapBytes for FootprintTables {
    fn heap_bytes(&self) -> usize {
        self.passability.heap_bytes() + self.jps.as_ref().map_or(0, JpsTables::heap_bytes)
    }
}

/// Which tables a query needs beside its view.
#[derive(Clone, Copy, Default)]
pub struct Wanted {
    pub jps: bool,
    pub landmarks: bool,
    pub overlay: Option<OverlayKind>,
    /// Leaves the cells that the agent names unmarked in the view.
    pub ignores_cells: bool,
}

/// An agent's view, and those of its tables that were [`Wanted`].
pub struct Tables<'a> {
    pub view: View<'a>,
    pub jps: Option<&'a mut JpsTables>,
    /// Ready for the start's island, if there is a start.
    pub landmarks: Option<&'a mut Landmarks>,
    pub overlay: Option<&'a mut Overlay>,
}

#[derive(Default)]
pub struct Caches {
    weight_stats: WeightStatsTree,
    footprints: Lru<FootprintTables>,
    landmarks: Lru<Landmarks>,
    overlays: Lru<Overlay>,
}

impl Caches {
    /// Bounds on the weights of the cells that an agent may enter.
    pub fn weight_stats(&mut self, terrain: &Terrain, agent: &Agent) -> AllocResult<WeightStats> {
        let stats = self.weight_stats.root(terrain)?;
        Ok(match &agent.factors {
            Some(factors) => stats.scaled(factors, agent.footprint.excluded),
            None => stats,
        })
    }

    /// Builds a small part of what those take, and says whether they are ready.
    pub fn build_some_weight_stats(&mut self, terrain: &Terrain) -> AllocResult<bool> {
        self.weight_stats.build_some(terrain)
    }

    pub fn passability(
        &mut self,
        config: &GridConfig,
        terrain: &Terrain,
        footprint: Footprint,
    ) -> AllocResult<&mut Passability> {
        Ok(&mut footprint_tables(&mut self.footprints, config, terrain, footprint)?.passability)
    }

    /// The tables of an agent that stands at `start`, if the query has one.
    pub fn tables<'a>(
        &'a mut self,
        (config, terrain): (&'a GridConfig, &'a Terrain),
        agent: &'a Agent,
        start: Option<Node>,
        wanted: Wanted,
    ) -> AllocResult<Tables<'a>> {
        let stats = wanted.landmarks.then(|| self.weight_stats(terrain, agent)).transpose()?;
        let FootprintTables { passability, jps } =
            footprint_tables(&mut self.footprints, config, terrain, agent.footprint)?;
        let view = View::new((config, terrain), agent, passability);
        let mut tables = Tables { view, jps: None, landmarks: None, overlay: None };

        if wanted.jps {
            let jps = match jps {
                Some(jps) => jps,
                none => none.insert(JpsTables::new(tables.view.passability)?),
            };
            jps.build_skip_table_if_due(tables.view.passability)?;
            tables.jps = Some(jps);
        }
        if let Some(stats) = stats {
            let build = || Landmarks::new(AgentProfile::of(agent), terrain.layout);
            let is_wanted = |known: &Landmarks| known.profile.includes(agent);
            let landmarks = self.landmarks.get_or_build(is_wanted, build)?;
            landmarks.fit(&tables.view, stats.is_uniform())?;
            if let Some(start) = start {
                landmarks.prepare_for(&mut tables.view, start)?;
            }
            tables.landmarks = Some(landmarks);
        }
        if let Some(kind) = wanted.overlay {
            let build = || Overlay::new(AgentProfile::of(agent), kind, &terrain.layout);
            let is_wanted = |known: &Overlay| known.kind == kind && known.profile.includes(agent);
            tables.overlay = Some(self.overlays.get_or_build(is_wanted, build)?);
        }
        // Last, so that no table is built with those cells in it.
        if agent.names_cells() && !wanted.ignores_cells {
            tables.view.mark_cells(agent, start.map(|start| terrain.layout.position(start)))?;
        }
        Ok(tables)
    }

    /// Catches up with a link that was added or removed. Both of its cells count as changed, too.
    pub fn update_link(&mut self, terrain: &Terrain, link: &Link, is_added: bool) {
        let update =
            |tables: &mut FootprintTables| tables.passability.update_link(terrain, link, is_added);
        if self.footprints.iter_mut().try_for_each(update).is_err() {
            self.footprints.clear();
        }
    }

    pub fn heap_bytes(&self) -> usize {
        self.weight_stats.heap_bytes()
            + self.footprints.heap_bytes()
            + self.landmarks.heap_bytes()
            + self.overlays.heap_bytes()
    }
}

fn footprint_tables<'a>(
    cache: &'a mut Lru<FootprintTables>,
    config: &GridConfig,
    terrain: &Terrain,
    footprint: Footprint,
) -> AllocResult<&'a mut FootprintTables> {
    let build = || {
        let policy =
            if footprint.goes_round_corners { DiagonalPolicy::NoCut } else { config.diagonal };
        let passability = Passability::new(terrain, footprint, policy)?;
        Ok(FootprintTables { passability, jps: None })
    };
    cache.get_or_build(|known| known.passability.footprint == footprint, build)
}

impl EditListener for Caches {
    fn update(&mut self, terrain: &Terrain, node: Node, _: CellData) {
        self.weight_stats.update(terrain, node);
        if !self.footprints.iter_mut().all(|tables| tables.passability.can_follow(terrain)) {
            self.footprints.clear();
        }
        for FootprintTables { passability, jps } in self.footprints.iter_mut() {
            passability.update(terrain, node, |passability, flipped| {
                if let Some(jps) = jps {
                    jps.update(passability, flipped);
                }
            });
        }
        for overlay in self.overlays.iter_mut() {
            overlay.update(&terrain.layout, node);
        }
        for landmarks in self.landmarks.iter_mut() {
            landmarks.update(node);
        }
    }

    fn clear(&mut self) {
        *self = Self::default();
    }
}
