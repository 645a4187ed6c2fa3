//! Copies typed arrays in. wasm-bindgen's own slices would abort when memory is short.

use crate::base::memory::{self, Allocated};
use js_sys::{Float64Array, Uint8Array};

pub fn copy_floats(array: &Float64Array) -> Allocated<Vec<f64>> {
    let mut values = memory::filled(0.0, array.length() as usize)?;
    array.copy_to(&mut values);
    Ok(values)
}

pub fn copy_bytes(array: &Uint8Array) -> Allocated<Vec<u8>> {
    let mut values = memory::filled(0, array.length() as usize)?;
    array.copy_to(&mut values);
    Ok(values)
}
