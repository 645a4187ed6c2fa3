#![no_main]

mod routes;
mod saves;

use wayfinder::cells::Cell;
use wayfinder::hex::HexGrid;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let _ = HexGrid::from_bytes(input);
    let Ok(mut board) = HexGrid::from_bytes(&saves::mended(input)) else {
        return;
    };
    let bytes = board.to_bytes().unwrap();
    assert_eq!(HexGrid::from_bytes(&bytes).unwrap().to_bytes().unwrap(), bytes);

    let [x, z] = [board.config().width, board.config().height].map(|side| f64::from(side - 1));
    let ends = [Cell { x: 0.0, z: 0.0 }, Cell { x, z }];
    routes::check_reach(&mut board, ends, &Default::default());
    let seen = board.visible_cells(ends[0], f64::INFINITY, &Default::default()).unwrap();
    assert_eq!(seen[0], ends[0]);
});
