//! From JSON to elements, as it streams past. An object or each object of an array becomes a child,
//! anything simpler becomes a field, and `data` becomes the element's tiles. Custom properties may hold
//! anything, and are kept as they are.

use super::element::{Element, NodeCounter, parse_gid, syntax_error};
use super::types::{Properties, PropertyValue};
use crate::base::error::{Error, Result};
use crate::base::memory::{self, Growable};
use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use std::fmt;

/// Longer than any key that is read.
const MAX_KEY_LENGTH: usize = 24;

#[derive(Default)]
struct ParseState {
    nodes: NodeCounter,
    /// Our own refusal, which serde could carry only as text.
    refusal: Option<Error>,
    /// The layer that a syntax error lies in.
    layer: Option<String>,
}

pub fn parse(text: &str) -> Result<Element> {
    let (mut holder, mut state) = (Element::default(), ParseState::default());
    let mut deserializer = serde_json::Deserializer::from_str(text);
    let value =
        Value { parent: &mut holder, key: "", depth: 0, in_array: false, state: &mut state };
    match value.deserialize(&mut deserializer).and_then(|()| deserializer.end()) {
        Ok(()) => Ok(holder.children.pop().unwrap_or_default()),
        Err(cause) => Err(state.refusal.unwrap_or_else(|| {
            let line = text.split('\n').nth(cause.line().saturating_sub(1)).unwrap_or_default();
            let rest = line.get(cause.column().saturating_sub(1)..).unwrap_or_default();
            let words = match is_comment(rest) {
                true => format!("line {} has a comment, which JSON does not allow", cause.line()),
                false => cause.to_string(),
            };
            syntax_error("JSON", words, state.layer.as_deref())
        })),
    }
}

pub fn is_comment(text: &str) -> bool {
    ["//", "/*", "#"].iter().any(|opening| text.starts_with(opening))
}

/// The TMX name of an element that JSON keeps under `key`.
fn element_name<'a>(key: &'a str, element: &'a Element, in_array: bool) -> &'a str {
    match (key, element.text("type")) {
        ("layers", Some("tilelayer")) => "layer",
        ("layers", Some(kind)) => kind,
        ("objects", _) => "object",
        ("tilesets", _) => "tileset",
        ("chunks", _) => "chunk",
        ("tiles", _) if in_array => "tile",
        _ => key,
    }
}

/// Reads the value under `key` into `parent`.
struct Value<'a> {
    parent: &'a mut Element,
    key: &'a str,
    depth: usize,
    in_array: bool,
    state: &'a mut ParseState,
}

impl ParseState {
    fn check<T, E: de::Error>(&mut self, outcome: Result<T, impl Into<Error>>) -> Result<T, E> {
        outcome.map_err(|refusal| {
            self.refusal = Some(refusal.into());
            E::custom("refused")
        })
    }

    fn add_node<E: de::Error>(&mut self, depth: usize) -> Result<(), E> {
        let counted = self.nodes.add(1, depth);
        self.check(counted)
    }
}

impl Value<'_> {
    fn add_field<E: de::Error>(self, value: &str) -> Result<(), E> {
        self.state.add_node(self.depth)?;
        let added = self.parent.add_field(self.key, value);
        self.state.check(added)
    }

    fn is_tile(&self) -> bool {
        self.in_array && self.key == "data"
    }

    fn add_tile<E: de::Error>(self, gid: u32) -> Result<(), E> {
        let added = self.parent.gids.try_push(gid);
        self.state.check(added)
    }

    fn add_number<E: de::Error>(self, number: f64) -> Result<(), E> {
        match number as u32 {
            gid if self.is_tile() && (f64::from(gid) == number || number == -1.0) => {
                self.add_tile(gid)
            }
            _ => self.add_field(&number.to_string()),
        }
    }
}

impl<'de> DeserializeSeed<'de> for Value<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Value<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("any value")
    }

    fn visit_unit<E: de::Error>(self) -> Result<(), E> {
        if self.in_array { self.add_field("null") } else { Ok(()) }
    }

    fn visit_bool<E: de::Error>(self, value: bool) -> Result<(), E> {
        self.add_field(&value.to_string())
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<(), E> {
        self.add_number(value as f64)
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<(), E> {
        self.add_number(value as f64)
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<(), E> {
        self.add_number(value)
    }

    fn visit_str<E: de::Error>(self, value: &str) -> Result<(), E> {
        if let Some(gid) = self.is_tile().then(|| parse_gid(value.trim())).flatten() {
            return self.add_tile(gid);
        }
        if self.key != "data" || self.in_array {
            return self.add_field(value);
        }
        let appended = self.parent.append_content(value);
        self.state.check(appended)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        let Self { parent, key, state, .. } = self;
        let depth = self.depth + usize::from(self.in_array);
        state.add_node(depth)?;
        while entries
            .next_element_seed(Value { parent, key, depth, in_array: true, state })?
            .is_some()
        {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        let Self { parent, key, depth, state, in_array } = self;
        state.add_node(depth)?;
        let mut element = Element::default();
        if let Err(cause) = read_fields(&mut entries, &mut element, depth + 1, state) {
            if key == "layers" && state.layer.is_none() {
                state.layer = element.text("name").map(str::to_owned);
            }
            return Err(cause);
        }
        let name = memory::copied(element_name(key, &element, in_array)).map_err(Error::from);
        let added = name.and_then(|name| parent.add_child(Element { name, ..element }));
        state.check(added)
    }
}

fn read_fields<'de, A: MapAccess<'de>>(
    entries: &mut A,
    parent: &mut Element,
    depth: usize,
    state: &mut ParseState,
) -> Result<(), A::Error> {
    while let Some(key) = entries.next_key::<String>()? {
        if matches!(&*key, "properties" | "tileproperties") {
            let json = entries.next_value_seed(Raw { depth, state })?.map(Box::new);
            let added = parent.add_child(Element { name: key, json, ..Element::default() });
            state.check(added)?;
        } else if key.len() > MAX_KEY_LENGTH {
            // It would be copied for each entry of an array.
            entries.next_value::<IgnoredAny>()?;
        } else {
            entries.next_value_seed(Value { parent, key: &key, depth, in_array: false, state })?;
        }
    }
    Ok(())
}

/// Reads any value but `null` as it is.
struct Raw<'a> {
    depth: usize,
    state: &'a mut ParseState,
}

impl<'de> DeserializeSeed<'de> for Raw<'_> {
    type Value = Option<PropertyValue>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        self.state.add_node(self.depth)?;
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Raw<'_> {
    type Value = Option<PropertyValue>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("any value")
    }

    fn visit_unit<E>(self) -> Result<Self::Value, E> {
        Ok(None)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Self::Value, E> {
        Ok(Some(PropertyValue::Flag(value)))
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<Self::Value, E> {
        self.visit_f64(value as f64)
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<Self::Value, E> {
        self.visit_f64(value as f64)
    }

    fn visit_f64<E>(self, value: f64) -> Result<Self::Value, E> {
        Ok(Some(PropertyValue::Number(value)))
    }

    fn visit_str<E: de::Error>(self, value: &str) -> Result<Self::Value, E> {
        Ok(Some(PropertyValue::Text(self.state.check(memory::copied(value))?)))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut entries: A) -> Result<Self::Value, A::Error> {
        let (Self { depth, state }, mut items) = (self, Vec::new());
        while let Some(item) = entries.next_element_seed(Raw { depth: depth + 1, state })? {
            state.check(item.map_or(Ok(()), |item| items.try_push(item)))?;
        }
        Ok(Some(PropertyValue::List(items)))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Self::Value, A::Error> {
        let (Self { depth, state }, mut members) = (self, Vec::new());
        while let Some(name) = entries.next_key::<String>()? {
            let value = entries.next_value_seed(Raw { depth: depth + 1, state })?;
            state.check(value.map_or(Ok(()), |value| members.try_push((name, value))))?;
        }
        Ok(Some(PropertyValue::Class(Properties(members))))
    }
}
