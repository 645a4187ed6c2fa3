//! Numbers cells as a search comes to them, a square at a time. So a search takes memory for what
//! it visits, however large the graph is said to be.

use super::GridCell;
use crate::base::error::{Result, error};
use crate::base::memory::{Growable, OutOfMemory};
use crate::search::Node;
use std::collections::HashMap;

const SIDE: i32 = 16;
const PAGE_NODES: usize = (SIDE * SIDE) as usize;
const MOST_NODES: usize = 1 << 25;
const UNLINKED: Node = Node::MAX;

struct Page {
    corner: GridCell,
    /// The first node of each page in the 3 × 3 around this one, once it has been needed.
    around: [Node; 9],
    /// What the predicates have said, so that each is asked once for a cell.
    is_walkable: [Option<bool>; PAGE_NODES],
    /// `NaN` until asked.
    costs: [f64; PAGE_NODES],
}

#[derive(Default)]
pub struct Pages {
    pages: Vec<Page>,
    first_nodes: HashMap<(i64, i64), Node>,
}

impl Pages {
    pub fn node_count(&self) -> usize {
        self.pages.len() * PAGE_NODES
    }

    #[inline(never)]
    pub fn node(&mut self, cell: GridCell) -> Result<Node> {
        let (col, row, side) = (cell.col as i64, cell.row as i64, i64::from(SIDE));
        let corner = (col - col.rem_euclid(side), row - row.rem_euclid(side));
        let first = match self.first_nodes.get(&corner) {
            Some(&first) => first,
            None => self.add_page(corner)?,
        };
        Ok(first + ((row - corner.1) * side + col - corner.0) as Node)
    }

    #[inline(always)]
    pub fn cell(&self, node: Node) -> GridCell {
        let corner = self.pages[node as usize / PAGE_NODES].corner;
        let (col, row) = within_page(node);
        GridCell { col: corner.col + f64::from(col), row: corner.row + f64::from(row) }
    }

    /// The node one step away, whose cell is `cell`.
    #[inline(always)]
    pub fn neighbour(&mut self, node: Node, step: (i32, i32), cell: GridCell) -> Result<Node> {
        let (col, row) = within_page(node);
        let (col, row) = (col + step.0, row + step.1);
        let offset = (row.rem_euclid(SIDE) * SIDE + col.rem_euclid(SIDE)) as Node;
        let page = node as usize / PAGE_NODES;
        let place = (4 + 3 * row.div_euclid(SIDE) + col.div_euclid(SIDE)) as usize;
        if self.pages[page].around[place] == UNLINKED {
            self.pages[page].around[place] = self.node(cell)? - offset;
        }
        Ok(self.pages[page].around[place] + offset)
    }

    #[inline(always)]
    pub fn is_walkable(&mut self, node: Node) -> &mut Option<bool> {
        &mut self.pages[node as usize / PAGE_NODES].is_walkable[node as usize % PAGE_NODES]
    }

    #[inline(always)]
    pub fn cost(&mut self, node: Node) -> &mut f64 {
        &mut self.pages[node as usize / PAGE_NODES].costs[node as usize % PAGE_NODES]
    }

    fn add_page(&mut self, corner: (i64, i64)) -> Result<Node> {
        let first = self.node_count();
        if first == MOST_NODES {
            return Err(error!(
                LimitReached,
                "A search may spread over at most ", MOST_NODES, " cells. Is the goal sealed off?"
            ));
        }
        self.first_nodes.try_reserve(1).map_err(|_| OutOfMemory)?;
        self.pages.try_push(Page {
            corner: GridCell { col: corner.0 as f64, row: corner.1 as f64 },
            around: [UNLINKED; 9],
            is_walkable: [None; PAGE_NODES],
            costs: [f64::NAN; PAGE_NODES],
        })?;
        self.first_nodes.insert(corner, first as Node);
        Ok(first as Node)
    }
}

#[inline(always)]
fn within_page(node: Node) -> (i32, i32) {
    ((node % SIDE as u32) as i32, (node / SIDE as u32 % SIDE as u32) as i32)
}
