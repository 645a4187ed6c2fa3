//! The shared queries as JavaScript sees them, in the order of `js/queries`. wasm-bindgen exports no
//! generic class, hence the macros.

use crate::queries::{
    AreaFilter, CellRoute, FieldEntry, FieldOptions, FieldTables, NearestCellOptions, QueryOptions,
    RouteOptions,
};
use crate::wasm::codec::{
    ArgReader, Decode, Encode, OrDefault, ResultWriter, TypedArray, decode, encode,
};

decode!(AreaFilter { costs: OrDefault, exclude: OrDefault });
encode!(FieldEntry { index, cost, next, edge });

impl<Place: Decode> Decode for QueryOptions<Place> {
    fn decode(args: &mut ArgReader) -> Self {
        let (OrDefault(filter), OrDefault(avoid), OrDefault(stop_at)) = args.read();
        Self { filter, avoid, stop_at }
    }
}

impl<Place: Decode> Decode for RouteOptions<Place> {
    fn decode(args: &mut ArgReader) -> Self {
        let (agent, max_visited, OrDefault(partial)) = args.read();
        Self { agent, max_visited, partial }
    }
}

impl<Place: Decode> Decode for FieldOptions<Place> {
    fn decode(args: &mut ArgReader) -> Self {
        let (agent, goal_costs, max_cost, live) = args.read();
        Self { agent, goal_costs, max_cost, live }
    }
}

impl<Place: Decode> Decode for NearestCellOptions<Place> {
    fn decode(args: &mut ArgReader) -> Self {
        let (agent, max_distance, reachable_from) = args.read();
        Self { agent, max_distance, reachable_from }
    }
}

impl<Place: Encode> Encode for CellRoute<Place> {
    fn encode(&self, result: &mut ResultWriter) {
        result.write(&(self.status, &self.cells));
        result.rows(self.points.iter().map(|point| [point.x, point.y, point.z]));
        result.write(&(self.cost, self.visited, self.revision));
    }
}

pub fn arrays_of(FieldTables { costs, next, edges }: FieldTables) -> impl Encode {
    (TypedArray(costs), TypedArray(next), TypedArray(edges))
}

/// Declares the class `$core` for a `$map`, with every shared query, and the classes of its sliced
/// searches and live fields.
macro_rules! map_core {
    ($core:ident, $map:ty, $search:ident, $field:ident) => {
        #[wasm_bindgen]
        pub struct $core {
            map: $map,
        }

        $crate::wasm::sliced::sliced_search!($search, queries::PathSearch<$map>, $core.map);

        #[wasm_bindgen]
        pub struct $field {
            field: queries::FlowField,
        }

        #[wasm_bindgen]
        impl $field {
            /// Gives the revision and the number of entries, and then either whole tables or some entries.
            pub fn update(&mut self, core: &mut $core) -> Result<Address> {
                let head = (core.map.revision(), core.map.nodes().len() as u32);
                self.field.update(&mut core.map, |changes| match changes {
                    queries::FieldChanges::All(tables) => {
                        write_result(&(head, true, $crate::wasm::queries::arrays_of(tables)))
                    }
                    queries::FieldChanges::Some(entries) => write_result(&(head, false, entries)),
                })
            }

            #[wasm_bindgen(js_name = heapBytes)]
            pub fn heap_bytes(&self) -> usize {
                self.field.heap_bytes()
            }
        }

        #[wasm_bindgen]
        impl $core {
            #[wasm_bindgen(js_name = heapBytes)]
            pub fn heap_bytes(&self) -> usize {
                self.map.heap_bytes()
            }

            #[wasm_bindgen(js_name = findPath)]
            pub fn find_path(&mut self, args: Args) -> Result<Address> {
                let (start, goal, OrDefault(options)) = read_args(args)?;
                write_result(&queries::find_path(&mut self.map, start, goal, &options)?)
            }

            #[wasm_bindgen(js_name = findPathToAny)]
            pub fn find_path_to_any(&mut self, args: Args) -> Result<Address> {
                let (start, goals, OrDefault(options)): (_, Vec<_>, _) = read_args(args)?;
                write_result(&queries::find_path_to_any(&mut self.map, start, &goals, &options)?)
            }

            #[wasm_bindgen(js_name = beginPath)]
            pub fn begin_path(&mut self, args: Args) -> Result<$search> {
                let (start, goal, OrDefault(options)) = read_args(args)?;
                Ok($search { search: queries::begin_path(&mut self.map, start, goal, &options)? })
            }

            #[wasm_bindgen(js_name = isReachable)]
            pub fn is_reachable(&mut self, args: Args) -> Result<bool> {
                let (start, goal, OrDefault(options)) = read_args(args)?;
                queries::is_reachable(&mut self.map, start, goal, &options)
            }

            #[wasm_bindgen(js_name = islandAt)]
            pub fn island_at(&mut self, args: Args) -> Result<Option<u32>> {
                queries::island_at(&mut self.map, read_args(args)?)
            }

            pub fn within(&mut self, args: Args) -> Result<Address> {
                let (start, max_cost, options) = read_args(args)?;
                write_result(&queries::nodes_within(&mut self.map, start, max_cost, &options)?)
            }

            #[wasm_bindgen(js_name = flowField)]
            pub fn flow_field(&mut self, args: Args) -> Result<Address> {
                let tables = self.live_field(args)?.field.into_tables(&mut self.map)?;
                write_result(&(self.map.revision(), $crate::wasm::queries::arrays_of(tables)))
            }

            #[wasm_bindgen(js_name = liveField)]
            pub fn live_field(&self, args: Args) -> Result<$field> {
                let (goals, options): (Vec<_>, _) = read_args(args)?;
                Ok($field { field: queries::FlowField::new(&self.map, &goals, &options)? })
            }

            #[wasm_bindgen(js_name = toBytes)]
            pub fn to_bytes(&self) -> Result<Address> {
                write_result(&TypedArray(self.map.to_bytes()?))
            }

            #[wasm_bindgen(js_name = fromBytes)]
            pub fn from_bytes(args: Args) -> Result<$core> {
                let TypedArray(bytes) = read_args(args)?;
                Ok(Self { map: <$map>::from_bytes(&bytes)? })
            }
        }
    };
}
pub(crate) use map_core;

/// Adds to a `$core` what maps of cells share.
macro_rules! cell_map_core {
    ($core:ident) => {
        #[wasm_bindgen]
        impl $core {
            #[wasm_bindgen(js_name = getCell)]
            pub fn get_cell(&self, args: Args) -> Result<Address> {
                let (cell, data) = self.map.get_cell(read_args(args)?)?;
                write_result(&(cell, data.blocked, data.weight, data.area, data.sides))
            }

            #[wasm_bindgen(js_name = setCell)]
            pub fn set_cell(&mut self, args: Args) -> Result<f64> {
                let (cell, patch) = read_args(args)?;
                self.map.set_cell(cell, patch)
            }

            #[wasm_bindgen(js_name = checkEditCount)]
            pub fn check_edit_count(&self, count: usize) -> Result<()> {
                self.map.terrain().layout.check_edit_count(count)
            }

            #[wasm_bindgen(js_name = checkEdits)]
            pub fn check_edits(&mut self, args: Args) -> Result<()> {
                self.map.check_edits(read_args(args)?)
            }

            #[wasm_bindgen(js_name = setCells)]
            pub fn set_cells(&mut self, args: Args) -> Result<f64> {
                self.map.set_cells(read_args(args)?)
            }

            #[wasm_bindgen(js_name = setTerrain)]
            pub fn set_terrain(&mut self, args: Args) -> Result<f64> {
                self.map.set_terrain(&read_args(args)?)
            }

            pub fn terrain(&self) -> Result<Address> {
                $crate::wasm::cells::write_terrain(self.map.terrain().to_arrays()?)
            }

            pub fn neighbors(&mut self, args: Args) -> Result<Address> {
                write_result(&self.map.neighbors(read_args(args)?)?)
            }

            #[wasm_bindgen(js_name = findPaths)]
            pub fn find_paths(&mut self, args: Args) -> Result<Address> {
                let (TypedArray(ends), OrDefault(options)) = read_args(args)?;
                let queries::RouteBatch { statuses, costs, offsets, cells, revision } =
                    queries::find_paths(&mut self.map, &ends, &options)?;
                write_result(&(
                    statuses,
                    TypedArray(costs),
                    TypedArray(offsets),
                    TypedArray(cells),
                    revision,
                ))
            }

            #[wasm_bindgen(js_name = nearestOpen)]
            pub fn nearest_open(&mut self, args: Args) -> Result<Address> {
                let (cell, options) = read_args(args)?;
                write_result(&queries::nearest_open(&mut self.map, cell, &options)?)
            }

            #[wasm_bindgen(js_name = cellToWorld)]
            pub fn cell_to_world(&self, args: Args) -> Result<Address> {
                let (cell, height) = read_args(args)?;
                write_result(&self.map.cell_to_world(cell, height)?)
            }
        }
    };
}
pub(crate) use cell_map_core;
