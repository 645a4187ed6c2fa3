//! A grid's searches and queries as JavaScript sees them.

use super::GridCore;
use super::records::{CellCosts, QueryOptions, read_options, read_query};
use crate::base::check;
use crate::base::error::Result;
use crate::cells::Cell;
use crate::grid::{
    NearestOptions, PathBatch, PathSearch, RangeOptions, VisibilityOptions, WorldSearchOptions,
    WorldXZ,
};
use crate::wasm::codec::{Address, Args, OrDefault, TypedArray, read_args, write_result};
use crate::wasm::sliced::sliced_search;
use wasm_bindgen::prelude::*;

sliced_search!(SearchCore, PathSearch, GridCore.grid);

#[wasm_bindgen]
impl GridCore {
    #[wasm_bindgen(js_name = findPath)]
    pub fn find_path(
        &mut self,
        x: f64,
        z: f64,
        to_x: f64,
        to_z: f64,
        args: Args,
    ) -> Result<Address> {
        let (start, goal) = (Cell { x, z }, Cell { x: to_x, z: to_z });
        let options = read_options(args)?;
        write_result(&self.grid.find_path(start, goal, &options.search)?)
    }

    #[wasm_bindgen(js_name = findWorldPath)]
    pub fn find_world_path(
        &mut self,
        x: f64,
        z: f64,
        to_x: f64,
        to_z: f64,
        args: Args,
    ) -> Result<Address> {
        let (start, goal) = (WorldXZ { x, z }, WorldXZ { x: to_x, z: to_z });
        let QueryOptions { search, exact_ends, .. } = read_options(args)?;
        let options = WorldSearchOptions { search, exact_ends };
        write_result(&self.grid.find_world_path(start, goal, &options)?)
    }

    #[wasm_bindgen(js_name = findPathToAny)]
    pub fn find_path_to_any(&mut self, args: Args) -> Result<Address> {
        let ((start, goals), options) = read_query::<(_, Vec<_>)>(args)?;
        write_result(&self.grid.find_path_to_any(start, &goals, &options.search)?)
    }

    #[wasm_bindgen(js_name = findPaths)]
    pub fn find_paths(&mut self, args: Args) -> Result<Address> {
        let (TypedArray(ends), options) = read_query(args)?;
        let PathBatch { statuses, costs, offsets, cells, revision, links } =
            self.grid.find_paths(&ends, &options.search)?;
        write_result(&(
            statuses,
            TypedArray(costs),
            TypedArray(offsets),
            TypedArray(cells),
            (revision, links),
        ))
    }

    #[wasm_bindgen(js_name = beginPath)]
    pub fn begin_path(&mut self, args: Args) -> Result<SearchCore> {
        let ((start, goal), options) = read_query(args)?;
        Ok(SearchCore { search: self.grid.begin_path(start, goal, &options.search)? })
    }

    /// With `maxMs`, does one short piece of the work. JavaScript keeps the time.
    pub fn prepare(&mut self, args: Args) -> Result<bool> {
        let (mode, OrDefault(agent), max_ms) = read_args(args)?;
        match max_ms {
            None => self.grid.prepare(mode, &agent).map(|()| true),
            Some(max_ms) => {
                check::number("maxMs", max_ms, 0.0, f64::INFINITY)?;
                self.grid.prepare_some(mode, &agent)
            }
        }
    }

    #[wasm_bindgen(js_name = checkRoute)]
    pub fn check_route(&mut self, args: Args) -> Result<Address> {
        let (from, has_indices, mut cells, OrDefault(agent)): (f64, bool, Vec<Cell>, _) =
            read_args(args)?;
        if has_indices {
            // Each comes as an `x` on the first row.
            let width = f64::from(self.grid.config().width);
            for Cell { x, z } in &mut cells {
                *z = (*x / width).floor();
                *x -= *z * width;
            }
        }
        write_result(&self.grid.check_route(&cells, from as usize, &agent)?)
    }

    #[wasm_bindgen(js_name = editedStretches)]
    pub fn edited_stretches(&self, args: Args) -> Result<Address> {
        let (outline, OrDefault(agent)) = read_args(args)?;
        write_result(&self.grid.edited_stretches(&outline, &agent)?)
    }

    #[wasm_bindgen(js_name = isReachable)]
    pub fn is_reachable(
        &mut self,
        x: f64,
        z: f64,
        to_x: f64,
        to_z: f64,
        args: Args,
    ) -> Result<bool> {
        let (start, goal) = (Cell { x, z }, Cell { x: to_x, z: to_z });
        let options = read_options(args)?;
        self.grid.is_reachable(start, goal, &options.search)
    }

    #[wasm_bindgen(js_name = islandAt)]
    pub fn island_at(&mut self, x: f64, z: f64) -> Result<Option<u32>> {
        self.grid.island_at(Cell { x, z })
    }

    #[wasm_bindgen(js_name = cellsWithin)]
    pub fn cells_within(&mut self, args: Args) -> Result<Address> {
        let ((start, max_cost), QueryOptions { search, .. }) = read_query(args)?;
        let options = RangeOptions { agent: search.agent, turns: search.turns };
        write_result(&CellCosts(self.grid.cells_within(start, max_cost, &options)?))
    }

    /// Gives how many there are, and then their runs.
    #[wasm_bindgen(js_name = visibleCells)]
    pub fn visible_cells(&self, args: Args) -> Result<Address> {
        let (cell, radius, OrDefault(opaque)) = read_args(args)?;
        let runs = self.grid.visible_cells(cell, radius, &VisibilityOptions { opaque })?;
        write_result(&(runs.iter().map(|run| run[2]).sum::<u32>(), runs))
    }

    #[wasm_bindgen(js_name = nearestOpen)]
    pub fn nearest_open(&mut self, args: Args) -> Result<Address> {
        let (cell, QueryOptions { search, max_distance, reachable_from, .. }) = read_query(args)?;
        let options = NearestOptions { agent: search.agent, max_distance, reachable_from };
        write_result(&self.grid.nearest_open(cell, &options)?)
    }

    pub fn raycast(&mut self, x: f64, z: f64, to_x: f64, to_z: f64, args: Args) -> Result<Address> {
        let (from, to) = (WorldXZ { x, z }, WorldXZ { x: to_x, z: to_z });
        let options = read_options(args)?;
        write_result(&self.grid.raycast(from, to, &options.search.agent)?)
    }
}
