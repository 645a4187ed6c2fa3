use crate::maps::Map;
use fastrand::Rng;
use wayfinder::grid::{Grid, Request, RouteResult, SearchOptions};
use wayfinder::search::{Dense, Heap, Paged, Queue, Ring, Search, Store, UNLIMITED};

fn run<Q: Queue, S: Store>(
    grid: &mut Grid,
    request: &Request,
    search: &mut Search<Q, S>,
    mut budget: impl FnMut() -> u32,
) -> RouteResult {
    request.begin(grid, search).unwrap();
    while !request.step(grid, search, budget()).unwrap() {}
    request.result(grid, search).unwrap()
}

#[test]
fn ring_and_heap_sliced_and_plain_give_the_same_bits() {
    let mut ring_dense = Search::<Ring, Dense>::default();
    let mut ring_paged = Search::<Ring, Paged>::default();
    let mut heap_dense = Search::<Heap, Dense>::default();
    let mut heap_paged = Search::<Heap, Paged>::default();
    for seed in 0..600 {
        let mut random = Rng::with_seed(seed);
        let map = Map::random(&mut random, 150);
        let grid = &mut map.to_grid();
        let [start, goal] = [(); 2].map(|()| map.cell(random.usize(..map.size())));
        let options = SearchOptions {
            max_visited: (seed % 4 == 0).then(|| random.usize(1..=map.size()) as f64),
            ..Default::default()
        };
        let plain = grid.find_path(start, goal, &options).unwrap();

        // From far too fine to far too coarse: the span must never matter.
        let span = map.cell_size * 10f64.powi(random.i32(-3..7));
        ring_dense.frontier.queue.set_span(span);
        ring_paged.frontier.queue.set_span(span);
        let request = &Request::between_cells(grid, start, goal, &options).unwrap();
        let mut slice = || random.u32(0..40);
        let others = [
            run(grid, request, &mut ring_dense, &mut slice),
            run(grid, request, &mut ring_paged, || UNLIMITED),
            run(grid, request, &mut heap_dense, || UNLIMITED),
            run(grid, request, &mut heap_paged, &mut slice),
        ];
        for (form, other) in others.iter().enumerate() {
            assert_eq!(other, &plain, "seed {seed}, form {form}");
        }
    }
}
