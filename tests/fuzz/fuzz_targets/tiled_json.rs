#![no_main]

mod tiled;

libfuzzer_sys::fuzz_target!(|input: &[u8]| tiled::exercise(b'{', input));
