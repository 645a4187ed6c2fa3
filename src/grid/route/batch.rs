//! Many routes in one call, as flat arrays.

use super::{Request, SearchOptions, Settings};
use crate::base::error::{Result, error};
use crate::base::memory::{self, Growable};
use crate::cells::{Position, RouteStatus};
use crate::grid::{Grid, RouteLink};
use tsify::Tsify;

/// Many routes. Route `i` is `cells.subarray(offsets[i], offsets[i + 1])`.
#[derive(Clone, Debug, Tsify)]
pub struct PathBatch {
    /// How each search ended.
    pub statuses: Vec<RouteStatus>,
    /// `NaN` where there is no route.
    #[tsify(type = "Float64Array")]
    pub costs: Vec<f64>,
    /// Where each route begins in `cells`, and where the last one ends.
    #[tsify(type = "Uint32Array")]
    pub offsets: Vec<u32>,
    /// Row-major indices: `z * width + x`.
    #[tsify(type = "Uint32Array")]
    pub cells: Vec<u32>,
    /// The grid's revision at the time of the searches.
    pub revision: f64,
    /// The links that they take, each from `cells[index]` to the next. Absent if there are none.
    #[tsify(optional)]
    pub links: Vec<RouteLink>,
}

impl Grid {
    /// `ends` holds start x, start z, goal x and goal z for each route.
    pub fn find_paths(&mut self, ends: &[i32], options: &SearchOptions) -> Result<PathBatch> {
        let (pairs, []) = ends.as_chunks::<4>() else {
            return Err(error!(
                InvalidInput,
                "ends must hold four numbers for each route, but has ",
                ends.len(),
                "."
            ));
        };
        let settings = Settings::new(options, self)?;
        let layout = self.terrain.layout;
        let node_at = |x, z| {
            Some(Position { x, z })
                .filter(|&cell| layout.contains(cell))
                .map(|cell| layout.node(cell))
        };
        let mut batch = PathBatch {
            statuses: memory::with_capacity(pairs.len())?,
            costs: memory::with_capacity(pairs.len())?,
            offsets: memory::filled(0, pairs.len() + 1)?,
            cells: Vec::new(),
            revision: self.revision(),
            links: Vec::new(),
        };
        for (index, &[start_x, start_z, goal_x, goal_z]) in pairs.iter().enumerate() {
            let request = Request::to_one(
                self,
                &settings,
                node_at(start_x, start_z),
                node_at(goal_x, goal_z),
            )?;
            let outcome = request.solve(self, &settings)?;
            batch.statuses.push(outcome.status);
            batch.costs.push(outcome.cost.unwrap_or(f64::NAN));
            for link in outcome.links {
                batch
                    .links
                    .try_push(RouteLink { index: link.index + batch.cells.len() as u32, ..link })?;
            }
            batch.cells.make_room(outcome.nodes.len())?;
            batch.cells.extend(outcome.nodes.iter().map(|&node| layout.index(node)));
            batch.offsets[index + 1] = batch.cells.len() as u32;
        }
        Ok(batch)
    }
}
