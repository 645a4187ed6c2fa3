//! Atomic edits: everything is checked and all memory taken before the first cell changes.

use super::CellPatch;
use super::config::check_weight;
use super::layout::{Address, Layout};
use super::terrain::{Ground, Terrain};
use crate::base::bits::Bits;
use crate::base::check::{self, MAX_SAFE_INTEGER};
use crate::base::error::{Result, error};
use crate::base::memory;
use crate::search::Node;

/// Updating the caches for one cell costs about as much as rebuilding them for this many.
const CELLS_PER_UPDATE: usize = 128;
/// A batch this small never drops the caches, however small the grid.
const ALWAYS_UPDATED: usize = 4;

type Change = (Node, Ground);

/// What a map derives from its terrain, and has to keep up with edits.
pub trait Derived {
    /// Catches up with a change to one cell.
    fn update(&mut self, terrain: &Terrain, node: Node, before: Ground);

    /// Forgets everything, ahead of a change to many cells.
    fn clear(&mut self);
}

impl Layout {
    pub fn check_edit_count(&self, count: usize) -> Result<()> {
        if count <= self.size() {
            return Ok(());
        }
        Err(error!(
            InvalidInput,
            "There are ",
            count,
            " edits, but the grid has only ",
            self.size(),
            " cells. Name each cell once."
        ))
    }
}

impl Terrain {
    pub fn set_cell(
        &mut self,
        cell: impl Address,
        patch: CellPatch,
        derived: &mut dyn Derived,
    ) -> Result<()> {
        let change = self.plan_change(cell.require(&self.layout)?, patch)?;
        self.commit(1, &|_, _| change, derived)
    }

    /// Makes all of the edits or none.
    pub fn set_cells<A: Address>(
        &mut self,
        edits: impl ExactSizeIterator<Item = (A, CellPatch)>,
        derived: &mut dyn Derived,
    ) -> Result<()> {
        let changes = self.plan_changes(edits)?;
        self.commit(changes.len(), &|_, index| changes[index], derived)
    }

    #[inline(never)]
    fn plan_change(&self, node: Node, patch: CellPatch) -> Result<Change> {
        if patch == CellPatch::default() {
            return Err(error!(
                InvalidInput,
                "An edit needs at least one field, such as blocked or cost."
            ));
        }
        let before = self.get(node);
        let after = Ground {
            blocked: patch.blocked.unwrap_or(before.blocked),
            weight: check_weight("cost", patch.cost.unwrap_or(before.weight))?,
            area: check::area("area", patch.area.unwrap_or(before.area.into()))?,
        };
        Ok((node, after))
    }

    /// Refuses what [`set_cells`](Self::set_cells) would refuse, and changes no cell.
    pub fn plan_changes<A: Address>(
        &mut self,
        mut edits: impl ExactSizeIterator<Item = (A, CellPatch)>,
    ) -> Result<Vec<Change>> {
        self.layout.check_edit_count(edits.len())?;
        let mut changes = memory::with_capacity(edits.len())?;
        let mut marks = match self.marks.take() {
            Some(marks) => marks,
            None => Bits::new(self.layout.node_count())?,
        };
        let outcome = edits.try_for_each(|(cell, patch)| {
            let (node, ground) = self.plan_change(cell.require(&self.layout)?, patch)?;
            if marks.get(node) {
                return Err(
                    cell.blame(error!(InvalidInput, " is named twice. Merge its edits into one."))
                );
            }
            marks.set(node, true);
            changes.push((node, ground));
            Ok(())
        });
        for &(node, _) in &changes {
            marks.set(node, false);
        }
        self.marks = Some(marks);
        outcome.map_err(|error| error.in_entry("edits", changes.len()))?;
        Ok(changes)
    }

    /// Applies `count` checked changes to distinct cells.
    pub(super) fn commit(
        &mut self,
        count: usize,
        change_at: &dyn Fn(&Terrain, usize) -> Change,
        derived: &mut dyn Derived,
    ) -> Result<()> {
        let mut changed = 0;
        for index in 0..count {
            let (node, ground) = change_at(self, index);
            self.make_room_for(ground)?;
            changed += usize::from(self.get(node) != ground);
        }
        if changed == 0 {
            return Ok(());
        }
        self.revision = self.next_revision()?;
        if changed > ALWAYS_UPDATED + self.layout.size() / CELLS_PER_UPDATE {
            derived.clear();
        }
        for index in 0..count {
            let (node, ground) = change_at(self, index);
            let before = self.get(node);
            if before != ground {
                self.set(node, ground);
                derived.update(self, node, before);
            }
        }
        Ok(())
    }

    fn next_revision(&self) -> Result<f64> {
        if self.revision < MAX_SAFE_INTEGER {
            return Ok(self.revision + 1.0);
        }
        Err(error!(
            LimitReached,
            "The revision is used up. Restore a snapshot that has a lower one."
        ))
    }
}
