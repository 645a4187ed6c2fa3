//! Templates, tiles and groups are gone through again for all that inherits from them, so a small file
//! could ask for endless work. This limits the total.

use super::types::Properties;
use crate::base::error::{Result, error};
use crate::tilemap::MAX_VERTICES;

/// Work is counted in elements or characters read. A vertex costs this many, and a property's value twice that.
pub const PER_VERTEX: usize = 16;

/// A tile with marks, and each of its shapes, becomes several JavaScript objects.
pub const PER_TILE: usize = 16 * PER_VERTEX;

#[derive(Default)]
pub struct Work(usize);

impl Work {
    pub fn charge(&mut self, work: usize) -> Result<()> {
        self.0 = self.0.saturating_add(work);
        if self.0 > MAX_VERTICES * PER_VERTEX {
            return Err(error!(
                LimitReached,
                "it takes the map's shapes and properties past their limit, the equal of ",
                MAX_VERTICES,
                " vertices."
            ));
        }
        Ok(())
    }

    pub fn charge_for(&mut self, properties: &Properties) -> Result<()> {
        let [values, characters] = properties.size();
        self.charge(values.saturating_mul(2 * PER_VERTEX).saturating_add(characters))
    }
}
