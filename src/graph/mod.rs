//! A waypoint graph: nodes anywhere in space, and directed edges with costs of their own.
//!
//! | File | Holds |
//! | --- | --- |
//! | `types` | What callers pass and get, and the limits |
//! | `adjacency`, `network` | The nodes and edges |
//! | `heuristic`, `islands`, `nearest` | What is derived from those, and follows their edits |
//! | `view` | Its steps |
//! | This file | [`Graph`] |
//! | `routes`, `commit`, `bytes` | What it tells the shared queries, its edits, and its save |

mod adjacency;
mod bytes;
mod commit;
mod heuristic;
mod islands;
mod nearest;
mod network;
mod routes;
mod types;
mod view;

pub use commit::Draft;
pub use types::*;

use crate::base::bits::Bits;
use crate::base::check;
use crate::base::edit_log::EditLog;
use crate::base::error::{Result, error};
use crate::base::memory;
use crate::base::sort::sort_by_key;
use crate::geometry::Point;
use crate::search::Node;
use heuristic::Rates;
use islands::GraphIslands;
use nearest::NodeIndex;
use network::{Network, check_id, removed};

pub struct Graph {
    network: Network,
    /// A bit for each node that has not been removed.
    present: Bits,
    revision: f64,
    edits: EditLog<Node>,
    rates: Rates,
    islands: GraphIslands,
    index: NodeIndex,
}

impl Graph {
    /// Refuses more ids than a graph can give out.
    pub fn check_size(nodes: usize, edges: usize) -> Result<()> {
        for (count, most, noun) in [(nodes, MAX_NODES, " nodes"), (edges, MAX_EDGES, " edges")] {
            if count > most {
                return Err(error!(
                    LimitReached,
                    "A graph can have ",
                    most,
                    noun,
                    ", removed ones included, but this would have ",
                    count,
                    "."
                ));
            }
        }
        Ok(())
    }

    pub fn new(GraphData { positions, edges }: &GraphData) -> Result<Self> {
        let threes = check::in_threes("The numbers of positions", positions)?;
        Self::check_size(threes.len(), edges.len())?;
        let mut points = memory::with_capacity(threes.len())?;
        for (id, &three) in threes.iter().enumerate() {
            let point = Point::from(three).checked("position");
            points.push(
                point.map_err(|error| error.after(&["Node ".into(), id.into(), ": ".into()]))?,
            );
        }
        let node = |name, id| {
            check_id(name, id, ("node", points.len())).map(|node| (node, points[node as usize]))
        };
        let mut checked = memory::with_capacity(edges.len())?;
        for (id, edge) in edges.iter().enumerate() {
            checked.push(Some(edge.check(&node).map_err(|error| error.in_entry("edges", id))?));
        }
        let mut present = Bits::new(points.len())?;
        present.fill(0, points.len() as u32);
        Ok(Self::assemble(Network::new(points, &checked)?, present, 0.0))
    }

    fn assemble(network: Network, present: Bits, revision: f64) -> Self {
        let (rates, islands, index) = Default::default();
        Self {
            network,
            present,
            revision,
            edits: EditLog::starting_at(revision),
            rates,
            islands,
            index,
        }
    }

    /// How many ids nodes have had.
    pub fn node_ids(&self) -> usize {
        self.network.points.len()
    }

    pub fn edge_ids(&self) -> usize {
        self.network.edge_ids()
    }

    /// Checks the id of a node that has to be there.
    fn node(&self, name: &'static str, id: f64) -> Result<Node> {
        let node = check_id(name, id, ("node", self.node_ids()))?;
        if self.present.get(node) { Ok(node) } else { Err(removed(name, "node", node)) }
    }

    /// `None` if it has been removed.
    pub fn get_node(&self, id: f64) -> Result<Option<Point>> {
        let node = check_id("id", id, ("node", self.node_ids()))?;
        Ok(self.present.get(node).then(|| self.network.points[node as usize]))
    }

    /// `None` if it has been removed.
    pub fn get_edge(&self, id: f64) -> Result<Option<GraphEdge>> {
        Ok(self.network.edge(check_id("id", id, ("edge", self.edge_ids()))?))
    }

    /// The ids of all edges that begin or end at a node, in rising order.
    pub fn edges_at(&self, id: f64) -> Result<Vec<u32>> {
        let arcs = self.network.adjacency.at(self.node("node", id)?);
        let mut edges = memory::collected(arcs.iter().map(|arc| arc.edge()))?;
        sort_by_key(&mut edges, |&edge| edge);
        edges.dedup();
        Ok(edges)
    }

    pub fn nearest(&mut self, point: Point) -> Result<Option<Node>> {
        Ok(self.index.nearest(&self.network.points, &self.present, point.checked("point")?)?)
    }

    /// The memory that this graph holds, with all that it has cached.
    pub fn heap_bytes(&self) -> usize {
        let derived = self.edits.heap_bytes()
            + self.rates.heap_bytes()
            + self.islands.heap_bytes()
            + self.index.heap_bytes();
        size_of::<Self>() + self.network.heap_bytes() + self.present.heap_bytes() + derived
    }
}
