//! The end of a partial route: the node nearest the goal, then the cheapest, then the lowest.

use super::Node;

/// Equal costs that were summed in different orders differ by less than this fraction.
const ROUNDING: f64 = 1e-12;

/// Any measure that rises with the distance from a goal, from 0.
pub trait Distance: Copy + Default + PartialOrd {
    const FARTHEST: Self;
}

impl Distance for u32 {
    const FARTHEST: Self = Self::MAX - 1;
}

impl Distance for f64 {
    const FARTHEST: Self = Self::INFINITY;
}

/// The expanded node nearest a goal, where a partial route ends.
pub struct ClosestNode<D> {
    pub node: Node,
    pub cost: f64,
    pub distance: D,
    /// How many expanded nodes are that near.
    ties: u32,
    /// No node that can be reached is nearer than this, if it is above 0. Any that the search takes for
    /// nearer counts as this near.
    pub least_distance: D,
    /// How many such nodes there are, if that is known. If not, the search goes on until it has passed
    /// the cost of the cheapest.
    pub most_ties: Option<u32>,
    pub is_final: bool,
}

impl<D: Distance> ClosestNode<D> {
    pub fn new(start: Node, least_distance: D) -> Self {
        Self {
            node: start,
            cost: 0.0,
            distance: D::FARTHEST,
            ties: 0,
            least_distance,
            most_ties: None,
            is_final: false,
        }
    }

    pub fn consider(&mut self, node: Node, cost: f64, distance: D) {
        let distance = if distance < self.least_distance { self.least_distance } else { distance };
        if distance < self.distance {
            (self.distance, self.ties) = (distance, 0);
        }
        let costs_tie = (cost - self.cost).abs() <= ROUNDING * cost;
        if distance == self.distance {
            self.ties += 1;
            if self.ties == 1 || if costs_tie { node < self.node } else { cost < self.cost } {
                (self.node, self.cost) = (node, cost);
            }
        }
        self.is_final = self.is_nearest()
            && self.most_ties.map_or(cost > self.cost && !costs_tie, |most| self.ties == most);
    }

    /// Whether no node can be nearer, though another may be as near.
    pub fn is_nearest(&self) -> bool {
        self.least_distance > D::default() && self.distance == self.least_distance
    }
}
