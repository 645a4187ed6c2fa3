//! What can be reached, without building a route.

use super::dijkstra::spread_from;
use super::find_path::{Request, SettingsOf};
use super::map::Map;
use super::options::{Agent, QueryOptions};
use super::view::{View, Wanted};
use crate::base::check;
use crate::base::error::Result;
use crate::base::memory::{self, Growable};
use crate::base::sort::sort_by_key;
use crate::cells::RouteStatus;
use crate::search::Node;

/// The lowest index among the nodes connected to this one, unless it is blocked.
pub fn island_at<M: Map>(map: &mut M, place: M::Place) -> Result<Option<u32>> {
    let (node, agent) = (map.require(place)?, Agent::default());
    let view = map.view(&agent, None, Wanted::Islands)?;
    let lowest = view.nodes().is_open(node).then(|| view.island(node).lowest);
    drop(view);
    Ok(lowest.map(|lowest| map.index(lowest)))
}

pub fn is_reachable<M: Map>(
    map: &mut M,
    start: M::Place,
    goal: M::Place,
    options: &M::SearchOptions,
) -> Result<bool> {
    let (ends, settings) = (map.locate_ends(start, goal)?, map.settings(options)?);
    ends.map_or(Ok(false), |ends| connects(map, &settings, ends))
}

pub fn connects<M: Map>(
    map: &mut M,
    settings: &SettingsOf<M>,
    [start, goal]: [Node; 2],
) -> Result<bool> {
    let agent = &settings.agent;
    if !agent.names_nodes()
        && map.goal_range(&settings.own, &[])?.distance == 0.0
        && map.view(agent, None, Wanted::Steps)?.is_symmetric()
    {
        let view = map.view(agent, None, Wanted::Islands)?;
        let are_open = view.nodes().is_open(start) && view.nodes().is_open(goal);
        return Ok(are_open && view.island(start) == view.island(goal));
    }
    // The islands know nothing of ranges, of the nodes that a query names, or of direction.
    let mut request = Request::to_one(map, settings, Some([start, goal]))?;
    request.counts_as_astar = false;
    Ok(request.solve(map, settings)?.status == RouteStatus::Found)
}

/// Every place that costs at most `max_cost` to reach, with that cost: cheapest first, then by index.
pub fn nodes_within<M: Map>(
    map: &mut M,
    start: M::Place,
    max_cost: f64,
    options: &QueryOptions<M::Place>,
) -> Result<Vec<(M::Place, f64)>> {
    let start = map.locate(start, Some(M::END_NAMES[0]))?;
    check::number("maxCost", max_cost, 0.0, f64::INFINITY)?;
    let (agent, node_count) = (map.agent(options)?, map.node_count());
    let view = map.view(&agent, start, Wanted::Steps)?;
    let mut reached = Vec::new();
    if let Some(start) = start.filter(|&start| view.nodes().is_open(start)) {
        spread_from(&view, node_count, start, max_cost, &mut |node, cost| {
            reached.try_push((cost, node))
        })?;
    }
    drop(view);
    // A free step may lead to a lower index.
    if !reached.is_sorted() {
        sort_by_key(&mut reached, |&entry| entry);
    }
    Ok(memory::collected(reached.iter().map(|&(cost, node)| (map.place(node), cost)))?)
}
