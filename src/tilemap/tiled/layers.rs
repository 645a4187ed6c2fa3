//! Flattens groups into a list of layers.

use super::element::{Element, quoted};
use super::work::Work;
use crate::base::error::{Error, Result, error};
use crate::base::memory::{self, Growable};
use crate::tilemap::shapes::Vertex;

#[derive(Clone, Copy, PartialEq)]
pub enum LayerKind {
    Tiles,
    Objects,
    Group,
}

/// A layer, with what it inherits from its groups.
pub struct Layer<'a> {
    pub element: &'a Element,
    pub kind: LayerKind,
    pub path: String,
    pub is_visible: bool,
    pub offset: Vertex,
}

impl<'a> Layer<'a> {
    pub fn root(map: &'a Element) -> Self {
        Self {
            element: map,
            kind: LayerKind::Group,
            path: String::new(),
            is_visible: true,
            offset: Vertex::default(),
        }
    }

    pub fn name(&self) -> &str {
        self.element.text("name").unwrap_or_default()
    }

    /// In JSON, a layer's `type` is its kind and not its class.
    pub fn class(&self) -> &str {
        self.element.text("class").unwrap_or_default()
    }

    /// Names this layer in an error.
    pub fn in_context(&self, error: Error) -> Error {
        error.about(format!("The layer {}", quoted(self.name())))
    }

    fn inherit(&mut self, group: &Self) -> Result<()> {
        let offset = |name| self.element.number(name).map(Option::unwrap_or_default);
        self.offset = group.offset.plus(Vertex { x: offset("offsetx")?, y: offset("offsety")? });
        self.is_visible = group.is_visible && self.element.flag("visible")?.unwrap_or(true);
        // A JSON layer is named after its type, so it keeps this name only if it has none.
        match &*self.element.name {
            "layers" => Err(error!(InvalidInput, "it has no type.")),
            _ => Ok(()),
        }
    }
}

/// `prefix` is what the paths of the group's layers begin with.
pub fn flatten<'a>(
    group: &Layer<'a>,
    prefix: &str,
    layers: &mut Vec<Layer<'a>>,
    work: &mut Work,
) -> Result<()> {
    for element in &group.element.children {
        let kind = match &*element.name {
            "layer" => LayerKind::Tiles,
            "objectgroup" => LayerKind::Objects,
            "group" | "layers" => LayerKind::Group,
            _ => continue,
        };
        let mut layer = Layer { kind, ..Layer::root(element) };
        layer.inherit(group).map_err(|error| layer.in_context(error))?;
        work.charge(prefix.len())?;
        layer.path = memory::appended(memory::copied(prefix)?, layer.name())?;
        match kind {
            LayerKind::Group => flatten(
                &layer,
                &memory::appended(memory::copied(&layer.path)?, "/")?,
                layers,
                work,
            )?,
            _ => layers.try_push(layer)?,
        }
    }
    Ok(())
}
