//! What the kernel asks of the store of costs and parents.

use super::Node;
use crate::base::memory::Allocated;

/// Any cost improves on this one.
pub const UNREACHED: f64 = f64::INFINITY;

pub trait Store {
    /// Forgets every node, and prepares for nodes below `node_count`.
    fn reset(&mut self, node_count: usize) -> Allocated;

    /// Makes room for nodes below `node_count`, in a space that grows as it is searched.
    fn cover(&mut self, node_count: usize) -> Allocated;

    /// The cheapest cost so far, or [`UNREACHED`]. An expanded node's cost is negated: nothing
    /// improves on it, so a single comparison also keeps expanded nodes closed.
    fn cost(&self, node: Node) -> f64;

    /// The costs of three nodes in a row.
    #[inline(always)]
    fn three_costs(&self, first: Node) -> [f64; 3] {
        [self.cost(first), self.cost(first + 1), self.cost(first + 2)]
    }

    /// The node from which a reached node was reached. A start is its own parent.
    fn parent(&self, node: Node) -> Node;

    fn reach(&mut self, node: Node, parent: Node, cost: f64) -> Allocated;

    /// Marks a reached node as expanded, and returns its cost.
    fn close(&mut self, node: Node) -> f64;

    fn heap_bytes(&self) -> usize;
}
