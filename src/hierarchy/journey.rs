//! One search through a hierarchy, in two stages that can each be paused.
//!
//! The coarse stage takes single steps in the clusters at its ends, and leaps from entrance to
//! entrance in all others. The fine stage takes single steps through the clusters that the coarse
//! route crossed, so the final route is not tied to any entrance.

use super::{Cluster, Clustered, Hierarchy};
use crate::base::bits::Bits;
use crate::base::memory::{Allocated, OutOfMemory};
use crate::search::{Estimate, Frontier, Node, Progress, Queue, Search, Space, Store};

/// The most clusters on a short route.
const SHORT_ROUTE: usize = 5;

/// A map's own space of single steps.
pub trait Detail: Space<Error = OutOfMemory> {
    fn cluster_of(&self, node: Node) -> Cluster;

    fn estimate(&self, node: Node) -> Estimate;
}

pub struct Journey {
    start: Node,
    goal: Node,
    /// The clusters in which single steps are taken.
    detailed: Bits,
    is_fine: bool,
}

impl Journey {
    #[inline(never)]
    pub fn new(
        hierarchy: &Hierarchy,
        map: &dyn Clustered,
        start: Node,
        goal: Node,
    ) -> Allocated<Self> {
        let ends = [map.cluster_of(start), map.cluster_of(goal)];
        let detailed = Bits::new(hierarchy.cluster_count())?;
        let mut journey = Self { start, goal, detailed, is_fine: false };
        let are_near = ends[0] == ends[1] || map.neighbours(ends[0])?.contains(&ends[1]);
        journey.open(&ends, are_near, map)?;
        Ok(journey)
    }

    /// Expands up to `budget` more nodes of a search that was begun at the start. Once the goal is
    /// found, the search's trail is a chain of single steps.
    #[inline(always)]
    pub fn step<Q: Queue, S: Store>(
        &mut self,
        hierarchy: &mut Hierarchy,
        map: &dyn Clustered,
        detail: impl Detail,
        search: &mut Search<Q, S>,
        budget: u32,
    ) -> Allocated<Progress> {
        hierarchy.spread_doubt(map)?;
        let limit = search.visited().saturating_add(budget);
        let mut layers = Layers { journey: self, hierarchy, map, detail };
        loop {
            let progress = search.step(&mut layers, limit - search.visited())?;
            let journey = &mut *layers.journey;
            if journey.is_fine || !matches!(progress, Progress::Found { .. }) {
                return Ok(progress);
            }
            if !journey.refine(search.trail(journey.goal)?, map)? {
                return Ok(progress);
            }
            search.start_over(journey.start)?;
        }
    }

    /// Opens the clusters on the coarse route to single steps. Says whether it leapt over any.
    #[inline(never)]
    fn refine(&mut self, coarse_route: Vec<Node>, map: &dyn Clustered) -> Allocated<bool> {
        let mut clusters = coarse_route;
        clusters.iter_mut().for_each(|node| *node = map.cluster_of(*node));
        clusters.dedup();
        let has_leaps = clusters.iter().any(|&cluster| !self.detailed.get(cluster));
        self.open(&clusters, clusters.len() <= SHORT_ROUTE, map)?;
        self.is_fine = true;
        Ok(has_leaps)
    }

    /// On a short route a detour to an entrance would be much of the cost, so it gets more room.
    #[inline(never)]
    fn open(&mut self, clusters: &[Cluster], is_short: bool, map: &dyn Clustered) -> Allocated {
        for &cluster in clusters {
            self.detailed.set(cluster, true);
            if is_short {
                map.neighbours(cluster)?.iter().for_each(|&beside| self.detailed.set(beside, true));
            }
        }
        Ok(())
    }
}

struct Layers<'a, D> {
    journey: &'a mut Journey,
    hierarchy: &'a mut Hierarchy,
    map: &'a dyn Clustered,
    detail: D,
}

impl<D: Detail> Layers<'_, D> {
    #[inline(never)]
    fn leap<Q: Queue, S: Store>(
        &mut self,
        cluster: Cluster,
        node: Node,
        cost: f64,
        frontier: &mut Frontier<Q, S>,
    ) -> Allocated {
        let survey = self.hierarchy.survey(self.map, cluster)?;
        // A single step may have entered the cluster where there is no entrance.
        let Some(row) = survey.entrances.arrivals.iter().position(|&arrival| arrival == node)
        else {
            return Ok(());
        };
        let exits = &survey.entrances.exits;
        for (exit, &inside) in exits.iter().zip(&survey.costs[row * exits.len()..]) {
            let total = cost + f64::from(inside) * survey.unit + exit.cost;
            if frontier.improves(exit.to, total) {
                frontier.reach(exit.to, node, total, self.detail.estimate(exit.to))?;
            }
        }
        Ok(())
    }
}

impl<D: Detail> Space for Layers<'_, D> {
    type Error = OutOfMemory;

    #[inline(always)]
    fn visit(&mut self, node: Node, cost: f64) -> Allocated<bool> {
        if self.journey.is_fine {
            self.detail.visit(node, cost)
        } else {
            Ok(node == self.journey.goal)
        }
    }

    #[inline(always)]
    fn expand<Q: Queue, S: Store>(
        &mut self,
        node: Node,
        cost: f64,
        frontier: &mut Frontier<Q, S>,
    ) -> Allocated {
        let cluster = self.detail.cluster_of(node);
        if self.journey.detailed.get(cluster) {
            self.detail.expand(node, cost, frontier)
        } else if self.journey.is_fine {
            Ok(())
        } else {
            self.leap(cluster, node, cost, frontier)
        }
    }
}
