//! Object layers: each object with all that it inherits from its template and its tile.

use super::element::Element;
use super::layers::Layer;
use super::objects::{Lack, Object, Template};
use super::tileset::Context;
use super::tilesets::Tilesets;
use super::types::{MapObject, ObjectLayer, Properties};
use crate::base::error::Result;
use crate::base::memory::{self, Growable};
use crate::tilemap::affine::Affine;
use crate::tilemap::shapes::{Shape, ShapeBox, Vertex};
use crate::tilemap::{GID_MASK, Orientation, Projection};

pub struct ObjectReader<'a, 'b, 'c, 'd> {
    pub projection: &'a Projection,
    pub tilesets: &'a mut Tilesets<'b>,
    pub context: &'a mut Context<'c, 'd>,
}

impl ObjectReader<'_, '_, '_, '_> {
    pub fn read_layer(&mut self, layer: &Layer) -> Result<ObjectLayer> {
        let mut objects = Vec::new();
        for element in layer.element.children("object") {
            let name = || format!("the object {}", element.text("id").unwrap_or("without an id"));
            objects.try_push(
                self.read_object(element, layer.offset).map_err(|error| error.about(name()))?,
            )?;
        }
        Ok(ObjectLayer {
            name: memory::copied(layer.name())?,
            path: memory::copied(&layer.path)?,
            class: memory::copied(layer.class())?,
            properties: Properties::of(layer.element)?,
            objects,
            visible: layer.is_visible,
            offset_x: layer.offset.x,
            offset_y: layer.offset.y,
        })
    }

    fn read_object(&mut self, own: &Element, offset: Vertex) -> Result<MapObject> {
        let template = Template::of(own, "", self.context.files, self.context.work);
        let object = Object { own, template: template.as_ref().ok().and_then(Option::as_ref) };
        let Vertex { x, y } = object.place()?;
        let mut read = MapObject {
            id: own.number("id")?.unwrap_or(0.0),
            name: memory::copied(object.name())?,
            class: memory::copied(object.class().unwrap_or_default())?,
            properties: Properties::default(),
            gid: None,
            x,
            y,
            shape: None,
            missing_file: None,
            fault: None,
        };
        let added = template
            .as_ref()
            .map_err(Lack::clone)
            .and_then(|_| self.add_shape(object, offset, &mut read));
        match added {
            Ok(()) => {}
            // Released programs load other maps for their tile layers, whatever their objects need.
            Err(Lack::Refused(error))
                if self.projection.frame.orientation == Orientation::Orthogonal =>
            {
                return Err(error);
            }
            Err(lack) => (read.missing_file, read.fault) = lack.deferred()?,
        }
        object.add_properties(&mut read.properties, self.context.work)?;
        let missing = read.missing_file.as_ref().or(read.fault.as_ref()).map_or(0, String::len);
        self.context.work.charge(read.name.len() + read.class.len() + missing)?;
        Ok(read)
    }

    /// A tile object also gets its gid, and its tile's class and properties.
    fn add_shape(
        &mut self,
        object: Object,
        offset: Vertex,
        read: &mut MapObject,
    ) -> Result<(), Lack> {
        let Some((gid, template)) = object.gid()? else {
            read.shape = object.shape(self.projection, offset, self.context.work)?;
            return Ok(());
        };
        let found = self.tilesets.find(gid & GID_MASK, template, self.context)?;
        read.gid = Some(gid & !GID_MASK | found.gid);
        let tileset = found.tileset?;
        if let Some(tile) = tileset.tile(found.id) {
            self.context.work.charge_for(&tile.properties)?;
            read.properties = tile.properties.try_clone()?;
            if read.class.is_empty() {
                read.class = memory::copied(&tile.class)?;
            }
        }

        // Old maps leave out the size of a tile object that was never resized.
        let (bounds, size) = (object.bounds(self.projection, offset)?, tileset.size_of(found.id));
        let side = |own: f64, usual: f64| if own == 0.0 { usual } else { own };
        let (width, height) = (side(bounds.width, size.x), side(bounds.height, size.y));
        // It is placed, and turned, by its anchor. Its image is upright on the screen.
        let corner =
            Vertex { x: -width, y: -height }.scaled(tileset.anchor).rotated(bounds.rotation);
        let Projection { to_screen, to_map, .. } = *self.projection;
        let Vertex { x, y } = to_screen.apply(Vertex { x: bounds.x, y: bounds.y }).plus(corner);
        let image = ShapeBox { x, y, width, height, ..bounds };
        read.shape = Some(if to_map == Affine::IDENTITY {
            Shape::Rect(image)
        } else {
            Shape::Polygon(Affine::onto(image).then(to_map).square()?)
        });
        Ok(())
    }
}
