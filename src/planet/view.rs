//! The planet as the shared queries see it, with the great-circle distance for its heuristic.
//!
//! Invariant: the heuristic is consistent, and uses only arithmetic and square roots, which every engine
//! rounds alike.

use super::PlanetConfig;
use super::clusters::CLOSE_DELAY;
use super::cube::Cube;
use super::graph::{PlanetGraph, UnitVector};
use super::islands::PlanetIslands;
use super::step_lengths::{BorderSteps, StepLengths};
use crate::base::bits::ones;
use crate::base::memory::AllocResult;
use crate::cells::{CellGraph, DIRECTIONS, Island, Layout, WeightStats, Weights};
use crate::geometry::Point;
use crate::hierarchy::{Cluster, LowLevelSpace};
use crate::queries::{OpenNodes, RouteSpace, StepCosts, StepSink, StepsInto, View};
use crate::search::{Estimate, Node};
use std::f64::consts::SQRT_2;

/// How far a step turns about the centre, in radians times the cells on a side. The least is across a seam
/// at a corner, and the most diagonally in the middle of a face.
const STEP_ANGLES: [f64; 2] = [0.8, 2.0 * SQRT_2];

pub struct PlanetView<'a> {
    config: &'a PlanetConfig,
    cube: Cube,
    nodes: OpenNodes<'a>,
    weights: Weights<'a>,
    stats: WeightStats,
    islands: &'a PlanetIslands,
    lengths: Option<&'a StepLengths>,
    /// No route costs less than this for each radian that it turns about the centre.
    cost_per_radian: f64,
}

impl<'a> PlanetView<'a> {
    pub fn new(
        (config, cube): (&'a PlanetConfig, Cube),
        nodes: OpenNodes<'a>,
        (weights, stats): (Weights<'a>, WeightStats),
        islands: &'a PlanetIslands,
        lengths: Option<&'a StepLengths>,
    ) -> Self {
        let step = STEP_ANGLES[1] / f64::from(cube.side);
        // A step is a chord, which is shorter than its arc by no more than this fraction.
        let shortfall = step * step / 24.0;
        let cost_per_radian = stats.min_weight * config.radius * (1.0 - shortfall);
        Self { config, cube, nodes, weights, stats, islands, lengths, cost_per_radian }
    }

    #[inline(always)]
    pub fn graph(&self) -> PlanetGraph<'_> {
        PlanetGraph::new(self.config, self.cube, self.nodes.open, self.weights)
    }
}

impl View for PlanetView<'_> {
    const HAS_BATCHES: bool = true;

    fn nodes(&self) -> &OpenNodes<'_> {
        &self.nodes
    }

    #[inline(always)]
    fn steps<const BACKWARD: bool>(&self, node: Node, sink: &mut impl StepSink) -> AllocResult {
        let (cube, graph) = (&self.cube, self.graph());
        let face_cell = cube.face_cell(node);
        let here = UnitVector::of(cube, face_cell);
        for direction in ones(graph.moves(node, face_cell).into()) {
            let Some(other_cell) = cube.neighbour(face_cell, DIRECTIONS[direction as usize]) else {
                continue;
            };
            let other = cube.node(other_cell);
            // Most neighbours are passed over here, before any square root is taken.
            if !sink.wants(other, 0.0) {
                continue;
            }
            let there = UnitVector::of(cube, other_cell);
            let step =
                self.weights.at(if BACKWARD { node } else { other }) * graph.length(here, there);
            if sink.wants(other, step) {
                sink.take(other, step, || there.0.into())?;
            }
        }
        Ok(())
    }

    /// Those on the border of a face are left out.
    #[inline(always)]
    fn price_steps(&self, batch: &mut [StepsInto]) {
        let (Some(lengths), graph) = (self.lengths, self.graph()) else { return };
        for entry in batch {
            let here = graph.cube.face_cell(entry.node);
            if !graph.cube.is_on_border(here) {
                entry.moves = Some(graph.moves(entry.node, here));
                let weight = graph.weights.at(entry.node);
                entry.costs = lengths.around(here, graph.radius, weight);
            }
        }
    }

    #[inline(always)]
    fn unpriced_steps(&self, node: Node, sink: &mut impl StepSink) -> AllocResult {
        let Some(table) = self.lengths else { return self.steps::<true>(node, sink) };
        let BorderSteps { neighbours, lengths } = table.on_border(self.cube.face_cell(node));
        let (weight, mut wanted) = (self.weights.at(node), 0);
        for direction in 0..8 {
            let wants = sink.wants(neighbours[direction], weight * lengths[direction]);
            wanted |= u8::from(wants) << direction;
        }
        for direction in ones((wanted & self.graph().moves_among(neighbours)).into()) {
            let (other, length) = (neighbours[direction as usize], lengths[direction as usize]);
            sink.take(other, weight * length, || self.point(other))?;
        }
        Ok(())
    }

    fn step_costs(&self) -> StepCosts {
        let [least, most] =
            STEP_ANGLES.map(|angle| angle / f64::from(self.cube.side) * self.config.radius);
        StepCosts {
            least: least * self.stats.min_weight,
            usual: most * self.stats.typical_max(),
            most: most * self.stats.max_weight,
        }
    }

    fn point(&self, node: Node) -> Point {
        UnitVector::of(&self.cube, self.cube.face_cell(node)).0.into()
    }

    /// The first terms of the series for an arc from its chord. The rest are all positive, so this
    /// never overshoots, and never falls faster than the arc does.
    #[inline(always)]
    fn estimate(&self, Point { x, y, z }: Point) -> Estimate {
        let chord = (x * x + y * y + z * z).sqrt();
        let square = chord * chord;
        let arc = chord * (1.0 + square * (1.0 / 24.0 + square * (3.0 / 640.0)));
        Estimate::ranked(arc * self.cost_per_radian)
    }

    fn island(&self, node: Node) -> Island {
        self.islands.at(node)
    }

    fn is_symmetric(&self) -> bool {
        true
    }

    fn layout(&self) -> Option<&Layout> {
        Some(&self.cube.layout)
    }

    fn each_touching(&self, node: Node, visit: &mut dyn FnMut(Node) -> AllocResult) -> AllocResult {
        (0..8).filter_map(|direction| self.graph().neighbour(node, direction)).try_for_each(visit)
    }
}

impl LowLevelSpace for RouteSpace<'_, PlanetView<'_>> {
    fn close_delay(&self) -> u32 {
        CLOSE_DELAY
    }

    fn cluster_of(&self, node: Node) -> Cluster {
        let layout = &self.view.cube.layout;
        layout.cluster_at(layout.position(node))
    }

    #[inline(always)]
    fn estimate(&self, node: Node) -> Estimate {
        self.estimate_from(self.view.point(node))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cells::{DiagonalPolicy, Terrain};

    #[test]
    fn every_step_lies_within_its_bounds_and_equals_its_entry_in_the_table() {
        for face_size in (1..20).chain([64, 129]) {
            let config = PlanetConfig {
                face_size,
                radius: 3.7,
                diagonal: DiagonalPolicy::NoCut,
                default_cost: 1.0,
            };
            let cube = Cube::new(face_size);
            let terrain = Terrain::new(cube.layout, 1.0).unwrap();
            let graph = PlanetGraph::new(&config, cube, &terrain.open, Weights::Equal(1.0));
            let table = StepLengths::new(&graph).unwrap();
            for node in cube.layout.nodes() {
                for direction in ones(graph.leaving(node).into()) {
                    let length =
                        graph.step_cost(node, graph.neighbour(node, direction).unwrap(), direction);
                    let angle = length / config.radius * f64::from(face_size);
                    assert!((STEP_ANGLES[0]..=STEP_ANGLES[1]).contains(&angle), "{angle}");
                    let cell = cube.face_cell(node);
                    let lengths = if cube.is_on_border(cell) {
                        let steps = table.on_border(cell);
                        assert_eq!(graph.moves_among(&steps.neighbours), graph.leaving(node));
                        let neighbour = steps.neighbours[direction as usize];
                        assert_eq!(Some(neighbour), graph.neighbour(node, direction));
                        steps.lengths
                    } else {
                        table.around(cell, config.radius, 1.0)
                    };
                    assert_eq!(lengths[direction as usize], length);
                }
            }
        }
    }
}
