//! Finds the blind alleys of a cluster, which a search for a goal elsewhere need not enter.

use super::{Arrival, Graph, Slot};
use crate::hierarchy::Cluster;

impl Graph {
    pub(super) fn mark_blind_alleys(&mut self, cluster: Cluster) {
        let members = std::mem::take(&mut self.clusters.entries[cluster as usize]);
        for &slot in &members {
            let sides = &mut self.polygons.entries[slot as usize].sides;
            sides.iter_mut().for_each(|side| side.is_blind = false);
        }
        for &member in &members {
            // Closing off one polygon may leave the one before it with a single way out.
            let mut slot = member;
            while let Some(way_in) = self.only_way_into(slot) {
                let side =
                    &mut self.polygons.entries[way_in.slot as usize].sides[way_in.gate as usize];
                if std::mem::replace(&mut side.is_blind, true) {
                    break;
                }
                slot = way_in.slot;
            }
        }
        self.clusters.entries[cluster as usize] = members;
    }

    /// A side of another polygon of the same cluster, if all other ways out of this one are blind.
    fn only_way_into(&self, slot: Slot) -> Option<Arrival> {
        let polygon = self.polygon(slot);
        let mut ways_out = polygon.sides.iter().filter(|side| side.is_joined() && !side.is_blind);
        let way_out =
            ways_out.next().filter(|_| ways_out.next().is_none() && polygon.jumps.is_empty())?;
        (self.polygon(way_out.neighbour).cluster == polygon.cluster)
            .then(|| self.arrival(way_out.node))
    }
}
