//! `prepare`: builds ahead of time what a search would otherwise build on first use, a small part at a
//! time.
//!
//! Invariant: every part leaves the caches sound, so edits and searches may come between any two.

use super::SearchMode;
use crate::base::error::Result;
use crate::base::memory::AllocResult;
use crate::grid::agent::Agent;
use crate::grid::caches::{Tables, Wanted};
use crate::grid::{AgentOptions, Grid};
use crate::search::with_search;

impl Grid {
    pub fn prepare(&mut self, mode: SearchMode, options: &AgentOptions) -> Result<()> {
        let agent = Agent::new(options, &self.terrain.layout)?;
        while !self.build_some(mode, &agent)? {}
        Ok(())
    }

    /// Does up to about a millisecond of that, and says whether all is now built.
    pub fn prepare_some(&mut self, mode: SearchMode, options: &AgentOptions) -> Result<bool> {
        Ok(self.build_some(mode, &Agent::new(options, &self.terrain.layout)?)?)
    }

    /// Each kind of table does a part and ends the call, unless that was its last.
    fn build_some(&mut self, mode: SearchMode, agent: &Agent) -> AllocResult<bool> {
        let layout = self.terrain.layout;
        if !(self.caches.build_some_weight_stats(&self.terrain)?
            && with_search(|search| search.frontier.store.cover_some(layout.node_count()))?
            && self.passability(agent.footprint)?.label_some()?)
        {
            return Ok(false);
        }

        let is_uniform = self.weight_stats(agent)?.is_uniform();
        let (can_jump, overlay) =
            (is_uniform && self.allows_jumps(agent)?, mode.overlay(is_uniform, &layout));
        let wanted = Wanted {
            jps: can_jump && overlay.is_none() && mode != SearchMode::Standard,
            landmarks: mode == SearchMode::Prepared,
            overlay,
            ignores_cells: true,
        };
        let Tables { mut view, jps, landmarks, overlay, .. } = self.tables(agent, None, wanted)?;
        Ok(jps.map_or(Ok(true), |jps| jps.build_skip_table_some(view.passability))?
            && landmarks.map_or(Ok(true), |landmarks| landmarks.build_some(&mut view))?
            && overlay.map_or(Ok(true), |overlay| overlay.build_some(&view))?)
    }
}
