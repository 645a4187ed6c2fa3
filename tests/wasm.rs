//! Tests of the boundary, run by wasm-bindgen-test in Node and in Chromium.
#![cfg(target_arch = "wasm32")]

use js_sys::{Array, Float64Array, Function, JSON, Reflect, Uint8Array};
use strum::VariantArray;
use wasm_bindgen::prelude::*;
use wasm_bindgen_test::wasm_bindgen_test;
use wayfinder::base::error::WayfinderErrorCode;
use wayfinder::cells::DiagonalPolicy;
use wayfinder::wasm::{GridCore, connect, constants, reserve_args};

fn view(address: *const f64, length: usize) -> Float64Array {
    let memory: js_sys::WebAssembly::Memory = wasm_bindgen::memory().unchecked_into();
    Float64Array::new_with_byte_offset_and_length(&memory.buffer(), address as u32, length as u32)
}

/// Sends arguments as the TypeScript layer does.
fn send(numbers: &[f64]) -> usize {
    view(reserve_args(numbers.len()), numbers.len()).copy_from(numbers);
    numbers.len()
}

/// Returns the attachments.
fn connect_host() -> Array {
    let attachments = Array::new();
    let make_error = Function::new_with_args("code, message", "return code + ' ' + message");
    connect(make_error, attachments.clone());
    attachments
}

/// Leaves out the origin, and all about diagonals.
fn grid(width: f64, height: f64, cell_size: f64, default_cost: f64) -> GridCore {
    GridCore::new(send(&[width, height, 1.0, cell_size, 0.0, 0.0, 1.0, default_cost, 0.0])).unwrap()
}

fn grid_with_diagonal(index: f64) -> Result<GridCore, WayfinderErrorCode> {
    GridCore::new(send(&[3.0, 2.0, 0.0, 0.0, 1.0, index, 0.0, 0.0])).map_err(|error| error.code)
}

#[wasm_bindgen_test]
fn the_configuration_crosses_with_its_defaults() {
    let config = grid_with_diagonal(2.0).unwrap().config().unwrap();
    assert_eq!(
        JSON::stringify(&config.js_value()).unwrap(),
        r#"{"width":3,"height":2,"cellSize":1,"origin":{"x":0,"z":0},"diagonal":"always","defaultCost":1}"#
    );
}

#[wasm_bindgen_test]
fn each_index_selects_the_variant_that_the_constants_name() {
    let get = |object: &JsValue, key: &str| Reflect::get(object, &key.into()).unwrap();
    let names: Array = get(&constants().unwrap(), "diagonalPolicies").unchecked_into();
    assert_eq!(names.length() as usize, DiagonalPolicy::VARIANTS.len());
    for (index, name) in names.iter().enumerate() {
        let config = grid_with_diagonal(index as f64).unwrap().config().unwrap();
        assert_eq!(get(&config.js_value(), "diagonal"), name);
    }
}

#[wasm_bindgen_test]
fn an_index_that_no_variant_has_is_refused() {
    for index in [DiagonalPolicy::VARIANTS.len() as f64, -1.0, 0.5, f64::NAN] {
        assert_eq!(grid_with_diagonal(index).err(), Some(WayfinderErrorCode::InvalidInput));
    }
}

#[wasm_bindgen_test]
fn arguments_that_do_not_match_the_call_are_refused() {
    let mut core = grid(2.0, 1.0, 1.0, 1.0);
    let ends = [0.0, 0.0, 1.0, 1.0, 0.0];
    let (too_few, too_many, not_a_flag) = (&[][..], &[0.0, 0.0][..], &[2.0][..]);
    for options in [too_few, too_many, not_a_flag] {
        let refusal = core.find_path_to_any(send(&[&ends[..], options].concat())).unwrap_err();
        assert_eq!(refusal.code, WayfinderErrorCode::InvalidInput);
    }
    let overlong_list = core.flow_field(send(&[1e9, 0.0, 0.0, 0.0])).unwrap_err();
    assert_eq!(overlong_list.code, WayfinderErrorCode::InvalidInput);
}

#[wasm_bindgen_test]
fn a_route_is_written_as_numbers() {
    let mut core = grid(2.0, 1.0, 2.0, 3.0);
    let route = view(core.find_path(0.0, 0.0, 1.0, 0.0, 0).unwrap(), 16).to_vec();
    assert_eq!(route[..8], [0.0, 1.0, 6.0, 2.0, 0.0, 0.0, 0.0, 2.0]);
    assert_eq!(route[8..12], [0.0, 0.0, 1.0, 1.0]);
    assert_eq!(route[12..], [1.0, 0.0, 3.0, 1.0]);
}

#[wasm_bindgen_test]
fn errors_go_through_the_factory_with_numbers_as_javascript_prints_them() {
    connect_host();
    let refusal = grid(2.0, 2.0, 1.0, 1.0).cell_to_world(0.0, 0.0, 1e300).unwrap_err();
    assert_eq!(
        JsValue::from(refusal),
        "INVALID_INPUT y must be a number from -1000000 to 1000000, but is 1e+300."
    );
}

#[wasm_bindgen_test]
fn bytes_cross_both_ways_as_an_attachment() {
    let attachments = connect_host();
    let saved = view(grid(70.0, 3.0, 1.0, 2.5).to_bytes().unwrap(), 1).to_vec();
    assert!(attachments.get(0).is_instance_of::<Uint8Array>());
    let copy = GridCore::from_bytes(send(&saved)).unwrap();
    assert!(attachments.get(0).is_undefined());
    assert_eq!(view(copy.get_cell(69.0, 2.0).unwrap(), 4).to_vec(), [69.0, 2.0, 0.0, 2.5]);
}
