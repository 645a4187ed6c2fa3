//! Turn costs, by A* over *states*: a cell, and the direction in which the agent faces there (Caldwell,
//! "On Finding Minimum Routes in a Network with Turn Penalties", 1961). A step turns and then moves, and
//! a link keeps the facing.
//!
//! Invariant: a state is passed over only if the agent can have it as cheaply by turning on the spot from
//! another state of that cell. Turns never lower a cost, so a consistent heuristic over cells stays so.

use super::astar::Objective;
use crate::base::bits::ones;
use crate::base::memory::{AllocResult, OutOfMemory};
use crate::cells::{Position, direction_of};
use crate::grid::view::View;
use crate::search::{Frontier, Node, Queue, Search, Space, Store};

/// States to a cell.
pub const FACINGS: u32 = 8;

#[derive(Clone, Copy)]
pub struct Turns {
    /// For each 45°. Above 0.
    pub cost: f64,
    /// At the start, as one of the `DIRECTIONS`.
    pub facing: Option<u32>,
}

impl Turns {
    pub fn begin<Q: Queue, S: Store>(
        self,
        search: &mut Search<Q, S>,
        node_count: usize,
        start: Node,
    ) -> AllocResult {
        let all: [Node; FACINGS as usize] =
            std::array::from_fn(|facing| start * FACINGS + facing as u32);
        let states = self.facing.map_or(&all[..], |facing| &all[facing as usize..][..1]);
        search.restart(node_count * FACINGS as usize, states)
    }

    fn between(self, from: u32, to: u32) -> f64 {
        let eighths = to.wrapping_sub(from) % FACINGS;
        f64::from(eighths.min(FACINGS - eighths)) * self.cost
    }

    /// The least that turning costs on a way with this offset. The agent must come to face that, or
    /// both directions beside it. A step ahead never brings the offset nearer to straight ahead, so this
    /// can be added to an estimate, which stays consistent.
    fn toward(self, state: Node, (x, z): (i32, i32)) -> f64 {
        let along_axis = if x.abs() > z.abs() { (x.signum(), 0) } else { (0, z.signum()) };
        let beside = [(x.signum(), z.signum()), along_axis];
        let count = if x.abs() == z.abs() { 1 } else { 2 };
        let directions = beside[..count].iter().filter_map(|&step| direction_of(step));
        directions.fold(0.0, |most, direction| most.max(self.between(state, direction as u32)))
    }

    /// The cost of walking from one state to another, or infinity.
    pub fn walking_cost(self, view: &View, from: Node, to: Node) -> f64 {
        match view.direction(cell_of(from), cell_of(to)) == Some((to % FACINGS) as usize) {
            true => self.between(from, to) + view.walking_cost(cell_of(from), cell_of(to)),
            false => f64::INFINITY,
        }
    }
}

pub fn cell_of(state: Node) -> Node {
    state / FACINGS
}

pub fn keeps_facing(from: Node, to: Node) -> bool {
    from % FACINGS == to % FACINGS
}

/// The cheapest state of a cell that a search has expanded.
pub fn cheapest_state(store: &impl Store, cell: Node) -> Node {
    let key = |state| (!store.state(state).is_closed(), store.state(state).cost());
    let states = cell * FACINGS..(cell + 1) * FACINGS;
    states.fold(cell * FACINGS, |best, state| if key(state) < key(best) { state } else { best })
}

pub struct TurnSpace<'a, G> {
    pub view: &'a View<'a>,
    pub turns: Turns,
    /// The only cell at which the route may end, if it can only be walked to.
    pub goal: Option<Position>,
    /// It sees cells, each once for every state that is expanded.
    pub objective: G,
}

impl<G: Objective> TurnSpace<'_, G> {
    /// Whether a cheaper state of the same cell can turn into this one for no more.
    #[inline(always)]
    fn is_dominated(&self, store: &impl Store, state: Node, cost: f64) -> bool {
        let first = cell_of(state) * FACINGS;
        (first..first + FACINGS).any(|other| {
            let known = store.state(other).cost();
            known < cost && known + self.turns.between(other, state) <= cost
        })
    }

    #[inline(never)]
    fn offer<Q: Queue, S: Store>(
        &self,
        from: Node,
        to: Node,
        cost: f64,
        frontier: &mut Frontier<Q, S>,
    ) -> AllocResult {
        if !frontier.improves(to, cost) || self.is_dominated(&frontier.store, to, cost) {
            return Ok(());
        }
        let cell = self.view.layout.position(cell_of(to));
        let mut estimate = self.objective.estimate(cell_of(to), cell);
        if let Some(goal) = self.goal {
            estimate.remaining += self.turns.toward(to, (goal.x - cell.x, goal.z - cell.z));
        }
        frontier.reach(to, from, cost, estimate)
    }
}

impl<G: Objective> Space for TurnSpace<'_, G> {
    type Error = OutOfMemory;

    fn visit(&mut self, state: Node, cost: f64) -> AllocResult<bool> {
        self.objective.visit(cell_of(state), cost)
    }

    fn expand<Q: Queue, S: Store>(
        &mut self,
        state: Node,
        cost: f64,
        frontier: &mut Frontier<Q, S>,
    ) -> AllocResult {
        if self.is_dominated(&frontier.store, state, cost) {
            return Ok(());
        }
        let (view, cell, offsets) = (self.view, cell_of(state), self.view.layout.offsets());
        for direction in ones(view.moves().leaving(cell).into()) {
            let next = cell.wrapping_add_signed(offsets[direction as usize % 8]);
            let step =
                view.weights.at(next) * view.config.cell_size * view.length(direction as usize);
            let total = cost + (self.turns.between(state, direction) + step);
            self.offer(state, next * FACINGS + direction, total, frontier)?;
        }
        for link in view.links(cell, false) {
            self.offer(state, link.other * FACINGS + state % FACINGS, cost + link.cost, frontier)?;
        }
        Ok(())
    }
}
