//! From XML to elements, without recursion.

use super::element::{Element, NodeCounter, syntax_error};
use crate::base::error::{Error, Result};
use crate::base::memory::{self, Growable};
use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

#[derive(Default)]
struct Builder {
    /// The elements that have begun and not ended, outermost first.
    open: Vec<Element>,
    root: Option<Element>,
    nodes: NodeCounter,
}

pub fn parse(text: &str) -> Result<Element> {
    let mut reader = Reader::from_str(text);
    let mut builder = Builder::default();
    loop {
        match reader.read_event().map_err(|cause| builder.syntax_error(cause.to_string()))? {
            Event::Start(tag) => builder.begin(&tag)?,
            Event::End(_) => builder.end()?,
            Event::Empty(tag) => builder.begin(&tag).and_then(|()| builder.end())?,
            Event::Text(text) if builder.is_in_property() => {
                builder.add_text(&text.xml10_content())?
            }
            Event::Text(text) => builder.add_text(&text)?,
            Event::CData(text) => builder.add_text(&text.xml10_content())?,
            // An unknown entity is left as a `&`, on which tile data fails.
            Event::GeneralRef(entity) => {
                let character = entity.resolve_char_ref().ok().flatten().unwrap_or('&');
                let buffer = &mut [0; 4];
                builder.add_text(
                    resolve_xml_entity(&entity).unwrap_or(character.encode_utf8(buffer)),
                )?;
            }
            Event::Eof => {
                return builder
                    .root
                    .take()
                    .ok_or_else(|| builder.syntax_error("it ends too soon".into()));
            }
            _ => {}
        }
    }
}

impl Builder {
    fn syntax_error(&self, cause: String) -> Error {
        let layer =
            self.open.iter().rfind(|element| matches!(&*element.name, "layer" | "objectgroup"));
        syntax_error("XML", cause, layer.and_then(|layer| layer.text("name")))
    }

    fn is_in_tile_data(&self) -> bool {
        self.open.last().is_some_and(|parent| matches!(&*parent.name, "data" | "chunk"))
    }

    fn is_in_property(&self) -> bool {
        self.open.last().is_some_and(|parent| matches!(&*parent.name, "property" | "item"))
    }

    fn begin(&mut self, tag: &BytesStart) -> Result<()> {
        if self.root.is_some() {
            return Err(self.syntax_error("more follows its end".into()));
        }
        let mut element = Element { name: memory::copied(tag.name().0)?, ..Element::default() };
        // A tile is folded into its parent when it ends, so it takes no room of its own.
        let nodes_each = usize::from(element.name != "tile" || !self.is_in_tile_data());
        self.nodes.add(nodes_each, self.open.len())?;
        // The check for repeated attributes takes quadratic time.
        for attribute in tag.attributes().with_checks(false) {
            let attribute = attribute.map_err(|cause| self.syntax_error(cause.to_string()))?;
            let value = attribute
                .normalized_value(XmlVersion::Implicit1_0)
                .map_err(|cause| self.syntax_error(cause.to_string()))?;
            self.nodes.add(nodes_each, self.open.len())?;
            element.add_field(attribute.key.0, &value)?;
        }
        self.open.push(element);
        Ok(())
    }

    fn end(&mut self) -> Result<()> {
        let element = self
            .open
            .pop()
            .ok_or_else(|| self.syntax_error("a tag ends that never began".into()))?;
        if element.name == "tile" && self.is_in_tile_data() {
            let gid = element.gid("gid").map_err(|error| {
                self.syntax_error(error.to_string().trim_end_matches('.').into())
            })?;
            return self
                .open
                .last_mut()
                .map_or(Ok(()), |parent| Ok(parent.gids.try_push(gid.unwrap_or(0))?));
        }
        match self.open.last_mut() {
            Some(parent) => parent.add_child(element)?,
            None => self.root = Some(element),
        }
        Ok(())
    }

    fn add_text(&mut self, text: &str) -> Result<()> {
        let is_wanted =
            self.is_in_property() || self.is_in_tile_data() && !text.trim_start().is_empty();
        self.open
            .last_mut()
            .filter(|_| is_wanted)
            .map_or(Ok(()), |parent| parent.append_content(text))
    }
}
