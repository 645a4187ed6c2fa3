//! One object, of a layer or of a tile: its template, and its shape in map pixels.

use super::element::{Element, parse_number, quoted};
use super::files::{FileCache, resolve_path};
use super::types::Properties;
use super::work::{PER_VERTEX, Work};
use crate::base::error::{Error, Result, WayfinderErrorCode, error};
use crate::base::memory::{Growable, OutOfMemory};
use crate::tilemap::affine::{Affine, capsule_in, transformed};
use crate::tilemap::shapes::{Shape, ShapeBox, ShapeOutline, Vertex};
use crate::tilemap::{GID_MASK, Projection};
use std::rc::Rc;

/// What makes an object something other than a rectangle.
const SHAPE_TAGS: [&str; 6] = ["point", "text", "ellipse", "capsule", "polygon", "polyline"];

/// Why an object or a tileset cannot be read whole.
#[derive(Clone)]
pub enum Lack {
    /// The path of a file.
    Missing(String),
    Refused(Error),
}

impl Lack {
    /// As the fields `missing_file` and `fault`, so that only the calls that need the rest fail. A limit cannot wait.
    pub fn deferred(self) -> Result<(Option<String>, Option<String>)> {
        match self {
            Self::Missing(path) => Ok((Some(path), None)),
            Self::Refused(error) if error.code == WayfinderErrorCode::InvalidInput => {
                Ok((None, Some(error.to_string())))
            }
            Self::Refused(error) => Err(error),
        }
    }
}

impl From<Error> for Lack {
    fn from(error: Error) -> Self {
        Self::Refused(error)
    }
}

impl From<OutOfMemory> for Lack {
    fn from(cause: OutOfMemory) -> Self {
        Self::Refused(cause.into())
    }
}

pub struct Template {
    pub path: String,
    pub file: Rc<Element>,
    /// The place of its object among the file's children.
    object: usize,
}

impl Template {
    /// That of an object in the file at `within`, if it has one.
    pub fn of(
        object: &Element,
        within: &str,
        files: &mut FileCache,
        work: &mut Work,
    ) -> Result<Option<Self>, Lack> {
        let Some(path) = object.text("template").filter(|path| !path.is_empty()) else {
            return Ok(None);
        };
        work.charge(within.len())?;
        let path = resolve_path(within, path);
        let Some(file) = files.load(&path)? else {
            return Err(Lack::Missing(path));
        };
        let lacks_object =
            || error!(InvalidInput, "the template ", quoted(&path), " holds no object.");
        let object = file
            .children
            .iter()
            .position(|child| child.name == "object")
            .ok_or_else(lacks_object)?;
        work.charge(file.children.len() + file.children[object].weight())?;
        Ok(Some(Self { path, file, object }))
    }
}

/// An object, and the template that fills in whatever it leaves out.
#[derive(Clone, Copy)]
pub struct Object<'a> {
    pub own: &'a Element,
    pub template: Option<&'a Template>,
}

impl<'a> Object<'a> {
    fn base(self) -> Option<&'a Element> {
        self.template.map(|template| &template.file.children[template.object])
    }

    fn sources(self) -> impl DoubleEndedIterator<Item = &'a Element> {
        std::iter::once(self.own).chain(self.base())
    }

    fn number(self, name: &'static str) -> Result<f64> {
        let holder = self.sources().find(|source| source.text(name).is_some());
        Ok(holder.unwrap_or(self.own).number(name)?.unwrap_or(0.0))
    }

    /// As in Tiled, an empty name, class, size or gid overrides nothing.
    pub fn name(self) -> &'a str {
        self.sources()
            .find_map(|source| source.text("name").filter(|name| !name.is_empty()))
            .unwrap_or_default()
    }

    pub fn class(self) -> Option<&'a str> {
        self.sources().find_map(Element::class)
    }

    /// With its flag bits, and the template in whose tilesets it counts.
    pub fn gid(self) -> Result<Option<(u32, Option<&'a Template>)>> {
        for (source, template) in self.sources().zip([None, self.template]) {
            if let Some(gid) = source.gid("gid")?.filter(|gid| gid & GID_MASK != 0) {
                return Ok(Some((gid, template)));
            }
        }
        Ok(None)
    }

    pub fn place(self) -> Result<Vertex> {
        Ok(Vertex { x: self.number("x")?, y: self.number("y")? })
    }

    /// Its box when its layer is shifted by `offset` on the screen.
    pub fn bounds(self, projection: &Projection, offset: Vertex) -> Result<ShapeBox> {
        let Vertex { x, y } = self.place()?.plus(projection.to_map.linear(offset));
        let is_empty =
            self.own.number("width")? == Some(0.0) || self.own.number("height")? == Some(0.0);
        let sized = match self.base() {
            Some(own) if is_empty => Self { own, template: None },
            _ => self,
        };
        let (width, height) = (sized.number("width")?, sized.number("height")?);
        Ok(ShapeBox { x, y, width, height, rotation: self.number("rotation")?.to_radians() })
    }

    /// Adds its template's properties, and then its own.
    pub fn add_properties(self, all: &mut Properties, work: &mut Work) -> Result<()> {
        for source in self.sources().rev() {
            let properties = Properties::of(source)?;
            work.charge(source.children("properties").map(Element::weight).sum())?;
            work.charge_for(&properties)?;
            all.append(properties)?;
        }
        Ok(())
    }

    fn form(self) -> Option<(&'static str, &'a Element)> {
        let has = |source: &Element, form| {
            let is_overridden = self.own.text(form) == Some("false");
            !is_overridden && (source.child(form).is_some() || source.text(form) == Some("true"))
        };
        self.sources().find_map(|source| {
            Some((SHAPE_TAGS.into_iter().find(|&form| has(source, form))?, source))
        })
    }

    /// The shape of an object that is no tile.
    pub fn shape(
        self,
        projection: &Projection,
        offset: Vertex,
        work: &mut Work,
    ) -> Result<Option<Shape>> {
        let whole = self.bounds(projection, offset)?;
        // Tiled turns an object on the screen, which is no turn in the pixels of a projected map.
        let is_sheared = whole.rotation != 0.0 && projection.to_screen != Affine::IDENTITY;
        let bounds = if is_sheared { ShapeBox { rotation: 0.0, ..whole } } else { whole };
        let shape = match self.form() {
            Some(("polygon", source)) => Shape::Polygon(outline(source, "polygon", bounds, work)?),
            Some(("polyline", source)) => {
                Shape::Polyline(outline(source, "polyline", bounds, work)?)
            }
            Some(("point" | "text", _)) => return Ok(None),
            _ if bounds.width == 0.0 && bounds.height == 0.0 => return Ok(None),
            Some(("ellipse", _)) => Shape::Ellipse(bounds),
            Some(_) => Shape::Capsule(capsule_in(bounds)),
            None => Shape::Rect(bounds),
        };
        if !is_sheared {
            return Ok(Some(shape));
        }
        let pivot = projection.to_screen.apply(Vertex { x: whole.x, y: whole.y });
        let turn = Affine::shift(pivot.times(-1.0))
            .then(Affine::rotation(whole.rotation))
            .then(Affine::shift(pivot));
        Ok(Some(transformed(&shape, projection.to_screen.then(turn).then(projection.to_map))?))
    }
}

/// Outlines have no rotation of their own, so it is applied to their vertices.
fn outline(
    source: &Element,
    form: &'static str,
    bounds: ShapeBox,
    work: &mut Work,
) -> Result<ShapeOutline> {
    let mut vertices = Vec::new();
    for child in source.children(form) {
        // TMX has one child with all the points, and JSON a child for each.
        let listed = child.text("points").into_iter().flat_map(str::split_whitespace);
        let single = child
            .text("points")
            .is_none()
            .then(|| (child.text("x").unwrap_or(""), child.text("y").unwrap_or("")));
        for (x, y) in listed.map(|pair| pair.split_once(',').unwrap_or((pair, ""))).chain(single) {
            work.charge(PER_VERTEX)?;
            let vertex =
                Vertex { x: parse_number("a point's x", x)?, y: parse_number("a point's y", y)? };
            vertices.try_push(vertex.rotated(bounds.rotation))?;
        }
    }
    Ok(ShapeOutline { x: bounds.x, y: bounds.y, vertices })
}
