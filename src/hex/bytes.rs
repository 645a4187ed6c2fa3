//! A hex board's binary save. Its layout is documented in `docs/reference/saves.md`.

use super::axial::SIDES;
use super::{HexConfig, HexGrid, HexLayout, HexOptions};
use crate::base::error::Result;
use crate::base::memory::AllocResult;
use crate::base::palette::{PackedValues, Palette};
use crate::base::save::{Format, Reader, Writer, damaged};
use crate::cells::{Terrain, TerrainReader, TerrainWriter, WorldXZ, read_areas, read_sides, runs};
use strum::VariantArray;

const FORMAT: Format = Format { magic: *b"WFHX", version: 1, name: "Wayfinder hex board" };

/// Three integers and four floats.
const CONFIG_BYTES: usize = 3 * 4 + 4 * 8;

impl HexGrid {
    pub fn to_bytes(&self) -> AllocResult<Vec<u8>> {
        let Terrain { layout: cells, areas, sides, .. } = &self.terrain;
        let saving = TerrainWriter::of(&self.terrain)?;
        let lists = [
            (areas, Palette::of(&mut runs(areas, cells))?),
            (sides, Palette::of(&mut runs(sides, cells))?),
        ];
        let list_bytes: usize = lists.iter().map(|list| list.1.saved_bytes(cells.size())).sum();
        let mut writer = Writer::new(&FORMAT, CONFIG_BYTES + saving.bytes() + list_bytes)?;
        let HexConfig { width, height, layout, cell_size, origin, default_cost } = self.config;
        [width, height, layout as u32].into_iter().for_each(|value| writer.integer(value, 32));
        [cell_size, origin.x, origin.z, default_cost]
            .into_iter()
            .for_each(|value| writer.float(value));
        saving.write(&mut writer);
        for (layer, palette) in lists {
            palette.write(&mut writer, &mut runs(layer, cells));
        }
        Ok(writer.finish())
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let mut reader = Reader::open(&FORMAT, bytes)?;
        let config = HexConfig::resolve(&HexOptions {
            width: reader.integer(32)?.into(),
            height: reader.integer(32)?.into(),
            layout: *HexLayout::VARIANTS
                .get(reader.integer(32)? as usize)
                .ok_or_else(|| damaged("its layout is unknown"))?,
            cell_size: Some(reader.float()?),
            origin: Some(WorldXZ { x: reader.float()?, z: reader.float()? }),
            default_cost: Some(reader.float()?),
        })?;
        let cells = config.cells();
        let saved = TerrainReader::read(&mut reader, cells)?;
        let areas = PackedValues::read(&mut reader, cells.size())?;
        let sides = PackedValues::read(&mut reader, cells.size())?;
        reader.finish()?;

        let mut terrain = Terrain { side_count: SIDES.len() as u8, ..saved.unpack()? };
        terrain.areas = read_areas(areas, &cells)?;
        terrain.sides = read_sides(sides, &terrain)?;
        Ok(Self::assemble(config, terrain))
    }
}
