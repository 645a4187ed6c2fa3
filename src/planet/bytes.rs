//! The planet's binary save. Its layout is documented in `docs/reference/saves.md`.

use super::cube::Cube;
use super::{Planet, PlanetConfig, PlanetOptions};
use crate::base::error::Result;
use crate::base::memory::AllocResult;
use crate::base::palette::{PackedValues, Palette};
use crate::base::save::{Format, Reader, Writer};
use crate::cells::{Terrain, TerrainReader, TerrainWriter, read_areas, read_policy, runs};

const FORMAT: Format = Format { magic: *b"WFPL", version: 1, name: "Wayfinder planet" };
const FORMAT_WITH_AREAS: Format = Format { version: 2, ..FORMAT };

/// Two integers and two floats.
const CONFIG_BYTES: usize = 2 * 4 + 2 * 8;

impl Planet {
    pub fn to_bytes(&self) -> AllocResult<Vec<u8>> {
        let saving = TerrainWriter::of(&self.terrain)?;
        let Terrain { layout, areas, .. } = &self.terrain;
        let palette = Palette::of(&mut runs(areas, layout))?;
        let has_areas = runs(areas, layout).any(|(area, _)| area != 0.0);
        let (format, area_bytes) = if has_areas {
            (&FORMAT_WITH_AREAS, palette.saved_bytes(layout.size()))
        } else {
            (&FORMAT, 0)
        };
        let mut writer = Writer::new(format, CONFIG_BYTES + saving.bytes() + area_bytes)?;
        writer.integer(self.config.face_size, 32);
        writer.integer(self.config.diagonal as u32, 32);
        writer.float(self.config.radius);
        writer.float(self.config.default_cost);
        saving.write(&mut writer);
        if has_areas {
            palette.write(&mut writer, &mut runs(areas, layout));
        }
        Ok(writer.finish())
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let has_areas = bytes.get(4..8) != Some(&FORMAT.version.to_le_bytes());
        let mut reader = Reader::open(if has_areas { &FORMAT_WITH_AREAS } else { &FORMAT }, bytes)?;
        let config = PlanetConfig::resolve(&PlanetOptions {
            face_size: reader.integer(32)?.into(),
            diagonal: Some(read_policy(&mut reader)?),
            radius: Some(reader.float()?),
            default_cost: Some(reader.float()?),
        })?;
        let layout = Cube::new(config.face_size).layout;
        let saved = TerrainReader::read(&mut reader, layout)?;
        let areas =
            has_areas.then(|| PackedValues::read(&mut reader, layout.size())).transpose()?;
        reader.finish()?;
        let mut terrain = saved.unpack()?;
        if let Some(areas) = areas {
            terrain.areas = read_areas(areas, &layout)?;
        }
        Ok(Self::assemble(config, terrain))
    }
}
