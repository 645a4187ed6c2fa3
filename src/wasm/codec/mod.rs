//! The two ways in which data crosses to and from JavaScript. `js/runtime/codec.ts` is the other half.
//!
//! - **Cold data** (a configuration, a parsed file, the constants) goes out through serde, and tsify
//!   writes its type. See [`to_js`] and [`constants!`].
//! - **Hot data**, and all input, is a run of `f64` in a reused buffer, read in the order that it was
//!   written. See [`read_args`] and [`write_result`]. Input avoids serde because its error messages
//!   would add Rust's float formatter to every binary.
//!
//! | Type | Its numbers |
//! | --- | --- |
//! | A number | Itself |
//! | `bool` | 0 or 1 |
//! | An enum named in [`enums!`] | Its index among the variants, which `constants` names |
//! | `Option`, [`OrDefault`] | 0, or 1 and the value |
//! | `Vec` | Its length, and each item |
//! | A tuple, an array, a record named in [`decode!`] or [`encode!`] | Each field |
//! | [`TypedArray`] | Its index among the attachments, since it is copied whole |
//! | [`Opaque`] | How many numbers the value takes, and those |
//!
//! A lone number or boolean may also be a plain wasm-bindgen parameter or return value.

mod args;
mod cold;
mod host;
mod results;

pub(crate) use args::decode;
pub use args::{ArgReader, Args, Decode, OrDefault, read_args, reserve_args};
pub(crate) use cold::constants;
pub use cold::{add_constant, to_js};
pub use host::{Element, TypedArray, connect};
pub(crate) use results::encode;
pub use results::{Address, Encode, Opaque, ResultWriter, reserve_result, write_result};

/// Lets enums that derive `VariantArray` cross in both directions.
macro_rules! enums {
    ($($name:ty),+) => {$(
        impl $crate::wasm::codec::Decode for $name {
            fn decode(args: &mut $crate::wasm::codec::ArgReader) -> Self {
                args.variant()
            }
        }

        impl $crate::wasm::codec::Encode for $name {
            fn encode(&self, result: &mut $crate::wasm::codec::ResultWriter) {
                result.variant(self);
            }
        }
    )+};
}
pub(crate) use enums;
