//! The goals of a flow field and its limit, checked as every map checks them.

use super::CellLayer;
use crate::base::bits::Bits;
use crate::base::check;
use crate::base::error::{Result, error};
use crate::base::memory::{self, AllocResult, Growable};
use crate::search::Node;

/// Even at the smallest cell size, a step from here still raises a cost.
const MAX_GOAL_COST: f64 = 1e12;

pub struct FlowGoals {
    pub nodes: Vec<Node>,
    /// No goal costs less.
    pub min_cost: f64,
    /// A node that would cost more has no route.
    pub max_cost: f64,
    is_goal: Bits,
    costs: CellLayer<f64>,
}

impl FlowGoals {
    /// `locate` checks each of `count` goals. Those outside are passed over, and one that is named twice
    /// has its lower cost.
    pub fn new(
        node_count: usize,
        (count, locate): (usize, &dyn Fn(usize) -> Result<Option<Node>>),
        costs: Option<&[f64]>,
        max_cost: Option<f64>,
    ) -> Result<Self> {
        if let Some(costs) = costs.filter(|costs| costs.len() != count) {
            return Err(error!(
                InvalidInput,
                "goalCosts must have an entry for each of ",
                count,
                " goals, but has ",
                costs.len(),
                "."
            ));
        }
        let mut goals = Self {
            nodes: memory::with_capacity(count)?,
            min_cost: 0.0,
            max_cost: max_cost.unwrap_or(f64::INFINITY),
            is_goal: Bits::new(node_count)?,
            costs: CellLayer::new(0.0, node_count),
        };
        for index in 0..count {
            let node = locate(index).map_err(|error| error.in_entry("goals", index))?;
            // Adding zero turns -0 into 0.
            let cost = costs.map_or(0.0, |costs| costs[index] + 0.0);
            check::number("cost", cost, -MAX_GOAL_COST, MAX_GOAL_COST)
                .map_err(|error| error.in_entry("goalCosts", index))?;
            if let Some(node) = node.filter(|&node| cost < goals.cost(node)) {
                goals.costs.make_room_for(cost)?;
                goals.costs.set(node, cost);
                goals.is_goal.set(node, true);
                goals.nodes.push(node);
                goals.min_cost = goals.min_cost.min(cost);
            }
        }
        let least = if costs.is_some() { f64::NEG_INFINITY } else { 0.0 };
        check::number("maxCost", goals.max_cost, least, f64::INFINITY)?;
        Ok(goals)
    }

    /// Infinite for a node that is no goal.
    pub fn cost(&self, node: Node) -> f64 {
        if self.is_goal.get(node) { self.costs.get(node) } else { f64::INFINITY }
    }

    /// Whether every goal costs 0.
    pub fn are_free(&self) -> bool {
        self.costs.values().is_none()
    }

    /// Makes room for a map that has gained nodes.
    pub fn cover(&mut self, node_count: usize) -> AllocResult {
        self.is_goal.extend_to(node_count)
    }

    pub fn heap_bytes(&self) -> usize {
        self.nodes.heap_bytes() + self.is_goal.heap_bytes() + self.costs.heap_bytes()
    }
}
