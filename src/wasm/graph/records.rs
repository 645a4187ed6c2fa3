//! A graph's arguments and results, field by field, in the order of `js/graph`.

use crate::cells::RouteStatus;
use crate::graph::{EdgeOptions, EdgePatch, GraphEdge, GraphRoute};
use crate::wasm::codec::{Encode, OrDefault, ResultWriter, constants, decode, encode};
use strum::VariantArray;

constants! {
    routeStatuses: RouteStatus::VARIANTS,
}

decode! {
    EdgeOptions { from, to, cost, two_way: OrDefault, kind: OrDefault, blocked: OrDefault }
    EdgePatch { cost, blocked }
}

encode!(GraphEdge { from, to, cost, two_way, kind, blocked });

/// Each node comes with its position and the edge that leads on, so one loop builds all three lists.
impl Encode for GraphRoute {
    fn encode(&self, result: &mut ResultWriter) {
        result.write(&(self.status, self.cost, self.visited, self.revision));
        result.rows(self.nodes.iter().zip(&self.points).enumerate().map(
            |(index, (&node, point))| {
                [
                    node.into(),
                    self.edges.get(index).map_or(0.0, |&edge| edge.into()),
                    point.x,
                    point.y,
                    point.z,
                ]
            },
        ));
    }
}
