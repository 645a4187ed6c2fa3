#![no_main]

use crc::{CRC_32_ISO_HDLC, Crc};
use wayfinder::grid::Grid;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let _ = Grid::from_bytes(input);

    // Again with the length and checksum mended, or no change would get past the container.
    let mut save = input.to_vec();
    if save.len() >= 16 {
        let end = save.len() - 4;
        save[8..12].copy_from_slice(&(input.len() as u32).to_le_bytes());
        let checksum = Crc::<u32>::new(&CRC_32_ISO_HDLC).checksum(&save[..end]);
        save[end..].copy_from_slice(&checksum.to_le_bytes());
    }
    if let Ok(grid) = Grid::from_bytes(&save) {
        let copy = Grid::from_bytes(&grid.to_bytes().unwrap()).unwrap();
        assert_eq!(copy.snapshot(), grid.snapshot());
    }
});
