//! Adding, removing and listing links.
//!
//! A link's id is the revision that added it. So ids need no counter of their own, which a save would
//! have to hold even after the last link is gone.

use super::Grid;
use crate::base::check::{self, MAX_SAFE_INTEGER};
use crate::base::error::{Result, error};
use crate::base::memory::{self, AllocResult};
use crate::cells::{Cell, CellAddress, EditListener, Link, Terrain, next_revision, require_ends};
use tsify::Tsify;

const MAX_LINKS: usize = 1_000_000;

/// After thousands of links at this cost, a step at the smallest cell size still adds to the sum.
pub(super) const MAX_COST: f64 = 1e9;

/// A teleport, a stair or a lift.
#[derive(Clone, Copy, Debug, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct GridLinkOptions {
    /// Where it is entered.
    pub from: Cell,
    /// Where it leads.
    pub to: Cell,
    /// All that taking it costs, from 0 to 10⁹. Weights and `cellSize` do not count.
    pub cost: f64,
    /// Whether it leads back too. Default `false`.
    #[tsify(optional)]
    pub two_way: bool,
    /// From 0 to 63, for `filter.linkKinds`. Default 0.
    #[tsify(optional)]
    pub kind: f64,
}

/// A link of a grid, with every default filled in.
#[derive(Clone, Copy, Debug, PartialEq, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct GridLink {
    /// What `addLink` returned.
    pub id: f64,
    /// Where it is entered.
    pub from: Cell,
    /// Where it leads.
    pub to: Cell,
    /// All that taking it costs.
    pub cost: f64,
    /// Whether it leads back too.
    pub two_way: bool,
    /// Its kind, for `filter.linkKinds`.
    pub kind: f64,
}

/// Checks a link, and puts it in a terrain. Its id must be above all others.
pub(super) fn insert(terrain: &mut Terrain, link: GridLink) -> Result<Link> {
    let (from, to) = require_ends(link.from, link.to, &terrain.layout)?;
    if from == to {
        return Err(link.from.name_in(error!(InvalidInput, " is both ends of the link.")));
    }
    let least_id = terrain.links.last_id().map_or(0.0, |last| last + 1.0);
    let link = Link {
        id: check::integer("id", link.id, least_id, MAX_SAFE_INTEGER)?,
        from,
        to,
        // Adding zero turns -0 into 0.
        cost: check::number("cost", link.cost, 0.0, MAX_COST)? + 0.0,
        two_way: link.two_way,
        kind: check::area("kind", link.kind)?,
    };
    if terrain.links.count() == MAX_LINKS {
        return Err(error!(LimitReached, "A grid holds at most ", MAX_LINKS, " links."));
    }
    terrain.links.push(link)?;
    Ok(link)
}

impl Grid {
    /// Returns its id.
    pub fn add_link(&mut self, options: &GridLinkOptions) -> Result<f64> {
        let GridLinkOptions { from, to, cost, two_way, kind } = *options;
        // A snapshot whose revision was lowered by hand may hold higher ids.
        let id = self.terrain.links.last_id().map_or(0.0, |last| last + 1.0);
        let id = id.max(self.revision() + 1.0);
        self.edit_link(true, &|terrain| {
            insert(terrain, GridLink { id, from, to, cost, two_way, kind })
        })?;
        Ok(id)
    }

    /// Returns the revision.
    pub fn remove_link(&mut self, id: f64) -> Result<f64> {
        let id = check::integer("id", id, 0.0, MAX_SAFE_INTEGER)?;
        self.edit_link(false, &|terrain| {
            terrain
                .links
                .remove(id)
                .ok_or_else(|| error!(InvalidInput, "There is no link ", id, "."))
        })
    }

    fn edit_link(
        &mut self,
        is_added: bool,
        change: &dyn Fn(&mut Terrain) -> Result<Link>,
    ) -> Result<f64> {
        self.edit(|terrain, listeners| {
            let revision = next_revision(terrain.revision)?;
            let link = change(terrain)?;
            terrain.revision = revision;
            listeners.caches.update_link(terrain, &link, is_added);
            for node in [link.from, link.to] {
                listeners.update(terrain, node, terrain.get(node));
            }
            Ok(())
        })
    }

    /// By rising id.
    pub fn links(&self) -> AllocResult<Vec<GridLink>> {
        let Terrain { layout, links, .. } = &self.terrain;
        let mut list = memory::with_capacity(links.count())?;
        list.extend(links.iter().map(|&Link { id, from, to, cost, two_way, kind }| {
            let [from, to] = [from, to].map(|node| layout.position(node).into());
            GridLink { id, from, to, cost, two_way, kind: kind.into() }
        }));
        Ok(list)
    }
}
