//! The one error type, which reaches JavaScript as a `WayfinderError`.

use serde::Serialize;
use std::fmt;
use tsify::Tsify;

/// Why a call was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum WayfinderErrorCode {
    InvalidInput,
    OutsideGrid,
    IncompatibleSnapshot,
    LimitReached,
    Stale,
    Disposed,
}

/// A piece of a message. Numbers stay numbers so that the host prints them: that spells them as
/// the caller would, and keeps Rust's float formatter (11 kB gzipped) out of the binary.
#[derive(Clone, Debug, PartialEq)]
pub enum Part {
    /// Words from a caller or a file.
    Owned(String),
    Text(&'static str),
    Number(f64),
}

impl From<&'static str> for Part {
    fn from(text: &'static str) -> Self {
        Self::Text(text)
    }
}

impl From<String> for Part {
    fn from(text: String) -> Self {
        Self::Owned(text)
    }
}

impl From<f64> for Part {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl From<usize> for Part {
    fn from(number: usize) -> Self {
        Self::Number(number as f64)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Error {
    pub code: WayfinderErrorCode,
    pub message: Vec<Part>,
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Builds an [`Error`] from a code and the texts and numbers of its message.
macro_rules! error {
    ($code:ident, $($part:expr),+ $(,)?) => {
        $crate::base::error::Error::new(
            $crate::base::error::WayfinderErrorCode::$code,
            &[$($part.into()),+],
        )
    };
}
pub(crate) use error;

impl Error {
    #[cold]
    pub fn new(code: WayfinderErrorCode, message: &[Part]) -> Self {
        Self { code, message: message.to_vec() }
    }

    /// Puts the name of a file, layer or object before a message that is about it.
    #[cold]
    pub fn about(mut self, subject: String) -> Self {
        self.message.insert(0, Part::Owned(subject + ": "));
        self
    }

    /// Puts `list[index]` before a message that is about one entry of a list.
    #[cold]
    pub fn in_entry(self, list: &'static str, index: usize) -> Self {
        self.after(&[list.into(), "[".into(), index.into(), "]: ".into()])
    }

    /// Puts `name.` before a message that opens with a field, if the record has a name.
    #[cold]
    pub fn in_field_of(self, name: Option<&'static str>) -> Self {
        match name {
            Some(name) => self.after(&[name.into(), ".".into()]),
            None => self,
        }
    }

    /// Puts some words before the message.
    #[cold]
    pub fn after(self, opening: &[Part]) -> Self {
        Self { code: self.code, message: [opening, &self.message].concat() }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.message.iter().try_for_each(|part| match part {
            Part::Owned(text) => write!(formatter, "{text}"),
            Part::Text(text) => write!(formatter, "{text}"),
            Part::Number(number) => write!(formatter, "{number}"),
        })
    }
}

impl std::error::Error for Error {}
