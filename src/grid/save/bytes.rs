//! The grid's binary save. Its layout is documented in `docs/reference/saves.md`.

use super::restore_link;
use crate::base::error::Result;
use crate::base::memory::AllocResult;
use crate::base::palette::{PackedValues, Palette};
use crate::base::save::{Format, Reader, Writer, damaged};
use crate::cells::{
    Cell, Terrain, TerrainReader, TerrainWriter, read_areas, read_policy, read_sides, runs,
};
use crate::grid::{Grid, GridConfig, GridLink, WayfinderOptions, WorldXZ};

const FORMAT: Format = Format { magic: *b"WFGR", version: 1, name: "Wayfinder grid" };
const FORMAT_WITH_RULES: Format = Format { version: 2, ..FORMAT };

/// Three integers and four floats.
const CONFIG_BYTES: usize = 3 * 4 + 4 * 8;
/// Two floats, four coordinates and two bytes.
const LINK_BYTES: usize = 2 * 8 + 4 * 2 + 2;

impl Grid {
    pub fn to_bytes(&self) -> AllocResult<Vec<u8>> {
        let Terrain { layout, areas, sides, .. } = &self.terrain;
        let (saving, links) = (TerrainWriter::of(&self.terrain)?, self.links()?);
        let area_palette = Palette::of(&mut runs(areas, layout))?;
        let side_palette =
            self.has_rules().then(|| Palette::of(&mut runs(sides, layout))).transpose()?;
        let plain_bytes = CONFIG_BYTES + saving.bytes() + area_palette.saved_bytes(layout.size());

        let mut writer = match &side_palette {
            None => Writer::new(&FORMAT, plain_bytes)?,
            Some(palette) => {
                let rules = 8 + palette.saved_bytes(layout.size()) + 4 + links.len() * LINK_BYTES;
                Writer::new(&FORMAT_WITH_RULES, plain_bytes + rules)?
            }
        };
        write_config(&mut writer, &self.config);
        saving.write(&mut writer);
        area_palette.write(&mut writer, &mut runs(areas, layout));
        if let Some(palette) = side_palette {
            writer.float(self.config.diagonal_length());
            palette.write(&mut writer, &mut runs(sides, layout));
            writer.integer(links.len() as u32, 32);
            links.iter().for_each(|link| write_link(&mut writer, link));
        }
        Ok(writer.finish())
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let has_rules = bytes.get(4..8) != Some(&FORMAT.version.to_le_bytes());
        let mut reader = Reader::open(if has_rules { &FORMAT_WITH_RULES } else { &FORMAT }, bytes)?;
        let options = read_options(&mut reader)?;
        let mut config = GridConfig::resolve(&options)?;
        let saved = TerrainReader::read(&mut reader, config.layout())?;
        let areas = PackedValues::read(&mut reader, config.size())?;
        let mut rules = None;
        if has_rules {
            let diagonal_cost = Some(reader.float()?);
            config = GridConfig::resolve(&WayfinderOptions { diagonal_cost, ..options })?;
            let sides = PackedValues::read(&mut reader, config.size())?;
            let count = reader.integer(32)? as usize;
            rules = Some((sides, count, reader.section(count, 8 * LINK_BYTES as u32)?));
        }
        reader.finish()?;

        let mut terrain = saved.unpack()?;
        terrain.areas = read_areas(areas, &terrain.layout)?;
        if let Some((sides, count, mut links)) = rules {
            terrain.sides = read_sides(sides, &terrain)?;
            (0..count).try_for_each(|_| restore_link(&mut terrain, read_link(&mut links)?))?;
        }
        Ok(Self::assemble(config, terrain))
    }
}

fn write_link(writer: &mut Writer, link: &GridLink) {
    writer.float(link.id);
    for coordinate in [link.from.x, link.from.z, link.to.x, link.to.z] {
        writer.integer(coordinate as u32, 16);
    }
    writer.float(link.cost);
    writer.integer(link.kind as u32, 8);
    writer.integer(link.two_way.into(), 8);
}

fn read_link(reader: &mut Reader) -> Result<GridLink> {
    let cell = |reader: &mut Reader| -> Result<Cell> {
        Ok(Cell { x: reader.integer(16)?.into(), z: reader.integer(16)?.into() })
    };
    Ok(GridLink {
        id: reader.float()?,
        from: cell(reader)?,
        to: cell(reader)?,
        cost: reader.float()?,
        kind: reader.integer(8)?.into(),
        two_way: match reader.integer(8)? {
            flag @ ..=1 => flag == 1,
            _ => return Err(damaged("a link is neither one-way nor two-way")),
        },
    })
}

fn write_config(writer: &mut Writer, config: &GridConfig) {
    writer.integer(config.width, 32);
    writer.integer(config.height, 32);
    writer.integer(config.diagonal as u32, 32);
    for value in [config.cell_size, config.origin.x, config.origin.z, config.default_cost] {
        writer.float(value);
    }
}

fn read_options(reader: &mut Reader) -> Result<WayfinderOptions> {
    let width = reader.integer(32)?.into();
    let height = reader.integer(32)?.into();
    let diagonal = read_policy(reader)?;
    Ok(WayfinderOptions {
        width,
        height,
        diagonal: Some(diagonal),
        cell_size: Some(reader.float()?),
        origin: Some(WorldXZ { x: reader.float()?, z: reader.float()? }),
        default_cost: Some(reader.float()?),
        diagonal_cost: None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::test_map::Map;
    use fastrand::Rng;

    #[test]
    fn bytes_and_snapshots_lose_nothing() {
        for seed in 0..200 {
            let mut random = Rng::with_seed(seed);
            let mut map = Map::random(&mut random, 100);
            if seed % 5 == 0 {
                map.weights.fill_with(|| 1.0 + 999.0 * random.f64());
            }
            let grid = map.to_grid();
            let snapshot = grid.snapshot().unwrap();
            assert!(snapshot.cells.iter().map(|cell| cell.cost).eq(map.weights));
            assert!(snapshot.cells.iter().map(|cell| cell.blocked).eq(map.blocked));

            let bytes = grid.to_bytes().unwrap();
            assert_eq!(Grid::from_bytes(&bytes).unwrap().snapshot().unwrap(), snapshot);
            assert_eq!(Grid::from_snapshot(&snapshot).unwrap().to_bytes().unwrap(), bytes);
        }
    }
}
