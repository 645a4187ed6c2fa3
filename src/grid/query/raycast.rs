//! The first thing that a straight line between two world points meets.

use crate::base::error::Result;
use crate::cells::{Cell, LIMITS};
use crate::grid::agent::Agent;
use crate::grid::algo::line_of_sight::{LinePoint, Obstacle};
use crate::grid::{AgentOptions, Grid, WorldXZ};
use std::f64::consts::FRAC_1_SQRT_2;
use tsify::Tsify;

/// Where a ray was stopped.
#[derive(Clone, Copy, Debug, PartialEq, Tsify)]
pub struct RayHit {
    /// Where the ray was stopped.
    pub point: WorldXZ,
    /// A unit vector that faces back out of the obstacle, or zero if the ray began inside one.
    pub normal: WorldXZ,
    /// The blocked cell or the one behind a closed side, or `null` for the grid's border.
    #[tsify(type = "Cell | null")]
    pub cell: Option<Cell>,
}

impl Grid {
    /// `None` if the way is clear.
    pub fn raycast(
        &mut self,
        from: WorldXZ,
        to: WorldXZ,
        options: &AgentOptions,
    ) -> Result<Option<RayHit>> {
        let (config, layout) = (self.config, self.terrain.layout);
        let agent = Agent { stop_at: Vec::new(), ..Agent::new(options, &layout)? };
        let anchor = |point| config.anchor(point, agent.footprint.size);
        let first = config.locate(anchor(from), ["from.x", "from.z"])?;
        let last = config.locate(anchor(to), ["to.x", "to.z"])?;
        let view = self.view(&agent, first.map(|cell| layout.node(cell)))?;
        let Some(first) = first.filter(|&cell| view.is_open(layout.node(cell))) else {
            return Ok(Some(RayHit {
                point: from,
                normal: WorldXZ::default(),
                cell: first.map(Cell::from),
            }));
        };

        let to = shortened(from, to, 2.0 * f64::from(LIMITS.dimension) * config.cell_size);
        let end = match last {
            Some(cell) => LinePoint::in_cell(&config, anchor(to), cell),
            None => LinePoint::outside(&config, anchor(to)),
        };
        let obstacle = view.cast(LinePoint::in_cell(&config, anchor(from), first), end);
        Ok(obstacle.map(|Obstacle { t, cell, facing: (x, z) }| {
            let scale = if x != 0 && z != 0 { FRAC_1_SQRT_2 } else { 1.0 };
            RayHit {
                point: between(from, to, t),
                normal: WorldXZ { x: f64::from(x) * scale, z: f64::from(z) * scale },
                cell: layout.contains(cell).then(|| cell.into()),
            }
        }))
    }
}

fn between(from: WorldXZ, to: WorldXZ, t: f64) -> WorldXZ {
    WorldXZ { x: from.x + (to.x - from.x) * t, z: from.z + (to.z - from.z) * t }
}

/// Pulls in a far end, which could overflow when counted in cells. It stays outside the grid.
fn shortened(from: WorldXZ, to: WorldXZ, longest: f64) -> WorldXZ {
    let (across, along) = (to.x - from.x, to.z - from.z);
    let length = across.abs().max(along.abs());
    if length <= longest {
        return to;
    }
    WorldXZ { x: from.x + across / length * longest, z: from.z + along / length * longest }
}
