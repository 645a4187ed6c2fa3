//! Between cells and points in the world, where the planet's centre is the origin.

use super::cube::Site;
use super::globe::Bearing;
use super::{Planet, PlanetCell};
use crate::base::check;
use crate::base::error::Result;
use crate::grid::{LIMITS, WorldPoint};

impl Planet {
    pub fn cell_to_world(&self, cell: PlanetCell, altitude: f64) -> Result<WorldPoint> {
        let site = self.cube.site(self.terrain.layout.require(cell)?);
        Ok(self.point_above(site, self.check_altitude(altitude)?))
    }

    /// The cell in a point's direction from the centre, unless the point is the centre.
    pub fn world_to_cell(&self, WorldPoint { x, y, z }: WorldPoint) -> Result<Option<PlanetCell>> {
        let point = [check::finite("x", x)?, check::finite("y", y)?, check::finite("z", z)?];
        Ok(self.cube.site_toward(point).map(Into::into))
    }

    /// Any lower, and a point would come out on the far side.
    pub(super) fn check_altitude(&self, altitude: f64) -> Result<f64> {
        check::number("altitude", altitude, -self.config.radius, LIMITS.coordinate)
    }

    pub(super) fn point_above(&self, site: Site, altitude: f64) -> WorldPoint {
        let Bearing(unit) = Bearing::of(&self.cube, site);
        let [x, y, z] = unit.map(|coordinate| coordinate * (self.config.radius + altitude));
        WorldPoint { x, y, z }
    }
}
