//! Crowds: agents that plan, follow their routes and go round each other, on any [`Ground`].
//!
//! | File | Holds |
//! | --- | --- |
//! | `options`, `ground` | What callers pass and get, and what a map has to answer |
//! | `agent`, `route` | The state that lasts, which `save` writes |
//! | `roster` | The calls |
//! | `planning` | Handing out routes, and following the map's edits |
//! | `step` | One step of all agents. Start here. |
//! | `following`, `links`, `arrival`, `headway` | Where an agent wants to go, and when it is there |
//! | `neighbours`, `steering`, `avoidance`, `right_of_way`, `contacts` | Keeping agents apart |
//!
//! Nothing here draws a random number, reads a clock, or calls a function whose rounding differs by engine.

mod agent;
mod arrival;
mod avoidance;
mod contacts;
mod following;
mod ground;
mod headway;
mod links;
mod neighbours;
mod options;
mod planning;
mod right_of_way;
mod roster;
mod route;
mod save;
mod steering;
mod step;
mod vector;

pub use ground::{Ground, LinkUse, Place, Plan, Stamp, Walker, Wall, Walls};
pub use options::*;
pub use roster::{Crowd, CrowdAgent, CrowdLink};
pub use vector::Vector;
