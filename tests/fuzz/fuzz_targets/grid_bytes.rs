#![no_main]

mod saves;

use wayfinder::grid::Grid;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let _ = Grid::from_bytes(input);
    if let Ok(grid) = Grid::from_bytes(&saves::mended(input)) {
        let copy = Grid::from_bytes(&grid.to_bytes().unwrap()).unwrap();
        assert_eq!(copy.snapshot(), grid.snapshot());
    }
});
