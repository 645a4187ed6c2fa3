#![no_main]

mod saves;

use wayfinder::crowd::{Crowd, CrowdOptions, Ground};
use wayfinder::grid::Grid;
use wayfinder::navmesh::NavMesh;

/// A crowd that opens runs on with real positions, and its save opens again.
fn exercise(map: &mut impl Ground, bytes: Vec<u8>) {
    let options = |bytes| CrowdOptions { bytes: Some(bytes), max_plans: None };
    let Ok(mut crowd) = Crowd::new(map, &options(bytes)) else { return };
    for id in 0..3 {
        crowd.update(map, 0.15).unwrap();
        let _ = crowd.agent(id.into());
        let _ = crowd.finish_link(map, id.into());
    }
    assert!(crowd.positions().chain(crowd.velocities()).flatten().all(f64::is_finite));
    let saved = crowd.to_bytes(Some(&mut *map)).unwrap();
    Crowd::new(map, &options(saved)).unwrap();
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut grid = Grid::from_bytes(include_bytes!("../../fixtures/grid-v2.bin")).unwrap();
    let mut mesh = NavMesh::from_bytes(include_bytes!("../../fixtures/navmesh-v3.bin")).unwrap();
    exercise(&mut grid, input.to_vec());
    exercise(&mut grid, saves::mended(input));
    exercise(&mut mesh, saves::mended(input));
});
