//! Range checks on numbers as JavaScript gives them. `NaN` fails every one.

use super::error::{Result, error};

/// JavaScript's `Number.MAX_SAFE_INTEGER`.
pub const MAX_SAFE_INTEGER: f64 = 9_007_199_254_740_991.0;

pub fn number(name: &'static str, value: f64, least: f64, most: f64) -> Result<f64> {
    if (least..=most).contains(&value) {
        return Ok(value);
    }
    refuse(name, "a number", value, least, most)
}

pub fn integer(name: &'static str, value: f64, least: f64, most: f64) -> Result<f64> {
    if (least..=most).contains(&value) && value.trunc() == value {
        // Adding zero turns -0 into 0.
        return Ok(value + 0.0);
    }
    refuse(name, "an integer", value, least, most)
}

pub fn finite(name: &'static str, value: f64) -> Result<f64> {
    if value.is_finite() {
        return Ok(value);
    }
    Err(error!(InvalidInput, name, " must be a finite number, but is ", value, "."))
}

/// Areas are numbered from 0, and a set of them fits one word.
pub const AREAS: usize = 64;

pub fn area(name: &'static str, area: f64) -> Result<u8> {
    Ok(integer(name, area, 0.0, (AREAS - 1) as f64)? as u8)
}

/// A bit for each of some areas, or kinds of link.
pub fn set(name: &'static str, members: &[f64]) -> Result<u64> {
    members.iter().try_fold(0, |set, &member| Ok(set | 1 << area(name, member)?))
}

pub fn positive(name: &'static str, value: f64) -> Result<f64> {
    if value.is_finite() && value > 0.0 {
        return Ok(value);
    }
    Err(error!(InvalidInput, name, " must be finite and above 0, but is ", value, "."))
}

#[cold]
fn refuse(
    name: &'static str,
    kind: &'static str,
    value: f64,
    least: f64,
    most: f64,
) -> Result<f64> {
    Err(error!(
        InvalidInput,
        name, " must be ", kind, " from ", least, " to ", most, ", but is ", value, "."
    ))
}

pub fn in_threes<'a>(name: &'static str, numbers: &'a [f64]) -> Result<&'a [[f64; 3]]> {
    match numbers.as_chunks() {
        (threes, []) => Ok(threes),
        _ => Err(error!(
            InvalidInput,
            name,
            " must come in threes, but there are ",
            numbers.len(),
            "."
        )),
    }
}
