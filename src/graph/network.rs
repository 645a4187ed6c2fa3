//! The nodes and edges themselves. Everything else that a graph keeps is derived from these.
//!
//! Invariant: every edge that is not removed has one arc at each end, and knows its place in both lists.
//! So any edit of an edge takes the same time, however many a node has.

use super::adjacency::{Adjacency, Arc};
use super::types::{EdgeOptions, GraphEdge, MAX_COST};
use crate::base::bits::ones;
use crate::base::check::{self, AREAS};
use crate::base::error::{Error, Result, error};
use crate::base::memory::{self, AllocResult, Growable};
use crate::geometry::Point;
use crate::search::Node;

#[derive(Clone, Copy)]
struct Placed {
    edge: GraphEdge,
    places: [u32; 2],
}

/// Counts over the edges that can be taken.
pub struct EdgeStats {
    pub one_way: i32,
    /// A bit for each kind that there is.
    pub kinds: u64,
    of_kind: [i32; AREAS],
    /// How many cost anything, and the sum of those costs' exponents.
    priced: i64,
    exponents: i64,
}

impl EdgeStats {
    fn count(&mut self, edge: &GraphEdge, times: i32) {
        if edge.blocked {
            return;
        }
        self.one_way += times * i32::from(!edge.two_way);
        self.of_kind[usize::from(edge.kind)] += times;
        self.kinds = self.kinds & !(1 << edge.kind)
            | u64::from(self.of_kind[usize::from(edge.kind)] > 0) << edge.kind;
        self.priced += i64::from(times) * i64::from(edge.cost > 0.0);
        self.exponents += i64::from(times) * (edge.cost.to_bits() >> 52) as i64;
    }

    /// Within a factor of 4 of the geometric mean, which a few huge costs hardly move. It is never tiny.
    pub fn typical_cost(&self) -> f64 {
        f64::from_bits(((self.exponents / self.priced.max(1)) as u64 + 1) << 52).max(1e-100)
    }

    /// The least and the greatest factor of the kinds that an agent may take.
    pub fn factor_range(&self, factors: &[f64; AREAS], excluded: u64) -> [f64; 2] {
        let in_use = || ones(self.kinds & !excluded).map(|kind| factors[kind as usize]);
        let most = in_use().fold(1.0, f64::max);
        [in_use().fold(most, f64::min), most]
    }
}

pub struct Network {
    /// By id, those of removed nodes too.
    pub points: Vec<Point>,
    pub adjacency: Adjacency,
    edges: Vec<Option<Placed>>,
    pub stats: EdgeStats,
}

impl Network {
    /// `edges` must have been checked. One that is `None` was removed.
    pub fn new(points: Vec<Point>, edges: &[Option<GraphEdge>]) -> AllocResult<Self> {
        let mut degrees = memory::filled(0, points.len())?;
        for edge in edges.iter().flatten() {
            degrees[edge.from as usize] += 1;
            degrees[edge.to as usize] += 1;
        }
        let mut network = Self {
            points,
            adjacency: Adjacency::with_room(degrees)?,
            edges: memory::with_capacity(edges.len())?,
            stats: EdgeStats { one_way: 0, kinds: 0, of_kind: [0; AREAS], priced: 0, exponents: 0 },
        };
        for edge in edges {
            match edge {
                Some(edge) => network.add_edge(*edge)?,
                None => network.edges.push(None),
            }
        }
        Ok(network)
    }

    /// How many ids edges have had.
    pub fn edge_ids(&self) -> usize {
        self.edges.len()
    }

    pub fn edge(&self, id: u32) -> Option<GraphEdge> {
        self.edges[id as usize].map(|placed| placed.edge)
    }

    pub fn length(&self, edge: &GraphEdge) -> f64 {
        self.points[edge.from as usize].distance(self.points[edge.to as usize])
    }

    /// Gives it the next id. After an error, nothing has changed.
    pub fn add_edge(&mut self, edge: GraphEdge) -> AllocResult {
        self.adjacency.make_room(edge.from, 1)?;
        self.adjacency.make_room(edge.to, 1 + u32::from(edge.from == edge.to))?;
        self.edges.try_push(None)?;
        let places = [edge.from, edge.to].map(|node| self.adjacency.push(node));
        self.put(self.edges.len() as u32 - 1, Placed { edge, places });
        Ok(())
    }

    /// Changes an edge that is there, but not its ends.
    pub fn set_edge(&mut self, id: u32, edge: GraphEdge) {
        if let Some(before) = self.edges[id as usize] {
            self.stats.count(&before.edge, -1);
            self.put(id, Placed { edge, ..before });
        }
    }

    fn put(&mut self, id: u32, placed: Placed) {
        let Placed { edge, places } = placed;
        let (onward, back) = (!edge.blocked, !edge.blocked && edge.two_way);
        self.adjacency.set(
            edge.from,
            places[0],
            Arc::new(edge.to, edge.cost, (id, edge.kind), [onward, back]),
        );
        self.adjacency.set(
            edge.to,
            places[1],
            Arc::new(edge.from, edge.cost, (id, edge.kind), [back, onward]),
        );
        self.stats.count(&edge, 1);
        self.edges[id as usize] = Some(placed);
    }

    pub fn remove_edge(&mut self, id: u32) {
        for end in 0..2 {
            // Read afresh, since both arcs of a loop are in one list.
            let Some(Placed { edge, places }) = self.edges[id as usize] else { return };
            let node = [edge.from, edge.to][end];
            let (arc, old_place) = self.adjacency.swap_remove(node, places[end]);
            if let Some(moved) = &mut self.edges[arc.edge() as usize] {
                let is_at_to = moved.edge.to == node && moved.places[1] == old_place;
                moved.places[usize::from(is_at_to)] = places[end];
            }
        }
        if let Some(placed) = self.edges[id as usize].take() {
            self.stats.count(&placed.edge, -1);
        }
    }

    /// Takes back the newest nodes and edges, with their ids.
    pub fn truncate(&mut self, nodes: usize, edges: usize) {
        (edges..self.edges.len()).rev().for_each(|id| self.remove_edge(id as u32));
        self.edges.truncate(edges);
        self.points.truncate(nodes);
    }

    pub fn heap_bytes(&self) -> usize {
        self.points.heap_bytes() + self.adjacency.heap_bytes() + self.edges.heap_bytes()
    }
}

pub fn check_cost(cost: f64) -> Result<f64> {
    if !(0.0..=MAX_COST).contains(&cost) {
        return Err(error!(
            InvalidInput,
            "cost must be a number from 0 to 1e120, but is ", cost, "."
        ));
    }
    // Adding zero turns -0 into 0.
    Ok(cost + 0.0)
}

/// Checks that a caller's number is the id of a node or an edge, of which there have been `count`.
pub fn check_id(name: &'static str, id: f64, (noun, count): (&'static str, usize)) -> Result<u32> {
    if (0.0..count as f64).contains(&id) && id.trunc() == id {
        return Ok(id as u32);
    }
    Err(match count {
        0 => error!(InvalidInput, name, " is ", id, ", but the graph has no ", noun, "s."),
        _ => error!(
            InvalidInput,
            name,
            " is ",
            id,
            ", but there is no such ",
            noun,
            ". Their ids are 0 to ",
            count - 1,
            "."
        ),
    })
}

#[cold]
pub fn removed(name: &'static str, noun: &'static str, id: u32) -> Error {
    error!(InvalidInput, name, " is ", id as usize, ", but that ", noun, " has been removed.")
}

impl EdgeOptions {
    /// `node` checks an end, and gives its position too.
    pub(super) fn check(
        &self,
        node: &dyn Fn(&'static str, f64) -> Result<(Node, Point)>,
    ) -> Result<GraphEdge> {
        let ((from, start), (to, end)) = (node("from", self.from)?, node("to", self.to)?);
        Ok(GraphEdge {
            from,
            to,
            cost: self.cost.map_or(Ok(start.distance(end)), check_cost)?,
            two_way: self.two_way,
            kind: check::area("kind", self.kind)?,
            blocked: self.blocked,
        })
    }
}
