//! A grid's search, as [`SlicedSearch`] drives it. It owns its queue and store, so any number can be
//! live.

use super::{Request, Route, SearchOptions, Settings};
use crate::base::error::Result;
use crate::cells::{Cell, RouteStatus};
use crate::grid::Grid;
use crate::search::{
    Heap, Node, PagedStore, Progress, Queue, Resumable, Search, SlicedSearch, Store,
};

pub struct PathSearch<Q = Heap, S = PagedStore> {
    settings: Settings,
    ends: (Option<Node>, Option<Node>),
    request: Request,
    search: Search<Q, S>,
    /// False until the first step, which chooses the strategy.
    is_under_way: bool,
    is_over: bool,
}

impl Grid {
    pub fn begin_path(
        &mut self,
        start: Cell,
        goal: Cell,
        options: &SearchOptions,
    ) -> Result<SlicedSearch<PathSearch>> {
        self.begin_path_on(Search::default(), start, goal, options)
    }

    /// The same, with any queue and store.
    pub fn begin_path_on<Q: Queue, S: Store>(
        &mut self,
        search: Search<Q, S>,
        start: Cell,
        goal: Cell,
        options: &SearchOptions,
    ) -> Result<SlicedSearch<PathSearch<Q, S>>> {
        let ends = self.terrain.layout.locate_ends(start, goal)?;
        let settings = Settings::new(options, self)?;
        let (request, is_under_way, is_over) = Default::default();
        SlicedSearch::new(
            self,
            PathSearch { settings, ends, request, search, is_under_way, is_over },
        )
    }
}

impl<Q: Queue, S: Store> Resumable for PathSearch<Q, S> {
    type Map = Grid;
    type Path = Route;

    fn restart(&mut self, grid: &mut Grid) -> Result<()> {
        self.request = Request::to_one(grid, &self.settings, self.ends.0, self.ends.1)?;
        (self.is_under_way, self.is_over) = (false, self.request.is_settled());
        Ok(self.request.begin(grid, &self.settings, &mut self.search)?)
    }

    fn advance(&mut self, grid: &mut Grid, budget: u32) -> Result<bool> {
        if !self.is_under_way && !self.request.is_settled() {
            self.request.choose_strategy(grid, &self.settings)?;
            // The standard mode goes on expanding, so that it ends when the original's search would.
            if !self.settings.is_standard() {
                self.request.consult_islands(grid, &self.settings)?;
            }
        }
        self.is_under_way = true;
        let progress = self.request.advance(grid, &self.settings, &mut self.search, budget)?;
        self.is_over = progress != Progress::Paused || self.visited() == self.settings.max_visited;
        Ok(self.is_over)
    }

    fn visited(&self) -> u32 {
        self.search.visited()
    }

    fn build_result(&self, grid: &mut Grid) -> Result<Route> {
        let mut outcome = self.request.outcome(grid, &self.settings, &self.search)?;
        // Even if the goal is known to be blocked, a partial route is not yet the final one.
        if !self.is_over {
            outcome.status = RouteStatus::BudgetExceeded;
        }
        Ok(Route::new(grid, outcome, &self.settings, None)?)
    }

    fn heap_bytes(&self) -> usize {
        self.search.heap_bytes() + self.request.heap_bytes() + self.settings.agent.heap_bytes()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::test_map::Map;
    use crate::grid::{RouteResult, SearchMode};
    use crate::search::{BucketQueue, DenseStore};
    use fastrand::Rng;
    use strum::VariantArray;

    /// Compares one form of the kernel with the blocking search, on maps and in modes of every kind.
    fn equals_the_blocking_search<Q: Queue, S: Store>(make: impl Fn(&mut Rng) -> Search<Q, S>) {
        for seed in 0..300 {
            let mut random = Rng::with_seed(seed);
            let map = Map::random(&mut random, 130);
            let grid = &mut map.to_grid();
            let [start, goal] = [(); 2].map(|()| map.cell(random.usize(..map.size())));
            let options = SearchOptions {
                max_visited: (seed % 4 == 0).then(|| random.usize(1..=map.size()) as f64),
                mode: SearchMode::VARIANTS[random.usize(..SearchMode::VARIANTS.len())],
                partial: random.bool(),
                ..Default::default()
            };
            let blocking = RouteResult::from(grid.find_path(start, goal, &options).unwrap());

            for budget in [f64::INFINITY, random.u8(1..40).into()] {
                let mut search =
                    grid.begin_path_on(make(&mut random), start, goal, &options).unwrap();
                while !search.step(grid, budget).unwrap() {}
                assert_eq!(
                    RouteResult::from(search.finish(grid).unwrap()),
                    blocking,
                    "seed {seed}, budget {budget}"
                );
            }
        }
    }

    /// From far too fine to far too coarse: the span must never matter.
    fn any_bucket_queue<S: Store + Default>(random: &mut Rng) -> Search<BucketQueue, S> {
        let mut search = Search::<BucketQueue, S>::default();
        search.frontier.queue.set_span(10f64.powi(random.i32(-4..8)));
        search
    }

    #[test]
    fn the_bucket_queue_gives_the_same_bits_sliced_and_blocking() {
        equals_the_blocking_search(any_bucket_queue::<DenseStore>);
        equals_the_blocking_search(any_bucket_queue::<PagedStore>);
    }

    #[test]
    fn the_heap_gives_the_same_bits_sliced_and_blocking() {
        equals_the_blocking_search(|_| Search::<Heap, DenseStore>::default());
        equals_the_blocking_search(|_| Search::<Heap, PagedStore>::default());
    }
}
