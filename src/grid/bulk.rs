//! The whole terrain as flat arrays, in and out.

use super::Grid;
use super::config::{check_area, check_weight};
use super::terrain::Ground;
use crate::base::check;
use crate::base::error::{Result, error};
use crate::base::memory::{self, Allocated};
use tsify::Tsify;

/// New contents for every cell, row by row. It needs at least one field.
#[derive(Clone, Debug, Default, Tsify)]
pub struct TerrainPatch {
    /// Booleans, or 0 and 1.
    #[tsify(optional, type = "ArrayLike<boolean | number>")]
    pub blocked: Option<Vec<u8>>,
    #[tsify(optional, type = "ArrayLike<number>")]
    pub costs: Option<Vec<f64>>,
    #[tsify(optional, type = "ArrayLike<number>")]
    pub areas: Option<Vec<u8>>,
}

/// A copy of every cell's contents, row by row.
#[derive(Clone, Debug, PartialEq, Tsify)]
pub struct TerrainArrays {
    /// 1 for a blocked cell, else 0.
    #[tsify(type = "Uint8Array")]
    pub blocked: Vec<u8>,
    #[tsify(type = "Float64Array")]
    pub costs: Vec<f64>,
    #[tsify(type = "Uint8Array")]
    pub areas: Vec<u8>,
}

impl Grid {
    pub fn terrain(&self) -> Allocated<TerrainArrays> {
        let terrain = &self.terrain;
        let layout = &terrain.layout;
        Ok(TerrainArrays {
            blocked: memory::collected(
                layout.nodes().map(|node| u8::from(!terrain.open.get(node))),
            )?,
            costs: terrain.weights.to_rows(layout)?,
            areas: terrain.areas.to_rows(layout)?,
        })
    }

    /// One atomic edit. Returns the revision.
    pub fn set_terrain(&mut self, patch: &TerrainPatch) -> Result<f64> {
        let TerrainPatch { blocked, costs, areas } = patch;
        if blocked.is_none() && costs.is_none() && areas.is_none() {
            return Err(error!(
                InvalidInput,
                "The terrain needs at least one of blocked, costs and areas."
            ));
        }
        self.check_list("blocked", blocked, |flag| {
            check::integer("blocked", flag.into(), 0.0, 1.0).map(drop)
        })?;
        self.check_list("costs", costs, |weight| check_weight("cost", weight).map(drop))?;
        self.check_list("areas", areas, |area| check_area("area", area.into()).map(drop))?;

        self.commit(self.config.size(), &|terrain, index| {
            let node = terrain.layout.node_at(index as u32);
            let before = terrain.get(node);
            let after = Ground {
                blocked: blocked.as_ref().map_or(before.blocked, |flags| flags[index] == 1),
                weight: costs.as_ref().map_or(before.weight, |weights| weights[index]),
                area: areas.as_ref().map_or(before.area, |areas| areas[index]),
            };
            (node, after)
        })
    }

    fn check_list<T: Copy>(
        &self,
        name: &'static str,
        list: &Option<Vec<T>>,
        check: fn(T) -> Result<()>,
    ) -> Result<()> {
        let Some(list) = list else {
            return Ok(());
        };
        self.config.check_length(name, list.len())?;
        let mut entries = list.iter().enumerate();
        entries.try_for_each(|(index, &value)| {
            check(value).map_err(|error| error.in_entry(name, index))
        })
    }
}
