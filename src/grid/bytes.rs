//! The grid's binary save. Its layout is documented in `docs/saves.md`.

use super::config::{check_area, check_weight};
use super::layout::Layout;
use super::plane::Plane;
use super::snapshot::check_revision;
use super::terrain::Terrain;
use super::{DiagonalPolicy, Grid, GridConfig, WayfinderOptions, WorldXZ};
use crate::base::bits::{Bits, low_bits};
use crate::base::error::Result;
use crate::base::memory::Allocated;
use crate::base::palette::{PackedValues, Palette, Run};
use crate::base::save::{Format, Reader, Writer, damaged, packed_bytes};
use crate::search::Node;

const FORMAT: Format = Format { magic: *b"WFGR", version: 1, name: "Wayfinder grid" };

/// Three integers and five floats.
const SETTINGS_BYTES: usize = 3 * 4 + 5 * 8;

impl Grid {
    pub fn to_bytes(&self) -> Allocated<Vec<u8>> {
        let Terrain { layout, open, weights, areas, .. } = &self.terrain;
        let weight_palette = Palette::of(&mut runs(weights, layout));
        let area_palette = Palette::of(&mut runs(areas, layout));
        let content_bytes = SETTINGS_BYTES
            + packed_bytes(layout.size(), 1)
            + weight_palette.saved_bytes(layout.size())
            + area_palette.saved_bytes(layout.size());

        let mut writer = Writer::new(&FORMAT, content_bytes)?;
        write_config(&mut writer, &self.config);
        writer.float(self.revision);
        for (first, count) in stretches(layout) {
            writer.integer((open.window_from(first) & low_bits(count)) as u32, count);
        }
        writer.align();
        weight_palette.write(&mut writer, &mut runs(weights, layout));
        area_palette.write(&mut writer, &mut runs(areas, layout));
        Ok(writer.finish())
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let mut reader = Reader::open(&FORMAT, bytes)?;
        let config = read_config(&mut reader)?;
        let revision = check_revision(reader.float()?)?;
        let mut open = reader.section(config.size(), 1)?;
        let weights = PackedValues::read(&mut reader, config.size())?;
        let areas = PackedValues::read(&mut reader, config.size())?;
        reader.finish()?;

        let mut terrain = Terrain::new(&config)?;
        let layout = terrain.layout;
        terrain.open = Bits::new(layout.node_count())?;
        for (first, count) in stretches(&layout) {
            terrain.open.include(first, open.integer(count)?.into());
        }
        terrain.weights = read_plane(weights, &layout, |weight| check_weight("cost", weight))?;
        terrain.areas = read_plane(areas, &layout, |area| check_area("area", area))?;
        Ok(Self::assemble(config, terrain, revision))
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

fn runs<'a, T>(plane: &'a Plane<T>, layout: &Layout) -> Box<dyn Iterator<Item = Run> + 'a>
where
    T: Copy + PartialEq + Into<f64>,
{
    let Some(values) = plane.values() else {
        return Box::new(std::iter::once((plane.fill.into(), layout.size())));
    };
    let width = layout.width as usize;
    let rows = layout.rows().map(move |first| &values[first as usize..][..width]);
    Box::new(rows.flat_map(|row| row.chunk_by(T::eq)).map(|run| (run[0].into(), run.len())))
}

fn read_plane<T: Copy + PartialEq>(
    mut values: PackedValues,
    layout: &Layout,
    check: fn(f64) -> Result<T>,
) -> Result<Plane<T>> {
    let mut plane = Plane::new(check(values.next_value()?)?, layout.node_count());
    if values.are_all_equal() {
        return Ok(plane);
    }
    for node in layout.nodes().skip(1) {
        let value = check(values.next_value()?)?;
        plane.make_room_for(value)?;
        plane.set(node, value);
    }
    Ok(plane)
}

fn write_config(writer: &mut Writer, config: &GridConfig) {
    writer.integer(config.width, 32);
    writer.integer(config.height, 32);
    writer.integer(config.diagonal as u32, 32);
    for value in [config.cell_size, config.origin.x, config.origin.z, config.default_cost] {
        writer.float(value);
    }
}

fn read_config(reader: &mut Reader) -> Result<GridConfig> {
    let width = reader.integer(32)?.into();
    let height = reader.integer(32)?.into();
    let Some(&diagonal) = DiagonalPolicy::ALL.get(reader.integer(32)? as usize) else {
        return Err(damaged("its diagonal policy is unknown"));
    };
    GridConfig::resolve(&WayfinderOptions {
        width,
        height,
        diagonal: Some(diagonal),
        cell_size: Some(reader.float()?),
        origin: Some(WorldXZ { x: reader.float()?, z: reader.float()? }),
        default_cost: Some(reader.float()?),
    })
}
