//! Corridors and steering as JavaScript sees them.

use super::MeshCore;
use super::records::read_query;
use crate::base::error::Result;
use crate::base::memory::Growable;
use crate::navmesh::{
    self, Advance, AdvanceState, AreaCorners, AreaRun, Corridor, CorridorCheck, Leg, NextCorners,
    QueryOptions, SteerOptions, SteerState, Steering,
};
use crate::wasm::codec::{
    Address, Args, Opaque, OrDefault, constants, decode, encode, enums, read_args, reserve_result,
    write_result,
};
use strum::VariantArray;
use wasm_bindgen::prelude::*;

constants! {
    steerStates: SteerState::VARIANTS,
    advanceStates: AdvanceState::VARIANTS,
}

enums!(SteerState, AdvanceState);

decode! {
    SteerOptions { speed, slow_within, arrive_within, anticipate }
    NextCorners { corners, beyond, keep_to_line: OrDefault }
    Leg { polygon, cost, link, bend }
}

encode! {
    AreaRun { area, point }
    AreaCorners { corners, runs }
    NextCorners { corners, beyond, keep_to_line }
    Steering { velocity, state, link }
    Advance { state, position, velocity, link }
    CorridorCheck { valid, total }
    Leg { polygon, cost, link, bend }
}

#[wasm_bindgen]
pub struct CorridorCore {
    corridor: Corridor,
    options: QueryOptions,
}

#[wasm_bindgen]
impl CorridorCore {
    #[wasm_bindgen(constructor)]
    pub fn new(core: &mut MeshCore, args: Args) -> Result<CorridorCore> {
        let (((corners, polygons, revision), is_partial), options) =
            read_query::<((_, Vec<_>, _), _)>(args)?;
        let mut corridor =
            Corridor::new(&mut core.mesh, (&corners, &polygons, revision), &options)?;
        corridor.is_partial = is_partial;
        reserve_result(1)?;
        Ok(Self { corridor, options })
    }

    /// All that is not derived, but for the options.
    pub fn save(&self) -> Result<Address> {
        let Corridor { position, target, legs, is_partial, is_leaving, .. } = &self.corridor;
        write_result(&Opaque((position, target, legs, is_partial, is_leaving)))
    }

    pub fn load(args: Args) -> Result<CorridorCore> {
        let ((position, target, legs, is_partial, is_leaving), options) = read_query(args)?;
        let mut corridor = Corridor::of(position, target, legs);
        (corridor.is_partial, corridor.is_leaving) = (is_partial, is_leaving);
        Ok(Self { corridor, options })
    }

    #[wasm_bindgen(js_name = heapBytes)]
    pub fn heap_bytes(&self) -> usize {
        let filter = &self.options.filter;
        let link_kinds = filter.link_kinds.as_ref().map_or(0, Growable::heap_bytes);
        self.corridor.heap_bytes()
            + filter.costs.heap_bytes()
            + filter.exclude.heap_bytes()
            + link_kinds
    }

    pub fn ends(&self) -> Result<Address> {
        write_result(&(self.corridor.position, self.corridor.target))
    }

    pub fn corners(&mut self, core: &mut MeshCore, wants_runs: bool) -> Result<Address> {
        write_result(&self.corridor.corners(&mut core.mesh, &self.options, wants_runs)?)
    }

    #[wasm_bindgen(js_name = nextCorners)]
    pub fn next_corners(&mut self, core: &mut MeshCore, max: f64) -> Result<Address> {
        write_result(&self.corridor.next_corners(&mut core.mesh, &self.options, max)?)
    }

    pub fn check(&mut self, core: &mut MeshCore) -> Result<Address> {
        write_result(&self.corridor.check(&mut core.mesh, &self.options)?)
    }

    pub fn advance(&mut self, core: &mut MeshCore, args: Args) -> Result<Address> {
        let (seconds, OrDefault(steering)) = read_args(args)?;
        reserve_result(1)?;
        write_result(&self.corridor.advance(&mut core.mesh, seconds, &steering, &self.options)?)
    }

    #[wasm_bindgen(js_name = movePosition)]
    pub fn move_position(&mut self, core: &mut MeshCore, args: Args) -> Result<Address> {
        let to = read_args(args)?;
        reserve_result(1)?;
        self.corridor.move_position(&mut core.mesh, to, &self.options)?;
        self.ends()
    }

    #[wasm_bindgen(js_name = moveTarget)]
    pub fn move_target(&mut self, core: &mut MeshCore, args: Args) -> Result<Address> {
        let to = read_args(args)?;
        reserve_result(1)?;
        self.corridor.move_target(&mut core.mesh, to, &self.options)?;
        self.ends()
    }

    #[wasm_bindgen(js_name = crossLink)]
    pub fn cross_link(&mut self, core: &mut MeshCore) -> Result<Address> {
        reserve_result(1)?;
        self.corridor.cross_link(&mut core.mesh, &self.options)?;
        self.ends()
    }

    pub fn shortcut(&mut self, core: &mut MeshCore, args: Args) -> Result<bool> {
        self.corridor.shortcut(&mut core.mesh, read_args(args)?, &self.options)
    }

    pub fn replan(&mut self, core: &mut MeshCore) -> Result<Address> {
        reserve_result(1)?;
        let status = self.corridor.replan(&mut core.mesh, &self.options)?;
        write_result(&(self.corridor.position, self.corridor.target, status))
    }
}

#[wasm_bindgen(js_name = steerCore)]
pub fn steer_core(args: Args) -> Result<Address> {
    let (corners, options) = read_args(args)?;
    write_result(&navmesh::steer(&corners, &options)?)
}
