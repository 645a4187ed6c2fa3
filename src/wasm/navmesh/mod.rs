//! A navmesh, its edits and its saves as JavaScript sees them.

mod constants;
mod corridor;
mod queries;
mod records;

pub use constants::add_constants;

use crate::base::error::Result;
use crate::navmesh::{Draft, NavMesh, NavMeshOptions, Point};
use crate::wasm::codec::{Address, Args, TypedArray, read_args, write_result};
use crate::wasm::crowd::crowd;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct MeshCore {
    mesh: NavMesh,
}

crowd!(MeshCrowdCore, NavMesh, MeshCore.mesh);

#[wasm_bindgen]
impl MeshCore {
    #[wasm_bindgen(constructor)]
    pub fn new(tile_size: f64, x: f64, z: f64, max_step: Option<f64>) -> Result<MeshCore> {
        let origin = Some(Point { x, y: 0.0, z });
        Ok(Self { mesh: NavMesh::new(&NavMeshOptions { tile_size, origin, max_step })? })
    }

    #[wasm_bindgen(js_name = fromGeometry)]
    pub fn from_geometry(args: Args) -> Result<MeshCore> {
        let (geometry, weld) = read_args(args)?;
        Ok(Self { mesh: NavMesh::from_geometry(&geometry, weld)? })
    }

    #[wasm_bindgen(js_name = fromGrid)]
    pub fn from_grid(args: Args) -> Result<MeshCore> {
        Ok(Self { mesh: NavMesh::from_grid(&read_args(args)?)? })
    }

    #[wasm_bindgen(js_name = fromBytes)]
    pub fn from_bytes(args: Args) -> Result<MeshCore> {
        let TypedArray(bytes) = read_args(args)?;
        Ok(Self { mesh: NavMesh::from_bytes(&bytes)? })
    }

    #[wasm_bindgen(js_name = toBytes)]
    pub fn to_bytes(&self) -> Result<Address> {
        write_result(&TypedArray(self.mesh.to_bytes()?))
    }

    pub fn revision(&self) -> f64 {
        self.mesh.revision()
    }

    #[wasm_bindgen(js_name = heapBytes)]
    pub fn heap_bytes(&self) -> usize {
        self.mesh.heap_bytes()
    }

    /// Leaves the draft empty.
    pub fn commit(&mut self, draft: &mut DraftCore) -> Result<f64> {
        let edits = std::mem::replace(&mut draft.draft, Draft::new(&self.mesh));
        self.mesh.commit(edits)
    }
}

#[wasm_bindgen]
pub struct DraftCore {
    draft: Draft,
}

#[wasm_bindgen]
impl DraftCore {
    #[wasm_bindgen(constructor)]
    pub fn new(core: &MeshCore) -> DraftCore {
        Self { draft: Draft::new(&core.mesh) }
    }

    #[wasm_bindgen(js_name = setTile)]
    pub fn set_tile(&mut self, core: &MeshCore, x: f64, z: f64, args: Args) -> Result<()> {
        self.draft.set_tile(&core.mesh, x, z, &read_args(args)?)
    }

    #[wasm_bindgen(js_name = removeTile)]
    pub fn remove_tile(&mut self, core: &MeshCore, x: f64, z: f64) -> Result<()> {
        self.draft.remove_tile(&core.mesh, x, z)
    }

    #[wasm_bindgen(js_name = setArea)]
    pub fn set_area(&mut self, core: &MeshCore, polygon: f64, area: f64) -> Result<()> {
        self.draft.set_area(&core.mesh, polygon, area)
    }

    #[wasm_bindgen(js_name = addLink)]
    pub fn add_link(&mut self, core: &MeshCore, args: Args) -> Result<f64> {
        self.draft.add_link(&core.mesh, &read_args(args)?)
    }

    #[wasm_bindgen(js_name = removeLink)]
    pub fn remove_link(&mut self, core: &MeshCore, id: f64) -> Result<()> {
        self.draft.remove_link(&core.mesh, id)
    }

    #[wasm_bindgen(js_name = addObstacle)]
    pub fn add_obstacle(&mut self, args: Args) -> Result<f64> {
        self.draft.add_obstacle(read_args(args)?)
    }

    #[wasm_bindgen(js_name = setObstacle)]
    pub fn set_obstacle(&mut self, core: &MeshCore, id: f64, args: Args) -> Result<()> {
        self.draft.set_obstacle(&core.mesh, id, read_args(args)?)
    }
}
