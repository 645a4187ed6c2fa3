//! Atomic edits: everything is checked and all memory taken before the first cell changes.

use super::caches::Caches;
use super::config::{check_area, check_weight};
use super::terrain::{Ground, Terrain};
use super::{Cell, CellEdit, CellPatch, Grid};
use crate::base::bits::Bits;
use crate::base::check::MAX_SAFE_INTEGER;
use crate::base::error::{Result, error};
use crate::base::memory;
use crate::search::Node;

/// Updating the caches for one cell costs about as much as rebuilding them for this many.
const CELLS_PER_UPDATE: usize = 128;
/// A batch this small never drops the caches, however small the grid.
const ALWAYS_UPDATED: usize = 4;

type Change = (Node, Ground);

impl Grid {
    pub fn check_cell(&self, cell: Cell) -> Result<()> {
        self.terrain.layout.require(cell).map(drop)
    }

    pub fn check_edit_count(&self, count: usize) -> Result<()> {
        let size = self.config.size();
        if count <= size {
            return Ok(());
        }
        Err(error!(
            InvalidInput,
            "There are ",
            count,
            " edits, but the grid has only ",
            size,
            " cells. Name each cell once."
        ))
    }

    /// Refuses what [`set_cells`](Self::set_cells) would refuse, and changes nothing.
    pub fn check_edits(&mut self, edits: impl ExactSizeIterator<Item = CellEdit>) -> Result<()> {
        self.plan_changes(edits).map(drop)
    }

    /// Returns the revision.
    pub fn set_cell(&mut self, cell: Cell, patch: CellPatch) -> Result<f64> {
        let change = self.plan_change(CellEdit { cell, patch })?;
        self.commit(1, &|_, _| change)
    }

    /// Makes all of the edits or none, and returns the revision.
    pub fn set_cells(&mut self, edits: impl ExactSizeIterator<Item = CellEdit>) -> Result<f64> {
        let changes = self.plan_changes(edits)?;
        self.commit(changes.len(), &|_, index| changes[index])
    }

    #[inline(never)]
    fn plan_change(&self, CellEdit { cell, patch }: CellEdit) -> Result<Change> {
        let node = self.terrain.layout.require(cell)?;
        if patch == CellPatch::default() {
            return Err(error!(
                InvalidInput,
                "An edit needs at least one of blocked, cost and area."
            ));
        }
        let before = self.terrain.get(node);
        let after = Ground {
            blocked: patch.blocked.unwrap_or(before.blocked),
            weight: check_weight("cost", patch.cost.unwrap_or(before.weight))?,
            area: check_area("area", patch.area.unwrap_or(before.area.into()))?,
        };
        Ok((node, after))
    }

    fn plan_changes(
        &mut self,
        mut edits: impl ExactSizeIterator<Item = CellEdit>,
    ) -> Result<Vec<Change>> {
        self.check_edit_count(edits.len())?;
        let mut changes = memory::with_capacity(edits.len())?;
        let mut marks = match self.terrain.marks.take() {
            Some(marks) => marks,
            None => Bits::new(self.terrain.layout.node_count())?,
        };
        let outcome = edits.try_for_each(|edit| {
            let (node, ground) = self.plan_change(edit)?;
            if marks.get(node) {
                return Err(error!(
                    InvalidInput,
                    "The cell (",
                    edit.cell.x,
                    ", ",
                    edit.cell.z,
                    ") is named twice. Merge its edits into one."
                ));
            }
            marks.set(node, true);
            changes.push((node, ground));
            Ok(())
        });
        for &(node, _) in &changes {
            marks.set(node, false);
        }
        self.terrain.marks = Some(marks);
        outcome.map_err(|error| error.in_entry("edits", changes.len()))?;
        Ok(changes)
    }

    /// Applies `count` checked changes to distinct cells, and returns the revision.
    pub(super) fn commit(
        &mut self,
        count: usize,
        change_at: &dyn Fn(&Terrain, usize) -> Change,
    ) -> Result<f64> {
        let mut changed = 0;
        for index in 0..count {
            let (node, ground) = change_at(&self.terrain, index);
            self.terrain.make_room_for(ground)?;
            changed += usize::from(self.terrain.get(node) != ground);
        }
        if changed == 0 {
            return Ok(self.revision);
        }
        self.revision = self.next_revision()?;
        self.edition += 1.0;
        if changed > ALWAYS_UPDATED + self.config.size() / CELLS_PER_UPDATE {
            self.caches = Caches::default();
        }
        for index in 0..count {
            let (node, ground) = change_at(&self.terrain, index);
            if self.terrain.get(node) != ground {
                self.terrain.set(node, ground);
                self.caches.update(&self.terrain, node);
            }
        }
        Ok(self.revision)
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
