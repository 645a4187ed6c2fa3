//! Posts a planet's results. Every list comes after its length.

use crate::base::error::Result;
use crate::planet::{IslandGraph, PlanetCell, PlanetRoute};
use crate::wasm::outbox::{Address, Letter, compose};

fn write_cell(letter: &mut Letter, cell: &PlanetCell) {
    letter.write(&[cell.face, cell.x, cell.z]);
}

pub fn post_cells(cells: &[PlanetCell]) -> Result<Address> {
    compose(|letter| letter.list(cells, write_cell))
}

pub fn post_route(route: &PlanetRoute) -> Result<Address> {
    compose(|letter| {
        letter.write(&[(route.status as u8).into()]);
        letter.list(&route.cells, write_cell);
        letter.list(&route.points, |letter, point| letter.write(&[point.x, point.y, point.z]));
        letter.write(&[route.cost.unwrap_or(f64::NAN), route.visited.into(), route.revision]);
    })
}

pub fn post_island_graph(graph: &IslandGraph) -> Result<Address> {
    compose(|letter| {
        letter.list(&graph.islands, |letter, island| {
            letter.write(&[island.id, island.face, island.cell_count].map(f64::from));
        });
        letter.list(&graph.links, |letter, link| {
            letter.write(&[link.a.into(), link.b.into()]);
            letter.list(&link.crossings, |letter, cells| {
                cells.iter().for_each(|cell| write_cell(letter, cell));
            });
        });
    })
}
