use crate::maps::Map;
use fastrand::Rng;
use wayfinder::grid::{CellPatch, RouteResult, RouteStatus, SearchMode, SearchOptions};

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
            let route = RouteResult::from(
                grid.find_path(map.cell(start), map.cell(goal), &SearchOptions::default()).unwrap(),
            );
            let actual = (route.cost.map(|cost| (route.cells, cost)), route.visited);
            assert_eq!(actual, map.search_by_the_book(start, goal), "seed {seed}");
            found += usize::from(route.status == RouteStatus::Found);
        }
    }
    assert!(found > 800);
}

fn is_close(one: f64, other: f64) -> bool {
    one == other || (one - other).abs() <= 1e-9 * one.min(other)
}

/// Pruning mistakes show only in rare patterns of walls, so this runs very many searches.
#[test]
fn fast_and_prepared_routes_are_the_cheapest() {
    for seed in 0..900 {
        let mut random = Rng::with_seed(seed);
        let mut map = Map::random(&mut random, if seed % 6 == 0 { 180 } else { 40 });
        if seed % 5 != 0 {
            map.weights.fill(1.7);
        }
        let mut grid = map.to_grid();
        let start = random.usize(..map.size());
        if map.blocked[start] {
            continue;
        }
        let costs = map.costs_from(start);
        for mode in [SearchMode::Fast, SearchMode::Prepared].repeat(40) {
            let goal = random.usize(..map.size());
            let options = SearchOptions { mode, ..Default::default() };
            let route = RouteResult::from(
                grid.find_path(map.cell(start), map.cell(goal), &options).unwrap(),
            );
            assert!(
                is_close(route.cost.unwrap_or(f64::INFINITY), costs[goal]),
                "seed {seed}, {mode:?}"
            );
            if let Some(cost) = route.cost {
                assert!(is_close(map.chain_cost(&route.cells), cost), "seed {seed}, {mode:?}");
                assert_eq!(route.cells.last(), Some(&map.cell(goal)));
            }
        }
    }
}

/// `prepare` builds the hints, and edits then update them. A fresh grid searches without any.
#[test]
fn hints_that_were_kept_up_change_no_answer() {
    let fast = SearchOptions { mode: SearchMode::Fast, ..Default::default() };
    for seed in 0..150 {
        let mut random = Rng::with_seed(seed);
        let mut map = Map::random(&mut random, 150);
        map.weights.fill(1.0);
        let mut grid = map.to_grid();
        grid.prepare(SearchMode::Fast, &Default::default()).unwrap();
        for _ in 0..12 {
            for _ in 0..6 {
                let index = random.usize(..map.size());
                map.blocked[index] ^= true;
                let patch = CellPatch { blocked: Some(map.blocked[index]), ..Default::default() };
                grid.set_cell(map.cell(index), patch).unwrap();
            }
            let [start, goal] = [(); 2].map(|()| map.cell(random.usize(..map.size())));
            let [kept, fresh] = [&mut grid, &mut map.to_grid()].map(|grid| RouteResult {
                revision: 0.0,
                ..grid.find_path(start, goal, &fast).unwrap().into()
            });
            assert_eq!(kept, fresh, "seed {seed}");
        }
    }
}
