use crate::maps::Map;
use fastrand::Rng;
use wayfinder::grid::Grid;

#[test]
fn bytes_and_snapshots_lose_nothing() {
    for seed in 0..200 {
        let mut random = Rng::with_seed(seed);
        let mut map = Map::random(&mut random, 100);
        if seed % 5 == 0 {
            map.weights.fill_with(|| 1.0 + 999.0 * random.f64());
        }
        let grid = map.to_grid();
        let snapshot = grid.snapshot().unwrap();
        assert!(snapshot.cells.iter().map(|cell| cell.cost).eq(map.weights));
        assert!(snapshot.cells.iter().map(|cell| cell.blocked).eq(map.blocked));

        let bytes = grid.to_bytes().unwrap();
        assert_eq!(Grid::from_bytes(&bytes).unwrap().snapshot().unwrap(), snapshot);
        assert_eq!(Grid::from_snapshot(&snapshot).unwrap().to_bytes().unwrap(), bytes);
    }
}
