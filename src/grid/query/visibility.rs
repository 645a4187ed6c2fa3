//! The cells that can be seen from one.

use crate::base::bits::{WINDOW, low_bits};
use crate::base::check;
use crate::base::error::Result;
use crate::base::memory::Growable;
use crate::cells::{Cell, VisibilityOptions};
use crate::grid::Grid;
use crate::grid::algo::goals::squared_range;
use crate::grid::algo::shadowcasting::{Visible, field_of_view};

impl Grid {
    /// In reading order, as runs along x: the first cell's x and z, and how many there are.
    pub fn visible_cells(
        &self,
        eye: Cell,
        radius: f64,
        options: &VisibilityOptions,
    ) -> Result<Vec<[u32; 3]>> {
        let layout = self.terrain.layout;
        let eye = layout.locate(eye, ["cell.x", "cell.z"])?;
        let range = squared_range("radius", radius)?;
        let opaque = check::set("An area in opaque", &options.opaque)?;
        let mut runs = Vec::new();
        let Some(eye) = eye else {
            return Ok(runs);
        };
        let Visible { bounds, cells } =
            field_of_view(&self.terrain, layout.position(eye), range, opaque)?;
        for row in 0..bounds.height() {
            for done in (0..bounds.width()).step_by(WINDOW as usize) {
                let columns = low_bits(WINDOW.min(bounds.width() - done));
                let mut seen = cells.window_from(row * bounds.width() + done) & columns;
                while seen != 0 {
                    let start = seen.trailing_zeros();
                    let count = (seen >> start).trailing_ones();
                    runs.try_push([
                        bounds.low.x as u32 + done + start,
                        bounds.low.z as u32 + row,
                        count,
                    ])?;
                    seen &= !low_bits(start + count);
                }
            }
        }
        Ok(runs)
    }
}
