//! A waypoint graph as JavaScript sees it.

mod records;

pub use records::add_constants;

use crate::base::error::Result;
use crate::base::memory::check_reserve;
use crate::graph::{Draft, Graph, GraphData};
use crate::queries::{self, Map};
use crate::wasm::codec::{Address, Args, OrDefault, TypedArray, read_args, write_result};
use crate::wasm::queries::map_core;
use wasm_bindgen::prelude::*;

map_core!(WaypointCore, Graph, WaypointSearchCore, WaypointFieldCore);

#[wasm_bindgen]
impl WaypointCore {
    #[wasm_bindgen(constructor)]
    pub fn new(args: Args) -> Result<WaypointCore> {
        let (TypedArray(positions), edges) = read_args(args)?;
        Ok(Self { map: Graph::new(&GraphData { positions, edges })? })
    }

    #[wasm_bindgen(js_name = checkSize)]
    pub fn check_size(coordinates: usize, edges: usize) -> Result<()> {
        Graph::check_size(coordinates / 3, edges)
    }

    #[wasm_bindgen(js_name = nodeIds)]
    pub fn node_ids(&self) -> usize {
        self.map.node_ids()
    }

    #[wasm_bindgen(js_name = edgeIds)]
    pub fn edge_ids(&self) -> usize {
        self.map.edge_ids()
    }

    #[wasm_bindgen(js_name = getNode)]
    pub fn get_node(&self, id: f64) -> Result<Address> {
        write_result(&self.map.get_node(id)?)
    }

    #[wasm_bindgen(js_name = getEdge)]
    pub fn get_edge(&self, id: f64) -> Result<Address> {
        write_result(&self.map.get_edge(id)?)
    }

    #[wasm_bindgen(js_name = edgesAt)]
    pub fn edges_at(&self, node: f64) -> Result<Address> {
        write_result(&self.map.edges_at(node)?)
    }

    pub fn nearest(&mut self, args: Args) -> Result<Option<u32>> {
        self.map.nearest(read_args(args)?)
    }

    pub fn commit(&mut self, draft: &WaypointDraftCore) -> Result<f64> {
        self.map.commit(&draft.draft)
    }
}

#[wasm_bindgen]
#[derive(Default)]
pub struct WaypointDraftCore {
    draft: Draft,
}

#[wasm_bindgen]
impl WaypointDraftCore {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Result<WaypointDraftCore> {
        check_reserve()?;
        Ok(Self::default())
    }

    #[wasm_bindgen(js_name = addNode)]
    pub fn add_node(&mut self, core: &WaypointCore, args: Args) -> Result<u32> {
        self.draft.add_node(&core.map, read_args(args)?)
    }

    #[wasm_bindgen(js_name = addEdge)]
    pub fn add_edge(&mut self, core: &WaypointCore, args: Args) -> Result<u32> {
        self.draft.add_edge(&core.map, &read_args(args)?)
    }

    #[wasm_bindgen(js_name = setEdge)]
    pub fn set_edge(&mut self, core: &WaypointCore, args: Args) -> Result<()> {
        let (id, patch) = read_args(args)?;
        self.draft.set_edge(&core.map, id, patch)
    }

    #[wasm_bindgen(js_name = removeNode)]
    pub fn remove_node(&mut self, core: &WaypointCore, id: f64) -> Result<()> {
        self.draft.remove_node(&core.map, id)
    }

    #[wasm_bindgen(js_name = removeEdge)]
    pub fn remove_edge(&mut self, core: &WaypointCore, id: f64) -> Result<()> {
        self.draft.remove_edge(&core.map, id)
    }
}
