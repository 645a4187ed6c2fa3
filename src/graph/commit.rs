//! Atomic edits. A draft checks each as it comes and changes nothing. A commit first appends what is new,
//! which can be taken back if memory runs out, and then makes the changes that cannot fail.

use super::network::{check_cost, check_id, removed};
use super::{EdgeOptions, EdgePatch, Graph, GraphEdge};
use crate::base::error::{Result, error};
use crate::base::memory::{self, AllocResult, Growable};
use crate::cells::next_revision;
use crate::geometry::Point;
use crate::search::Node;
use std::collections::BTreeSet;

/// Past this many changed nodes, a live flow field is rebuilt.
const MAX_LOGGED: usize = 4096;

/// The edits of one commit. The graph must not change while it is open.
#[derive(Default)]
pub struct Draft {
    new_nodes: Vec<Point>,
    new_edges: Vec<GraphEdge>,
    patches: Vec<(u32, EdgePatch)>,
    removed_nodes: BTreeSet<Node>,
    removed_edges: BTreeSet<u32>,
}

impl Draft {
    /// Checks the id of a node that has to be there once the edits so far are made.
    fn node(&self, graph: &Graph, name: &'static str, id: f64) -> Result<(Node, Point)> {
        let node = check_id(name, id, ("node", graph.node_ids() + self.new_nodes.len()))?;
        let point = match (node as usize).checked_sub(graph.node_ids()) {
            Some(index) => Some(self.new_nodes[index]),
            None => graph.get_node(id)?,
        };
        let point = point.filter(|_| !self.removed_nodes.contains(&node));
        Ok((node, point.ok_or_else(|| removed(name, "node", node))?))
    }

    /// The same for an edge, which goes with either of its ends.
    fn edge(&self, graph: &Graph, id: f64) -> Result<u32> {
        let id = check_id("id", id, ("edge", graph.edge_ids() + self.new_edges.len()))?;
        let edge = match (id as usize).checked_sub(graph.edge_ids()) {
            Some(index) => Some(self.new_edges[index]),
            None => graph.network.edge(id),
        };
        let has_ends = |edge: GraphEdge| {
            ![edge.from, edge.to].iter().any(|end| self.removed_nodes.contains(end))
        };
        if edge.is_some_and(has_ends) && !self.removed_edges.contains(&id) {
            Ok(id)
        } else {
            Err(removed("id", "edge", id))
        }
    }

    pub fn add_node(&mut self, graph: &Graph, point: Point) -> Result<u32> {
        let id = graph.node_ids() + self.new_nodes.len();
        Graph::check_size(id + 1, 0)?;
        self.new_nodes.try_push(point.checked("point")?)?;
        Ok(id as u32)
    }

    pub fn add_edge(&mut self, graph: &Graph, options: &EdgeOptions) -> Result<u32> {
        let id = graph.edge_ids() + self.new_edges.len();
        Graph::check_size(0, id + 1)?;
        let edge = options.check(&|name, id| self.node(graph, name, id))?;
        self.new_edges.try_push(edge)?;
        Ok(id as u32)
    }

    pub fn set_edge(
        &mut self,
        graph: &Graph,
        id: f64,
        EdgePatch { cost, blocked }: EdgePatch,
    ) -> Result<()> {
        let id = self.edge(graph, id)?;
        if cost.is_none() && blocked.is_none() {
            return Err(error!(
                InvalidInput,
                "An edit needs at least one field, such as blocked or cost."
            ));
        }
        Ok(self
            .patches
            .try_push((id, EdgePatch { cost: cost.map(check_cost).transpose()?, blocked }))?)
    }

    pub fn remove_node(&mut self, graph: &Graph, id: f64) -> Result<()> {
        let (node, _) = self.node(graph, "id", id)?;
        Ok(insert(&mut self.removed_nodes, node)?)
    }

    pub fn remove_edge(&mut self, graph: &Graph, id: f64) -> Result<()> {
        let id = self.edge(graph, id)?;
        Ok(insert(&mut self.removed_edges, id)?)
    }
}

/// A set grows by small allocations, which the reserve covers as long as it is looked at in between.
fn insert(set: &mut BTreeSet<u32>, id: u32) -> AllocResult {
    memory::check_reserve()?;
    set.insert(id);
    Ok(())
}

impl Graph {
    /// Returns the revision, which rises if anything changed.
    pub fn commit(&mut self, draft: &Draft) -> Result<f64> {
        let revision = next_revision(self.revision)?;
        let (nodes, edges) = (self.node_ids(), self.edge_ids());
        let before = self.append(draft).inspect_err(|_| self.network.truncate(nodes, edges))?;

        self.present.fill(nodes as Node, draft.new_nodes.len() as u32);
        self.islands.cover(self.node_ids());
        if !draft.removed_nodes.is_empty() {
            self.islands.forget();
        }
        let mut has_changed = self.node_ids() > nodes || !draft.removed_nodes.is_empty();
        for id in edges..self.edge_ids() {
            has_changed |= self.follow(revision, id as u32, None);
        }
        for &(id, EdgePatch { cost, blocked }) in &draft.patches {
            let Some(edge) = self.network.edge(id) else { continue };
            let (cost, blocked) = (cost.unwrap_or(edge.cost), blocked.unwrap_or(edge.blocked));
            self.network.set_edge(id, GraphEdge { cost, blocked, ..edge });
        }
        for (&(id, _), before) in draft.patches.iter().zip(before) {
            has_changed |= self.follow(revision, id, before);
        }
        for &id in &draft.removed_edges {
            has_changed |= self.remove_edge(revision, id);
        }
        for &node in &draft.removed_nodes {
            while let Some(arc) = self.network.adjacency.at(node).last() {
                self.remove_edge(revision, arc.edge());
            }
            self.present.set(node, false);
            self.index.remove(node);
            self.edits.record(revision, node, MAX_LOGGED);
        }
        if has_changed {
            self.revision = revision;
        }
        Ok(self.revision)
    }

    /// Adds the new nodes and edges, and gives each edge that is to be patched as it is now.
    fn append(&mut self, draft: &Draft) -> AllocResult<Vec<Option<GraphEdge>>> {
        let count = self.node_ids() + draft.new_nodes.len();
        self.present.extend_to(count)?;
        self.network.adjacency.cover(count)?;
        draft.new_nodes.iter().try_for_each(|&point| self.network.points.try_push(point))?;
        draft.new_edges.iter().try_for_each(|&edge| self.network.add_edge(edge))?;
        memory::collected(draft.patches.iter().map(|patch| self.network.edge(patch.0)))
    }

    fn remove_edge(&mut self, revision: f64, id: u32) -> bool {
        let before = self.network.edge(id);
        self.network.remove_edge(id);
        self.follow(revision, id, before)
    }

    /// Brings what is derived up to date with one edge, and says whether that has changed.
    fn follow(&mut self, revision: f64, id: u32, before: Option<GraphEdge>) -> bool {
        let after = self.network.edge(id);
        let Some(GraphEdge { from, to, .. }) = before.or(after).filter(|_| before != after) else {
            return false;
        };
        self.rates.update(&self.network, id);
        let [could, can] = [before, after].map(|edge| edge.is_some_and(|edge| !edge.blocked));
        if could != can {
            self.islands.update([from, to], can);
        }
        [from, to].into_iter().for_each(|node| self.edits.record(revision, node, MAX_LOGGED));
        true
    }
}
