//! Links: steps between any two cells, at a cost of their own. The terrain lists them by id, and each
//! kind of agent has a spatial index of those that it may take.
//!
//! Invariant: an index follows from the links alone, and not from the order of the edits that led there.

use super::{Layout, Position, Rect};
use crate::base::bits::{Bits, WINDOW, low_bits, ones};
use crate::base::memory::{self, AllocResult, Growable};
use crate::base::sort::sort_by_key;
use crate::search::Node;

/// An index's tiles are as small as they can be with at least this many links to each, on average.
const LINKS_PER_TILE: u64 = 2;
const MIN_TILE_SIDE: u32 = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Link {
    pub id: f64,
    pub from: Node,
    pub to: Node,
    pub cost: f64,
    pub two_way: bool,
    pub kind: u8,
}

/// All links, by rising id.
#[derive(Default)]
pub struct Links {
    /// Each with whether it is still there. Removed ones are swept out once they are the most.
    slots: Vec<(Link, bool)>,
    count: usize,
}

impl Links {
    pub fn count(&self) -> usize {
        self.count
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Link> {
        self.slots.iter().filter(|slot| slot.1).map(|slot| &slot.0)
    }

    pub fn last_id(&self) -> Option<f64> {
        self.slots.last().map(|slot| slot.0.id)
    }

    /// Its id must be above the last.
    pub fn push(&mut self, link: Link) -> AllocResult {
        self.slots.try_push((link, true))?;
        self.count += 1;
        Ok(())
    }

    fn find(&self, id: f64) -> Option<usize> {
        let index = self.slots.partition_point(|slot| slot.0.id < id);
        self.slots.get(index).is_some_and(|slot| slot.1 && slot.0.id == id).then_some(index)
    }

    pub fn contains(&self, id: f64) -> bool {
        self.find(id).is_some()
    }

    pub fn remove(&mut self, id: f64) -> Option<Link> {
        let index = self.find(id)?;
        let link = self.slots[index].0;
        (self.slots[index].1, self.count) = (false, self.count - 1);
        while self.slots.pop_if(|slot| !slot.1).is_some() {}
        if self.slots.len() > 2 * self.count {
            self.slots.retain(|slot| slot.1);
        }
        Some(link)
    }

    pub fn heap_bytes(&self) -> usize {
        self.slots.heap_bytes()
    }
}

/// A link as it is seen from one of its two cells.
#[derive(Clone, Copy)]
pub struct LinkEnd {
    pub node: Node,
    pub other: Node,
    pub cost: f64,
    pub id: f64,
    pub kind: u8,
    /// Whether it leads from `node` to `other`, and whether the other way.
    pub leaves: bool,
    pub enters: bool,
}

impl Link {
    fn is_among(&self, kinds: u64) -> bool {
        kinds >> self.kind & 1 == 1
    }

    fn ends(&self) -> [LinkEnd; 2] {
        let Self { id, from, to, cost, two_way, kind } = *self;
        let end = LinkEnd { node: from, other: to, cost, id, kind, leaves: true, enters: two_way };
        [end, LinkEnd { node: to, other: from, leaves: two_way, enters: true, ..end }]
    }
}

/// The ends of the links of some kinds, in square tiles whose size follows their number.
pub struct LinkIndex {
    layout: Layout,
    kinds: u64,
    /// A bit for each cell that has any.
    pub cells: Bits,
    pub tile_side: u32,
    /// Row by row. Each is sorted by node, and then by id.
    tiles: Vec<Vec<LinkEnd>>,
    count: u32,
    one_way: u32,
}

impl LinkIndex {
    /// `None` if there are no such links.
    pub fn new(links: &Links, kinds: u64, layout: Layout) -> AllocResult<Option<Box<Self>>> {
        let wanted = || links.iter().filter(|link| link.is_among(kinds));
        let count = wanted().count() as u32;
        if count == 0 {
            return Ok(None);
        }
        let tile_side = tile_side(count, &layout);
        let tiles = layout.width.div_ceil(tile_side) * layout.height.div_ceil(tile_side);
        let mut index = Self {
            layout,
            kinds,
            cells: Bits::new(layout.node_count())?,
            tile_side,
            tiles: memory::filled(Vec::new(), tiles as usize)?,
            count,
            one_way: wanted().filter(|link| !link.two_way).count() as u32,
        };
        for end in wanted().flat_map(Link::ends) {
            let tile = index.tile_of(layout.position(end.node));
            index.tiles[tile].try_push(end)?;
            index.cells.set(end.node, true);
        }
        index.tiles.iter_mut().for_each(|ends| sort_by_key(ends, |end| (end.node, end.id)));
        Ok(Some(Box::new(index)))
    }

    /// Catches up with a link that was added or removed, unless it has to be built anew.
    pub fn update(&mut self, link: &Link, is_added: bool) -> AllocResult<bool> {
        debug_assert!(link.is_among(self.kinds));
        let change = if is_added { 1 } else { -1 };
        self.count = self.count.wrapping_add_signed(change);
        self.one_way = self.one_way.wrapping_add_signed(if link.two_way { 0 } else { change });
        if self.count == 0 || tile_side(self.count, &self.layout) != self.tile_side {
            return Ok(false);
        }
        for end in link.ends() {
            let tile = self.tile_of(self.layout.position(end.node));
            let ends = &mut self.tiles[tile];
            let place = ends.partition_point(|known| (known.node, known.id) < (end.node, end.id));
            if is_added {
                ends.make_room(1)?;
                ends.insert(place, end);
            } else {
                ends.remove(place);
            }
            self.cells.set(end.node, !self.at(end.node).is_empty());
        }
        Ok(true)
    }

    pub fn count(&self) -> u32 {
        self.count
    }

    pub fn is_symmetric(&self) -> bool {
        self.one_way == 0
    }

    pub fn tile_of(&self, cell: Position) -> usize {
        let shift = self.tile_side.ilog2();
        let columns = (self.layout.width + self.tile_side - 1) >> shift;
        ((cell.z as u32 >> shift) * columns + (cell.x as u32 >> shift)) as usize
    }

    pub fn tiles(&self) -> &[Vec<LinkEnd>] {
        &self.tiles
    }

    #[inline(never)]
    pub fn at(&self, node: Node) -> &[LinkEnd] {
        let ends = &self.tiles[self.tile_of(self.layout.position(node))];
        let ends = &ends[ends.partition_point(|end| end.node < node)..];
        &ends[..ends.partition_point(|end| end.node == node)]
    }

    /// The cells of a rectangle that have links, in reading order.
    #[inline(never)]
    pub fn cells_in(&self, rect: Rect) -> AllocResult<Vec<Node>> {
        let (rect, mut nodes) = (rect.clipped_to(self.layout.bounds()), Vec::new());
        for row in 0..rect.height() {
            for done in (0..rect.width()).step_by(WINDOW as usize) {
                let first = self.layout.node(rect.low) + row * self.layout.stride + done;
                let columns = low_bits(WINDOW.min(rect.width() - done));
                for offset in ones(self.cells.window_from(first) & columns) {
                    nodes.try_push(first + offset)?;
                }
            }
        }
        Ok(nodes)
    }

    pub fn heap_bytes(&self) -> usize {
        // A tile's list may have room for twice what it holds.
        let ends = 4 * self.count as usize * size_of::<LinkEnd>();
        self.cells.heap_bytes() + self.tiles.heap_bytes() + ends
    }
}

fn tile_side(count: u32, layout: &Layout) -> u32 {
    let cells = LINKS_PER_TILE * layout.size() as u64 / u64::from(count);
    (cells.isqrt() as u32).next_power_of_two().max(MIN_TILE_SIDE)
}
