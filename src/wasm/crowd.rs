//! A crowd as JavaScript sees it, in the order of `js/crowd`. wasm-bindgen exports no generic class, hence
//! the macro.

use crate::base::error::Result;
use crate::crowd::{
    CrowdAgent, CrowdAgentOptions, CrowdAgentState, CrowdEventType, CrowdFilter, CrowdLink,
    CrowdLinkMode, CrowdOptions,
};
use crate::wasm::codec::{
    Address, ArgReader, Decode, Encode, OrDefault, ResultWriter, TypedArray, constants, decode,
    encode, enums, write_result,
};
use std::cell::Cell;
use strum::VariantArray;

constants! {
    crowdLinkModes: CrowdLinkMode::VARIANTS,
    crowdStates: CrowdAgentState::VARIANTS,
    crowdEvents: CrowdEventType::VARIANTS,
}

enums!(CrowdLinkMode, CrowdAgentState, CrowdEventType);

decode! {
    CrowdFilter { costs: OrDefault, exclude: OrDefault, link_kinds }
    CrowdAgentOptions { radius, height, max_speed, max_acceleration, priority, pushable, stop_within, links, filter }
}

encode! {
    CrowdLink { id, kind, from, to }
    CrowdAgent { position, velocity, state, target, corners, link }
}

impl Decode for CrowdOptions {
    fn decode(args: &mut ArgReader) -> Self {
        Self {
            max_plans: args.read(),
            bytes: args.read::<Option<_>>().map(|TypedArray(bytes)| bytes),
        }
    }
}

/// Writes a long list as it is worked out.
pub fn write_rows<const N: usize>(
    rows: impl ExactSizeIterator<Item = [f64; N]>,
) -> Result<Address> {
    struct Rows<I>(Cell<Option<I>>);

    impl<const N: usize, I: ExactSizeIterator<Item = [f64; N]>> Encode for Rows<I> {
        fn encode(&self, result: &mut ResultWriter) {
            self.0.take().into_iter().for_each(|rows| result.rows(rows));
        }
    }
    write_result(&Rows(Cell::new(Some(rows))))
}

/// Declares the class `$name`, for a crowd on the `$ground` in the field `$map` of the class `$core`.
macro_rules! crowd {
    ($name:ident, $ground:ty, $core:ident.$map:ident) => {
        #[wasm_bindgen]
        pub struct $name {
            crowd: $crate::crowd::Crowd,
        }

        #[wasm_bindgen]
        impl $core {
            pub fn crowd(&mut self, args: Args) -> Result<$name> {
                Ok($name { crowd: $crate::crowd::Crowd::new(&mut self.$map, &read_args(args)?)? })
            }
        }

        #[wasm_bindgen]
        impl $name {
            pub fn add(&mut self, core: &mut $core, args: Args) -> Result<u32> {
                let (position, options) = read_args(args)?;
                self.crowd.add(&mut core.$map, position, &options)
            }

            pub fn remove(&mut self, id: f64) -> Result<()> {
                self.crowd.remove(id)
            }

            pub fn configure(&mut self, core: &mut $core, id: f64, args: Args) -> Result<()> {
                self.crowd.configure(&mut core.$map, id, &read_args(args)?)
            }

            pub fn teleport(&mut self, core: &mut $core, id: f64, args: Args) -> Result<()> {
                self.crowd.teleport(&mut core.$map, id, read_args(args)?)
            }

            #[wasm_bindgen(js_name = setTarget)]
            pub fn set_target(&mut self, args: Args) -> Result<()> {
                let (ids, target): (Vec<_>, _) = read_args(args)?;
                self.crowd.set_target::<$ground>(&ids, target)
            }

            #[wasm_bindgen(js_name = setVelocity)]
            pub fn set_velocity(&mut self, id: f64, args: Args) -> Result<()> {
                self.crowd.set_velocity(id, read_args(args)?)
            }

            pub fn stop(&mut self, id: f64) -> Result<()> {
                self.crowd.stop(id)
            }

            #[wasm_bindgen(js_name = finishLink)]
            pub fn finish_link(&mut self, core: &mut $core, id: f64) -> Result<()> {
                self.crowd.finish_link(&mut core.$map, id)
            }

            /// Gives the events.
            pub fn update(&mut self, core: &mut $core, seconds: f64) -> Result<Address> {
                // Time must not pass in a call that is then refused for want of room for its result.
                $crate::wasm::codec::reserve_result(1 + 2 * self.crowd.max_events())?;
                let events = self.crowd.update(&mut core.$map, seconds)?;
                $crate::wasm::crowd::write_rows(
                    events.iter().map(|event| [event.id.into(), f64::from(event.kind as u8)]),
                )
            }

            pub fn positions(&self) -> Result<Address> {
                $crate::wasm::crowd::write_rows(self.crowd.positions())
            }

            pub fn velocities(&self) -> Result<Address> {
                $crate::wasm::crowd::write_rows(self.crowd.velocities())
            }

            pub fn count(&self) -> usize {
                self.crowd.count()
            }

            pub fn agent(&mut self, id: f64) -> Result<Address> {
                write_result(&self.crowd.agent(id)?)
            }

            #[wasm_bindgen(js_name = toBytes)]
            pub fn to_bytes(&self, core: &mut $core) -> Result<Address> {
                write_result(&TypedArray(self.crowd.to_bytes(Some(&mut core.$map))?))
            }

            /// Gives its bytes and its generation, without touching its map.
            pub fn evict(&mut self) -> Result<Address> {
                let bytes = self.crowd.to_bytes::<$ground>(None)?;
                write_result(&(TypedArray(bytes), *self.crowd.generation()))
            }

            #[wasm_bindgen(js_name = takeOver)]
            pub fn take_over(&mut self, generation: f64) {
                *self.crowd.generation() = generation;
            }

            #[wasm_bindgen(js_name = heapBytes)]
            pub fn heap_bytes(&self) -> usize {
                self.crowd.heap_bytes()
            }
        }
    };
}
pub(crate) use crowd;
