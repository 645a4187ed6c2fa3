//! A map as one agent sees it during one query. The algorithms here read only this.

use super::options::Agent;
use crate::base::bits::Bits;
use crate::base::memory::{self, AllocResult};
use crate::cells::{Island, Layout};
use crate::geometry::Point;
use crate::search::{Estimate, Node};

/// What a query needs beside the steps.
#[derive(Clone, Copy, PartialEq)]
pub enum Wanted {
    Steps,
    /// It will cover much of the map, so any table that makes steps quicker pays for itself.
    Flood,
    /// It will call [`View::island`].
    Islands,
}

/// What steps cost. It sizes the queues, and changes no answer.
#[derive(Clone, Copy)]
pub struct StepCosts {
    /// No step costs less. It may be 0.
    pub least: f64,
    /// Most cost less.
    pub usual: f64,
    /// None costs more. It may be infinite.
    pub most: f64,
}

/// The steps into a cell from the eight around it, in the order of `DIRECTIONS`.
#[derive(Clone, Copy, Default)]
pub struct StepsInto {
    pub node: Node,
    /// A bit for each that may be taken. `None` until they are priced.
    pub moves: Option<u8>,
    pub costs: [f64; 8],
}

pub trait View {
    /// Whether two nodes may be joined in several ways, so that a route has to say which it takes. A node's
    /// index must then be its number.
    const HAS_EDGES: bool = false;

    /// Whether hundreds of open nodes often share one total. They are then mostly expanded in the order that
    /// they came, which needs no sorting. So the order of its steps must follow from the map alone.
    const HAS_MANY_TIES: bool = false;

    /// Whether its steps are slow to price, so that a flood should ask for [many at once](Self::price_steps).
    const HAS_BATCHES: bool = false;

    fn nodes(&self) -> &OpenNodes<'_>;

    /// Offers `sink` each step out of an open node, or with `BACKWARD` each step into it, whose other end
    /// is open too.
    fn steps<const BACKWARD: bool>(&self, node: Node, sink: &mut impl StepSink) -> AllocResult;

    /// Fills in the steps into each entry's cell. It may leave any entry to the next method.
    fn price_steps(&self, _batch: &mut [StepsInto]) {}

    /// Offers `sink` each step into a node that [`price_steps`](Self::price_steps) left out.
    fn unpriced_steps(&self, node: Node, sink: &mut impl StepSink) -> AllocResult {
        self.steps::<true>(node, sink)
    }

    fn step_costs(&self) -> StepCosts;

    /// Where a node lies, in any coordinates that the next two methods understand.
    fn point(&self, node: Node) -> Point;

    /// A consistent heuristic, from the difference between two points.
    fn estimate(&self, gap: Point) -> Estimate;

    /// What "nearest" goes by. It never falls as any coordinate of the gap grows away from 0.
    fn distance(gap: Point) -> f64 {
        gap.dot(gap)
    }

    /// The island of an open node. See [`Wanted::Islands`].
    fn island(&self, node: Node) -> Island;

    /// Whether every node of an island can reach every other, those that the agent names aside.
    fn is_symmetric(&self) -> bool;

    /// How the nodes are laid out, if they are cells. Within each quarter of a face, every coordinate
    /// of their points must be monotonic along rows and along columns.
    fn layout(&self) -> Option<&Layout> {
        None
    }

    /// The other nodes whose steps may change when this one is edited.
    fn each_touching(
        &self,
        _node: Node,
        _visit: &mut dyn FnMut(Node) -> AllocResult,
    ) -> AllocResult {
        Ok(())
    }

    /// With [`HAS_EDGES`](Self::HAS_EDGES): the id of the cheapest edge for a step, and of those the lowest.
    fn edge_between(&self, _from: Node, _to: Node) -> Option<u32> {
        None
    }
}

/// Takes the steps at a node. It is asked first, so that a view can test all of them without a branch.
pub trait StepSink {
    /// Whether a step of this cost is of use. If not, a more expensive one is of none either.
    fn wants(&self, other: Node, step: f64) -> bool;

    /// The same as a mask, for the eight cells around the node in the order of `DIRECTIONS`.
    fn wants_around(&self, stride: u32, steps: &[f64; 8]) -> u8;

    /// Takes a step that it wants. `point` gives that of `other`.
    fn take(&mut self, other: Node, step: f64, point: impl FnOnce() -> Point) -> AllocResult;
}

/// Shows `visit` each step at an open node that the agent may take.
#[inline(always)]
pub fn each_step<const BACKWARD: bool>(
    view: &impl View,
    node: Node,
    mut visit: impl FnMut(Node, f64) -> AllocResult,
) -> AllocResult {
    struct Every<F>(F);

    impl<F: FnMut(Node, f64) -> AllocResult> StepSink for Every<F> {
        fn wants(&self, _: Node, _: f64) -> bool {
            true
        }

        fn wants_around(&self, _: u32, _: &[f64; 8]) -> u8 {
            u8::MAX
        }

        fn take(&mut self, other: Node, step: f64, _: impl FnOnce() -> Point) -> AllocResult {
            self.0(other, step)
        }
    }

    let nodes = view.nodes();
    let visit = |other, step| {
        if nodes.is_stop(if BACKWARD { other } else { node }) { Ok(()) } else { visit(other, step) }
    };
    view.steps::<BACKWARD>(node, &mut Every(visit))
}

/// The nodes that an agent may enter. Those that it avoids are cleared in the map's own bits, and set
/// again when this is dropped. So they cost by their number, and a search pays nothing for them.
pub struct OpenNodes<'a> {
    pub open: &'a mut Bits,
    avoided: Vec<Node>,
    stops: &'a [Node],
    start: Option<Node>,
}

impl<'a> OpenNodes<'a> {
    /// For an agent that stands at `start`, if the query has one.
    pub fn new(open: &'a mut Bits, agent: &'a Agent, start: Option<Node>) -> AllocResult<Self> {
        let mut avoided = memory::with_capacity(agent.avoid.len())?;
        for &node in &agent.avoid {
            if open.get(node) && Some(node) != start {
                open.set(node, false);
                avoided.push(node);
            }
        }
        Ok(Self { open, avoided, stops: &agent.stop_at, start })
    }

    #[inline(always)]
    pub fn is_open(&self, node: Node) -> bool {
        self.open.get(node)
    }

    /// Whether a node cannot be left.
    #[inline(always)]
    pub fn is_stop(&self, node: Node) -> bool {
        !self.stops.is_empty() && self.lists_stop(node)
    }

    #[inline(never)]
    fn lists_stop(&self, node: Node) -> bool {
        Some(node) != self.start && self.stops.binary_search(&node).is_ok()
    }
}

impl Drop for OpenNodes<'_> {
    fn drop(&mut self) {
        self.avoided.iter().for_each(|&node| self.open.set(node, true));
    }
}
