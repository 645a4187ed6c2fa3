//! A crowd's binary save: a list of floats, whose order `docs/reference/saves.md` leaves to this file.
//!
//! One function for each record both writes and reads it, so the two cannot drift apart.

use super::agent::{Agent, Claim, Crossing, Headway, Yielding};
use super::ground::{Ground, LinkUse, Place, Walker};
use super::options::Settings;
use super::planning::SHARED_ROUTES;
use super::roster::{Crowd, MAX_AGENTS};
use super::route::{Route, Waypoint};
use super::vector::Vector;
use crate::base::check::{self, AREAS};
use crate::base::error::{Result, error};
use crate::base::filter::Filter;
use crate::base::memory::{self, Growable, OutOfMemory};
use crate::base::save::{Format, Reader, Writer, damaged};
use crate::geometry::{MAX_COORDINATE, Point};
use std::cmp::Reverse;
use std::rc::Rc;
use strum::VariantArray;

const FORMAT: Format = Format { magic: *b"WFCR", version: 1, name: "Wayfinder crowd" };

/// Takes each field of a record as it is, and gives it back as it is to be.
enum Transfer<'a> {
    Out(Vec<f64>),
    In(Reader<'a>),
}

impl Transfer<'_> {
    #[inline(never)]
    fn number(&mut self, value: &mut f64) -> Result<()> {
        match self {
            Self::Out(numbers) => numbers.try_push(*value)?,
            Self::In(reader) => *value = reader.float()?,
        }
        // That is the most that a route can add up to.
        if value.abs() <= 1e10 * MAX_COORDINATE {
            Ok(())
        } else {
            Err(damaged("a number is out of range"))
        }
    }

    #[inline(never)]
    fn numbers(&mut self, values: &mut [&mut f64]) -> Result<()> {
        values.iter_mut().try_for_each(|value| self.number(value))
    }

    #[inline(never)]
    fn below(&mut self, value: usize, bound: f64) -> Result<usize> {
        let mut number = value as f64;
        self.number(&mut number)?;
        let index = check::integer("", number, 0.0, bound - 1.0);
        Ok(index.map_err(|_| damaged("a count or an index is out of range"))? as usize)
    }

    fn word(&mut self, value: u32) -> Result<u32> {
        Ok(self.below(value as usize, f64::from(u32::MAX) + 1.0)? as u32)
    }

    fn flag(&mut self, value: bool) -> Result<bool> {
        Ok(self.below(value.into(), 2.0)? == 1)
    }

    fn variant<T: VariantArray + Copy + PartialEq>(&mut self, value: &mut T) -> Result<()> {
        let index = T::VARIANTS.iter().position(|variant| variant == value).unwrap_or(0);
        *value = T::VARIANTS[self.below(index, T::VARIANTS.len() as f64)?];
        Ok(())
    }

    fn option<T: Default>(
        &mut self,
        value: &mut Option<T>,
        each: fn(&mut Self, &mut T) -> Result<()>,
    ) -> Result<()> {
        if self.flag(value.is_some())? { each(self, value.get_or_insert_default()) } else { Ok(()) }
    }

    #[inline(never)]
    fn point(&mut self, Point { x, y, z }: &mut Point) -> Result<()> {
        self.numbers(&mut [x, y, z])
    }

    fn link(&mut self, LinkUse { id, kind }: &mut LinkUse) -> Result<()> {
        self.numbers(&mut [id, kind])
    }

    /// A filter that equals the one before is left out, and shares it.
    fn walker<G: Ground>(&mut self, walker: &mut Walker, before: &mut Rc<Filter>) -> Result<()> {
        self.number(&mut walker.radius)?;
        if self.flag(walker.filter != *before)? {
            let mut filter = Filter::clone(&walker.filter);
            for set in [&mut filter.excluded, &mut filter.link_kinds] {
                *set = u64::from(self.word(*set as u32)?)
                    | u64::from(self.word((*set >> 32) as u32)?) << 32;
            }
            filter.has_one_cost = self.flag(filter.has_one_cost)?;
            for cost in &mut filter.area_costs[..if filter.has_one_cost { 0 } else { AREAS }] {
                self.number(cost)?;
                check::number("A cost in filter.costs", *cost, G::AREA_COSTS[0], G::AREA_COSTS[1])?;
            }
            *before = Rc::new(filter);
        }
        walker.filter = before.clone();
        Ok(())
    }

    /// The route is `None` when it is to be read.
    fn route<G: Ground>(
        &mut self,
        route: Option<&Route>,
        filter: &mut Rc<Filter>,
    ) -> Result<Route> {
        let mut walker = route.map_or_else(
            || Walker { radius: 0.0, filter: Rc::new(Filter::OPEN) },
            |route| route.walker.clone(),
        );
        self.walker::<G>(&mut walker, filter)?;
        let (mut target, is_partial, last_broken, known) = route
            .map_or(Default::default(), |route| {
                (route.target, route.is_partial, route.last_broken.get(), &route.waypoints[..])
            });
        self.point(&mut target)?;
        let (is_partial, last_broken) = (self.flag(is_partial)?, self.word(last_broken)?);
        let mut waypoints = Vec::new();
        for index in 0..self.word(known.len() as u32)? as usize {
            let mut waypoint: Waypoint = known.get(index).copied().unwrap_or_default();
            self.point(&mut waypoint.point)?;
            self.number(&mut waypoint.cost)?;
            self.option(&mut waypoint.link, Self::link)?;
            waypoints.try_push(waypoint)?;
        }
        if waypoints.len() < 2 || last_broken as usize >= waypoints.len() {
            return Err(damaged("a route is too short"));
        }
        let route = Route::of(walker, target, waypoints, is_partial);
        route.last_broken.set(last_broken);
        Ok(route)
    }

    /// All but its route.
    fn agent<G: Ground>(&mut self, agent: &mut Agent, filter: &mut Rc<Filter>) -> Result<()> {
        let Agent { settings, place, velocity, steering, headway, yielding, .. } = agent;
        self.walker::<G>(&mut settings.walker, filter)?;
        let Settings { height, max_speed, max_acceleration, priority, .. } = settings;
        let Headway { delay, best, since, at_pack, detour, veer } = headway;
        let Yielding { velocity: aside, claim: Claim { priority: claimed, rank, strength }, time } =
            yielding;
        self.numbers(&mut [height, max_speed, max_acceleration, priority, &mut place.polygon])?;
        self.numbers(&mut [
            delay, best, since, at_pack, detour, veer, claimed, rank, strength, time,
        ])?;
        self.numbers(&mut [&mut agent.shortfall, &mut agent.range])?;
        for Vector { x, z } in [velocity, steering, aside] {
            self.numbers(&mut [x, z])?;
        }
        for point in [&mut place.point, &mut agent.goal, &mut agent.settled_for] {
            self.point(point)?;
        }
        for flag in [
            &mut settings.is_pushable,
            &mut agent.is_stranded,
            &mut agent.is_awake,
            &mut agent.is_in_group,
            &mut agent.is_chasing,
            &mut agent.is_direct,
            &mut agent.is_rejoining,
            &mut agent.must_look,
            &mut agent.wants_plan,
            &mut agent.is_displaced,
        ] {
            *flag = self.flag(*flag)?;
        }
        self.variant(&mut settings.links)?;
        self.variant(&mut agent.state)?;
        self.variant(&mut agent.task)?;
        agent.returns = self.word(agent.returns)?;
        (agent.next, place.triangle) = (self.word(agent.next)?, self.word(place.triangle)?);
        self.option(&mut agent.swerve, |transfer, Vector { x, z }| transfer.numbers(&mut [x, z]))?;
        self.option(&mut settings.stop_within, Self::number)?;
        self.option(&mut agent.target, Self::point)?;
        self.option(&mut agent.crossing, |transfer, Crossing { link, from, to }| {
            transfer.link(link)?;
            transfer.point(from)?;
            transfer.point(to)
        })
    }
}

impl Crowd {
    /// With its map, the save notes whether the crowd has yet to catch up with that.
    pub fn to_bytes<G: Ground>(&self, ground: Option<&mut G>) -> Result<Vec<u8>> {
        let (planner, mut out) = (&self.planner, Transfer::Out(Vec::new()));
        let now = ground.map(G::ready).transpose()?;
        let is_behind = now.is_some_and(|now| now.generation != planner.stamp.generation);
        out.word(G::KIND)?;
        out.number(&mut if is_behind { -1.0 } else { planner.stamp.revision })?;
        for word in [planner.max_plans.unwrap_or(0), planner.next_to_plan, self.tick] {
            out.word(word)?;
        }

        // A route stands where it is first used, and is then known by its number, from 1.
        let (pass, mut count) = (planner.next_pass(), 0);
        let mut put_route = |out: &mut Transfer,
                             route: Option<&Rc<Route>>,
                             filter: &mut Rc<Filter>|
         -> Result<()> {
            let Some(route) = route else { return out.word(0).map(drop) };
            if route.mark.get().0 == pass {
                return out.word(route.mark.get().1).map(drop);
            }
            count += 1;
            route.mark.set((pass, out.word(count)?));
            out.route::<G>(Some(route), filter).map(drop)
        };
        let filter = &mut Rc::new(Filter::OPEN);
        out.word(planner.shared_routes.len() as u32)?;
        planner
            .shared_routes
            .iter()
            .try_for_each(|route| put_route(&mut out, Some(route), filter))?;
        out.word(self.agents.len() as u32)?;
        for agent in &self.agents {
            out.flag(agent.is_some())?;
            if let Some(agent) = agent {
                out.agent::<G>(&mut agent.clone(), filter)?;
                put_route(&mut out, agent.route.as_ref(), filter)?;
            }
        }

        let Transfer::Out(numbers) = out else { return Err(OutOfMemory.into()) };
        let mut writer = Writer::new(&FORMAT, size_of_val(&numbers[..]))?;
        numbers.into_iter().for_each(|number| writer.float(number));
        Ok(writer.finish())
    }

    /// Fills an empty crowd. If the map is not at the revision that it was saved at, the next update takes
    /// that for an edit of everything.
    pub(super) fn load<G: Ground>(&mut self, ground: &G, bytes: &[u8]) -> Result<()> {
        let mut input = Transfer::In(Reader::open(&FORMAT, bytes)?);
        if input.word(0)? != G::KIND {
            return Err(error!(
                IncompatibleSnapshot,
                "This crowd was saved on another kind of map."
            ));
        }
        let (planner, mut revision) = (&mut self.planner, 0.0);
        input.number(&mut revision)?;
        if revision != planner.stamp.revision {
            (planner.stamp.revision, planner.stamp.generation) = (revision, -1.0);
        }
        // No copy of a map has this, so the next update finds each agent's place again.
        planner.stamp.instance = u64::MAX;
        planner.max_plans = Some(input.word(0)?).filter(|&plans| plans > 0);
        (planner.next_to_plan, self.tick) = (input.word(0)?, input.word(0)?);

        let mut routes: Vec<Rc<Route>> = Vec::new();
        let mut take_route = |input: &mut Transfer, filter: &mut Rc<Filter>| -> Result<_> {
            let number = input.below(0, routes.len() as f64 + 2.0)?;
            if number > routes.len() {
                let route = input.route::<G>(None, filter)?;
                Settings { walker: route.walker.clone(), ..Settings::usual(filter.clone()) }
                    .check(ground)?;
                routes.try_push(Rc::new(route))?;
            }
            Ok(number.checked_sub(1).map(|index| routes[index].clone()))
        };
        let open = Rc::new(Filter::OPEN);
        let filter = &mut open.clone();
        planner.shared_routes = memory::with_capacity(SHARED_ROUTES)?;
        for _ in 0..input.below(0, SHARED_ROUTES as f64 + 1.0)? {
            planner.shared_routes.extend(take_route(&mut input, filter)?);
        }
        for _ in 0..input.below(0, MAX_AGENTS as f64 + 1.0)? {
            let mut slot = input
                .flag(false)?
                .then(|| Agent::new(Settings::usual(open.clone()), Place::default()));
            if let Some(agent) = &mut slot {
                input.agent::<G>(agent, filter)?;
                agent.settings.check(ground)?;
                agent.route = take_route(&mut input, filter)?;
                if agent
                    .route
                    .as_ref()
                    .is_some_and(|route| agent.next as usize >= route.waypoints.len())
                {
                    return Err(damaged("an agent is past the end of its route"));
                }
            }
            self.agents.try_push(slot)?;
        }
        self.free_ids.try_reserve(self.agents.len()).map_err(|_| OutOfMemory)?;
        let free = (0..).zip(&self.agents).filter(|(_, agent)| agent.is_none());
        free.for_each(|(id, _)| self.free_ids.push(Reverse(id)));
        match input {
            Transfer::In(reader) => reader.finish(),
            Transfer::Out(_) => Ok(()),
        }
    }
}
