#![no_main]

mod routes;
mod saves;

use wayfinder::graph::{Draft, Graph};
use wayfinder::queries::{find_path, nodes_within};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let _ = Graph::from_bytes(input);
    let Ok(mut graph) = Graph::from_bytes(&saves::mended(input)) else {
        return;
    };
    let bytes = graph.to_bytes().unwrap();
    assert_eq!(Graph::from_bytes(&bytes).unwrap().to_bytes().unwrap(), bytes);

    // Each round removes the goal, so that edits are tried on odd graphs too.
    let ids = (0..graph.node_ids() as u32).map(f64::from);
    let nodes: Vec<f64> = ids.filter(|&id| graph.get_node(id).unwrap().is_some()).collect();
    for &goal in nodes.iter().rev().take(3) {
        let start = nodes[0];
        routes::check_reach(&mut graph, [start, goal], &Default::default());
        let range = nodes_within(&mut graph, start, f64::INFINITY, &Default::default()).unwrap();
        if let Some(&(_, cheapest)) = range.iter().find(|entry| entry.0 == goal) {
            let route = find_path(&mut graph, start, goal, &Default::default()).unwrap();
            assert!(route.cost.unwrap() <= cheapest * (1.0 + 1e-9), "{route:?} for {cheapest}");
        }
        let point = graph.get_node(goal).unwrap().unwrap();
        assert!(graph.nearest(point).unwrap().is_some_and(|node| f64::from(node) <= goal));

        let mut draft = Draft::default();
        draft.remove_node(&graph, goal).unwrap();
        let _ = graph.commit(&draft);
    }
});
