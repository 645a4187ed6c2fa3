//! Tile layers: their sizes, their limits, and how chunks are put together.

use super::decode::decode;
use super::element::Element;
use super::layers::Layer;
use super::types::{Properties, TileLayer};
use crate::base::error::{Result, error};
use crate::base::memory;
use crate::tilemap::shapes::Vertex;
use crate::tilemap::{MAX_CELLS, MAX_CELLS_IN_ALL_LAYERS};

/// A box of cells, in Tiled's coordinates.
#[derive(Clone, Copy)]
pub struct Extent {
    pub col: i64,
    pub row: i64,
    pub width: i64,
    pub height: i64,
}

impl Extent {
    /// Where the tiles of a finite map's layer lie. It has the map's size unless it states its own.
    fn of_tiles(layer: &Element, map: Self) -> Result<Self> {
        let side =
            |name, usual| if layer.text(name).is_some() { layer.size(name) } else { Ok(usual) };
        let (col, row) = place_of(layer)?;
        Ok(Self { col, row, width: side("width", map.width)?, height: side("height", map.height)? })
    }

    /// What such a layer's `data` spans. One that is shifted is laid out over the map.
    fn of_layer(layer: &Element, map: Self) -> Result<Self> {
        let own = Self::of_tiles(layer, map)?;
        Ok(if (own.col, own.row) == (0, 0) { own } else { map })
    }

    fn of_chunk(chunk: &Element, layer: &Element) -> Result<Self> {
        let (own, shift) = (place_of(chunk)?, place_of(layer)?);
        let (col, row) = (own.0 + shift.0, own.1 + shift.1);
        Ok(Self { col, row, width: chunk.size("width")?, height: chunk.size("height")? })
    }

    /// The casts saturate, so that sums stay safe however far off it is.
    pub fn of_cell(Vertex { x, y }: Vertex) -> Self {
        Self { col: (x as i32).into(), row: (y as i32).into(), width: 1, height: 1 }
    }

    pub fn around(self, other: Self) -> Self {
        let (col, row) = (self.col.min(other.col), self.row.min(other.row));
        let right = (self.col + self.width).max(other.col + other.width);
        let bottom = (self.row + self.height).max(other.row + other.height);
        Self { col, row, width: right - col, height: bottom - row }
    }

    pub fn cell_count(self) -> Result<usize> {
        let (width, height) = (self.width as f64, self.height as f64);
        if width * height > MAX_CELLS as f64 {
            return Err(error!(
                LimitReached,
                "it spans ",
                width,
                " by ",
                height,
                " cells, but the limit is ",
                MAX_CELLS,
                " in all."
            ));
        }
        Ok((width * height) as usize)
    }
}

fn place_of(element: &Element) -> Result<(i64, i64)> {
    let place = |name| {
        element.integer(name, i32::MIN.into(), i32::MAX.into()).map(Option::unwrap_or_default)
    };
    Ok((place("x")?, place("y")?))
}

/// Adds up the cells that a map would unpack to.
#[derive(Default)]
pub struct CellBudget {
    cells: usize,
}

impl CellBudget {
    pub fn add(&mut self, extent: Extent) -> Result<()> {
        self.cells += extent.cell_count()?;
        if self.cells > MAX_CELLS_IN_ALL_LAYERS {
            return Err(error!(
                LimitReached,
                "it takes the layers past their limit of ",
                MAX_CELLS_IN_ALL_LAYERS,
                " cells in all."
            ));
        }
        Ok(())
    }

    /// For a layer of a finite map.
    pub fn add_layer(&mut self, layer: &Element, map: Extent) -> Result<()> {
        let extents = [Extent::of_tiles(layer, map)?, Extent::of_layer(layer, map)?];
        self.add(extents[usize::from(extents[0].cell_count()? < extents[1].cell_count()?)])
    }

    /// Also widens `bounds` to hold the layer's chunks.
    pub fn add_chunks(&mut self, layer: &Element, bounds: &mut Option<Extent>) -> Result<()> {
        for chunk in data_of(layer).children("chunk") {
            let extent = Extent::of_chunk(chunk, layer)?;
            self.add(extent)?;
            *bounds = Some(bounds.map_or(extent, |bounds| bounds.around(extent)));
        }
        Ok(())
    }
}

/// TMX keeps a layer's tiles and encoding in a child, and JSON on the layer itself.
fn data_of(layer: &Element) -> &Element {
    layer.child("data").unwrap_or(layer)
}

pub fn read_layer(layer: &Layer, map: Extent, is_chunked: bool) -> Result<TileLayer> {
    let (element, data) = (layer.element, data_of(layer.element));
    let extent = if is_chunked { map } else { Extent::of_layer(element, map)? };
    let gids = if is_chunked {
        assemble(element, extent)?
    } else {
        let place = Extent::of_tiles(element, map)?;
        let tiles = decode(data, data, place.cell_count()?)?;
        if (place.col, place.row) == (0, 0) {
            tiles
        } else {
            let mut gids = memory::filled(0, extent.cell_count()?)?;
            paste(&tiles, place, &mut gids, extent);
            gids
        }
    };
    Ok(TileLayer {
        name: memory::copied(layer.name())?,
        path: memory::copied(&layer.path)?,
        class: memory::copied(layer.class())?,
        properties: Properties::of(element)?,
        data: gids,
        width: extent.width as f64,
        height: extent.height as f64,
        visible: layer.is_visible,
        offset_x: layer.offset.x,
        offset_y: layer.offset.y,
    })
}

fn assemble(layer: &Element, extent: Extent) -> Result<Vec<u32>> {
    let data = data_of(layer);
    if !data.gids.is_empty() || !data.content.trim().is_empty() {
        return Err(error!(
            InvalidInput,
            "the map is infinite, but these tiles are not in chunks."
        ));
    }
    let mut gids = memory::filled(0, extent.cell_count()?)?;
    for chunk in data.children("chunk") {
        let place = Extent::of_chunk(chunk, layer)?;
        let tiles = decode(chunk, data, place.cell_count()?)
            .map_err(|error| error.about(format!("its chunk at {}, {}", place.col, place.row)))?;
        paste(&tiles, place, &mut gids, extent);
    }
    Ok(gids)
}

/// Copies those tiles that fall within `extent`.
fn paste(tiles: &[u32], place: Extent, gids: &mut [u32], extent: Extent) {
    let first = place.col.max(extent.col);
    let count = (place.col + place.width).min(extent.col + extent.width) - first;
    for (row, tiles) in (place.row - extent.row..).zip(tiles.chunks(place.width as usize)) {
        if count > 0 && (0..extent.height).contains(&row) {
            let tiles = &tiles[(first - place.col) as usize..][..count as usize];
            gids[(row * extent.width + first - extent.col) as usize..][..tiles.len()]
                .copy_from_slice(tiles);
        }
    }
}
