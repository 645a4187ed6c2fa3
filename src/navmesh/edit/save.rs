//! The mesh's binary save. Its layout is documented in `docs/reference/saves.md`.

use crate::base::check::{self, MAX_SAFE_INTEGER};
use crate::base::error::Result;
use crate::base::jagged_array::JaggedArray;
use crate::base::memory::{AllocResult, Growable};
use crate::base::save::{Format, Reader, Writer, damaged};
use crate::geometry::{BoxShape, CylinderShape, Point, PrismShape, VolumeShape};
use crate::navmesh::mesh::{
    LinkOptions, NavMeshOptions, Obstacle, ObstacleInfo, ObstacleOptions, OffMeshConnection,
    PolyMesh, PolygonSoup, Source, Tile, Tiles, Tiling, Tolerance, check_key, check_weld, id_key,
    key_order, place_of,
};
use crate::navmesh::nav_mesh::NavMesh;

const FORMAT: Format = Format { magic: *b"WFNM", version: 1, name: "Wayfinder navmesh" };

/// Adds each tile's noise. It is written only if some tile has any.
const FORMAT_WITH_NOISE: Format = Format { version: 2, ..FORMAT };

/// Adds obstacles to that. It is written only if there are any.
const FORMAT_WITH_OBSTACLES: Format = Format { version: 3, ..FORMAT };

const POINT_BYTES: usize = 3 * 8;
const HEAD_BYTES: usize = 7 * 8 + 2 * 4;
const CONNECTION_BYTES: usize = 3 * 8 + 2 * POINT_BYTES + 2;

/// Stands for a link's default cost, and for the area of an obstacle that marks none.
const NONE: f64 = -1.0;

fn tile_bytes(Tile { poly_mesh: PolyMesh { soup, .. }, .. }: &Tile) -> usize {
    let points = soup.vertices.len() + soup.detail.items.len();
    4 * 4 + 2 * 8 + POINT_BYTES * points + 4 * soup.rings.items.len() + 9 * soup.areas.len()
}

impl NavMesh {
    pub fn to_bytes(&self) -> AllocResult<Vec<u8>> {
        let tiles: usize = self.tiles.all.iter().map(tile_bytes).sum();
        let mut obstacles = 0;
        for obstacle in &self.tiles.obstacles {
            obstacle.info.each_number(&mut |_| obstacles += 8);
        }
        let has_noise =
            obstacles > 0 || self.tiles.all.iter().any(|tile| tile.poly_mesh.tolerance.noise > 0.0);
        let (format, added) = match has_noise {
            true if obstacles > 0 => {
                (&FORMAT_WITH_OBSTACLES, 8 * self.tiles.all.len() + 4 + obstacles)
            }
            true => (&FORMAT_WITH_NOISE, 8 * self.tiles.all.len()),
            false => (&FORMAT, 0),
        };
        let connections = CONNECTION_BYTES * self.connections.len();
        let mut writer = Writer::new(format, HEAD_BYTES + tiles + connections + added)?;
        let tiling = self
            .tiles
            .tiling
            .map(|Tiling { size, origin, max_step }| [size, origin.x, origin.z, max_step]);
        let counters = [self.revision, self.tiles.next_id, self.next_link_id];
        tiling.unwrap_or_default().iter().chain(&counters).for_each(|&value| writer.float(value));
        writer.integer(self.tiles.all.len() as u32, 32);
        self.tiles.all.iter().for_each(|tile| write_tile(&mut writer, tile, has_noise));
        writer.integer(self.connections.len() as u32, 32);
        self.connections.iter().for_each(|connection| write_connection(&mut writer, connection));
        if obstacles > 0 {
            writer.integer(self.tiles.obstacles.len() as u32, 32);
            for obstacle in &self.tiles.obstacles {
                obstacle.info.each_number(&mut |number| writer.float(number));
            }
        }
        Ok(writer.finish())
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let format = match bytes.get(4..8) {
            Some([1, 0, 0, 0]) => &FORMAT,
            Some([2, 0, 0, 0]) => &FORMAT_WITH_NOISE,
            _ => &FORMAT_WITH_OBSTACLES,
        };
        let (mut reader, has_noise) = (Reader::open(format, bytes)?, format.version > 1);
        let tile_size = reader.float()?;
        let origin = Some(Point { x: reader.float()?, y: 0.0, z: reader.float()? });
        let options = NavMeshOptions { tile_size, origin, max_step: Some(reader.float()?) };
        let tiling = if tile_size == 0.0 { None } else { Some(Tiling::new(&options)?) };
        let mut mesh = Self::with_tiles(Tiles::new(tiling));
        mesh.revision = read_counter(&mut reader)?;
        let next_id = read_counter(&mut reader)?;
        mesh.next_link_id = read_counter(&mut reader)?;

        for _ in 0..reader.integer(32)? {
            read_tile(&mut reader, &mut mesh.tiles, has_noise)?;
        }
        if mesh.tiles.next_id > next_id || !mesh.tiles.have_distinct_ids() {
            return Err(damaged("its polygon ids clash"));
        }
        mesh.tiles.next_id = next_id;
        for _ in 0..reader.integer(32)? {
            let connection = read_connection(&mut reader)?;
            if connection.id >= mesh.next_link_id
                || mesh.connections.last().is_some_and(|last| last.id >= connection.id)
            {
                return Err(damaged("its link ids clash"));
            }
            mesh.connections.try_push(connection)?;
        }
        for _ in 0..if format.version > 2 { reader.integer(32)? } else { 0 } {
            let obstacle = read_obstacle(&mut reader)?;
            let id = obstacle.info.id;
            if id >= mesh.next_link_id
                || mesh.tiles.obstacles.iter_from(id_key(id)).next().is_some()
                || place_of(&mesh.connections, id).is_some()
            {
                return Err(damaged("its obstacle ids clash"));
            }
            mesh.tiles.obstacles.make_room(1)?;
            mesh.tiles.insert_obstacle(obstacle);
        }
        reader.finish()?;
        mesh.with_graph()
    }
}

fn write_points(writer: &mut Writer, points: &[Point]) {
    points.iter().flat_map(|&point| <[f64; 3]>::from(point)).for_each(|value| writer.float(value));
}

fn write_tile(writer: &mut Writer, Tile { key, first_id, poly_mesh, .. }: &Tile, has_noise: bool) {
    let soup = &poly_mesh.soup;
    writer.integer(key.0 as u32, 32);
    writer.integer(key.1 as u32, 32);
    writer.float(*first_id);
    writer.float(poly_mesh.tolerance.weld);
    if has_noise {
        writer.float(poly_mesh.tolerance.noise);
    }
    writer.integer(soup.vertices.len() as u32, 32);
    write_points(writer, &soup.vertices);
    writer.integer(poly_mesh.count() as u32, 32);
    for polygon in 0..poly_mesh.count() {
        writer.integer(soup.areas[polygon].into(), 8);
        writer.integer(soup.rings.get(polygon).len() as u32, 32);
        soup.rings.get(polygon).iter().for_each(|&vertex| writer.integer(vertex, 32));
        writer.integer(soup.detail.get(polygon).len() as u32 / 3, 32);
        write_points(writer, soup.detail.get(polygon));
    }
}

fn write_connection(writer: &mut Writer, connection: &OffMeshConnection) {
    writer.float(connection.id);
    write_points(writer, &connection.ends);
    writer.float(connection.cost.unwrap_or(NONE));
    writer.float(connection.radius);
    writer.integer(connection.kind.into(), 8);
    writer.integer(connection.is_two_way.into(), 8);
}

fn read_counter(reader: &mut Reader) -> Result<f64> {
    check::integer("A saved id or revision", reader.float()?, 0.0, MAX_SAFE_INTEGER)
}

fn read_point(reader: &mut Reader) -> Result<Point> {
    Point { x: reader.float()?, y: reader.float()?, z: reader.float()? }.checked("A saved point")
}

/// Lists grow only as their entries are read, so a false count takes no memory.
fn read_soup(reader: &mut Reader) -> Result<PolygonSoup> {
    let mut soup = PolygonSoup {
        vertices: Vec::new(),
        rings: JaggedArray::default(),
        areas: Vec::new(),
        detail: JaggedArray::default(),
    };
    for _ in 0..reader.integer(32)? {
        soup.vertices.try_push(read_point(reader)?)?;
    }
    for _ in 0..reader.integer(32)? {
        soup.areas.try_push(check::area("area", reader.integer(8)?.into())?)?;
        let corners = reader.integer(32)?;
        if corners < 3 {
            return Err(damaged("a polygon has under three corners"));
        }
        for _ in 0..corners {
            let vertex = reader.integer(32)?;
            if vertex as usize >= soup.vertices.len() {
                return Err(damaged("a polygon lacks a vertex"));
            }
            soup.rings.items.try_push(vertex)?;
        }
        for _ in 0..3 * u64::from(reader.integer(32)?) {
            soup.detail.items.try_push(read_point(reader)?)?;
        }
        soup.rings.end_list()?;
        soup.detail.end_list()?;
    }
    Ok(soup)
}

fn read_tile(reader: &mut Reader, tiles: &mut Tiles, has_noise: bool) -> Result<()> {
    let key = check_key((reader.integer(32)? as i32).into(), (reader.integer(32)? as i32).into())?;
    let first_id = read_counter(reader)?;
    let weld = check_weld(reader.float()?)?;
    let noise = if has_noise { check_weld(reader.float()?)? } else { 0.0 };
    let (tolerance, soup) = (Tolerance { weld, noise }, read_soup(reader)?);
    if tiles.all.iter_from(key_order(key)).next().is_some()
        || (tiles.tiling.is_none() && key != (0, 0))
    {
        return Err(damaged("a tile is out of place"));
    }
    let poly_mesh = match &tiles.tiling {
        Some(tiling) => tiling.fit(key, soup, Some(tolerance))?,
        None => PolyMesh::with_tolerance(soup, tolerance, Source::Save)?,
    };
    tiles.make_room(1)?;
    tiles.insert(key, first_id, poly_mesh);
    Ok(())
}

fn read_connection(reader: &mut Reader) -> Result<OffMeshConnection> {
    let id = read_counter(reader)?;
    let options = LinkOptions {
        from: read_point(reader)?,
        to: read_point(reader)?,
        cost: Some(reader.float()?).filter(|&cost| cost != NONE),
        radius: Some(reader.float()?),
        kind: Some(reader.integer(8)?.into()),
        two_way: Some(reader.integer(8)? != 0),
    };
    OffMeshConnection::new(id, &options)
}

fn read_obstacle(reader: &mut Reader) -> Result<Obstacle> {
    let (id, padding) = (read_counter(reader)?, Some(reader.float()?));
    let area = Some(reader.float()?).filter(|&area| area != NONE);
    let shape = match reader.float()? {
        0.0 => {
            let (center, half_extents) = (read_point(reader)?, read_point(reader)?);
            VolumeShape::Box(BoxShape { center, half_extents, yaw: reader.float()? })
        }
        1.0 => {
            let (center, radius) = (read_point(reader)?, reader.float()?);
            VolumeShape::Cylinder(CylinderShape { center, radius, half_height: reader.float()? })
        }
        2.0 => {
            let mut points = Vec::new();
            for _ in 0..read_counter(reader)? as u64 {
                points.try_push(Point { x: reader.float()?, y: 0.0, z: reader.float()? })?;
            }
            VolumeShape::Prism(PrismShape {
                points,
                min_y: reader.float()?,
                max_y: reader.float()?,
            })
        }
        _ => return Err(damaged("an obstacle has no known shape")),
    };
    Obstacle::new(id, ObstacleOptions { shape, padding, area })
}

impl ObstacleInfo {
    /// Its fields as a save holds them, which is also how they cross to JavaScript.
    #[inline(never)]
    pub fn each_number(&self, visit: &mut dyn FnMut(f64)) {
        let mut add = |numbers: &[f64]| numbers.iter().for_each(|&number| visit(number));
        add(&[self.id, self.padding, self.area.map_or(NONE, f64::from)]);
        match self.shape {
            VolumeShape::Box(BoxShape { center: Point { x, y, z }, half_extents: half, yaw }) => {
                add(&[0.0, x + 0.0, y + 0.0, z + 0.0, half.x, half.y + 0.0, half.z, yaw]);
            }
            VolumeShape::Cylinder(CylinderShape {
                center: Point { x, y, z },
                radius,
                half_height,
            }) => {
                add(&[1.0, x + 0.0, y + 0.0, z + 0.0, radius, half_height]);
            }
            VolumeShape::Prism(PrismShape { ref points, min_y, max_y }) => {
                add(&[2.0, points.len() as f64]);
                points.iter().for_each(|point| add(&[point.x, point.z]));
                add(&[min_y, max_y]);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::navmesh::fixtures::Level;
    use crate::navmesh::{Draft, QueryOptions};
    use fastrand::Rng;

    fn edited_mesh(random: &mut Rng, level: &Level) -> NavMesh {
        let mut mesh = level.mesh(random);
        let mut draft = Draft::new(&mesh);
        draft.set_area(&mesh, 0.0, 5.0).unwrap();
        for cost in [None, Some(0.0), Some(2.5)] {
            let (from, to, two_way) =
                (level.point(random), level.point(random), Some(random.bool()));
            let link = LinkOptions { from, to, cost, two_way, kind: Some(3.0), radius: None };
            draft.add_link(&mesh, &link).unwrap();
        }
        mesh.commit(draft).unwrap();
        mesh
    }

    #[test]
    fn a_loaded_mesh_saves_the_same_bytes_and_finds_the_same_paths() {
        let (random, options) = (&mut Rng::with_seed(1), QueryOptions::default());
        for _ in 0..20 {
            let level = Level::random(random, 10, 0.2);
            let mut mesh = edited_mesh(random, &level);
            let bytes = mesh.to_bytes().unwrap();
            let mut loaded = NavMesh::from_bytes(&bytes).unwrap();
            assert_eq!(loaded.to_bytes().unwrap(), bytes);
            assert_eq!(loaded.polygon(0.0).unwrap().area, 5);
            for _ in 0..20 {
                let (start, goal) = (level.point(random), level.point(random));
                assert_eq!(
                    loaded.find_path(start, goal, &options).unwrap(),
                    mesh.find_path(start, goal, &options).unwrap()
                );
            }
        }
    }

    #[test]
    fn a_save_that_is_cut_short_or_has_a_flipped_bit_is_refused() {
        let random = &mut Rng::with_seed(2);
        let level = Level::random(random, 3, 0.1);
        let bytes = edited_mesh(random, &level).to_bytes().unwrap();
        for index in 0..bytes.len() {
            let mut damaged = bytes.clone();
            damaged[index] ^= 1 << random.u8(..8);
            assert!(NavMesh::from_bytes(&damaged).is_err());
            assert!(NavMesh::from_bytes(&bytes[..index]).is_err());
        }
    }
}
