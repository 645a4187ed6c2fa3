//! Tiled files and shapes as JavaScript sees them.

mod records;

pub use records::add_constants;

use crate::base::error::{Result, error};
use crate::tilemap::{Projection, place_tile_shapes, shapes, tiled};
use crate::wasm::codec::{Address, Args, Element, TypedArray, read_args, to_js, write_result};
use js_sys::{Function, Uint8Array};
use tsify::Ts;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub fn rasterise(args: Args) -> Result<Address> {
    let (options, shapes, frame): (_, Vec<_>, _) = read_args(args)?;
    let cover = shapes::rasterise(&frame, &shapes, options)?;
    write_result(&(TypedArray(cover.blocked), TypedArray(cover.closed_sides)))
}

#[wasm_bindgen(js_name = placeTileShapes)]
pub fn place_shapes(args: Args) -> Result<Address> {
    let (frame, layers, objects, tiles): (_, Vec<_>, Vec<_>, Vec<_>) = read_args(args)?;
    write_result(&place_tile_shapes(&Projection::new(frame)?, &tiles, &layers, &objects)?)
}

#[wasm_bindgen(js_name = cellToPixel)]
pub fn cell_to_pixel(args: Args) -> Result<Address> {
    let (frame, col, row) = read_args(args)?;
    write_result(&Projection::new(frame)?.cell_to_pixel(col, row)?)
}

#[wasm_bindgen(js_name = pixelToCell)]
pub fn pixel_to_cell(args: Args) -> Result<Address> {
    let (frame, point) = read_args(args)?;
    write_result(&Projection::new(frame)?.pixel_to_cell(point)?)
}

/// `resolve` gives a file's bytes, nothing if it is missing, or `null` if the caller's own function failed.
#[wasm_bindgen(js_name = parseTiled)]
pub fn parse_tiled(
    args: Args,
    #[wasm_bindgen(unchecked_param_type = "(path: string) => Uint8Array | null | undefined")]
    resolve: &Function,
) -> Result<Ts<tiled::ParsedTilemap>> {
    let mut read_file = |path: &str| match resolve.call1(&JsValue::NULL, &path.into()) {
        Ok(file) if file.is_undefined() => Ok(None),
        Ok(file) if !file.is_null() => {
            copy_file(file.unchecked_ref(), format!("the file \"{path}\"")).map(Some)
        }
        _ => Err(error!(InvalidInput, "resolve threw for \"", path.to_owned(), "\".")),
    };
    to_js(&tiled::parse(&copy_file(&read_args(args)?, "The map".into())?, &mut read_file)?)
}

fn copy_file(bytes: &Uint8Array, name: String) -> Result<Vec<u8>> {
    tiled::check_source_size(bytes.length() as usize).map_err(|error| error.about(name))?;
    Ok(u8::copy_in(bytes)?)
}
