//! Posts a mesh's results, in the order that `js/navmesh/results.ts` reads them.

use crate::base::error::Result;
use crate::navmesh::{Corners, Corridor, MeshPoint, Path, PathLink, Point};
use crate::wasm::outbox::{Address, Letter, compose};

pub fn write_point(letter: &mut Letter, point: &Point) {
    letter.write(&[point.x, point.y, point.z]);
}

pub fn write_number(letter: &mut Letter, number: &f64) {
    letter.write(&[*number]);
}

pub fn write_place(letter: &mut Letter, place: &MeshPoint) {
    write_point(letter, &place.point);
    write_number(letter, &place.polygon);
}

pub fn write_link(letter: &mut Letter, link: &PathLink) {
    letter.write(&[link.id, link.kind, link.index]);
}

pub fn write_corners(letter: &mut Letter, corners: &Corners) {
    letter.list(&corners.points, write_point);
    letter.list(&corners.links, write_link);
}

pub fn write_corridor(letter: &mut Letter, corridor: &Corridor) {
    write_point(letter, &corridor.position);
    write_point(letter, &corridor.target);
    letter.list(&corridor.legs, |letter, leg| match leg.link {
        Some((id, is_backward)) => letter.write(&[leg.polygon, 1.0, id, is_backward.into()]),
        None => letter.write(&[leg.polygon, 0.0]),
    });
}

/// Returns 0 for no result.
pub fn post_optional<T>(result: Option<T>, write: impl FnOnce(&mut Letter, &T)) -> Result<Address> {
    result.map_or(Ok(std::ptr::null()), |result| compose(|letter| write(letter, &result)))
}

pub fn post_path(path: &Path) -> Result<Address> {
    compose(|letter| {
        write_corners(letter, &path.corners);
        letter.write(&[(path.status as u8).into()]);
        letter.list(&path.polygons, write_number);
        letter.write(&[
            path.length,
            path.cost.unwrap_or(f64::NAN),
            path.visited.into(),
            path.revision,
        ]);
    })
}
