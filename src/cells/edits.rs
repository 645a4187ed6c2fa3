//! Atomic edits: everything is checked and all memory taken before the first cell changes.

use super::{
    CellAddress, CellData, CellPatch, Layout, Terrain, TerrainPatch, check_weight, next_revision,
};
use crate::base::bits::Bits;
use crate::base::check;
use crate::base::error::{Result, error};
use crate::base::memory;
use crate::search::Node;

/// Updating the caches for one cell costs about as much as rebuilding them for this many.
const CELLS_PER_UPDATE: usize = 128;
/// A batch this small never drops the caches, however small the grid.
const ALWAYS_UPDATED: usize = 4;

type Change = (Node, CellData);

/// What a map derives from its terrain, and has to keep up with edits.
pub trait EditListener {
    /// Catches up with a change to one cell.
    fn update(&mut self, terrain: &Terrain, node: Node, before: CellData);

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
        cell: impl CellAddress,
        patch: CellPatch,
        listener: &mut dyn EditListener,
    ) -> Result<()> {
        let change = self.plan_change(cell.require(&self.layout)?, patch)?;
        self.commit(1, &|_, _| change, listener)
    }

    /// Makes all of the edits or none.
    pub fn set_cells<A: CellAddress>(
        &mut self,
        edits: impl ExactSizeIterator<Item = (A, CellPatch)>,
        listener: &mut dyn EditListener,
    ) -> Result<()> {
        let changes = self.plan_changes(edits)?;
        self.commit(changes.len(), &|_, index| changes[index], listener)
    }

    /// Sets every cell from flat arrays, as one edit.
    pub fn set_all(&mut self, patch: &TerrainPatch, listener: &mut dyn EditListener) -> Result<()> {
        let TerrainPatch { blocked, costs, areas, closed_sides } = patch;
        if blocked.is_none() && costs.is_none() && areas.is_none() && closed_sides.is_none() {
            return Err(error!(
                InvalidInput,
                "The terrain needs at least one list, such as blocked or costs."
            ));
        }
        self.check_list("blocked", blocked, &|flag| {
            check::integer("blocked", flag.into(), 0.0, 1.0).map(drop)
        })?;
        self.check_list("costs", costs, &|weight| check_weight("cost", weight).map(drop))?;
        self.check_list("areas", areas, &|area| check::area("area", area.into()).map(drop))?;
        self.check_list("closedSides", closed_sides, &|sides| {
            self.check_sides(sides.into()).map(drop)
        })?;

        let change_at = |terrain: &Self, index: usize| {
            let node = terrain.layout.node_at(index as u32);
            let before = terrain.get(node);
            let after = CellData {
                blocked: blocked.as_ref().map_or(before.blocked, |flags| flags[index] == 1),
                weight: costs.as_ref().map_or(before.weight, |weights| weights[index]),
                area: areas.as_ref().map_or(before.area, |areas| areas[index]),
                sides: closed_sides.as_ref().map_or(before.sides, |sides| sides[index]),
            };
            (node, after)
        };
        self.commit(self.layout.size(), &change_at, listener)
    }

    fn check_list<T: Copy>(
        &self,
        name: &'static str,
        list: &Option<Vec<T>>,
        check: &dyn Fn(T) -> Result<()>,
    ) -> Result<()> {
        let Some(list) = list else {
            return Ok(());
        };
        self.layout.check_length(name, list.len())?;
        let mut entries = list.iter().enumerate();
        entries.try_for_each(|(index, &value)| {
            check(value).map_err(|error| error.in_entry(name, index))
        })
    }

    fn plan_change(&self, node: Node, patch: CellPatch) -> Result<Change> {
        if patch == CellPatch::default() {
            return Err(error!(
                InvalidInput,
                "An edit needs at least one field, such as blocked or cost."
            ));
        }
        let before = self.get(node);
        let after = CellData {
            blocked: patch.blocked.unwrap_or(before.blocked),
            weight: check_weight("cost", patch.cost.unwrap_or(before.weight))?,
            area: check::area("area", patch.area.unwrap_or(before.area.into()))?,
            sides: before.sides,
        };
        Ok((node, after))
    }

    /// Refuses what [`set_cells`](Self::set_cells) would refuse, and changes no cell.
    pub fn plan_changes<A: CellAddress>(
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
            let (node, data) = self.plan_change(cell.require(&self.layout)?, patch)?;
            if marks.get(node) {
                return Err(cell
                    .name_in(error!(InvalidInput, " is named twice. Merge its edits into one.")));
            }
            marks.set(node, true);
            changes.push((node, data));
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
    pub fn commit(
        &mut self,
        count: usize,
        change_at: &dyn Fn(&Terrain, usize) -> Change,
        listener: &mut dyn EditListener,
    ) -> Result<()> {
        let mut changed = 0;
        for index in 0..count {
            let (node, data) = change_at(self, index);
            self.make_room_for(data)?;
            changed += usize::from(self.get(node) != data);
        }
        if changed == 0 {
            return Ok(());
        }
        self.revision = next_revision(self.revision)?;
        if changed > ALWAYS_UPDATED + self.layout.size() / CELLS_PER_UPDATE {
            listener.clear();
        }
        for index in 0..count {
            let (node, data) = change_at(self, index);
            let before = self.get(node);
            if before != data {
                self.set(node, data);
                listener.update(self, node, before);
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cells::Cell;

    impl EditListener for Vec<Node> {
        fn update(&mut self, _: &Terrain, node: Node, _: CellData) {
            self.push(node);
        }

        fn clear(&mut self) {
            unreachable!("a small batch keeps the caches");
        }
    }

    #[test]
    fn a_batch_makes_all_of_its_edits_or_none() {
        let mut terrain = Terrain::new(Layout::new(4, 1), 1.0).unwrap();
        let edit =
            |x, cost| (Cell { x, z: 0.0 }, CellPatch { cost: Some(cost), ..CellPatch::default() });
        let mut heard = Vec::new();
        for faulty in [edit(0.0, 3.0), edit(4.0, 3.0), edit(1.0, 0.5), edit(1.5, 3.0)] {
            let error =
                terrain.set_cells([edit(0.0, 2.0), faulty].into_iter(), &mut heard).unwrap_err();
            assert!(error.to_string().starts_with("edits[1]: "), "{error}");
        }
        assert_eq!((terrain.revision, heard.len()), (0.0, 0));

        terrain.set_cells([edit(0.0, 2.0), edit(1.0, 1.0)].into_iter(), &mut heard).unwrap();
        assert_eq!(terrain.weights.to_rows(&terrain.layout), Ok(vec![2.0, 1.0, 1.0, 1.0]));
        assert_eq!((terrain.revision, heard), (1.0, vec![terrain.layout.node_at(0)]));
    }
}
