//! Tests of the boundary, run by wasm-bindgen-test in Node and in Chromium.
#![cfg(target_arch = "wasm32")]

use js_sys::{Float64Array, Function, JSON};
use wasm_bindgen::prelude::*;
use wasm_bindgen_test::wasm_bindgen_test;
use wayfinder::wasm::{GridCore, set_error_factory};

fn grid(options: &str) -> GridCore {
    GridCore::new(JSON::parse(options).unwrap().unchecked_ref()).unwrap()
}

/// Reads a posted result as the TypeScript layer does.
fn read(address: *const f64, length: u32) -> Vec<f64> {
    let memory: js_sys::WebAssembly::Memory = wasm_bindgen::memory().unchecked_into();
    Float64Array::new_with_byte_offset_and_length(&memory.buffer(), address as u32, length).to_vec()
}

#[wasm_bindgen_test]
fn the_configuration_crosses_with_its_defaults() {
    let config = grid(r#"{ "width": 3, "height": 2, "diagonal": 2 }"#).config().unwrap();
    assert_eq!(
        JSON::stringify(&config.js_value()).unwrap(),
        r#"{"width":3,"height":2,"cellSize":1,"origin":{"x":0,"z":0},"diagonal":"always","defaultCost":1}"#
    );
}

#[wasm_bindgen_test]
fn a_route_is_posted_as_numbers() {
    let mut core = grid(r#"{ "width": 2, "height": 1, "cellSize": 2, "defaultCost": 3 }"#);
    let route = read(core.find_path(0.0, 0.0, 1.0, 0.0, None).unwrap(), 15);
    assert_eq!(route[..7], [0.0, 6.0, 2.0, 0.0, 0.0, 2.0, 2.0]);
    assert_eq!(route[7..11], [0.0, 0.0, 1.0, 0.0]);
    assert_eq!(route[11..], [1.0, 1.0, 3.0, 1.0]);
}

#[wasm_bindgen_test]
fn errors_go_through_the_factory_with_numbers_as_javascript_prints_them() {
    set_error_factory(Function::new_with_args("code, message", "return code + ' ' + message"));
    let refusal =
        grid(r#"{ "width": 2, "height": 2 }"#).cell_to_world(0.0, 0.0, 1e300).unwrap_err();
    assert_eq!(
        JsValue::from(refusal),
        "INVALID_INPUT y must be a number from -1000000 to 1000000, but is 1e+300."
    );
}

#[wasm_bindgen_test]
fn bytes_cross_both_ways() {
    let core = grid(r#"{ "width": 70, "height": 3, "defaultCost": 2.5 }"#);
    let copy = GridCore::from_bytes(&core.to_bytes().unwrap()).unwrap();
    assert_eq!(read(copy.get_cell(69.0, 2.0).unwrap(), 4), [69.0, 2.0, 0.0, 2.5]);
}
