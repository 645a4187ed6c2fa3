//! Seeded maps, and a plain search over them that shares no code with the core.

use super::{CellEdit, Grid, WayfinderOptions};
use crate::cells::{Cell, CellPatch, DiagonalPolicy};
use fastrand::Rng;
use std::f64::consts::SQRT_2;
use strum::VariantArray;

const WEIGHT_SETS: [&[f64]; 5] = [
    &[1.0],
    &[3.5],
    &[1.0, 2.0, 3.0, 8.0],
    &[1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1000.0],
    &[1.0, 1.1, 2.7],
];

pub struct Map {
    pub width: usize,
    pub height: usize,
    pub cell_size: f64,
    pub diagonal: DiagonalPolicy,
    pub blocked: Vec<bool>,
    pub weights: Vec<f64>,
    /// From, to and cost. A test that adds any gives them to its grid too.
    pub links: Vec<(usize, usize, f64)>,
}

/// What the contract's search gives: the route and its cost if there is one, and `visited`.
pub type Expected = (Option<(Vec<Cell>, f64)>, u32);

impl Map {
    pub fn random(random: &mut Rng, longest_side: usize) -> Self {
        let (width, height) = (random.usize(1..=longest_side), random.usize(1..=longest_side));
        let walls = [0.0, 0.03, 0.15, 0.35][random.usize(..4)];
        let weights = WEIGHT_SETS[random.usize(..WEIGHT_SETS.len())];
        Self {
            width,
            height,
            cell_size: [1.0, 1.35, 0.001, 1000.0][random.usize(..4)],
            diagonal: DiagonalPolicy::VARIANTS[random.usize(..3)],
            blocked: (0..width * height).map(|_| random.f64() < walls).collect(),
            weights: (0..width * height).map(|_| weights[random.usize(..weights.len())]).collect(),
            links: Vec::new(),
        }
    }

    pub fn size(&self) -> usize {
        self.width * self.height
    }

    pub fn cell(&self, index: usize) -> Cell {
        Cell { x: (index % self.width) as f64, z: (index / self.width) as f64 }
    }

    pub fn to_grid(&self) -> Grid {
        let mut grid = Grid::new(&WayfinderOptions {
            width: self.width as f64,
            height: self.height as f64,
            cell_size: Some(self.cell_size),
            diagonal: Some(self.diagonal),
            ..Default::default()
        })
        .unwrap();
        let edits = (0..self.size()).map(|index| CellEdit {
            cell: self.cell(index),
            patch: CellPatch {
                blocked: Some(self.blocked[index]),
                cost: Some(self.weights[index]),
                area: None,
            },
        });
        grid.set_cells(edits).unwrap();
        grid
    }

    /// Gives one cell new contents, here and in `grid`, and returns its index.
    pub fn edit_at_random(&mut self, random: &mut Rng, grid: &mut Grid) -> usize {
        let index = random.usize(..self.size());
        self.blocked[index] = random.u8(..3) == 0;
        self.weights[index] = self.weights[random.usize(..self.size())];
        let (blocked, cost) = (Some(self.blocked[index]), Some(self.weights[index]));
        grid.set_cell(self.cell(index), CellPatch { blocked, cost, area: None }).unwrap();
        index
    }

    fn open_index(&self, x: isize, z: isize) -> Option<usize> {
        let inside =
            (0..self.width as isize).contains(&x) && (0..self.height as isize).contains(&z);
        inside.then(|| z as usize * self.width + x as usize).filter(|&index| !self.blocked[index])
    }

    /// Each cell that one step can enter, with that step's cost.
    pub fn steps(&self, from: usize) -> Vec<(usize, f64)> {
        let (x, z) = ((from % self.width) as isize, (from / self.width) as isize);
        let step = |(across, along): (isize, isize)| {
            let to = self.open_index(x + across, z + along).filter(|&to| to != from)?;
            let straight = self.weights[to] * self.cell_size;
            let is_clear =
                self.open_index(x + across, z).and(self.open_index(x, z + along)).is_some();
            match self.diagonal {
                _ if across == 0 || along == 0 => Some((to, straight)),
                DiagonalPolicy::Always => Some((to, straight * SQRT_2)),
                DiagonalPolicy::NoCut if is_clear => Some((to, straight * SQRT_2)),
                _ => None,
            }
        };
        let links = self.links.iter().filter(|link| link.0 == from).map(|link| (link.1, link.2));
        (0..9)
            .map(|square| (square % 3 - 1, square / 3 - 1))
            .filter_map(step)
            .chain(links)
            .collect()
    }

    /// The cheapest cost from `start` to every cell, by relaxing steps until nothing improves.
    pub fn costs_from(&self, start: usize) -> Vec<f64> {
        let mut costs = vec![f64::INFINITY; self.size()];
        let mut pending = std::collections::VecDeque::from([(start, 0.0)]);
        costs[start] = 0.0;
        while let Some((cell, cost)) = pending.pop_front() {
            if cost > costs[cell] {
                continue;
            }
            for (next, step) in self.steps(cell) {
                if cost + step < costs[next] {
                    costs[next] = cost + step;
                    pending.push_back((next, cost + step));
                }
            }
        }
        costs
    }

    /// Panics unless the cells are a legal chain.
    pub fn chain_cost(&self, cells: &[Cell]) -> f64 {
        let index = |cell: Cell| cell.z as usize * self.width + cell.x as usize;
        let cost_of = |pair: &[Cell]| {
            self.steps(index(pair[0]))
                .iter()
                .find(|step| step.0 == index(pair[1]))
                .expect("an illegal step")
                .1
        };
        cells.windows(2).map(cost_of).sum()
    }

    fn estimate(&self, from: usize, to: usize) -> f64 {
        let across = (self.cell(from).x - self.cell(to).x).abs();
        let along = (self.cell(from).z - self.cell(to).z).abs();
        match self.diagonal {
            DiagonalPolicy::Never => (across + along) * self.cell_size,
            _ => (across.max(along) + (SQRT_2 - 1.0) * across.min(along)) * self.cell_size,
        }
    }

    /// The contract's A*, word for word, with a linear scan for a queue.
    pub fn search_by_the_book(&self, start: usize, goal: usize) -> Expected {
        let mut costs = vec![f64::INFINITY; self.size()];
        let mut parents = vec![start; self.size()];
        let mut expanded = vec![false; self.size()];
        let mut open = vec![start];
        let mut visited = 0;
        costs[start] = 0.0;
        while !open.is_empty() {
            let key = |cell: usize| {
                (costs[cell] + self.estimate(cell, goal), self.estimate(cell, goal), cell)
            };
            let first =
                (0..open.len()).min_by(|&a, &b| key(open[a]).partial_cmp(&key(open[b])).unwrap());
            let cell = open.swap_remove(first.unwrap());
            expanded[cell] = true;
            visited += 1;
            if cell == goal {
                let chain = std::iter::successors(Some(goal), |&cell| {
                    (cell != start).then(|| parents[cell])
                });
                let mut cells: Vec<_> = chain.map(|index| self.cell(index)).collect();
                cells.reverse();
                return (Some((cells, costs[goal])), visited);
            }
            for (next, step) in self.steps(cell) {
                if !expanded[next] && costs[cell] + step < costs[next] {
                    open.extend(costs[next].is_infinite().then_some(next));
                    costs[next] = costs[cell] + step;
                    parents[next] = cell;
                }
            }
        }
        (None, visited)
    }
}

pub fn is_close(one: f64, other: f64) -> bool {
    one == other || (one - other).abs() <= 1e-9 * one.min(other)
}
