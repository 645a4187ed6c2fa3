//! One tileset: what is marked on its tiles, and the size and anchor of its tile objects.

use super::element::{Element, quoted};
use super::files::FileCache;
use super::objects::{Lack, Object, Template};
use super::types::{Properties, PropertyValue, Tile, Tileset};
use super::work::{PER_TILE, Work};
use crate::base::error::{Result, error};
use crate::base::memory::{self, AllocResult, Growable};
use crate::base::sort::sort_by_key;
use crate::tilemap::affine::{Affine, transformed};
use crate::tilemap::shapes::{Shape, Vertex};
use crate::tilemap::{Frame, Orientation, Projection};

const ALIGNMENTS: [&str; 9] = [
    "topleft",
    "top",
    "topright",
    "left",
    "center",
    "right",
    "bottomleft",
    "bottom",
    "bottomright",
];

pub struct TilesetContents {
    /// All but its first gid and its source.
    pub public: Tileset,
    /// How many gids it needs.
    pub count: u32,
    size: Vertex,
    /// By rising id, those of tiles that are images of their own.
    sizes: Vec<(u32, Vertex)>,
    /// The point of a tile object that is placed, as fractions of its width and height.
    pub anchor: Vertex,
}

/// What reading a tileset needs from the map.
pub struct Context<'a, 'b> {
    pub frame: &'a Frame,
    pub files: &'a mut FileCache<'b>,
    pub work: &'a mut Work,
}

impl TilesetContents {
    pub fn size_of(&self, id: u32) -> Vertex {
        self.sizes
            .binary_search_by_key(&id, |entry| entry.0)
            .map_or(self.size, |index| self.sizes[index].1)
    }

    pub fn tile(&self, id: u32) -> Option<&Tile> {
        let tiles = self.public.tiles.as_ref()?;
        tiles.binary_search_by_key(&id, |tile| tile.id).ok().map(|index| &tiles[index])
    }

    /// `path` is that of the file which holds the element.
    pub fn read(element: &Element, path: &str, context: &mut Context) -> Result<Self, Lack> {
        let Frame { tile_width, tile_height, orientation, .. } = *context.frame;
        let size =
            pair(element, ["tilewidth", "tileheight"], Vertex { x: tile_width, y: tile_height })?;
        let usual = if orientation == Orientation::Isometric { "bottom" } else { "bottomleft" };
        let alignment =
            element.text("objectalignment").filter(|&name| name != "unspecified").unwrap_or(usual);
        let unknown = || {
            error!(
                InvalidInput,
                "its tileset's objectalignment ",
                quoted(alignment),
                " is unknown."
            )
        };
        let index = ALIGNMENTS.iter().position(|&known| known == alignment).ok_or_else(unknown)?;
        let mut contents = Self {
            public: Tileset {
                name: element.text("name").map(memory::copied).transpose()?,
                ..Tileset::default()
            },
            count: element.gid("tilecount")?.unwrap_or(0),
            size,
            sizes: Vec::new(),
            anchor: Vertex { x: (index % 3) as f64 / 2.0, y: (index / 3) as f64 / 2.0 },
        };
        context.work.charge(element.text("name").map_or(0, str::len))?;
        let tiles = contents.read_tiles(element, path, context)?;
        if tiles.iter().any(|tile| !tile.shapes.is_empty()) {
            let offset = element
                .child("tileoffset")
                .map(|offset| pair(offset, ["x", "y"], Vertex::default()));
            let public = &mut contents.public;
            (public.tile_width, public.tile_height) = (Some(size.x), Some(size.y));
            public.offset = Some(offset.transpose()?.unwrap_or_default());
            public.tile_render_size = Some(element.variant("tilerendersize", &["tile", "grid"])?);
            public.fill_mode =
                Some(element.variant("fillmode", &["stretch", "preserve-aspect-fit"])?);
        }
        contents.public.tiles = Some(tiles);
        Ok(contents)
    }

    /// By rising id, those on which something is marked.
    fn read_tiles(
        &mut self,
        element: &Element,
        path: &str,
        context: &mut Context,
    ) -> Result<Vec<Tile>, Lack> {
        let (mut tiles, grid) = (Vec::new(), collision_grid(element, self.size)?);
        // Before Tiled 1.2, JSON kept tiles, and apart from them their properties, in records by id.
        let keyed = element.children("tiles").flat_map(|record| &record.children);
        let listed =
            element.children("tile").map(|tile| (tile.text("id").unwrap_or_default(), tile));
        for (id, tile) in listed.chain(keyed.map(|tile| (&*tile.name, tile))) {
            let (id, size) = (parse_id(id)?, size_of_image(tile)?.unwrap_or(self.size));
            self.count = self.count.max(id.saturating_add(1));
            let mut read = read_tile(tile, (path, &grid), size, context)
                .map_err(|error| error.about(format!("the tile {id}")))?;
            if size != self.size {
                self.sizes.try_push((id, size))?;
                (read.width, read.height) =
                    (!read.shapes.is_empty()).then_some((size.x, size.y)).unzip();
            }
            tiles.try_push(Tile { id, ..read })?;
        }
        if let Some(PropertyValue::Class(record)) =
            element.child("tileproperties").and_then(|child| child.json.as_deref())
        {
            for (id, properties) in Properties::from_json(record)?.0 {
                if let PropertyValue::Class(properties) = properties {
                    context.work.charge(PER_TILE)?;
                    context.work.charge_for(&properties)?;
                    tiles.try_push(Tile { id: parse_id(&id)?, properties, ..Tile::default() })?;
                }
            }
        }
        sort_by_key(&mut self.sizes, |entry| entry.0);
        Ok(merged_by_id(tiles)?)
    }
}

fn is_marked(tile: &Tile) -> bool {
    let lacks_shapes = tile.missing_file.is_some() || tile.fault.is_some();
    lacks_shapes || tile.class.len() + tile.properties.0.len() + tile.shapes.len() > 0
}

/// A later entry for an id adds its properties to the first.
fn merged_by_id(mut tiles: Vec<Tile>) -> AllocResult<Vec<Tile>> {
    tiles.retain(is_marked);
    let mut order = memory::collected((0..tiles.len()).map(|index| (tiles[index].id, index)))?;
    sort_by_key(&mut order, |&entry| entry);
    let mut merged: Vec<Tile> = memory::with_capacity(tiles.len())?;
    for tile in order.iter().map(|&(_, index)| std::mem::take(&mut tiles[index])) {
        match merged.last_mut().filter(|last| last.id == tile.id) {
            Some(last) => last.properties.append(tile.properties)?,
            None => merged.push(tile),
        }
    }
    Ok(merged)
}

fn parse_id(text: &str) -> Result<u32> {
    text.trim().parse().map_err(|_| error!(InvalidInput, "a tile's id is ", quoted(text), "."))
}

fn pair(element: &Element, [x, y]: [&'static str; 2], usual: Vertex) -> Result<Vertex> {
    Ok(Vertex {
        x: element.number(x)?.unwrap_or(usual.x),
        y: element.number(y)?.unwrap_or(usual.y),
    })
}

/// In a collection of images, each tile has a size of its own.
fn size_of_image(tile: &Element) -> Result<Option<Vertex>> {
    let holders = [
        (Some(tile), ["width", "height"]),
        (tile.child("image"), ["width", "height"]),
        (Some(tile), ["imagewidth", "imageheight"]),
    ];
    let own = holders.into_iter().find_map(|(holder, names)| {
        Some((holder.filter(|holder| holder.text(names[0]).is_some())?, names))
    });
    own.map(|(holder, names)| pair(holder, names, Vertex::default())).transpose()
}

/// The map of one cell on which the collision editor draws: the image, or a diamond at its foot.
fn collision_grid(tileset: &Element, size: Vertex) -> Result<Projection> {
    let mut frame =
        Frame { width: 1.0, height: 1.0, tile_width: 1.0, tile_height: 1.0, ..Frame::default() };
    if let Some(grid) =
        tileset.child("grid").filter(|grid| grid.text("orientation") == Some("isometric"))
    {
        Vertex { x: frame.tile_width, y: frame.tile_height } =
            pair(grid, ["width", "height"], size)?;
        frame.orientation = Orientation::Isometric;
    }
    Projection::new(frame)
}

fn read_tile(
    tile: &Element,
    place: (&str, &Projection),
    size: Vertex,
    context: &mut Context,
) -> Result<Tile> {
    let class = memory::copied(tile.class().unwrap_or_default())?;
    let mut read = Tile { class, properties: Properties::of(tile)?, ..Tile::default() };
    match read_shapes(tile, place, size, context) {
        Ok(shapes) => read.shapes = shapes,
        Err(lack) => (read.missing_file, read.fault) = lack.deferred()?,
    }
    let lack = read.missing_file.as_ref().or(read.fault.as_ref()).map_or(0, String::len);
    let records = usize::from(is_marked(&read)) + read.shapes.len();
    context.work.charge(records * PER_TILE + read.class.len() + lack)?;
    context.work.charge_for(&read.properties)?;
    Ok(read)
}

fn read_shapes(
    tile: &Element,
    (path, grid): (&str, &Projection),
    size: Vertex,
    context: &mut Context,
) -> Result<Vec<Shape>, Lack> {
    let mut shapes = Vec::new();
    for own in tile.children("objectgroup").flat_map(|group| group.children("object")) {
        let template = Template::of(own, path, context.files, context.work)?;
        let object = Object { own, template: template.as_ref() };
        let Some(mut shape) = object.shape(grid, Vertex::default(), context.work)? else {
            continue;
        };
        if grid.frame.orientation == Orientation::Isometric {
            let foot = Vertex { x: 0.0, y: size.y - grid.frame.tile_height };
            shape = transformed(&shape, grid.to_screen.then(Affine::shift(foot)))?;
        }
        shapes.try_push(shape)?;
    }
    Ok(shapes)
}
