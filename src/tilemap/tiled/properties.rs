//! Custom properties, from TMX and from both of the forms that Tiled's JSON has had.

use super::element::Element;
use super::types::{Properties, PropertyValue};
use crate::base::memory::{self, AllocResult, Growable};

impl PropertyValue {
    /// How many values it holds, itself included, and how many characters.
    fn size(&self) -> [usize; 2] {
        let inner = match self {
            Self::Text(text) => [0, text.len()],
            Self::List(items) => items.iter().map(Self::size).fold([0, 0], add),
            Self::Class(members) => members.size(),
            _ => [0, 0],
        };
        add(inner, [1, 0])
    }

    fn try_clone(&self) -> AllocResult<Self> {
        Ok(match self {
            Self::Text(text) => Self::Text(memory::copied(text)?),
            Self::List(items) => Self::List(gathered(items.iter().map(Self::try_clone))?),
            Self::Class(members) => Self::Class(members.try_clone()?),
            simple => simple.clone(),
        })
    }

    /// Text that does not fit its type stays text.
    fn typed(kind: &str, text: &str) -> AllocResult<Self> {
        let value = match (kind, text.trim()) {
            ("bool", "true" | "True" | "1") => Some(Self::Flag(true)),
            ("bool", "false" | "False" | "0") => Some(Self::Flag(false)),
            ("int" | "float" | "object", digits) => {
                digits.parse().ok().filter(|number: &f64| number.is_finite()).map(Self::Number)
            }
            _ => None,
        };
        value.map_or_else(|| memory::copied(text).map(Self::Text), Ok)
    }

    /// From a `<property>`, or an `<item>` of a list. Text of several lines is the element's content.
    fn from_xml(element: &Element) -> AllocResult<Self> {
        match element.text("type").unwrap_or_default() {
            "class" => Properties::of(element).map(Self::Class),
            "list" => gathered(element.children("item").map(Self::from_xml)).map(Self::List),
            kind => Self::typed(kind, element.text("value").unwrap_or(&element.content)),
        }
    }

    /// From a value as JSON has it. A property, and each item of a list, is a `{ type, value }`.
    fn read_json(&self, kind: &str) -> AllocResult<Self> {
        let item = |item: &Self| match item {
            Self::Class(record) if record.get("type").is_some() => record.json_value(),
            plain => plain.read_json(""),
        };
        match self {
            Self::Text(text) => Self::typed(kind, text),
            Self::List(items) => gathered(items.iter().map(item)).map(Self::List),
            Self::Class(members) => Properties::from_json(members).map(Self::Class),
            simple => Ok(simple.clone()),
        }
    }
}

fn add(one: [usize; 2], other: [usize; 2]) -> [usize; 2] {
    [one[0] + other[0], one[1] + other[1]]
}

fn gathered<T>(items: impl Iterator<Item = AllocResult<T>>) -> AllocResult<Vec<T>> {
    let mut all = Vec::new();
    for item in items {
        all.try_push(item?)?;
    }
    Ok(all)
}

impl Properties {
    pub fn of(element: &Element) -> AllocResult<Self> {
        let mut all = Self::default();
        for holder in element.children("properties") {
            for property in holder.children("property") {
                all.add(property.text("name"), PropertyValue::from_xml(property)?)?;
            }
            match holder.json.as_deref() {
                // Before Tiled 1.2, they were a record from name to value.
                Some(PropertyValue::Class(record)) => all.append(Self::from_json(record)?)?,
                Some(PropertyValue::List(entries)) => {
                    for entry in entries {
                        if let PropertyValue::Class(record) = entry {
                            all.add(record.text("name"), record.json_value()?)?;
                        }
                    }
                }
                _ => {}
            }
        }
        Ok(all)
    }

    pub fn from_json(Self(members): &Self) -> AllocResult<Self> {
        let member = |(name, value): &(String, PropertyValue)| {
            Ok((memory::copied(name)?, value.read_json("")?))
        };
        gathered(members.iter().map(member)).map(Self)
    }

    fn json_value(&self) -> AllocResult<PropertyValue> {
        let kind = self.text("type").unwrap_or_default();
        self.get("value")
            .map_or_else(|| PropertyValue::typed(kind, ""), |value| value.read_json(kind))
    }

    fn get(&self, name: &str) -> Option<&PropertyValue> {
        self.0.iter().find(|entry| entry.0 == name).map(|entry| &entry.1)
    }

    fn text(&self, name: &str) -> Option<&str> {
        if let PropertyValue::Text(text) = self.get(name)? { Some(text) } else { None }
    }

    fn add(&mut self, name: Option<&str>, value: PropertyValue) -> AllocResult {
        self.0.try_push((memory::copied(name.unwrap_or_default())?, value))
    }

    /// Adds properties that override these.
    pub fn append(&mut self, Self(more): Self) -> AllocResult {
        more.into_iter().try_for_each(|entry| self.0.try_push(entry))
    }

    pub fn try_clone(&self) -> AllocResult<Self> {
        let member = |(name, value): &(String, PropertyValue)| {
            Ok((memory::copied(name)?, value.try_clone()?))
        };
        gathered(self.0.iter().map(member)).map(Self)
    }

    /// How many values they hold, and how many characters.
    pub fn size(&self) -> [usize; 2] {
        self.0.iter().map(|(name, value)| add([0, name.len()], value.size())).fold([0, 0], add)
    }
}
