//! Islands: the connected components, whatever the edges' directions and kinds, by union-find.
//!
//! A new edge joins two sets. A lost one may part its set, so a short search first looks for another way
//! between its ends. Only if that fails, or a node is removed, is the whole graph labelled again.
//!
//! Invariant: if the ends of every `lost` edge are still connected, the sets are the islands.

use super::network::Network;
use crate::base::memory::{self, AllocResult, Growable};
use crate::base::union_find::UnionFind;
use crate::cells::Island;
use crate::search::Node;
use std::cell::RefCell;
use std::collections::BTreeSet;

/// How many arcs a search for another way may look at.
const DETOUR_ARCS: usize = 2000;

/// Labelling this many edges takes about as long as expanding a node.
const EDGES_PER_WORK: usize = 4;

struct Sets {
    /// Finding a root shortens the way there, which changes no answer.
    members: RefCell<UnionFind>,
    /// For each root, how many members it has.
    sizes: Vec<u32>,
}

impl Sets {
    fn join(&mut self, one: Node, other: Node) {
        let members = self.members.get_mut();
        let (one, other) = (members.find(one), members.find(other));
        if one != other {
            members.union(one, other);
            self.sizes[one.min(other) as usize] += self.sizes[one.max(other) as usize];
        }
    }
}

#[derive(Default)]
pub struct GraphIslands {
    /// `None` if all has to be labelled again.
    sets: Option<Sets>,
    lost: Vec<[Node; 2]>,
}

impl GraphIslands {
    /// The island of a node, after a refresh.
    pub fn at(&self, node: Node) -> Island {
        let Some(sets) = &self.sets else { unreachable!("the islands were not asked for") };
        let lowest = sets.members.borrow_mut().find(node);
        Island { lowest, size: sets.sizes[lowest as usize] }
    }

    pub fn forget(&mut self) {
        *self = Self::default();
    }

    /// Catches up with new nodes.
    pub fn cover(&mut self, count: usize) {
        let grow = |sets: &mut Sets| {
            sets.members.get_mut().extend_to(count as u32).and(sets.sizes.extend_to(count, 1))
        };
        if self.sets.as_mut().is_some_and(|sets| grow(sets).is_err()) {
            self.forget();
        }
    }

    /// Catches up with an edge that can now be taken, or no longer.
    pub fn update(&mut self, ends: [Node; 2], is_gained: bool) {
        let Some(sets) = &mut self.sets else { return };
        if is_gained {
            sets.join(ends[0], ends[1]);
        } else if self.lost.len() > sets.sizes.len() / 64 || self.lost.try_push(ends).is_err() {
            self.forget();
        }
    }

    /// What a refresh may cost, in expanded nodes.
    pub fn pending_work(&self, network: &Network) -> u32 {
        let is_fresh = self.sets.is_some() && self.lost.is_empty();
        if is_fresh {
            0
        } else {
            1 + ((network.points.len() + network.edge_ids()) / EDGES_PER_WORK) as u32
        }
    }

    pub fn refresh(&mut self, network: &Network) -> AllocResult {
        while let Some(&ends) = self.lost.last() {
            if has_detour(network, ends)? {
                self.lost.pop();
            } else {
                self.forget();
            }
        }
        if self.sets.is_none() {
            let count = network.points.len();
            let mut sets = Sets {
                members: RefCell::new(UnionFind::new(count as u32)?),
                sizes: memory::filled(1, count)?,
            };
            let edges = (0..network.edge_ids() as u32).filter_map(|id| network.edge(id));
            edges.filter(|edge| !edge.blocked).for_each(|edge| sets.join(edge.from, edge.to));
            self.sets = Some(sets);
        }
        Ok(())
    }

    pub fn heap_bytes(&self) -> usize {
        let sets = self
            .sets
            .as_ref()
            .map_or(0, |sets| sets.members.borrow().heap_bytes() + sets.sizes.heap_bytes());
        sets + self.lost.heap_bytes()
    }
}

/// Whether a short breadth-first search from one node comes to the other.
fn has_detour(network: &Network, [start, goal]: [Node; 2]) -> AllocResult<bool> {
    let (mut seen, mut queue) = (BTreeSet::new(), memory::filled(start, 1)?);
    let (mut done, mut budget) = (0, DETOUR_ARCS);
    while let Some(&node) = queue.get(done).filter(|&&node| node != goal) {
        let arcs = network.adjacency.at(node);
        let Some(left) = budget.checked_sub(arcs.len()) else { return Ok(false) };
        for arc in arcs.iter().filter(|arc| arc.leads(false) || arc.leads(true)) {
            if seen.insert(arc.other) {
                queue.try_push(arc.other)?;
            }
        }
        (done, budget) = (done + 1, left);
    }
    Ok(done < queue.len())
}
