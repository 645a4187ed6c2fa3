//! Shared by the targets whose maps have the shared queries.

use wayfinder::queries::{FlowField, Map, is_reachable, nodes_within};

/// A flood, a flow field and the islands must agree on whether one place leads to another.
pub fn check_reach<M: Map>(map: &mut M, [start, goal]: [M::Place; 2], options: &M::SearchOptions)
where
    M::Place: PartialEq,
{
    let is_connected = is_reachable(map, start, goal, options).unwrap();
    let range = nodes_within(map, start, f64::INFINITY, &Default::default()).unwrap();
    assert_eq!(range.iter().any(|entry| entry.0 == goal), is_connected);
    let field = FlowField::new(map, &[goal], &Default::default()).unwrap();
    let costs = field.into_tables(map).unwrap().costs;
    assert_eq!(costs[map.index(map.require(start).unwrap()) as usize].is_finite(), is_connected);
}
