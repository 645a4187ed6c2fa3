//! A planet's `findPath`, from top to bottom: validate, choose A* or HPA*, search, build the result.

use super::astar::{PlanetSpace, longest_step};
use super::clusters::{GridClusters, STEPS_PER_ABSTRACT_EDGE};
use super::graph::PlanetGraph;
use super::{Planet, PlanetCell};
use crate::base::error::Result;
use crate::base::memory::{self, AllocResult};
use crate::cells::{CellGraph, RouteStatus, WorldPoint};
use crate::hierarchy::HpaSearch;
use crate::search::{BlockingSearch, IslandPolicy, IslandSearch, Node, Progress, with_search};
use serde::Serialize;
use strum::VariantArray;
use tsify::Tsify;

/// How to search. `'standard'` gives the cheapest route, and `'hierarchical'` a nearly cheapest one
/// much sooner.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Tsify, VariantArray)]
#[serde(rename_all = "kebab-case")]
pub enum PlanetSearchMode {
    #[default]
    Standard,
    Hierarchical,
}

/// The options of a search.
#[derive(Clone, Copy, Debug, Default, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct PlanetSearchOptions {
    /// Default `'standard'`.
    #[tsify(optional)]
    pub mode: PlanetSearchMode,
    /// The most nodes to expand, from 1 to the planet's size. By default there is no limit.
    #[tsify(optional)]
    pub max_visited: Option<f64>,
    /// How far above the surface the returned points lie. It never changes the cost. Default 0.
    #[tsify(optional)]
    pub altitude: Option<f64>,
}

/// The outcome of a search: plain data that the caller owns.
#[derive(Clone, Debug, PartialEq, Tsify)]
pub struct PlanetRoute {
    /// How the search ended.
    pub status: RouteStatus,
    /// The chain of neighbouring cells, both ends included. Empty without a route.
    pub cells: Vec<PlanetCell>,
    /// The cells' centres, at `altitude`.
    pub points: Vec<WorldPoint>,
    /// The sum of the steps' costs, or `null` without a route.
    #[tsify(type = "number | null")]
    pub cost: Option<f64>,
    /// How many nodes the search expanded, the goal included.
    pub visited: u32,
    /// The planet's revision at the time of the search.
    pub revision: f64,
}

impl Planet {
    pub fn find_path(
        &mut self,
        start: PlanetCell,
        goal: PlanetCell,
        options: &PlanetSearchOptions,
    ) -> Result<PlanetRoute> {
        let ends = self.locate_ends(start, goal)?;
        let max_visited = self.terrain.layout.check_max_visited(options.max_visited, 1)?;
        let altitude = self.check_altitude(options.altitude.unwrap_or(0.0))?;
        let [start, goal] = match ends {
            None => return Ok(self.no_route(RouteStatus::OutsideGrid, 0)),
            Some([start, _]) if !self.terrain.open.get(start) => {
                return Ok(self.no_route(RouteStatus::BlockedStart, 0));
            }
            Some([_, goal]) if !self.terrain.open.get(goal) => {
                return Ok(self.no_route(RouteStatus::BlockedGoal, 0));
            }
            Some(ends) => ends,
        };
        let policy = IslandPolicy {
            counts_as_astar: options.mode == PlanetSearchMode::Standard,
            max_visited,
        };
        with_search(|search| {
            let mut request = Request {
                planet: self,
                search,
                start,
                goal,
                policy,
                hpa: None,
                known_ending: None,
            };
            request.begin(options.mode)?;
            policy.run(&mut request)?;
            Ok(request.build_result(altitude)?)
        })
    }

    /// Builds now whatever a search in this mode might otherwise build on first use.
    pub fn prepare(&mut self, mode: PlanetSearchMode) -> AllocResult {
        self.caches.weight_stats.root(&self.terrain)?;
        if let Some(node) = self.terrain.layout.nodes().find(|&node| self.terrain.open.get(node)) {
            self.whole_island(node)?;
        }
        if mode == PlanetSearchMode::Hierarchical {
            let clusters = GridClusters(PlanetGraph::new(&self.config, &self.terrain));
            self.caches.hierarchy(&self.terrain.layout)?.prepare(&clusters)?;
        }
        with_search(|search| search.restart(self.terrain.layout.node_count(), &[]))
    }

    fn no_route(&self, status: RouteStatus, visited: u32) -> PlanetRoute {
        let revision = self.revision();
        PlanetRoute { status, cells: Vec::new(), points: Vec::new(), cost: None, visited, revision }
    }
}

/// One search between open cells, as the [`IslandPolicy`] drives it to its end.
struct Request<'a> {
    planet: &'a mut Planet,
    search: &'a mut BlockingSearch,
    start: Node,
    goal: Node,
    policy: IslandPolicy,
    /// Without this, the strategy is plain A*.
    hpa: Option<HpaSearch>,
    /// The progress and `visited`, if the islands have settled them.
    known_ending: Option<(Progress, u32)>,
}

impl Request<'_> {
    /// Chooses the strategy, and sizes the queue for it.
    fn begin(&mut self, mode: PlanetSearchMode) -> AllocResult {
        let Planet { config, terrain, caches, .. } = self.planet;
        let weights = caches.weight_stats.root(terrain)?;
        let step = longest_step(config.face_size) * config.radius;
        let mut span = (weights.typical_max() + weights.min_weight) * step;
        if mode == PlanetSearchMode::Hierarchical {
            let clusters = GridClusters(PlanetGraph::new(config, terrain));
            self.hpa = Some(HpaSearch::new(
                terrain.layout.cluster_count(),
                &clusters,
                self.start,
                self.goal,
            )?);
            span *= STEPS_PER_ABSTRACT_EDGE;
        }
        self.search.frontier.queue.set_span(span);
        self.search.restart(terrain.layout.node_count(), &[self.start])
    }

    fn build_result(&self, altitude: f64) -> AllocResult<PlanetRoute> {
        let Self { planet, search, .. } = self;
        let (progress, visited) =
            self.known_ending.unwrap_or((search.progress(), search.visited()));
        let mut route = planet.no_route(progress.into(), visited);
        if let Progress::Found { goal, cost } = progress {
            let nodes = search.reconstruct_path(goal)?;
            let cells = || nodes.iter().map(|&node| planet.cube.face_cell(node));
            route.cells = memory::collected(cells().map(Into::into))?;
            route.points =
                memory::collected(cells().map(|cell| planet.point_above(cell, altitude)))?;
            route.cost = Some(cost);
        }
        Ok(route)
    }
}

impl IslandSearch for Request<'_> {
    fn labelling_work(&mut self) -> AllocResult<u32> {
        let face_size = self.planet.config.face_size;
        Ok(self.planet.islands().0.pending_work(face_size))
    }

    fn advance(&mut self, budget: u32) -> AllocResult<(Progress, u32)> {
        let Planet { config, terrain, caches, .. } = self.planet;
        let graph = PlanetGraph::new(config, terrain);
        let mut space =
            PlanetSpace::new(graph, self.goal, caches.weight_stats.root(terrain)?.min_weight);
        let budget = budget.min(self.policy.max_visited - self.search.visited());
        let progress = match &mut self.hpa {
            Some(hpa) => {
                let hierarchy = caches.hierarchy(&terrain.layout)?;
                hpa.step(hierarchy, &GridClusters(graph), space, self.search, budget)?
            }
            None => self.search.step(&mut space, budget)?,
        };
        Ok((progress, self.search.visited()))
    }

    fn consult_islands(&mut self) -> AllocResult<bool> {
        let (islands, graph) = self.planet.islands();
        let island = islands.whole_at(&graph, self.start)?;
        if island != islands.whole_at(&graph, self.goal)? {
            let reachable = island.filter(|_| graph.is_symmetric()).map(|island| island.size);
            self.known_ending = self.policy.hopeless(reachable);
        }
        Ok(self.known_ending.is_some())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::planet::{PlanetOptions, PlanetTerrainPatch};

    /// The cheapest cost from `start` to every cell, by relaxing steps until nothing improves.
    fn costs_from(planet: &Planet, cells: &[PlanetCell], start: usize) -> Vec<f64> {
        let mut costs = vec![f64::INFINITY; cells.len()];
        costs[start] = 0.0;
        let mut pending = std::collections::VecDeque::from([start]);
        while let Some(index) = pending.pop_front() {
            for cell in planet.neighbors(cells[index]).unwrap() {
                let [a, b] =
                    [cells[index], cell].map(|cell| planet.cell_to_world(cell, 0.0).unwrap());
                let length = (a.x - b.x).hypot(a.y - b.y).hypot(a.z - b.z);
                let total = costs[index] + length * planet.get_cell(cell).unwrap().cost;
                let next = cells.iter().position(|&other| other == cell).unwrap();
                if total < costs[next] {
                    costs[next] = total;
                    pending.push_back(next);
                }
            }
        }
        costs
    }

    #[test]
    fn routes_are_the_cheapest_and_a_hopeless_search_counts_its_island() {
        let mut hopeless = 0;
        for seed in 0..40 {
            let mut random = fastrand::Rng::with_seed(seed);
            let mut planet = Planet::new(&PlanetOptions {
                face_size: random.u8(1..9).into(),
                ..Default::default()
            })
            .unwrap();
            let cells: Vec<PlanetCell> =
                planet.cube.layout.nodes().map(|node| planet.cube.face_cell(node).into()).collect();
            let blocked: Vec<u8> =
                (0..cells.len()).map(|index| u8::from(index > 0 && random.f64() < 0.35)).collect();
            let weights = cells.iter().map(|_| random.u8(1..5).into()).collect();
            planet
                .set_terrain(PlanetTerrainPatch {
                    blocked: Some(blocked.clone()),
                    costs: Some(weights),
                })
                .unwrap();
            let costs = costs_from(&planet, &cells, 0);
            let island_size = costs.iter().filter(|cost| cost.is_finite()).count();
            for goal in (0..cells.len()).filter(|&goal| blocked[goal] == 0) {
                let route = planet.find_path(cells[0], cells[goal], &Default::default()).unwrap();
                match route.cost {
                    Some(cost) => assert!((cost - costs[goal]).abs() < 1e-9, "seed {seed}"),
                    None => {
                        let expected = (RouteStatus::Unreachable, island_size, f64::INFINITY);
                        assert_eq!((route.status, route.visited as usize, costs[goal]), expected);
                        hopeless += 1;
                    }
                }
            }
        }
        assert!(hopeless > 100);
    }
}
