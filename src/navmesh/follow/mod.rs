//! Following a path while the agent, its target and the mesh change.

mod corridor;
mod moves;
mod reading;
mod splice;
mod steer;

pub use corridor::{Corridor, Leg};
pub use reading::{AreaCorners, AreaRun, CorridorCheck};
pub use steer::{SteerOptions, SteerState, Steering, steer};
