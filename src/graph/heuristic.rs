//! A lower bound on the cost of a route, from the straight distance and the least that any edge costs for
//! its length. A few edges that are far cheaper than the rest, such as teleports, would ruin that bound.
//! They are set apart as *shortcuts*, and the search also aims at each that helps.
//!
//! Invariant: the rate and the shortcuts follow from the edges alone, and not from the edits that led to
//! them. Every edge but a shortcut costs at least the rate times its length.

use super::network::Network;
use crate::base::memory::{self, AllocResult, Growable};
use crate::base::sort::sort_by_key;

const MAX_SHORTCUTS: usize = 16;

/// An edge is a shortcut if its rate is below this share of what the rate would be without shortcuts.
const SHORTCUT_SHARE: f64 = 0.5;

/// So that no estimate overflows.
const MAX_RATE: f64 = 1e100;

const LEAF_EDGES: usize = 16;

#[derive(Default)]
pub struct DistanceBound {
    /// The cost of a unit of length.
    pub rate: f64,
    /// Edge ids, in rising order.
    pub shortcuts: Vec<u32>,
}

/// The least rate of each run of edges, as a segment tree: `i` has the halves `2i` and `2i + 1`.
#[derive(Default)]
pub struct Rates {
    /// Empty until it is needed, and again once the edges outgrow it.
    least: Vec<f64>,
    bound: Option<DistanceBound>,
}

impl Rates {
    /// Catches up with an edge that was added, changed or removed.
    pub fn update(&mut self, network: &Network, edge: u32) {
        self.bound = None;
        let (leaves, leaf) = (self.least.len() / 2, edge as usize / LEAF_EDGES);
        if leaf >= leaves {
            return self.least = Vec::new();
        }
        let mut index = leaves + leaf;
        while index > 0 {
            self.refresh(network, index);
            index /= 2;
        }
    }

    fn refresh(&mut self, network: &Network, index: usize) {
        self.least[index] = match index.checked_sub(self.least.len() / 2) {
            Some(leaf) => {
                rates_in(network, leaf).map(|entry| entry.0).fold(f64::INFINITY, f64::min)
            }
            None => self.least[2 * index].min(self.least[2 * index + 1]),
        };
    }

    pub fn bound(&mut self, network: &Network) -> AllocResult<&DistanceBound> {
        if self.least.is_empty() {
            let leaves = (network.edge_ids() / LEAF_EDGES + 1).next_power_of_two();
            self.least = memory::filled(0.0, 2 * leaves)?;
            (1..2 * leaves).rev().for_each(|index| self.refresh(network, index));
        }
        let bound = match self.bound.take() {
            Some(bound) => bound,
            None => {
                let mut lowest = memory::with_capacity(MAX_SHORTCUTS + 2)?;
                self.gather(network, 1, &mut lowest);
                let usual = lowest.get(MAX_SHORTCUTS).map_or(0.0, |entry| entry.0);
                let count = lowest.partition_point(|entry| entry.0 < SHORTCUT_SHARE * usual);
                let mut shortcuts = memory::collected(lowest[..count].iter().map(|entry| entry.1))?;
                sort_by_key(&mut shortcuts, |&edge| edge);
                DistanceBound { rate: lowest.get(count).map_or(0.0, |entry| entry.0), shortcuts }
            }
        };
        Ok(self.bound.insert(bound))
    }

    /// Keeps the lowest rates in `lowest`, in rising order: one more than there may be shortcuts.
    fn gather(&self, network: &Network, index: usize, lowest: &mut Vec<(f64, u32)>) {
        if self.least[index] >= lowest.get(MAX_SHORTCUTS).map_or(f64::INFINITY, |entry| entry.0) {
            return;
        }
        let Some(leaf) = index.checked_sub(self.least.len() / 2) else {
            let first = 2 * index + usize::from(self.least[2 * index + 1] < self.least[2 * index]);
            self.gather(network, first, lowest);
            return self.gather(network, first ^ 1, lowest);
        };
        for entry in rates_in(network, leaf) {
            lowest.insert(lowest.partition_point(|known| known.0 <= entry.0), entry);
            lowest.truncate(MAX_SHORTCUTS + 1);
        }
    }

    pub fn heap_bytes(&self) -> usize {
        self.least.heap_bytes()
    }
}

/// The rate and id of each edge of a leaf that can be taken, and has some length.
fn rates_in(network: &Network, leaf: usize) -> impl Iterator<Item = (f64, u32)> {
    let ids = (leaf * LEAF_EDGES) as u32..network.edge_ids().min((leaf + 1) * LEAF_EDGES) as u32;
    ids.filter_map(|id| {
        let edge = network.edge(id).filter(|edge| !edge.blocked)?;
        let length = network.length(&edge);
        (length > 0.0).then(|| ((edge.cost / length).min(MAX_RATE), id))
    })
}
