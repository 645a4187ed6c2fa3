//! Copies typed arrays in. wasm-bindgen's own slices would abort when memory is short.

use crate::base::memory::{self, Allocated};
use js_sys::{Float64Array, Int32Array, Uint8Array};

pub trait TypedArray {
    type Item;

    fn try_to_vec(&self) -> Allocated<Vec<Self::Item>>;
}

macro_rules! typed_array {
    ($array:ty, $item:ty) => {
        impl TypedArray for $array {
            type Item = $item;

            #[inline(never)]
            fn try_to_vec(&self) -> Allocated<Vec<$item>> {
                let mut values = memory::filled(<$item>::default(), self.length() as usize)?;
                self.copy_to(&mut values);
                Ok(values)
            }
        }
    };
}

typed_array!(Float64Array, f64);
typed_array!(Int32Array, i32);
typed_array!(Uint8Array, u8);

pub fn copy_if_given<A: TypedArray>(array: Option<A>) -> Allocated<Option<Vec<A::Item>>> {
    array.map(|array| array.try_to_vec()).transpose()
}

/// Reads an array as entries of `N` numbers each.
pub fn entries<const N: usize, T>(
    array: &Float64Array,
    read: fn([f64; N]) -> T,
) -> Allocated<Vec<T>> {
    memory::collected(array.try_to_vec()?.as_chunks().0.iter().copied().map(read))
}
