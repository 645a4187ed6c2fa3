//! The nearest open cell, or the nearest that can be reached.

use crate::base::check;
use crate::base::error::Result;
use crate::base::memory::AllocResult;
use crate::cells::Cell;
use crate::grid::agent::Agent;
use crate::grid::algo::dijkstra::Dijkstra;
use crate::grid::algo::ring_scan::{Nearest, RingScan, worthwhile_distance};
use crate::grid::route::Settings;
use crate::grid::{AgentOptions, Grid};
use crate::search::{Node, with_search};
use tsify::Tsify;

/// The options of `nearestOpen`.
#[derive(Clone, Debug, Default, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct NearestOptions {
    #[serde(flatten)]
    pub agent: AgentOptions,
    /// The farthest to look, in cells. By default there is no limit.
    #[tsify(optional)]
    pub max_distance: Option<f64>,
    /// Only cells that have a route from this one count.
    #[tsify(optional)]
    pub reachable_from: Option<Cell>,
}

impl Grid {
    pub fn nearest_open(&mut self, cell: Cell, options: &NearestOptions) -> Result<Option<Cell>> {
        let layout = self.terrain.layout;
        let cell = cell.checked(["cell.x", "cell.z"])?;
        let max_distance = options.max_distance.unwrap_or(f64::INFINITY);
        check::number("maxDistance", max_distance, 0.0, f64::INFINITY)?;
        let scan = RingScan { layout, x: cell.x as i64, z: cell.z as i64, max_distance };
        let agent = Agent::new(&options.agent, &layout)?;

        let nearest = match options.reachable_from {
            None => {
                let view = self.view(&agent, None)?;
                scan.nearest(&|node| view.is_open(node))
            }
            Some(start) => match layout.locate(start, ["reachableFrom.x", "reachableFrom.z"])? {
                Some(start) => {
                    self.nearest_reachable(&scan, start, &Settings::for_reachability(agent))?
                }
                None => None,
            },
        };
        Ok(nearest.map(|nearest| layout.position(nearest.node).into()))
    }

    fn nearest_reachable(
        &mut self,
        scan: &RingScan,
        start: Node,
        settings: &Settings,
    ) -> AllocResult<Option<Nearest>> {
        let agent = &settings.agent;
        let Some(island) = self.passability(agent.footprint)?.island_at(start)? else {
            return Ok(None);
        };
        let max_distance = scan.max_distance.min(worthwhile_distance(island));
        let view = self.view(agent, Some(start))?;
        let candidate = RingScan { max_distance, ..*scan }
            .nearest(&|node| view.passability.is_on(island, node));
        drop(view);
        match candidate {
            Some(nearest) if self.connects(start, nearest.node, settings)? => return Ok(candidate),
            None if max_distance == scan.max_distance => return Ok(None),
            _ => {}
        }

        // The island is far off, or not all of it can be reached. Go through all that can be reached.
        let weights = self.weight_stats(agent)?;
        let view = self.view(agent, Some(start))?;
        let mut best = None;
        let mut consider = |node, _| {
            scan.consider(view.layout.position(node), &|_| true, &mut best);
            Ok(false)
        };
        with_search(|search| {
            Dijkstra::default().run(&view, weights, &[start], search, &mut consider)
        })?;
        Ok(best)
    }
}
