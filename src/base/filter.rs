//! How one kind of agent sees areas and links: Detour's `dtQueryFilter`.

use super::check::{self, AREAS};
use super::error::Result;

#[derive(Clone, PartialEq)]
pub struct Filter {
    /// Each area's cost per metre.
    pub area_costs: [f64; AREAS],
    /// Whether those are all 1. If not, the areas that a map has may still cost the same.
    pub has_one_cost: bool,
    /// A bit for each area that counts as a wall.
    pub excluded: u64,
    /// A bit for each kind of link that may be used.
    pub link_kinds: u64,
}

impl Filter {
    /// Lets everything through.
    pub const OPEN: Self =
        Self { area_costs: [1.0; AREAS], has_one_cost: true, excluded: 0, link_kinds: u64::MAX };

    /// Checks a caller's filter. `costs` pairs areas with costs, which lie from `least` to `most`.
    pub fn new(
        costs: &[[f64; 2]],
        exclude: &[f64],
        link_kinds: Option<&[f64]>,
        [least, most]: [f64; 2],
    ) -> Result<Self> {
        let mut area_costs = [1.0; AREAS];
        for &[area, area_cost] in costs {
            let area = usize::from(check::area("An area in filter.costs", area)?);
            area_costs[area] = check::number("cost", area_cost, least, most)
                .map_err(|error| error.in_entry("filter.costs", area))?;
        }
        let link_kinds = link_kinds.map(|kinds| check::set("A kind in filter.linkKinds", kinds));
        Ok(Self {
            area_costs,
            has_one_cost: costs.iter().all(|&[_, area_cost]| area_cost == 1.0),
            link_kinds: link_kinds.transpose()?.unwrap_or(u64::MAX),
            excluded: check::set("An area in filter.exclude", exclude)?,
        })
    }

    /// The same, with no links and only the areas of one cost.
    pub fn confined_to(&self, area_cost: f64) -> Self {
        let others = (0..AREAS).filter(|&area| self.area_costs[area] != area_cost);
        let excluded = others.fold(self.excluded, |set, area| set | 1 << area);
        Self { excluded, link_kinds: 0, ..*self }
    }
}
