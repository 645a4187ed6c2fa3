//! A grid's two kinds of save: compact bytes, and the original package's JSON snapshot.

mod bytes;
mod snapshot;

pub use snapshot::{
    SNAPSHOT_VERSION, SNAPSHOT_VERSION_WITH_AREAS, SNAPSHOT_VERSION_WITH_RULES, SnapshotCell,
    WayfinderSnapshot,
};

use super::{Grid, GridLink, links};
use crate::base::error::Result;
use crate::cells::Terrain;

impl Grid {
    /// Whether it has anything that only the latest version of each save can hold.
    fn has_rules(&self) -> bool {
        self.config.diagonal_cost.is_some()
            || self.terrain.links.count() > 0
            || !self.terrain.sides.is_all(0)
    }
}

fn restore_link(terrain: &mut Terrain, link: GridLink) -> Result<()> {
    let index = terrain.links.count();
    links::insert(terrain, link).map(drop).map_err(|error| error.in_entry("links", index))
}
