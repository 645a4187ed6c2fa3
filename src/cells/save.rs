//! The part of a binary save that the maps of cells share: the terrain. See `docs/reference/saves.md`.

use super::{CellLayer, DiagonalPolicy, Layout, Links, Terrain, check_revision, check_weight};
use crate::base::bits::{Bits, low_bits};
use crate::base::check;
use crate::base::error::Result;
use crate::base::memory::AllocResult;
use crate::base::palette::{PackedValues, Palette, Run};
use crate::base::save::{Reader, Writer, damaged, packed_bytes};
use crate::search::Node;
use strum::VariantArray;

/// A terrain's revision, open cells and weights, about to be written.
pub struct TerrainWriter<'a> {
    terrain: &'a Terrain,
    palette: Palette,
}

impl<'a> TerrainWriter<'a> {
    pub fn of(terrain: &'a Terrain) -> AllocResult<Self> {
        Ok(Self { terrain, palette: Palette::of(&mut runs(&terrain.weights, &terrain.layout))? })
    }

    pub fn bytes(&self) -> usize {
        let size = self.terrain.layout.size();
        size_of::<f64>() + packed_bytes(size, 1) + self.palette.saved_bytes(size)
    }

    pub fn write(&self, writer: &mut Writer) {
        let Terrain { layout, revision, open, weights, .. } = self.terrain;
        writer.float(*revision);
        for (first, count) in stretches(layout) {
            writer.integer((open.window_from(first) & low_bits(count)) as u32, count);
        }
        writer.align();
        self.palette.write(writer, &mut runs(weights, layout));
    }
}

/// What a [`TerrainWriter`] wrote. It is known to be all there, and has taken no memory yet.
pub struct TerrainReader<'a> {
    layout: Layout,
    revision: f64,
    open: Reader<'a>,
    weights: PackedValues<'a>,
}

impl<'a> TerrainReader<'a> {
    pub fn read(reader: &mut Reader<'a>, layout: Layout) -> Result<Self> {
        Ok(Self {
            layout,
            revision: check_revision(reader.float()?)?,
            open: reader.section(layout.size(), 1)?,
            weights: PackedValues::read(reader, layout.size())?,
        })
    }

    pub fn unpack(mut self) -> Result<Terrain> {
        let layout = self.layout;
        let mut open = Bits::new(layout.node_count())?;
        for (first, count) in stretches(&layout) {
            open.include(first, self.open.integer(count)?.into());
        }
        Ok(Terrain {
            layout,
            revision: self.revision,
            open,
            weights: read_layer(self.weights, &layout, |weight| check_weight("cost", weight))?,
            areas: CellLayer::new(0, layout.node_count()),
            sides: CellLayer::new(0, layout.node_count()),
            side_count: 4,
            links: Links::default(),
            marks: None,
        })
    }
}

/// The cells in row-major order, as a first node and a count of up to 32.
fn stretches(layout: &Layout) -> impl Iterator<Item = (Node, u32)> + use<> {
    let width = layout.width;
    layout.rows().flat_map(move |first| {
        let offsets = (0..width).step_by(32);
        offsets.map(move |offset| (first + offset, (width - offset).min(32)))
    })
}

/// A layer's values in row-major order, as runs of equal ones.
pub fn runs<'a, T>(layer: &'a CellLayer<T>, layout: &Layout) -> Box<dyn Iterator<Item = Run> + 'a>
where
    T: Copy + PartialEq + Into<f64>,
{
    let Some(values) = layer.values() else {
        return Box::new(std::iter::once((layer.fill.into(), layout.size())));
    };
    let width = layout.width as usize;
    let rows = layout.rows().map(move |first| &values[first as usize..][..width]);
    Box::new(rows.flat_map(|row| row.chunk_by(T::eq)).map(|run| (run[0].into(), run.len())))
}

pub fn read_areas(values: PackedValues, layout: &Layout) -> Result<CellLayer<u8>> {
    read_layer(values, layout, |area| check::area("area", area))
}

fn read_layer<T: Copy + PartialEq>(
    mut values: PackedValues,
    layout: &Layout,
    check: fn(f64) -> Result<T>,
) -> Result<CellLayer<T>> {
    let mut layer = CellLayer::new(check(values.next_value()?)?, layout.node_count());
    if !values.are_all_equal() {
        read_cells(&mut layer, values, &mut layout.nodes().skip(1), &check)?;
    }
    Ok(layer)
}

/// Unlike another layer, this one holds 0 on the border, and wherever it takes no memory.
pub fn read_sides(values: PackedValues, terrain: &Terrain) -> Result<CellLayer<u8>> {
    let layout = &terrain.layout;
    let mut layer = CellLayer::new(0, layout.node_count());
    read_cells(&mut layer, values, &mut layout.nodes(), &|sides| terrain.check_sides(sides))?;
    Ok(layer)
}

fn read_cells<T: Copy + PartialEq>(
    layer: &mut CellLayer<T>,
    mut values: PackedValues,
    nodes: &mut impl Iterator<Item = Node>,
    check: &dyn Fn(f64) -> Result<T>,
) -> Result<()> {
    for node in nodes {
        let value = check(values.next_value()?)?;
        layer.make_room_for(value)?;
        layer.set(node, value);
    }
    Ok(())
}

pub fn read_policy(reader: &mut Reader) -> Result<DiagonalPolicy> {
    let policy = DiagonalPolicy::VARIANTS.get(reader.integer(32)? as usize);
    policy.copied().ok_or_else(|| damaged("its diagonal policy is unknown"))
}
