//! The state that the steps of `findPath` share.

use super::objective::Reach;
use super::overlay_search::OverlaySearch;
use crate::cells::RouteStatus;
use crate::grid::algo::alt::AltTarget;
use crate::grid::algo::goals::Goals;
use crate::grid::algo::link_heuristic::LinkHeuristic;
use crate::grid::algo::turns::Turns;
use crate::search::{ClosestNode, Node};

/// Which algorithm searches. Each may have ALT for its heuristic.
#[derive(Default)]
pub enum Strategy {
    #[default]
    AStar,
    Jps,
    /// JPS has one goal, but may have many starts. So this runs from every cell at which the route may
    /// end, back to the start. They are queued at its first step.
    BackwardJps {
        ends: Vec<Node>,
        are_queued: bool,
    },
    Overlay(OverlaySearch),
    /// A* over cells and facings.
    Turns(Turns),
}

/// One request for a route, and all that its search keeps beside the kernel's queue and store.
#[derive(Default)]
pub struct Request {
    pub(super) start: Node,
    /// For a partial route this keeps blocked goals, which are aimed at but never reached.
    pub(super) goals: Goals,
    /// The goals' range, or more if the route is known to fall short of that.
    pub(super) reach: Reach,
    /// If the route may be partial.
    pub(super) closest: Option<ClosestNode<u32>>,
    pub(super) strategy: Strategy,
    /// What the distance heuristic takes a straight step to cost.
    pub(super) step_cost: f64,
    pub(super) alt: Option<Box<AltTarget>>,
    /// Worked out at the first step toward the present `reach`, if there are links.
    pub(super) links: Option<Box<LinkHeuristic>>,
    /// The status and `visited`, when they are known without the search.
    pub(super) known_status: Option<RouteStatus>,
    pub(super) known_visited: Option<u32>,
    /// Whether there is nothing left to search for.
    pub(super) is_settled: bool,
    /// Whether the islands have been asked, and so have nothing more to tell.
    pub(super) knows_islands: bool,
}
