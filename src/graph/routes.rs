//! What a graph tells the shared queries.

use super::network::check_id;
use super::view::GraphView;
use super::{Graph, GraphRoute};
use crate::base::check::MAX_SAFE_INTEGER;
use crate::base::edit_log::EditLog;
use crate::base::error::Result;
use crate::base::memory::{self, AllocResult};
use crate::cells::WorldPoint;
use crate::geometry::Point;
use crate::queries::{Agent, Map, Objective, OpenNodes, Outcome, RouteOptions, Settings, Wanted};
use crate::search::Node;

impl Map for Graph {
    type Place = f64;
    type View<'a> = GraphView<'a>;
    type SearchOptions = RouteOptions<f64>;
    type OwnSettings = ();
    type Strategy = ();
    type Route = GraphRoute;

    const NAME: &'static str = "graph";
    const END_NAMES: [&'static str; 2] = ["from", "to"];

    fn revision(&self) -> f64 {
        self.revision
    }

    fn edits(&self) -> &EditLog<Node> {
        &self.edits
    }

    fn node_count(&self) -> usize {
        self.node_ids()
    }

    fn nodes(&self) -> impl ExactSizeIterator<Item = Node> {
        0..self.node_ids() as Node
    }

    fn index(&self, node: Node) -> u32 {
        node
    }

    /// A graph's size changes, so a limit above it is no mistake.
    fn most_visited(&self) -> f64 {
        MAX_SAFE_INTEGER
    }

    /// In a list, a removed node is passed over as a cell outside is. A live field's lists outlast edits.
    fn locate(&self, id: f64, name: Option<&'static str>) -> Result<Option<Node>> {
        match name {
            Some(name) => self.node(name, id).map(Some),
            None => {
                let node = check_id("node", id, ("node", self.node_ids()))?;
                Ok(self.present.get(node).then_some(node))
            }
        }
    }

    fn require(&self, id: f64) -> Result<Node> {
        self.node("node", id)
    }

    fn place(&self, node: Node) -> f64 {
        node.into()
    }

    fn view<'a>(
        &'a mut self,
        agent: &'a Agent,
        start: Option<Node>,
        wanted: Wanted,
    ) -> AllocResult<GraphView<'a>> {
        if wanted == Wanted::Islands {
            self.islands.refresh(&self.network)?;
        }
        let bound = self.rates.bound(&self.network)?;
        let nodes = OpenNodes::new(&mut self.present, agent, start)?;
        Ok(GraphView::new(&self.network, agent, nodes, &self.islands, bound))
    }

    fn labelling_work(&mut self, _: &Agent) -> AllocResult<u32> {
        Ok(self.islands.pending_work(&self.network))
    }

    fn settings(&self, options: &RouteOptions<f64>) -> Result<Settings<()>> {
        self.settings_with(options, ())
    }

    fn choose_strategy(
        &mut self,
        settings: &Settings<()>,
        objective: &mut Objective,
    ) -> AllocResult<Option<((), f64)>> {
        let view = self.view(&settings.agent, None, Wanted::Steps)?;
        view.aim_at_shortcuts(&mut objective.goals.aims).map(|()| None)
    }

    fn route(
        &self,
        Outcome { status, nodes, edges, cost, visited }: Outcome,
        _: &(),
    ) -> AllocResult<GraphRoute> {
        let points = nodes.iter().map(|&node| self.network.points[node as usize]);
        let points = memory::collected(points.map(|Point { x, y, z }| WorldPoint { x, y, z }))?;
        Ok(GraphRoute { status, nodes, edges, points, cost, visited, revision: self.revision })
    }
}
