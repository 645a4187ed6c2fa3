//! Square clusters of cells, and their entrances, for HPA* on a planet.
//!
//! As in the paper, entrances are picked from the pairs of cells that face each other across a border.
//!
//! Invariant: both clusters at a border see the same pairs and rate them alike, so they pick the same
//! entrances with no word between them.

use crate::base::bits::ones;
use crate::base::memory::{AllocResult, Growable};
use crate::cells::{CellGraph, DIRECTIONS, Layout, Position, border};
use crate::hierarchy::{
    Cluster, ClusterGraph, Clustered, Entrances, Exit, Regions, Traffic, Transition,
};
use crate::search::Node;

/// Cells on a side of a cluster.
pub const CLUSTER_SIDE: u32 = 32;

/// Two regions get one entrance for every so many cells of border.
const SECTION: u32 = 16;

/// How many single steps' worth one abstract edge usually raises a node's priority at most.
pub const STEPS_PER_ABSTRACT_EDGE: f64 = 4.0;

/// See [`LowLevelSpace::close_delay`](crate::hierarchy::LowLevelSpace::close_delay).
pub const CLOSE_DELAY: u32 = 320;

impl Layout {
    pub fn cluster_count(&self) -> usize {
        (self.width.div_ceil(CLUSTER_SIDE) * self.height.div_ceil(CLUSTER_SIDE)) as usize
    }

    pub fn cluster_at(&self, cell: Position) -> Cluster {
        cell.z as u32 / CLUSTER_SIDE * self.width.div_ceil(CLUSTER_SIDE)
            + cell.x as u32 / CLUSTER_SIDE
    }

    /// A cluster's lowest corner, and the last of its cells' offsets from that.
    fn square(&self, cluster: Cluster) -> (Position, Position) {
        let columns = self.width.div_ceil(CLUSTER_SIDE);
        let (x, z) = (cluster % columns * CLUSTER_SIDE, cluster / columns * CLUSTER_SIDE);
        let width = CLUSTER_SIDE.min(self.width - x);
        let height = CLUSTER_SIDE.min(self.face_height - z % self.face_pitch);
        (
            Position { x: x as i32, z: z as i32 },
            Position { x: width as i32 - 1, z: height as i32 - 1 },
        )
    }
}

fn is_within(offset: Position, last: Position) -> bool {
    offset.x as u32 <= last.x as u32 && offset.z as u32 <= last.z as u32
}

fn local_index_at(offset: Position) -> u32 {
    offset.z as u32 % CLUSTER_SIDE * CLUSTER_SIDE + offset.x as u32 % CLUSTER_SIDE
}

/// Drops the diagonal steps that two straight ones can stand in for, if those run both ways.
fn essential(moves: u8) -> u8 {
    const STRAIGHT: u8 = 0b0101_0101;
    let straight = moves & STRAIGHT;
    moves & !(straight.rotate_left(1) | straight.rotate_right(1))
}

pub struct GridClusters<S>(pub S);

impl<S: CellGraph> GridClusters<S> {
    fn transition(&self, from: Node, to: Node, direction: u32, traffic: Traffic) -> Transition {
        let Self(graph) = self;
        let lower = graph.layout().position(from.min(to));
        // Low weights count most, but an entrance in the middle serves its section best.
        let off_centre = |index: i32| (index as u32 % SECTION).abs_diff(SECTION / 2);
        Transition {
            traffic,
            exit: Exit { from, to, cost: graph.step_cost(from, to, direction) },
            section: ((lower.z as u32 / SECTION) << 16) | (lower.x as u32 / SECTION),
            penalty: (graph.weight(from) + graph.weight(to))
                * f64::from(4 * SECTION + off_centre(lower.x) + off_centre(lower.z)),
        }
    }
}

impl<S: CellGraph> Clustered for GridClusters<S> {
    fn cluster_of(&self, node: Node) -> Cluster {
        let layout = self.0.layout();
        layout.cluster_at(layout.position(node))
    }

    fn local_index(&self, node: Node) -> u32 {
        local_index_at(self.0.layout().position(node))
    }

    fn cluster_graph(&self, cluster: Cluster) -> AllocResult<ClusterGraph> {
        let Self(graph) = self;
        let layout = graph.layout();
        let (corner, last) = layout.square(cluster);
        let node_at = |offset: Position| layout.node(corner.moved((offset.x, offset.z), 1));
        let mut steps = ClusterGraph::default();
        for index in 0..=local_index_at(last) {
            let offset =
                Position { x: (index % CLUSTER_SIDE) as i32, z: (index / CLUSTER_SIDE) as i32 };
            let moves = if is_within(offset, last) { graph.leaving(node_at(offset)) } else { 0 };
            for direction in ones(moves.into()) {
                let next = offset.moved(DIRECTIONS[direction as usize], 1);
                if is_within(next, last) {
                    let cost = graph.step_cost(node_at(offset), node_at(next), direction);
                    steps.add_step(local_index_at(next), cost)?;
                }
            }
            steps.end_node()?;
        }
        Ok(steps)
    }

    fn entrances(&self, cluster: Cluster, regions: &mut Regions) -> AllocResult<Entrances> {
        let Self(graph) = self;
        let (corner, last) = graph.layout().square(cluster);
        let mut transitions = Vec::new();
        for offset in border(last) {
            let from = graph.layout().node(corner.moved((offset.x, offset.z), 1));
            let (leaving, entering) = (graph.leaving(from), graph.entering(from));
            let steps = if graph.is_symmetric() { essential(leaving) } else { leaving | entering };
            for direction in ones(steps.into()) {
                let traffic = match (leaving >> direction & 1, entering >> direction & 1) {
                    (1, 1) => Traffic::TwoWay,
                    (1, _) => Traffic::Leaving,
                    _ => Traffic::Entering,
                };
                let next = offset.moved(DIRECTIONS[direction as usize], 1);
                let to = graph.neighbour(from, direction).filter(|_| !is_within(next, last));
                if let Some(to) = to {
                    transitions.try_push(self.transition(from, to, direction, traffic))?;
                }
            }
        }
        Entrances::select(&transitions, regions, self)
    }

    fn is_symmetric(&self) -> bool {
        self.0.is_symmetric()
    }

    fn short_route(&self) -> usize {
        5
    }

    /// No side is longer than a whole cluster's, so each cluster beside it meets one of its ends.
    fn neighbours(&self, cluster: Cluster) -> AllocResult<Vec<Cluster>> {
        let Self(graph) = self;
        let (corner, last) = graph.layout().square(cluster);
        let mut clusters = Vec::new();
        clusters.make_room(4 * DIRECTIONS.len())?;
        for offset in [(0, 0), (last.x, 0), (0, last.z), (last.x, last.z)] {
            let node = graph.layout().node(corner.moved(offset, 1));
            let around = (0..8).filter_map(|direction| graph.neighbour(node, direction));
            clusters.extend(around.map(|node| self.cluster_of(node)));
        }
        Ok(clusters)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::memory::OutOfMemory;
    use crate::hierarchy::{Hierarchy, HpaSearch, LowLevelSpace};
    use crate::search::{
        DenseStore, Estimate, Frontier, Heap, Progress, Queue, Search, Space, Store, UNLIMITED,
    };
    use fastrand::Rng;

    /// Cells whose steps are each allowed or not on their own, so that most are one-way.
    struct OneWay {
        layout: Layout,
        allowed: Vec<u8>,
    }

    impl OneWay {
        fn steps(&self, node: Node) -> impl Iterator<Item = (Node, f64)> {
            ones(self.leaving(node).into()).map(move |direction| {
                let next = self.neighbour(node, direction).unwrap();
                (next, self.step_cost(node, next, direction))
            })
        }

        fn is_reachable(&self, start: Node, goal: Node) -> bool {
            let (mut is_seen, mut pending) = (vec![false; self.allowed.len()], vec![start]);
            while let Some(node) = pending.pop() {
                if !std::mem::replace(&mut is_seen[node as usize], true) {
                    pending.extend(self.steps(node).map(|(next, _)| next));
                }
            }
            is_seen[goal as usize]
        }
    }

    impl CellGraph for &OneWay {
        fn layout(&self) -> &Layout {
            &self.layout
        }

        fn neighbour(&self, node: Node, direction: u32) -> Option<Node> {
            let next = self.layout.position(node).moved(DIRECTIONS[direction as usize], 1);
            self.layout.contains(next).then(|| self.layout.node(next))
        }

        fn leaving(&self, node: Node) -> u8 {
            let inside = (0..8).filter(|&direction| self.neighbour(node, direction).is_some());
            self.allowed[node as usize] & inside.map(|direction| 1 << direction).sum::<u8>()
        }

        fn entering(&self, node: Node) -> u8 {
            let comes_from = |&direction: &u32| {
                let other = self.neighbour(node, direction);
                other.is_some_and(|other| {
                    self.allowed[other as usize] >> ((direction + 4) % 8) & 1 == 1
                })
            };
            (0..8).filter(comes_from).map(|direction| 1 << direction).sum()
        }

        fn is_symmetric(&self) -> bool {
            false
        }

        fn weight(&self, node: Node) -> f64 {
            f64::from(1 + node % 3)
        }

        fn step_cost(&self, _: Node, to: Node, direction: u32) -> f64 {
            self.weight(to) * f64::from(2 + direction % 2)
        }
    }

    struct Toward<'a>(&'a OneWay, Node);

    impl Space for Toward<'_> {
        type Error = OutOfMemory;

        fn visit(&mut self, node: Node, _: f64) -> AllocResult<bool> {
            Ok(node == self.1)
        }

        fn expand<Q: Queue, S: Store>(
            &mut self,
            node: Node,
            cost: f64,
            frontier: &mut Frontier<Q, S>,
        ) -> AllocResult {
            for (next, step) in self.0.steps(node) {
                if frontier.improves(next, cost + step) {
                    frontier.reach(next, node, cost + step, Estimate::default())?;
                }
            }
            Ok(())
        }
    }

    impl LowLevelSpace for Toward<'_> {
        fn close_delay(&self) -> u32 {
            CLOSE_DELAY
        }

        fn cluster_of(&self, node: Node) -> Cluster {
            GridClusters(self.0).cluster_of(node)
        }

        fn estimate(&self, _: Node) -> Estimate {
            Estimate::default()
        }
    }

    #[test]
    fn hpa_finds_a_legal_route_over_one_way_steps_whenever_there_is_one() {
        let (mut found, mut missed) = (0, 0);
        for seed in 0..12 {
            let mut random = Rng::with_seed(seed);
            let layout = Layout::new(random.u32(130..170), random.u32(20..70));
            let odds = [0.28, 0.35, 0.6][seed as usize % 3];
            let mut any_steps =
                move || (0..8).map(|bit| u8::from(random.f64() < odds) << bit).sum();
            let mut map =
                OneWay { layout, allowed: (0..layout.node_count()).map(|_| any_steps()).collect() };
            let mut hierarchy = Hierarchy::new(layout.cluster_count()).unwrap();
            let mut random = Rng::with_seed(seed);
            let mut search = Search::<Heap, DenseStore>::default();
            for _ in 0..12 {
                let [start, goal, edited] =
                    [(); 3].map(|()| layout.node_at(random.u32(..layout.size() as u32)));
                map.allowed[edited as usize] = any_steps();
                hierarchy.invalidate(layout.cluster_at(layout.position(edited)));

                let clusters = GridClusters(&map);
                let mut hpa =
                    HpaSearch::new(layout.cluster_count(), &clusters, start, goal).unwrap();
                search.restart(layout.node_count(), &[start]).unwrap();
                let progress =
                    hpa.step(&mut hierarchy, &clusters, Toward(&map, goal), &mut search, UNLIMITED);
                let Ok(Progress::Found { cost, .. }) = progress else {
                    assert!(!map.is_reachable(start, goal), "seed {seed}");
                    missed += 1;
                    continue;
                };
                let step = |pair: &[Node]| {
                    map.steps(pair[0]).find(|step| step.0 == pair[1]).expect("an illegal step").1
                };
                assert_eq!(
                    search.reconstruct_path(goal).unwrap().windows(2).map(step).sum::<f64>(),
                    cost
                );
                found += 1;
            }
        }
        assert!(found > 50 && missed > 10, "{found} found, {missed} missed");
    }
}
