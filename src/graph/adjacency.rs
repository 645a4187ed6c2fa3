//! Adjacency lists that can be edited, kept in one allocation so that a search reads memory in runs.
//!
//! Invariant: a list lies in one stretch of the pool. One that outgrows its stretch moves to the end, with
//! twice the room, so the pool never holds over four times the most that its lists have.

use crate::base::memory::{self, AllocResult, Growable};
use crate::search::Node;

/// An edge as one of its ends sees it.
#[derive(Clone, Copy, Default)]
pub struct Arc {
    pub cost: f64,
    pub other: Node,
    /// From the lowest bit: whether it leads out, whether it leads in, the kind, and the edge's id.
    tag: u32,
}

impl Arc {
    pub fn new(
        other: Node,
        cost: f64,
        (edge, kind): (u32, u8),
        [leaves, enters]: [bool; 2],
    ) -> Self {
        Self {
            cost,
            other,
            tag: edge << 8 | u32::from(kind) << 2 | u32::from(enters) << 1 | u32::from(leaves),
        }
    }

    pub fn edge(self) -> u32 {
        self.tag >> 8
    }

    pub fn kind(self) -> usize {
        (self.tag >> 2 & 63) as usize
    }

    /// Whether it may be taken out of its node, or into it. A blocked edge leads neither way.
    pub fn leads(self, inward: bool) -> bool {
        self.tag >> u32::from(inward) & 1 == 1
    }
}

#[derive(Clone, Copy, Default)]
struct Span {
    start: u32,
    length: u32,
}

#[derive(Default)]
pub struct Adjacency {
    spans: Vec<Span>,
    capacities: Vec<u32>,
    pool: Vec<Arc>,
}

impl Adjacency {
    /// Empty lists, each with room for so many arcs.
    pub fn with_room(capacities: Vec<u32>) -> AllocResult<Self> {
        let mut end = 0;
        let spans = memory::collected(capacities.iter().map(|capacity| {
            end += capacity;
            Span { start: end - capacity, length: 0 }
        }))?;
        Ok(Self { spans, capacities, pool: memory::filled(Arc::default(), end as usize)? })
    }

    /// Adds empty lists until there are at least `count`.
    pub fn cover(&mut self, count: usize) -> AllocResult {
        self.capacities.extend_to(count, 0)?;
        self.spans.extend_to(count, Span::default())
    }

    #[inline(always)]
    pub fn at(&self, node: Node) -> &[Arc] {
        let Span { start, length } = self.spans[node as usize];
        &self.pool[start as usize..(start + length) as usize]
    }

    pub fn set(&mut self, node: Node, place: u32, arc: Arc) {
        self.pool[(self.spans[node as usize].start + place) as usize] = arc;
    }

    /// Makes sure that so many arcs can be pushed.
    pub fn make_room(&mut self, node: Node, count: u32) -> AllocResult {
        let Span { start, length } = self.spans[node as usize];
        if length + count > self.capacities[node as usize] {
            let (end, capacity) = (self.pool.len(), 2 * length.max(count));
            self.pool.extend_to(end + capacity as usize, Arc::default())?;
            self.pool.copy_within(start as usize..(start + length) as usize, end);
            (self.spans[node as usize].start, self.capacities[node as usize]) =
                (end as u32, capacity);
        }
        Ok(())
    }

    /// Lengthens a list that has room, and gives the new place in it, which is to be set.
    pub fn push(&mut self, node: Node) -> u32 {
        self.spans[node as usize].length += 1;
        self.spans[node as usize].length - 1
    }

    /// Puts the last arc of a list at `place`, and gives it with the place that it had.
    pub fn swap_remove(&mut self, node: Node, place: u32) -> (Arc, u32) {
        let last = self.spans[node as usize].length - 1;
        let moved = self.at(node)[last as usize];
        self.set(node, place, moved);
        self.spans[node as usize].length = last;
        (moved, last)
    }

    pub fn heap_bytes(&self) -> usize {
        self.spans.heap_bytes() + self.capacities.heap_bytes() + self.pool.heap_bytes()
    }
}
