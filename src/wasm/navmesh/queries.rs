//! A mesh's searches and queries as JavaScript sees them.

use super::MeshCore;
use super::input::{PointInput, read_options};
use super::output::{post_optional, post_path, write_number, write_place, write_point};
use crate::base::error::Result;
use crate::navmesh::{Bounds, RandomPointOptions};
use crate::wasm::outbox::{Address, compose, post};
use js_sys::Float64Array;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
impl MeshCore {
    #[wasm_bindgen(js_name = findPath)]
    pub fn find_path(
        &mut self,
        start: &PointInput,
        goal: &PointInput,
        options: Option<Float64Array>,
    ) -> Result<Address> {
        post_path(&self.mesh.find_path(start.read(), goal.read(), &read_options(options)?)?)
    }

    #[wasm_bindgen(js_name = findShortestPath)]
    pub fn find_shortest_path(
        &mut self,
        start: &PointInput,
        goal: &PointInput,
        options: Option<Float64Array>,
    ) -> Result<Address> {
        post_path(&self.mesh.find_shortest_path(
            start.read(),
            goal.read(),
            &read_options(options)?,
        )?)
    }

    #[wasm_bindgen(js_name = isReachable)]
    pub fn is_reachable(
        &mut self,
        start: &PointInput,
        goal: &PointInput,
        options: Option<Float64Array>,
    ) -> Result<bool> {
        self.mesh.is_reachable(start.read(), goal.read(), &read_options(options)?)
    }

    pub fn prepare(&mut self, options: Option<Float64Array>) -> Result<Address> {
        let size = self.mesh.prepare(&read_options(options)?)?;
        post(&[size.clusters.into(), size.transitions.into()])
    }

    pub fn nearest(
        &mut self,
        point: &PointInput,
        options: Option<Float64Array>,
    ) -> Result<Address> {
        post_optional(
            self.mesh.nearest(point.read(), &read_options(options)?)?,
            |letter, nearest| {
                write_place(letter, &nearest.place);
                letter.write(&[nearest.incomplete.into()]);
            },
        )
    }

    #[wasm_bindgen(js_name = heightAt)]
    pub fn height_at(
        &mut self,
        point: &PointInput,
        options: Option<Float64Array>,
    ) -> Result<Option<f64>> {
        self.mesh.height_at(point.read(), &read_options(options)?)
    }

    pub fn raycast(
        &mut self,
        from: &PointInput,
        to: &PointInput,
        options: Option<Float64Array>,
    ) -> Result<Address> {
        post_optional(
            self.mesh.raycast(from.read(), to.read(), &read_options(options)?)?,
            |letter, ray| {
                letter.write(&[(ray.end as u8).into()]);
                write_point(letter, &ray.point);
                write_point(letter, &ray.normal.unwrap_or_default());
            },
        )
    }

    #[wasm_bindgen(js_name = moveAlongSurface)]
    pub fn move_along_surface(
        &mut self,
        from: &PointInput,
        to: &PointInput,
        options: Option<Float64Array>,
    ) -> Result<Address> {
        post_optional(
            self.mesh.move_along_surface(from.read(), to.read(), &read_options(options)?)?,
            write_place,
        )
    }

    #[wasm_bindgen(js_name = nearestWall)]
    pub fn nearest_wall(
        &mut self,
        point: &PointInput,
        radius: f64,
        options: Option<Float64Array>,
    ) -> Result<Address> {
        post_optional(
            self.mesh.nearest_wall(point.read(), radius, &read_options(options)?)?,
            |letter, wall| {
                write_number(letter, &wall.distance);
                write_point(letter, &wall.point);
                write_point(letter, &wall.normal);
            },
        )
    }

    pub fn walls(
        &mut self,
        point: &PointInput,
        radius: f64,
        options: Option<Float64Array>,
    ) -> Result<Address> {
        let walls = self.mesh.walls(point.read(), radius, &read_options(options)?)?;
        compose(|letter| {
            letter.list(&walls, |letter, wall| {
                write_point(letter, &wall.a);
                write_point(letter, &wall.b);
                write_number(letter, &wall.distance);
            })
        })
    }

    #[wasm_bindgen(js_name = polygonsIn)]
    pub fn polygons_in(
        &mut self,
        min: &PointInput,
        max: &PointInput,
        options: Option<Float64Array>,
    ) -> Result<Address> {
        let bounds = Bounds { min: min.read(), max: max.read() };
        let ids = self.mesh.polygons_in(bounds, &read_options(options)?)?;
        compose(|letter| letter.list(&ids, write_number))
    }

    #[wasm_bindgen(js_name = randomPoint)]
    pub fn random_point(
        &mut self,
        seed: f64,
        around: Option<PointInput>,
        radius: Option<f64>,
        options: Option<Float64Array>,
    ) -> Result<Address> {
        let around = around.map(|around| around.read());
        let options = RandomPointOptions { query: read_options(options)?, seed, around, radius };
        post_optional(self.mesh.random_point(&options)?, write_place)
    }

    pub fn polygon(&self, id: f64) -> Result<Address> {
        let shape = self.mesh.polygon(id)?;
        compose(|letter| {
            letter.list(&shape.vertices, write_number);
            letter.write(&[shape.area.into()]);
        })
    }
}
