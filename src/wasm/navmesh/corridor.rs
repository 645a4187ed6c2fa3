//! Corridors and steering as JavaScript sees them. JavaScript holds each corridor's numbers, passes
//! them in, and keeps the new ones that a change posts.

use super::MeshCore;
use super::input::{PointInput, read_options};
use super::output::{write_corners, write_corridor, write_link, write_point};
use crate::base::error::Result;
use crate::navmesh::{self, Corridor, SteerOptions};
use crate::wasm::outbox::{Address, compose, post};
use crate::wasm::parcel::Parcel;
use js_sys::Float64Array;
use wasm_bindgen::prelude::*;

/// Posts a call's own answer, and then the corridor's numbers as a list.
fn post_corridor(answer: u8, corridor: &Corridor) -> Result<Address> {
    compose(|letter| {
        letter.write(&[answer.into()]);
        letter.counted(|letter| write_corridor(letter, corridor));
    })
}

#[wasm_bindgen]
impl MeshCore {
    pub fn follow(
        &mut self,
        path: &Float64Array,
        options: Option<Float64Array>,
    ) -> Result<Address> {
        let mut path = Parcel::open(path)?;
        let (corners, polygons, revision) = (path.corners()?, path.numbers()?, path.number());
        let options = read_options(options)?;
        post_corridor(0, &Corridor::new(&mut self.mesh, (&corners, &polygons, revision), &options)?)
    }

    pub fn corners(
        &mut self,
        state: &Float64Array,
        wants_runs: bool,
        options: Option<Float64Array>,
    ) -> Result<Address> {
        let corridor = Parcel::open(state)?.corridor()?;
        let ahead = corridor.corners(&mut self.mesh, &read_options(options)?, wants_runs)?;
        compose(|letter| {
            write_corners(letter, &ahead.corners);
            letter.list(&ahead.runs, |letter, run| {
                letter.write(&[run.area.into()]);
                write_point(letter, &run.point);
            });
        })
    }

    pub fn check(
        &mut self,
        state: &Float64Array,
        options: Option<Float64Array>,
    ) -> Result<Address> {
        let check =
            Parcel::open(state)?.corridor()?.check(&mut self.mesh, &read_options(options)?)?;
        post(&[check.valid.into(), check.total.into()])
    }

    #[wasm_bindgen(js_name = movePosition)]
    pub fn move_position(
        &mut self,
        state: &Float64Array,
        to: &PointInput,
        options: Option<Float64Array>,
    ) -> Result<Address> {
        let mut corridor = Parcel::open(state)?.corridor()?;
        corridor.move_position(&mut self.mesh, to.read(), &read_options(options)?)?;
        post_corridor(0, &corridor)
    }

    #[wasm_bindgen(js_name = moveTarget)]
    pub fn move_target(
        &mut self,
        state: &Float64Array,
        to: &PointInput,
        options: Option<Float64Array>,
    ) -> Result<Address> {
        let mut corridor = Parcel::open(state)?.corridor()?;
        corridor.move_target(&mut self.mesh, to.read(), &read_options(options)?)?;
        post_corridor(0, &corridor)
    }

    #[wasm_bindgen(js_name = crossLink)]
    pub fn cross_link(
        &mut self,
        state: &Float64Array,
        options: Option<Float64Array>,
    ) -> Result<Address> {
        let mut corridor = Parcel::open(state)?.corridor()?;
        corridor.cross_link(&mut self.mesh, &read_options(options)?)?;
        post_corridor(0, &corridor)
    }

    pub fn shortcut(
        &mut self,
        state: &Float64Array,
        toward: &PointInput,
        options: Option<Float64Array>,
    ) -> Result<Address> {
        let mut corridor = Parcel::open(state)?.corridor()?;
        let answer = corridor.shortcut(&mut self.mesh, toward.read(), &read_options(options)?)?;
        post_corridor(answer.into(), &corridor)
    }

    pub fn replan(
        &mut self,
        state: &Float64Array,
        options: Option<Float64Array>,
    ) -> Result<Address> {
        let mut corridor = Parcel::open(state)?.corridor()?;
        let answer = corridor.replan(&mut self.mesh, &read_options(options)?)?;
        post_corridor(answer as u8, &corridor)
    }
}

/// `input` holds the corners and then the options.
#[wasm_bindgen(js_name = steerCore)]
pub fn steer_core(input: &Float64Array) -> Result<Address> {
    let mut parcel = Parcel::open(input)?;
    let corners = parcel.corners()?;
    let options = SteerOptions {
        speed: parcel.optional(Parcel::number),
        slow_within: parcel.optional(Parcel::number),
        arrive_within: parcel.optional(Parcel::number),
        anticipate: parcel.optional(Parcel::boolean),
    };
    let steering = navmesh::steer(&corners, &options)?;
    compose(|letter| {
        write_point(letter, &steering.velocity);
        letter.write(&[(steering.state as u8).into()]);
        letter.list(steering.link.as_slice(), write_link);
    })
}
