//! The graph as the shared queries see it.

use super::adjacency::Arc;
use super::heuristic::DistanceBound;
use super::islands::GraphIslands;
use super::network::Network;
use crate::base::check::AREAS;
use crate::base::memory::{AllocResult, Growable};
use crate::cells::Island;
use crate::geometry::Point;
use crate::queries::{Agent, Aims, OpenNodes, StepCosts, StepSink, View};
use crate::search::{Estimate, Node};

static NO_FACTORS: [f64; AREAS] = [1.0; AREAS];

pub struct GraphView<'a> {
    network: &'a Network,
    nodes: OpenNodes<'a>,
    islands: &'a GraphIslands,
    shortcuts: &'a [u32],
    factors: &'a [f64; AREAS],
    excluded: u64,
    /// The least that this agent pays for a unit of length, shortcuts aside.
    rate: f64,
    max_factor: f64,
}

impl<'a> GraphView<'a> {
    pub fn new(
        network: &'a Network,
        agent: &'a Agent,
        nodes: OpenNodes<'a>,
        islands: &'a GraphIslands,
        bound: &'a DistanceBound,
    ) -> Self {
        let (factors, excluded) = (agent.factors.as_deref().unwrap_or(&NO_FACTORS), agent.excluded);
        let [least, max_factor] = network.stats.factor_range(factors, excluded);
        Self {
            network,
            nodes,
            islands,
            shortcuts: &bound.shortcuts,
            factors,
            excluded,
            rate: bound.rate * least,
            max_factor,
        }
    }

    #[inline(always)]
    fn allows(&self, arc: Arc, inward: bool) -> bool {
        arc.leads(inward) & (self.excluded >> arc.kind() & 1 == 0) & self.nodes.is_open(arc.other)
    }

    /// Also aims at the entrance of each shortcut from which less may remain than the aims say. They are
    /// settled cheapest first, as in Dijkstra's algorithm, so the heuristic stays consistent along them.
    pub fn aim_at_shortcuts(&self, aims: &mut Aims) -> AllocResult {
        let mut pending = Vec::new();
        let edges = self.shortcuts.iter().filter_map(|&id| self.network.edge(id));
        for edge in edges.filter(|edge| self.excluded >> edge.kind & 1 == 0) {
            let (from, to) = (self.point(edge.from), self.point(edge.to));
            let cost = edge.cost * self.factors[usize::from(edge.kind)];
            for &(entrance, exit) in &[(from, to), (to, from)][..1 + usize::from(edge.two_way)] {
                pending.try_push((
                    aims.estimate(self, exit).remaining + cost,
                    entrance,
                    exit,
                    cost,
                ))?;
            }
        }
        while let Some(first) =
            (0..pending.len()).min_by(|&one, &other| pending[one].0.total_cmp(&pending[other].0))
        {
            let (rest, entrance, ..) = pending.swap_remove(first);
            if rest < aims.estimate(self, entrance).remaining {
                aims.0.try_push((entrance, rest))?;
                for (known, _, exit, cost) in &mut pending {
                    *known = known.min(self.estimate(*exit - entrance).remaining + rest + *cost);
                }
            }
        }
        Ok(())
    }
}

impl View for GraphView<'_> {
    const HAS_EDGES: bool = true;

    fn nodes(&self) -> &OpenNodes<'_> {
        &self.nodes
    }

    #[inline(always)]
    fn steps<const BACKWARD: bool>(&self, node: Node, sink: &mut impl StepSink) -> AllocResult {
        for &arc in self.network.adjacency.at(node) {
            let step = arc.cost * self.factors[arc.kind()];
            if sink.wants(arc.other, step) && self.allows(arc, BACKWARD) {
                sink.take(arc.other, step, || self.point(arc.other))?;
            }
        }
        Ok(())
    }

    fn step_costs(&self) -> StepCosts {
        StepCosts {
            least: 0.0,
            usual: 8.0 * self.network.stats.typical_cost() * self.max_factor,
            most: f64::INFINITY,
        }
    }

    #[inline(always)]
    fn point(&self, node: Node) -> Point {
        self.network.points[node as usize]
    }

    #[inline(always)]
    fn estimate(&self, gap: Point) -> Estimate {
        Estimate::ranked(gap.dot(gap).sqrt() * self.rate)
    }

    fn island(&self, node: Node) -> Island {
        self.islands.at(node)
    }

    fn is_symmetric(&self) -> bool {
        self.network.stats.one_way == 0 && self.network.stats.kinds & self.excluded == 0
    }

    fn edge_between(&self, from: Node, to: Node) -> Option<u32> {
        let arcs = self
            .network
            .adjacency
            .at(from)
            .iter()
            .filter(|&&arc| arc.other == to && self.allows(arc, false));
        let offers = arcs.map(|arc| (arc.cost * self.factors[arc.kind()], arc.edge()));
        offers.reduce(|best, offer| if offer < best { offer } else { best }).map(|best| best.1)
    }
}
