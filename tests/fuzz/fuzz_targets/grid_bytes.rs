#![no_main]

mod saves;

use wayfinder::cells::Cell;
use wayfinder::grid::{Grid, SearchMode, SearchOptions};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let _ = Grid::from_bytes(input);
    if let Ok(mut grid) = Grid::from_bytes(&saves::mended(input)) {
        let copy = Grid::from_bytes(&grid.to_bytes().unwrap()).unwrap();
        assert_eq!(copy.snapshot(), grid.snapshot());
        let (start, goal) = (Cell { x: 0.0, z: 0.0 }, Cell { x: 2.0, z: 0.0 });
        let is_reachable = grid.is_reachable(start, goal, &SearchOptions::default()).unwrap();
        for mode in [SearchMode::Standard, SearchMode::Prepared, SearchMode::Hierarchical] {
            let route = grid.find_path(start, goal, &SearchOptions { mode, ..Default::default() });
            assert_eq!(route.unwrap().outcome.cost.is_some(), is_reachable);
        }
    }
});
