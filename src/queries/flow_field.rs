//! Flow fields: the cost from every node to its cheapest goal, and the first step there.
//!
//! Invariant: the costs are those of Dijkstra's algorithm to the bit, and each step follows from the
//! costs alone. So a field that has followed any edits equals a fresh one.

use super::dijkstra::fill_backward;
use super::map::Map;
use super::options::{Agent, QueryOptions};
use super::view::{View, Wanted, each_step};
use crate::base::bits::Bits;
use crate::base::error::Result;
use crate::base::memory::{self, AllocResult, Growable};
use crate::base::sort::sort_by_key;
use crate::cells::FlowGoals;
use crate::search::{
    BlockingSearch, CostTable, DynamicDijkstra, Node, Spread, Store, UNLIMITED, with_search,
};
use std::cell::Cell;
use std::hint::select_unpredictable;
use tsify::Tsify;

/// In place of a next node or an edge.
pub const NONE: u32 = u32::MAX;

/// A repair gives way to a rebuild after looking at this many steps, and more in proportion to the map.
const MIN_REPAIR_STEPS: usize = 20_000;
const REPAIR_STEPS_PER_NODE: usize = 3;

/// How many nodes a repair works on between two looks at its budget.
const SLICE: u32 = 16;

/// The options of a flow field.
#[derive(Clone, Debug, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct FieldOptions<Place> {
    #[serde(flatten)]
    pub agent: QueryOptions<Place>,
    /// For each goal, what ending there costs, within ±10¹². A lower one is preferred. Default 0.
    #[tsify(optional, type = "ArrayLike<number>")]
    pub goal_costs: Option<Vec<f64>>,
    /// A place that would cost more has no route. By default there is no limit.
    #[tsify(optional)]
    pub max_cost: Option<f64>,
    /// Gives the field an `update()`, which catches up with the map's edits.
    #[tsify(optional)]
    pub live: bool,
}

impl<Place> Default for FieldOptions<Place> {
    fn default() -> Self {
        Self { agent: QueryOptions::default(), goal_costs: None, max_cost: None, live: false }
    }
}

/// A field's contents, by index.
#[derive(Debug, Default, PartialEq)]
pub struct FieldTables {
    /// Infinite where there is no route.
    pub costs: Vec<f64>,
    /// The index of the next node, or [`NONE`].
    pub next: Vec<u32>,
    /// The edge that leads there. Empty if the map has no edges.
    pub edges: Vec<u32>,
}

/// One node's part of the [`FieldTables`].
pub struct FieldEntry {
    pub index: u32,
    pub cost: f64,
    pub next: u32,
    pub edge: u32,
}

pub enum FieldChanges {
    All(FieldTables),
    /// Those that may have changed. Of two for one node, the later holds.
    Some(Vec<FieldEntry>),
}

pub struct FlowField {
    agent: Agent,
    table: Table,
    /// The map's revision at the last update, and the repair. `None` if the next has to rebuild.
    kept: Option<(f64, DynamicDijkstra)>,
}

struct Table {
    goals: FlowGoals,
    costs: Vec<f64>,
    /// During a repair, the nodes whose step may have changed, each once.
    touched: Vec<Node>,
    is_touched: Bits,
    /// Whether `touched` ran out of memory.
    has_overflowed: bool,
}

impl CostTable for Table {
    fn get(&self, node: Node) -> f64 {
        self.costs[node as usize]
    }

    fn set(&mut self, node: Node, cost: f64) {
        self.costs[node as usize] = cost;
        self.has_overflowed |= self.touch(node).is_err();
    }

    fn source_cost(&self, node: Node) -> f64 {
        self.goals.cost(node)
    }
}

impl FlowField {
    /// Only checks and keeps the arguments.
    pub fn new<M: Map>(
        map: &M,
        goals: &[M::Place],
        options: &FieldOptions<M::Place>,
    ) -> Result<Self> {
        let goals = FlowGoals::new(
            map.node_count(),
            (goals.len(), &|index| map.locate(goals[index], None)),
            options.goal_costs.as_deref(),
            options.max_cost,
        )?;
        let table = Table {
            goals,
            costs: Vec::new(),
            touched: Vec::new(),
            is_touched: Bits::new(0)?,
            has_overflowed: false,
        };
        Ok(Self { agent: map.agent(&options.agent)?, table, kept: None })
    }

    /// For a field that will not be updated. Mostly the search's own store will do, with no table beside it.
    pub fn into_tables<M: Map>(mut self, map: &mut M) -> AllocResult<FieldTables> {
        if self.table.goals.are_free() {
            let node_count = map.node_count();
            let tables = with_search(|search| {
                let view = map.view(&self.agent, None, Wanted::Flood)?;
                if self.table.fill_store(&view, node_count, search)? {
                    return Ok(None);
                }
                drop(view);
                let store = &search.frontier.store;
                let mut costs = memory::filled(0.0, map.nodes().len())?;
                let mut next = memory::filled(NONE, costs.len())?;
                for ((node, cost), next) in map.nodes().zip(&mut costs).zip(&mut next) {
                    let (state, parent) = (store.state(node), store.parent(node));
                    // A node that was not reached has a parent left over from some other search.
                    let leads_on = state.is_closed() & (parent != node);
                    let index = map.index(select_unpredictable(leads_on, parent, node));
                    (*cost, *next) = (state.cost(), select_unpredictable(leads_on, index, NONE));
                }
                tables_of(map, &self.agent, costs, next).map(Some)
            })?;
            if let Some(tables) = tables {
                return Ok(tables);
            }
        }
        Ok(self.rebuild(map)?.0)
    }

    /// Catches up with the map. Unless `deliver` succeeds, the next update gives all nodes again.
    pub fn update<M: Map, T>(
        &mut self,
        map: &mut M,
        deliver: impl FnOnce(FieldChanges) -> Result<T>,
    ) -> Result<T> {
        let (changes, dijkstra) = match self.repair(map)? {
            Some((entries, dijkstra)) => (FieldChanges::Some(entries), dijkstra),
            None => {
                self.rebuild(map).map(|(tables, dijkstra)| (FieldChanges::All(tables), dijkstra))?
            }
        };
        let delivered = deliver(changes)?;
        self.kept = Some((map.revision(), dijkstra));
        Ok(delivered)
    }

    fn rebuild<M: Map>(&mut self, map: &mut M) -> AllocResult<(FieldTables, DynamicDijkstra)> {
        let (table, node_count) = (&mut self.table, map.node_count());
        let mut dijkstra = DynamicDijkstra::new(node_count)?;
        let mut next = memory::collected(map.nodes())?;
        (table.costs, table.touched, table.is_touched) = (Vec::new(), Vec::new(), Bits::new(0)?);
        table.cover(node_count)?;
        let view = map.view(&self.agent, None, Wanted::Flood)?;
        if table.goals.are_free() {
            with_search(|search| {
                table.fill_store(&view, node_count, search)?;
                (0..)
                    .zip(&mut table.costs)
                    .for_each(|(node, cost)| *cost = search.frontier.store.state(node).cost());
                AllocResult::Ok(())
            })?;
        } else {
            table.goals.nodes.iter().try_for_each(|&goal| dijkstra.add_source(goal))?;
            let steps = Steps::new(&view, &table.goals);
            while !dijkstra.run(&steps, table, &mut { UNLIMITED })? {}
            table.take_touched();
        }

        let mut level = Vec::new();
        for entry in &mut next {
            *entry = table.step_from(&view, *entry, &mut level)?;
        }
        let level_steps = table.level_steps(&view, &level)?;
        drop(view);
        for (&node, step) in level.iter().zip(level_steps) {
            next[map.index(node) as usize] = step;
        }
        next.iter_mut().for_each(|next| *next = index_of(map, *next));
        let costs = memory::collected(map.nodes().map(|node| table.get(node)))?;
        Ok((tables_of(map, &self.agent, costs, next)?, dijkstra))
    }

    /// `None` if the edits are not known, or change too much.
    fn repair<M: Map>(
        &mut self,
        map: &mut M,
    ) -> AllocResult<Option<(Vec<FieldEntry>, DynamicDijkstra)>> {
        let Some((revision, mut dijkstra)) = self.kept.take() else {
            return Ok(None);
        };
        let Some(edits) = map.edits().after(revision) else {
            return Ok(None);
        };
        let mut edited = memory::collected(edits.iter().map(|edit| edit.1))?;
        sort_by_key(&mut edited, |&node| node);
        edited.dedup();
        if edited.is_empty() {
            return Ok(Some((Vec::new(), dijkstra)));
        }
        let (table, node_count) = (&mut self.table, map.node_count());
        table.cover(node_count)?;
        dijkstra.cover(node_count)?;
        let view = map.view(&self.agent, None, Wanted::Steps)?;
        for node in edited {
            let mut notice = |node| dijkstra.notice(node).and_then(|()| table.touch(node));
            notice(node)?;
            view.each_touching(node, &mut notice)?;
        }
        let steps = Steps::new(&view, &table.goals);
        while !dijkstra.run(&steps, table, &mut { SLICE })? {
            if steps.count.get() > MIN_REPAIR_STEPS + REPAIR_STEPS_PER_NODE * node_count {
                return Ok(None);
            }
        }
        for index in 0..table.touched.len() {
            steps.each_onward(table.touched[index], |before, _| table.touch(before))?;
        }
        table.touch_along_free_steps(&view)?;
        let Some(touched) = table.take_touched() else {
            return Ok(None);
        };

        let (mut entries, mut level) = (Vec::new(), Vec::new());
        let mut add = |index, next| {
            let edge = edge_of(&view, index, next);
            entries.try_push(FieldEntry { index, cost: table.get(index), next, edge })
        };
        for node in touched {
            add(node, table.step_from(&view, node, &mut level)?)?;
        }
        sort_by_key(&mut level, |&node| node);
        level
            .iter()
            .zip(table.level_steps(&view, &level)?)
            .try_for_each(|(&node, next)| add(node, next))?;
        drop(view);
        for entry in &mut entries {
            (entry.index, entry.next) = (map.index(entry.index), index_of(map, entry.next));
        }
        Ok(Some((entries, dijkstra)))
    }

    pub fn heap_bytes(&self) -> usize {
        let Table { goals, costs, is_touched, .. } = &self.table;
        let kept = self.kept.as_ref().map_or(0, |kept| kept.1.heap_bytes());
        goals.heap_bytes()
            + costs.heap_bytes()
            + is_touched.heap_bytes()
            + kept
            + self.agent.heap_bytes()
    }
}

/// Adds the edges.
fn tables_of<M: Map>(
    map: &mut M,
    agent: &Agent,
    costs: Vec<f64>,
    next: Vec<u32>,
) -> AllocResult<FieldTables> {
    let mut edges = Vec::new();
    if M::View::HAS_EDGES {
        edges = memory::collected(map.nodes())?;
        let view = map.view(agent, None, Wanted::Steps)?;
        edges
            .iter_mut()
            .zip(&next)
            .for_each(|(entry, &next)| *entry = edge_of(&view, *entry, next));
    }
    Ok(FieldTables { costs, next, edges })
}

fn edge_of(view: &impl View, node: Node, next: Node) -> u32 {
    if next == NONE { NONE } else { view.edge_between(node, next).unwrap_or(NONE) }
}

#[inline(always)]
fn index_of(map: &impl Map, next: Node) -> u32 {
    if next == NONE { NONE } else { map.index(next) }
}

impl Table {
    fn cover(&mut self, node_count: usize) -> AllocResult {
        self.goals.cover(node_count)?;
        self.is_touched.extend_to(node_count)?;
        self.costs.extend_to(node_count, f64::INFINITY)
    }

    fn touch(&mut self, node: Node) -> AllocResult {
        if !self.is_touched.get(node) {
            self.touched.try_push(node)?;
            self.is_touched.set(node, true);
        }
        Ok(())
    }

    /// Steps that add nothing to a cost are picked together, so all nodes that they join are touched together.
    fn touch_along_free_steps(&mut self, view: &impl View) -> AllocResult {
        let mut done = 0;
        while let Some(&node) = self.touched.get(done) {
            let cost = self.get(node);
            let mut follow = |other, step| {
                let is_free =
                    cost < f64::INFINITY && self.get(other) == cost && cost + step == cost;
                if is_free { self.touch(other) } else { Ok(()) }
            };
            each_step::<false>(view, node, &mut follow)?;
            each_step::<true>(view, node, &mut follow)?;
            done += 1;
        }
        Ok(())
    }

    /// `None` if the list is not whole.
    fn take_touched(&mut self) -> Option<Vec<Node>> {
        let touched = std::mem::take(&mut self.touched);
        touched.iter().for_each(|&node| self.is_touched.set(node, false));
        (!std::mem::take(&mut self.has_overflowed)).then_some(touched)
    }

    /// See [`fill_backward`]. The kernel is quicker than a repair, but knows no goals' costs.
    fn fill_store(
        &self,
        view: &impl View,
        node_count: usize,
        search: &mut BlockingSearch,
    ) -> AllocResult<bool> {
        let mut goals = memory::collected(self.goals.nodes.iter().copied())?;
        goals.retain(|&goal| view.nodes().is_open(goal) && self.goals.max_cost >= 0.0);
        fill_backward(view, node_count, &goals, self.goals.max_cost, search)
    }

    /// Of the nodes that bear a node's cost out, the cheapest, and then the lowest. A goal that bears it
    /// out itself stays. If no cheaper node does, it is added to `level`: the nodes that lead on only
    /// by a step that adds nothing to the cost.
    fn step_from(&self, view: &impl View, node: Node, level: &mut Vec<Node>) -> AllocResult<Node> {
        let cost = self.get(node);
        if cost == f64::INFINITY || cost == self.source_cost(node) {
            return Ok(NONE);
        }
        let mut best = (cost, 0);
        each_step::<false>(view, node, |next, step| {
            if self.get(next) + step == cost && (self.get(next), next) < best {
                best = (self.get(next), next);
            }
            Ok(())
        })?;
        if best.0 < cost { Ok(best.1) } else { level.try_push(node).map(|()| NONE) }
    }

    /// The step of each node in `level`. They are picked breadth first, from the nodes that lead on, so
    /// that free steps never lead round in a ring.
    fn level_steps(&self, view: &impl View, level: &[Node]) -> AllocResult<Vec<Node>> {
        let mut steps = memory::filled(NONE, level.len())?;
        let mut settled = memory::with_capacity(level.len())?;
        let is_free = |from, to, step| self.get(to) + step == self.get(from);
        for (&node, best) in level.iter().zip(&mut steps) {
            each_step::<false>(view, node, |next, step| {
                if is_free(node, next, step) && level.binary_search(&next).is_err() {
                    *best = next.min(*best);
                }
                Ok(())
            })?;
            settled.extend((*best != NONE).then_some(node));
        }
        let mut done = 0;
        while let Some(&node) = settled.get(done) {
            let first = settled.len();
            each_step::<true>(view, node, |before, step| {
                let place = level.binary_search(&before).ok().filter(|&place| steps[place] == NONE);
                if let Some(place) = place.filter(|_| is_free(before, node, step)) {
                    steps[place] = node;
                    settled.push(before);
                }
                Ok(())
            })?;
            // A view offers its steps in any order.
            sort_by_key(&mut settled[first..], |&node| node);
            done += 1;
        }
        Ok(steps)
    }
}

/// A view as a repair sees it.
struct Steps<'a, V> {
    view: &'a V,
    min_cost: f64,
    max_cost: f64,
    /// What 1 in a priority stands for, and whether no step costs less.
    unit: f64,
    is_least: bool,
    /// How many steps have been looked at.
    count: Cell<usize>,
}

impl<'a, V: View> Steps<'a, V> {
    fn new(view: &'a V, goals: &FlowGoals) -> Self {
        let costs = view.step_costs();
        let is_least = costs.least > 0.0;
        let unit = if is_least { costs.least } else { costs.usual / 1024.0 };
        Self {
            view,
            min_cost: goals.min_cost,
            max_cost: goals.max_cost,
            unit,
            is_least,
            count: Cell::new(0),
        }
    }
}

impl<V: View> Spread for Steps<'_, V> {
    fn each_onward(
        &self,
        node: Node,
        mut visit: impl FnMut(Node, f64) -> AllocResult,
    ) -> AllocResult {
        each_step::<true>(self.view, node, |before, step| {
            self.count.set(self.count.get().wrapping_add(1));
            visit(before, step)
        })
    }

    #[inline(never)]
    fn best_offer(&self, table: &impl CostTable, node: Node, limit: f64) -> f64 {
        if !self.view.nodes().is_open(node) {
            return f64::INFINITY;
        }
        let mut best = table.source_cost(node);
        _ = each_step::<false>(self.view, node, |next, step| {
            self.count.set(self.count.get().wrapping_add(1));
            if table.get(next) < limit && table.get(next) + step < best {
                best = table.get(next) + step;
            }
            Ok(())
        });
        best
    }

    fn priority(&self, cost: f64) -> f64 {
        let units = ((cost - self.min_cost) / self.unit).abs();
        if self.is_least { units.floor() } else { units }
    }

    fn max_cost(&self) -> f64 {
        self.max_cost
    }
}
