#![no_main]

mod meshes;
mod saves;

use wayfinder::navmesh::NavMesh;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let _ = NavMesh::from_bytes(input);
    if let Ok(mesh) = NavMesh::from_bytes(&saves::mended(input)) {
        meshes::exercise(mesh);
    }
});
