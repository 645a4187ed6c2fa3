//! A graph's binary save. Its layout is documented in `docs/reference/saves.md`.

use super::network::{Network, check_id, removed};
use super::{EdgeOptions, Graph};
use crate::base::bits::Bits;
use crate::base::error::Result;
use crate::base::memory::{self, AllocResult};
use crate::base::save::{Format, Reader, Writer, packed_bytes};
use crate::cells::check_revision;
use crate::geometry::Point;

const FORMAT: Format = Format { magic: *b"WFWG", version: 1, name: "Wayfinder graph" };

const NODE_BYTES: usize = 3 * 8;
/// Two integers, a float, and a byte for the kind and two flags.
const EDGE_BYTES: usize = 2 * 4 + 8 + 1;

impl Graph {
    pub fn to_bytes(&self) -> AllocResult<Vec<u8>> {
        let (node_ids, edge_ids) = (0..self.node_ids() as u32, 0..self.edge_ids() as u32);
        let nodes = || node_ids.clone().filter(|&node| self.present.get(node));
        let edges = || edge_ids.clone().filter_map(|id| self.network.edge(id));
        let flags = packed_bytes(self.node_ids() + self.edge_ids(), 1);
        let mut writer = Writer::new(
            &FORMAT,
            16 + flags + nodes().count() * NODE_BYTES + edges().count() * EDGE_BYTES,
        )?;
        writer.float(self.revision);
        writer.integer(node_ids.end, 32);
        writer.integer(edge_ids.end, 32);
        node_ids.clone().for_each(|node| writer.integer(self.present.get(node).into(), 1));
        edge_ids.clone().for_each(|id| writer.integer(self.network.edge(id).is_some().into(), 1));
        writer.align();
        for Point { x, y, z } in nodes().map(|node| self.network.points[node as usize]) {
            [x, y, z].into_iter().for_each(|coordinate| writer.float(coordinate));
        }
        for edge in edges() {
            writer.integer(edge.from, 32);
            writer.integer(edge.to, 32);
            writer.float(edge.cost);
            writer.integer(edge.kind.into(), 6);
            writer.integer(edge.two_way.into(), 1);
            writer.integer(edge.blocked.into(), 1);
        }
        Ok(writer.finish())
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let mut reader = Reader::open(&FORMAT, bytes)?;
        let revision = check_revision(reader.float()?)?;
        let (node_ids, edge_ids) = (reader.integer(32)? as usize, reader.integer(32)? as usize);
        Self::check_size(node_ids, edge_ids)?;
        let mut flags = reader.section(node_ids + edge_ids, 1)?;

        let (mut present, mut points) =
            (Bits::new(node_ids)?, memory::filled(Point::default(), node_ids)?);
        for (node, point) in (0..).zip(&mut points) {
            if flags.integer(1)? == 1 {
                *point = Point { x: reader.float()?, y: reader.float()?, z: reader.float()? }
                    .checked("position")?;
                present.set(node, true);
            }
        }
        let node = |name, id| match check_id(name, id, ("node", node_ids))? {
            node if present.get(node) => Ok((node, points[node as usize])),
            node => Err(removed(name, "node", node)),
        };
        let mut edges = memory::filled(None, edge_ids)?;
        for (id, edge) in edges.iter_mut().enumerate() {
            if flags.integer(1)? == 1 {
                *edge = Some(
                    read_edge(&mut reader)?
                        .check(&node)
                        .map_err(|error| error.in_entry("edges", id))?,
                );
            }
        }
        reader.finish()?;
        Ok(Self::assemble(Network::new(points, &edges)?, present, revision))
    }
}

fn read_edge(reader: &mut Reader) -> Result<EdgeOptions> {
    Ok(EdgeOptions {
        from: reader.integer(32)?.into(),
        to: reader.integer(32)?.into(),
        cost: Some(reader.float()?),
        kind: reader.integer(6)?.into(),
        two_way: reader.integer(1)? == 1,
        blocked: reader.integer(1)? == 1,
    })
}
