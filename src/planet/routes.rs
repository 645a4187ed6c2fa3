//! What the planet tells the shared queries, and its own strategy, HPA*.

use super::clusters::{GridClusters, STEPS_PER_ABSTRACT_EDGE};
use super::graph::UnitVector;
use super::view::PlanetView;
use super::{Planet, PlanetCell};
use crate::base::edit_log::EditLog;
use crate::base::error::Result;
use crate::base::memory::AllocResult;
use crate::cells::{EditListener, Terrain};
use crate::geometry::Point;
use crate::hierarchy::HpaSearch;
use crate::queries::{
    Agent, AreaFilter, CellMap, CellRoute, Map, Objective, Outcome, RouteOptions, RouteSpace,
    Settings, View, Wanted,
};
use crate::search::{Node, Progress, Queue, Search, Store, UNLIMITED, with_search};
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
#[derive(Clone, Debug, Default, Tsify)]
pub struct PlanetSearchOptions {
    #[serde(flatten)]
    pub route: RouteOptions<PlanetCell>,
    /// Default `'standard'`.
    #[tsify(optional)]
    pub mode: PlanetSearchMode,
    /// How far above the surface the returned points lie. It never changes the cost. Default 0.
    #[tsify(optional)]
    pub altitude: Option<f64>,
}

#[derive(Default)]
pub struct PlanetSettings {
    mode: PlanetSearchMode,
    altitude: f64,
}

impl Planet {
    /// Builds now whatever a search in this mode might otherwise build on first use.
    pub fn prepare(&mut self, mode: PlanetSearchMode, filter: &AreaFilter) -> Result<()> {
        let Self { config, terrain, caches, .. } = self;
        let agent = Agent::with_filter(filter)?;
        let view = caches.views.view((config, terrain), &agent, None, Wanted::Islands)?;
        if mode == PlanetSearchMode::Hierarchical {
            caches
                .hierarchies
                .of(&agent, terrain.layout.cluster_count())?
                .prepare(&GridClusters(view.graph()))?;
        }
        Ok(with_search(|search| search.restart(terrain.layout.node_count(), &[]))?)
    }
}

impl Map for Planet {
    type Place = PlanetCell;
    type View<'a> = PlanetView<'a>;
    type SearchOptions = PlanetSearchOptions;
    type OwnSettings = PlanetSettings;
    type Strategy = HpaSearch;
    type Route = CellRoute<PlanetCell>;

    const NAME: &'static str = "planet";

    fn revision(&self) -> f64 {
        self.terrain.revision
    }

    fn edits(&self) -> &EditLog<Node> {
        &self.caches.views.cells.edits
    }

    fn node_count(&self) -> usize {
        self.cube.layout.node_count()
    }

    fn nodes(&self) -> impl ExactSizeIterator<Item = Node> {
        self.cube.layout.nodes()
    }

    #[inline(always)]
    fn index(&self, node: Node) -> u32 {
        self.cube.layout.index(node)
    }

    fn locate(&self, cell: PlanetCell, name: Option<&'static str>) -> Result<Option<Node>> {
        self.cube.locate(cell).map_err(|error| error.in_field_of(name))
    }

    fn require(&self, cell: PlanetCell) -> Result<Node> {
        self.cube.layout.require(cell)
    }

    fn place(&self, node: Node) -> PlanetCell {
        self.cube.face_cell(node).into()
    }

    fn view<'a>(
        &'a mut self,
        agent: &'a Agent,
        start: Option<Node>,
        wanted: Wanted,
    ) -> AllocResult<PlanetView<'a>> {
        self.caches.views.view((&self.config, &self.terrain), agent, start, wanted)
    }

    fn labelling_work(&mut self, agent: &Agent) -> AllocResult<u32> {
        let (islands, _) =
            self.caches.views.islands((&self.config, &self.terrain), agent.excluded)?;
        Ok(islands.pending_work(self.config.face_size))
    }

    fn settings(&self, options: &PlanetSearchOptions) -> Result<Settings<PlanetSettings>> {
        let altitude = self.check_altitude(options.altitude.unwrap_or(0.0))?;
        self.settings_with(&options.route, PlanetSettings { mode: options.mode, altitude })
    }

    /// The hierarchy knows nothing of the cells that a query names, and passes most cells by. So it serves
    /// only one goal, and a partial route only if that is sure to be reached.
    fn choose_strategy(
        &mut self,
        settings: &Settings<PlanetSettings>,
        objective: &mut Objective,
    ) -> AllocResult<Option<(HpaSearch, f64)>> {
        let Settings { agent, partial, max_visited, own } = settings;
        let is_served = own.mode == PlanetSearchMode::Hierarchical
            && !agent.names_nodes()
            && (!partial || *max_visited == UNLIMITED);
        let Some(goal) = objective.goals.single().filter(|_| is_served) else {
            return Ok(None);
        };
        let (start, cluster_count) = (objective.start, self.cube.layout.cluster_count());
        let view =
            self.view(agent, None, if *partial { Wanted::Islands } else { Wanted::Steps })?;
        if *partial && !(view.nodes().is_open(goal) && view.island(goal) == view.island(start)) {
            return Ok(None);
        }
        let hpa = HpaSearch::new(cluster_count, &GridClusters(view.graph()), start, goal)?;
        Ok(Some((hpa, STEPS_PER_ABSTRACT_EDGE)))
    }

    fn step<Q: Queue, S: Store>(
        &mut self,
        hpa: Option<&mut HpaSearch>,
        (agent, objective): (&Agent, &mut Objective),
        search: &mut Search<Q, S>,
        budget: u32,
    ) -> AllocResult<Progress> {
        let Self { config, terrain, caches, .. } = self;
        let view =
            caches.views.view((config, terrain), agent, Some(objective.start), Wanted::Steps)?;
        let Some(hpa) = hpa else {
            return search.step(&mut RouteSpace::new(&view, objective), budget);
        };
        let hierarchy = caches.hierarchies.of(agent, terrain.layout.cluster_count())?;
        // A stage's paths are of no use as partial routes, so until the end there is only the start.
        let closest = objective.closest.take();
        let progress = hpa.step(
            hierarchy,
            &GridClusters(view.graph()),
            RouteSpace::new(&view, objective),
            search,
            budget,
        );
        objective.closest = closest;
        progress
    }

    fn route(&self, outcome: Outcome, own: &PlanetSettings) -> AllocResult<Self::Route> {
        self.route_through(outcome, |node| {
            self.point_above(self.cube.face_cell(node), own.altitude)
        })
    }
}

impl CellMap for Planet {
    const COORDINATES: usize = 3;

    fn cell_of(coordinates: &[i32]) -> PlanetCell {
        PlanetCell {
            face: coordinates[0].into(),
            x: coordinates[1].into(),
            z: coordinates[2].into(),
        }
    }

    fn terrain(&self) -> &Terrain {
        &self.terrain
    }

    fn editable(&mut self) -> (&mut Terrain, &mut dyn EditListener) {
        (&mut self.terrain, &mut self.caches)
    }

    fn target(&self, cell: PlanetCell) -> Result<Point> {
        Ok(UnitVector::of(&self.cube, self.cube.face_cell(self.require(cell)?)).0.into())
    }

    /// A cell counts as wide as those in the middle of a face, which are the widest.
    fn distance_of(&self, cells: f64) -> f64 {
        let chord = cells * 2.0 / f64::from(self.cube.side);
        chord * chord
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cells::{RouteStatus, TerrainPatch};
    use crate::planet::PlanetOptions;
    use crate::queries::find_path;

    /// The cheapest cost from `start` to every cell, by relaxing steps until nothing improves.
    fn costs_from(planet: &mut Planet, cells: &[PlanetCell], start: usize) -> Vec<f64> {
        let mut costs = vec![f64::INFINITY; cells.len()];
        costs[start] = 0.0;
        let mut pending = std::collections::VecDeque::from([start]);
        while let Some(index) = pending.pop_front() {
            for cell in planet.neighbors(cells[index]).unwrap() {
                let [a, b] =
                    [cells[index], cell].map(|cell| planet.cell_to_world(cell, 0.0).unwrap());
                let length = (a.x - b.x).hypot(a.y - b.y).hypot(a.z - b.z);
                let total = costs[index] + length * planet.get_cell(cell).unwrap().1.weight;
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
                .set_terrain(&TerrainPatch {
                    blocked: Some(blocked.clone()),
                    costs: Some(weights),
                    ..Default::default()
                })
                .unwrap();
            let costs = costs_from(&mut planet, &cells, 0);
            let island_size = costs.iter().filter(|cost| cost.is_finite()).count();
            for goal in (0..cells.len()).filter(|&goal| blocked[goal] == 0) {
                let route =
                    find_path(&mut planet, cells[0], cells[goal], &Default::default()).unwrap();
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
