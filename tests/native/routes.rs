use crate::maps::Map;
use fastrand::Rng;
use wayfinder::grid::{RouteStatus, SearchOptions};

#[test]
fn routes_equal_the_contract_to_the_bit() {
    let mut found = 0;
    for seed in 0..400 {
        let mut random = Rng::with_seed(seed);
        let map = Map::random(&mut random, 70);
        let mut grid = map.to_grid();
        for _ in 0..4 {
            let (start, goal) = (random.usize(..map.size()), random.usize(..map.size()));
            if map.blocked[start] || map.blocked[goal] {
                continue;
            }
            let route =
                grid.find_path(map.cell(start), map.cell(goal), &SearchOptions::default()).unwrap();
            let actual = (route.cost.map(|cost| (route.cells, cost)), route.visited);
            assert_eq!(actual, map.search_by_the_book(start, goal), "seed {seed}");
            found += usize::from(route.status == RouteStatus::Found);
        }
    }
    assert!(found > 800);
}
