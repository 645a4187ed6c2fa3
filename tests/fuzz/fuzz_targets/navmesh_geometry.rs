//! Triangles on a coarse lattice, nudged by amounts near the tolerances, so that they often touch,
//! overlap, or nearly do.
#![no_main]

mod meshes;

use wayfinder::navmesh::{Geometry, NavMesh};

const NUDGES: [f64; 16] =
    [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.5, 1e-15, -1e-12, 1e-11, -1e-7, 6e-5, -9e-5, 2e-4, 0.01];
const FRAMES: [(f64, f64); 6] =
    [(1.0, 0.0), (0.1, 0.3), (1e-4, 0.0), (1.0, 1e6), (1e90, 0.0), (1e-90, 0.0)];

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&settings, rest)) = input.split_first() else {
        return;
    };
    let (scale, offset) = FRAMES[usize::from(settings) % FRAMES.len()];
    let weld = [None, Some(0.0), Some(0.3 * scale), None][usize::from(settings >> 6)];
    let coordinate =
        |&byte: &u8| (f64::from(byte % 8) + NUDGES[usize::from(byte >> 4)]) * scale + offset;
    let vertices = rest[..rest.len() / 9 * 9].iter().map(coordinate).collect();
    if let Ok(mesh) = NavMesh::from_geometry(&Geometry { vertices, ..Default::default() }, weld) {
        meshes::exercise(mesh);
    }
});
