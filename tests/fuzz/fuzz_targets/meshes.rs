//! Shared by the targets that make a navmesh: whatever was accepted must be safe to use.

use wayfinder::navmesh::{
    Corridor, NavMesh, PathMode, PathStatus, QueryOptions, RandomPointOptions,
};

pub fn exercise(mut mesh: NavMesh) {
    let bytes = mesh.to_bytes().unwrap();
    let mut copy = NavMesh::from_bytes(&bytes).unwrap();
    assert_eq!(copy.to_bytes().unwrap(), bytes);

    let plain = &QueryOptions::default();
    let mut draw =
        |seed| mesh.random_point(&RandomPointOptions { seed, ..Default::default() }).unwrap();
    let (Some(start), Some(goal)) = (draw(1.0), draw(2.0)) else {
        return;
    };
    let (start, goal) = (start.point, goal.point);
    // Rounding may carry a point at the very limit of coordinates past it.
    let Ok(path) = mesh.find_path(start, goal, plain) else {
        return;
    };
    assert_ne!(path.status, PathStatus::OffMesh);
    assert_eq!(copy.find_path(start, goal, plain).unwrap(), path);
    let hierarchical = QueryOptions { mode: PathMode::Hierarchical, ..Default::default() };
    for other in
        [mesh.find_path(start, goal, &hierarchical), mesh.find_shortest_path(start, goal, plain)]
    {
        assert_eq!(other.unwrap().status, path.status);
    }
    mesh.raycast(start, goal, plain).unwrap().unwrap();
    mesh.move_along_surface(start, goal, plain).unwrap().unwrap();
    mesh.walls(start, f64::INFINITY, plain).unwrap();

    if let Ok(mut corridor) =
        Corridor::new(&mut mesh, (&path.corners, &path.polygons, path.revision), plain)
    {
        corridor.move_position(&mut mesh, goal, plain).unwrap();
        corridor.move_target(&mut mesh, start, plain).unwrap();
        corridor.corners(&mut mesh, plain, true).unwrap();
        corridor.replan(&mut mesh, plain).unwrap();
    }
}
