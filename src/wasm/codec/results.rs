//! Writes the results that TypeScript's `ResultReader` reads, before its next call.

use super::host::{self, Element, TypedArray};
use crate::base::error::Result;
use crate::base::memory::{AllocResult, Growable, RETAINED_BYTES};
use std::cell::Cell;
use strum::VariantArray;

/// The address of the first number of a result.
pub type Address = *const f64;

/// The buffer grows by this much more than it must, so that not every number makes it grow.
const SPARE_PLACES: usize = 128;

thread_local! {
    static RESULT_BUFFER: Cell<Vec<f64>> = const { Cell::new(Vec::new()) };
}

/// Replaces the last result.
pub fn write_result(value: &dyn Encode) -> Result<Address> {
    let mut buffer = RESULT_BUFFER.take();
    if buffer.heap_bytes() > RETAINED_BYTES {
        buffer = Vec::new();
    }
    let mut writer = ResultWriter { buffer, length: 0, attachments: 0, outcome: Ok(()) };
    value.encode(&mut writer);
    let address = writer.buffer.as_ptr();
    RESULT_BUFFER.set(writer.buffer);
    writer.outcome?;
    Ok(address)
}

/// Takes the room for a result of so many numbers, ahead of a change that must not be refused after it is made.
pub fn reserve_result(length: usize) -> Result<()> {
    struct Room(usize);

    impl Encode for Room {
        fn encode(&self, result: &mut ResultWriter) {
            result.append(self.0);
        }
    }
    // A larger buffer would not be kept.
    write_result(&Room(length.min(RETAINED_BYTES / 16))).map(drop)
}

/// Keeps a failure for the end, so encoding needs no error handling.
pub struct ResultWriter {
    /// Beyond `length` lie the numbers of earlier results, which spares clearing it.
    buffer: Vec<f64>,
    length: usize,
    attachments: u32,
    outcome: AllocResult,
}

impl ResultWriter {
    pub fn write(&mut self, value: &impl Encode) {
        value.encode(self);
    }

    pub fn variant<T: VariantArray + PartialEq>(&mut self, variant: &T) {
        self.number(T::VARIANTS.iter().take_while(|&other| other != variant).count() as f64);
    }

    /// The same as a `Vec` of arrays, but with one check for room. For lists that can be long.
    pub fn rows<const N: usize>(&mut self, rows: impl ExactSizeIterator<Item = [f64; N]>) {
        self.number(rows.len() as f64);
        let room = self.append(rows.len().saturating_mul(N));
        for (place, row) in room.as_chunks_mut().0.iter_mut().zip(rows) {
            *place = row;
        }
    }

    fn number(&mut self, number: f64) {
        match self.buffer.get_mut(self.length) {
            Some(place) => (*place, self.length) = (number, self.length + 1),
            None => self.grow_with(number),
        }
    }

    #[cold]
    fn grow_with(&mut self, number: f64) {
        self.append(1).fill(number);
    }

    /// The next `count` places, or none if there is no memory for them.
    fn append(&mut self, count: usize) -> &mut [f64] {
        let (start, end) = (self.length, self.length.saturating_add(count));
        if self.buffer.len() < end {
            self.grow(end);
        }
        self.length = end;
        self.buffer.get_mut(start..end).unwrap_or_default()
    }

    #[cold]
    fn grow(&mut self, length: usize) {
        let length = length.saturating_add(SPARE_PLACES);
        self.outcome = self.outcome.and_then(|()| self.buffer.extend_to(length, 0.0));
    }
}

/// What can be part of a result.
pub trait Encode {
    fn encode(&self, result: &mut ResultWriter);
}

/// Implements [`Encode`] for records, from their fields in the order that TypeScript reads them.
macro_rules! encode {
    ($($name:ty { $($field:ident),+ $(,)? })+) => {$(
        impl $crate::wasm::codec::Encode for $name {
            fn encode(&self, result: &mut $crate::wasm::codec::ResultWriter) {
                $(result.write(&self.$field);)+
            }
        }
    )+};
}
pub(crate) use encode;

macro_rules! numbers {
    ($($number:ty),+) => {$(
        impl Encode for $number {
            fn encode(&self, result: &mut ResultWriter) {
                result.number((*self).into());
            }
        }
    )+};
}
numbers!(f64, i32, u32, u8, bool);

impl<T: Encode> Encode for &T {
    fn encode(&self, result: &mut ResultWriter) {
        result.write(*self);
    }
}

impl<T: Encode> Encode for Option<T> {
    fn encode(&self, result: &mut ResultWriter) {
        result.write(&self.is_some());
        if let Some(value) = self {
            result.write(value);
        }
    }
}

impl<T: Encode> Encode for Vec<T> {
    fn encode(&self, result: &mut ResultWriter) {
        result.number(self.len() as f64);
        self.iter().for_each(|item| result.write(item));
    }
}

impl<T: Element> Encode for TypedArray<T> {
    fn encode(&self, result: &mut ResultWriter) {
        let index = result.attachments;
        result.attachments += 1;
        result.write(&index);
        let copy = result.outcome.and_then(|()| T::copy_out(&self.0));
        result.outcome = copy.map(|array| host::attach(index, array));
    }
}

/// A value that TypeScript keeps without reading it, and passes back as an argument.
pub struct Opaque<T>(pub T);

impl<T: Encode> Encode for Opaque<T> {
    fn encode(&self, result: &mut ResultWriter) {
        let start = result.length;
        result.number(0.0);
        result.write(&self.0);
        if let Some(count) = result.buffer.get_mut(start) {
            *count = (result.length - start - 1) as f64;
        }
    }
}

impl<T: Encode, const N: usize> Encode for [T; N] {
    fn encode(&self, result: &mut ResultWriter) {
        self.iter().for_each(|item| result.write(item));
    }
}

macro_rules! tuples {
    ($(($($item:ident $index:tt),+))+) => {$(
        impl<$($item: Encode),+> Encode for ($($item,)+) {
            fn encode(&self, result: &mut ResultWriter) {
                $(result.write(&self.$index);)+
            }
        }
    )+};
}
tuples!((A 0, B 1)(A 0, B 1, C 2)(A 0, B 1, C 2, D 3)(A 0, B 1, C 2, D 3, E 4));
