//! What a hex board tells the shared queries.

use super::axial::cube_point;
use super::view::{HexSides, HexView, distance_of};
use super::{HexGrid, check_steps};
use crate::base::edit_log::EditLog;
use crate::base::error::{Result, error};
use crate::base::memory::AllocResult;
use crate::base::sort::sort_by_key;
use crate::cells::{
    Cell, Connections, DiagonalPolicy, EditListener, Islands, Layout, Terrain, Weights,
    check_coordinate,
};
use crate::geometry::Point;
use crate::queries::{
    Agent, CellMap, CellRoute, GoalRange, Map, OpenCells, OpenNodes, Outcome, RouteOptions,
    Settings, Wanted,
};
use crate::search::Node;
use tsify::Tsify;

/// The most that the goals, times the cells in the square around each one's range, may come to with `lineOfSight`.
const MAX_SIGHT_CELLS: f64 = (1 << 24) as f64;

/// The options of a search.
#[derive(Clone, Debug, Default, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct HexSearchOptions {
    #[serde(flatten)]
    pub route: RouteOptions<Cell>,
    /// The height of the returned points. Default 0.
    #[tsify(optional)]
    pub y: Option<f64>,
    /// End at the cheapest cell whose `distance` to the goal is at most this. The goal may then be blocked.
    /// 1 is "next to it". Default 0.
    #[tsify(optional)]
    pub within: Option<f64>,
    /// With `within`, that cell must also be among the goal's `visibleCells`.
    #[tsify(optional)]
    pub line_of_sight: bool,
}

#[derive(Default)]
pub struct HexSettings {
    y: f64,
    within: i32,
    needs_sight: bool,
}

fn new_islands(cells: Layout) -> Islands {
    Islands::new(cells, DiagonalPolicy::Always)
}

impl Map for HexGrid {
    type Place = Cell;
    type View<'a> = HexView<'a>;
    type SearchOptions = HexSearchOptions;
    type OwnSettings = HexSettings;
    type Strategy = ();
    type Route = CellRoute<Cell>;

    const NAME: &'static str = "board";

    fn revision(&self) -> f64 {
        self.terrain.revision
    }

    fn edits(&self) -> &EditLog<Node> {
        &self.derived.caches.edits
    }

    fn node_count(&self) -> usize {
        self.terrain.layout.node_count()
    }

    fn nodes(&self) -> impl ExactSizeIterator<Item = Node> {
        self.terrain.layout.nodes()
    }

    #[inline(always)]
    fn index(&self, node: Node) -> u32 {
        self.terrain.layout.index(node)
    }

    fn locate(&self, cell: Cell, name: Option<&'static str>) -> Result<Option<Node>> {
        self.terrain.layout.locate(cell, ["x", "z"]).map_err(|error| error.in_field_of(name))
    }

    fn require(&self, cell: Cell) -> Result<Node> {
        self.terrain.layout.require(cell)
    }

    fn place(&self, node: Node) -> Cell {
        self.terrain.layout.position(node).into()
    }

    fn view<'a>(
        &'a mut self,
        agent: &'a Agent,
        start: Option<Node>,
        wanted: Wanted,
    ) -> AllocResult<HexView<'a>> {
        let Self { config, terrain, derived } = self;
        let stats = derived.caches.weight_stats(terrain, agent)?;
        let OpenCells { open, islands, .. } =
            derived.caches.open_cells(terrain, agent.excluded, new_islands)?;
        if wanted == Wanted::Islands {
            let walls = HexSides { neighbours: &derived.neighbours, sides: &terrain.sides };
            islands.refresh(Connections { open, walls: Some(&walls), links: None })?;
        }
        Ok(HexView {
            neighbours: &derived.neighbours,
            nodes: OpenNodes::new(open, agent, start)?,
            sides: terrain.sides.values().unwrap_or_default(),
            is_symmetric: derived.one_way_sides == 0,
            weights: Weights::of(terrain, agent.factors.as_deref()),
            stats,
            cell_size: config.cell_size,
            islands,
        })
    }

    fn labelling_work(&mut self, agent: &Agent) -> AllocResult<u32> {
        Ok(self
            .derived
            .caches
            .open_cells(&self.terrain, agent.excluded, new_islands)?
            .islands
            .pending_work())
    }

    fn settings(&self, options: &HexSearchOptions) -> Result<Settings<HexSettings>> {
        let own = HexSettings {
            y: check_coordinate("y", options.y.unwrap_or(0.0))?,
            within: check_steps("within", options.within.unwrap_or(0.0))?,
            needs_sight: options.line_of_sight,
        };
        self.settings_with(&options.route, own)
    }

    fn goal_range(&self, own: &HexSettings, goals: &[Node]) -> Result<GoalRange> {
        let mut range = GoalRange {
            distance: distance_of(own.within.into()),
            gap: cube_point([own.within.into(), 0]),
            only: None,
        };
        if own.needs_sight && own.within > 0 {
            let side = |cells: u32| f64::from(cells.min(2 * own.within as u32 + 1));
            if goals.len() as f64 * side(self.config.width) * side(self.config.height)
                > MAX_SIGHT_CELLS
            {
                return Err(error!(
                    LimitReached,
                    "lineOfSight would look at too many cells. Use a smaller within, or fewer goals."
                ));
            }
            let ends = range.only.insert(Vec::new());
            goals.iter().try_for_each(|&goal| self.look(goal, (own.within, 0), ends))?;
            if goals.len() > 1 {
                sort_by_key(ends, |&node| node);
            }
        }
        Ok(range)
    }

    fn route(&self, outcome: Outcome, own: &HexSettings) -> AllocResult<Self::Route> {
        self.route_through(outcome, |node| {
            self.config.centre(self.terrain.layout.position(node), own.y)
        })
    }
}

impl CellMap for HexGrid {
    const COORDINATES: usize = 2;

    fn cell_of(coordinates: &[i32]) -> Cell {
        Cell { x: coordinates[0].into(), z: coordinates[1].into() }
    }

    fn terrain(&self) -> &Terrain {
        &self.terrain
    }

    fn editable(&mut self) -> (&mut Terrain, &mut dyn EditListener) {
        (&mut self.terrain, &mut self.derived)
    }

    fn target(&self, cell: Cell) -> Result<Point> {
        self.axial(cell, "cell").map(cube_point)
    }

    fn distance_of(&self, cells: f64) -> f64 {
        distance_of(cells)
    }
}
