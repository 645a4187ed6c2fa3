//! The tree that both file formats are read into, under the names that TMX uses.

use super::types::PropertyValue;
use crate::base::error::{Error, Result, error};
use crate::base::memory::{self, Growable};
use strum::VariantArray;

const MAX_DEPTH: usize = 60;

/// Fields are looked up one by one, once for each chunk or instance that they apply to.
const MAX_FIELDS: usize = 1000;

/// Elements and fields, not counting tiles. This bounds the many small allocations of a tree.
const MAX_NODES: usize = 8_000_000;

#[derive(Default)]
pub struct Element {
    pub name: String,
    /// Numbers are kept as text too, as XML has them.
    pub fields: Vec<(String, String)>,
    pub children: Vec<Element>,
    /// Tile data that is still encoded, or the text of a property.
    pub content: String,
    /// Tile data that was written as a list.
    pub gids: Vec<u32>,
    /// Custom properties just as JSON has them.
    pub json: Option<Box<PropertyValue>>,
}

/// Counts what a file holds against the limits.
#[derive(Default)]
pub struct NodeCounter {
    count: usize,
}

impl NodeCounter {
    pub fn add(&mut self, count: usize, depth: usize) -> Result<()> {
        self.count += count;
        if depth > MAX_DEPTH {
            return Err(error!(LimitReached, "it is nested over ", MAX_DEPTH, " deep."));
        }
        if self.count > MAX_NODES {
            return Err(error!(LimitReached, "it has over ", MAX_NODES, " elements and fields."));
        }
        Ok(())
    }
}

/// A syntax error. `layer` is the one that was being read, if its name had come by then.
pub fn syntax_error(format: &'static str, cause: String, layer: Option<&str>) -> Error {
    let place = layer.map_or(String::new(), |name| format!(" in the layer \"{name}\""));
    error!(InvalidInput, "its ", format, " is cut or broken", place, ": ", cause, ".")
}

impl Element {
    pub fn children(&self, name: &'static str) -> impl Iterator<Item = &Self> {
        self.children.iter().filter(move |child| child.name == name)
    }

    pub fn child(&self, name: &'static str) -> Option<&Self> {
        self.children(name).next()
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.fields.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    pub fn number(&self, name: &'static str) -> Result<Option<f64>> {
        self.text(name).map(|text| parse_number(name, text)).transpose()
    }

    pub fn integer(&self, name: &'static str, min: f64, max: f64) -> Result<Option<i64>> {
        let check = |number| {
            crate::base::check::integer(name, number, min, max).map(|number| number as i64)
        };
        self.number(name)?.map(check).transpose()
    }

    pub fn gid(&self, name: &'static str) -> Result<Option<u32>> {
        Ok(self.integer(name, -1.0, u32::MAX.into())?.map(|gid| without_minus_one(gid as u32)))
    }

    /// One of an enum's variants, by its name in `names`. The first of `names` is the first variant's.
    pub fn variant<T: VariantArray + Copy + Default>(
        &self,
        name: &'static str,
        names: &[&str],
    ) -> Result<T> {
        let Some(text) = self.text(name) else {
            return Ok(T::default());
        };
        let index = names.iter().position(|&known| known == text);
        let unknown = || error!(InvalidInput, "its ", name, " ", quoted(text), " is unknown.");
        index.map(|index| T::VARIANTS[index]).ok_or_else(unknown)
    }

    /// Tiled has written it under either name.
    pub fn class(&self) -> Option<&str> {
        ["class", "type"]
            .into_iter()
            .find_map(|name| self.text(name).filter(|class| !class.is_empty()))
    }

    /// A count that has to be there.
    pub fn size(&self, name: &'static str) -> Result<i64> {
        self.integer(name, 1.0, i32::MAX.into())?
            .ok_or_else(|| error!(InvalidInput, "it has no ", name, "."))
    }

    pub fn flag(&self, name: &'static str) -> Result<Option<bool>> {
        match self.text(name) {
            None => Ok(None),
            Some("1" | "true") => Ok(Some(true)),
            Some("0" | "false") => Ok(Some(false)),
            Some(other) => Err(error!(
                InvalidInput,
                name,
                " must be true or false, but is ",
                quoted(other),
                "."
            )),
        }
    }

    /// The work of reading it: one for each element and field at any depth, and for each 8 characters.
    pub fn weight(&self) -> usize {
        let fields = self.fields.iter().map(|(_, value)| 1 + value.len() / 8);
        fields.chain(self.children.iter().map(|child| 1 + child.weight())).sum()
    }

    pub fn append_content(&mut self, text: &str) -> Result<()> {
        self.content = memory::appended(std::mem::take(&mut self.content), text)?;
        Ok(())
    }

    /// Of several fields with one name, as a JSON array gives, only the first is kept.
    pub fn add_field(&mut self, name: &str, value: &str) -> Result<()> {
        if self.fields.last().is_some_and(|(last, _)| last == name) {
            return Ok(());
        }
        if self.fields.len() == MAX_FIELDS {
            return Err(error!(LimitReached, "an element has over ", MAX_FIELDS, " fields."));
        }
        Ok(self.fields.try_push((memory::copied(name)?, memory::copied(value)?))?)
    }

    pub fn add_child(&mut self, child: Self) -> Result<()> {
        Ok(self.children.try_push(child)?)
    }
}

/// Phaser and other tools write −1 for no tile.
pub fn without_minus_one(gid: u32) -> u32 {
    if gid == u32::MAX { 0 } else { gid }
}

/// The gid of a cell.
#[inline]
pub fn parse_gid(text: &str) -> Option<u32> {
    text.parse().ok().or((text == "-1").then_some(0))
}

pub fn parse_number(name: &'static str, text: &str) -> Result<f64> {
    let number = text.trim().parse().ok().filter(|number: &f64| number.is_finite());
    number
        .ok_or_else(|| error!(InvalidInput, name, " must be a number, but is ", quoted(text), "."))
}

/// The start of a text from the file, for a message.
pub fn quoted(text: &str) -> String {
    format!("\"{}\"", text.chars().take(80).collect::<String>())
}
