//! One step of a crowd, from top to bottom: wish, look around and choose a velocity, push apart, move.
//!
//! Invariant: each agent chooses from the others as they were when the step began. One that is asleep is only
//! looked at, until another touches it or tells it to make way.

use super::agent::Agent;
use super::arrival::Packs;
use super::avoidance::{HORIZON, Obstacle};
use super::contacts::{self, Contact, Motion};
use super::following::Wish;
use super::ground::Ground;
use super::neighbours::{ActiveCells, Entry, Found, SpatialHash};
use super::options::CrowdEvent;
use super::right_of_way::{Body, Role};
use super::vector::Vector;
use crate::base::memory::{AllocResult, Growable};
use std::hint::black_box;

/// An agent looks along its way in one step out of so many.
const STEPS_PER_LOOK: u32 = 8;

/// It chooses how to avoid others about this often, and eases into its choice over so many seconds.
const CHOICE_SECONDS: f64 = 0.105;
const EASING_SECONDS: f64 = 0.08;

/// More agents than this do not fit in the processor's cache, and are fetched a batch at a time.
const CACHED_AGENTS: usize = 10_000;
const BATCH: usize = 32;

/// The side of a spatial hash's cells, in mean radii.
const CELL_RADII: f64 = 5.0;

/// An agent narrows or widens its range until it sees about this many, and heeds no more than the most.
const USUAL_NEIGHBOURS: usize = 8;
pub const MAX_NEIGHBOURS: usize = 14;

/// How many contacts there is room for, for each agent, and how many one may list.
const USUAL_CONTACTS: usize = 8;
const MAX_CONTACTS: usize = 24;

/// What a body has settled on before the contacts.
#[derive(Clone, Copy, Default)]
pub struct Decision {
    pub velocity: Vector,
    /// Others leave it no nearer place to stop.
    pub is_done: bool,
    /// Others keep it from setting out on a link.
    pub is_blocked: bool,
    /// It has told a traveller to make way.
    pub is_pressing: bool,
}

/// Scratch. Nothing in it lasts from one step to the next.
#[derive(Default)]
pub struct Workspace {
    pub bodies: Vec<Body>,
    pub motions: Vec<Motion>,
    pub decisions: Vec<Decision>,
    contacts: Vec<Contact>,
    entries: Vec<Entry>,
    /// Of the agents of a usual size, and of the few that are far larger.
    hashes: [SpatialHash; 2],
    active: ActiveCells,
    found: Found,
    /// Of the body that is deciding: how near each is, and its index; and each as an obstacle.
    pub neighbours: [(f64, u32); MAX_NEIGHBOURS],
    pub obstacles: [Obstacle; MAX_NEIGHBOURS],
    pub packs: Packs,
}

impl Workspace {
    /// Takes all the memory that steps need, so that none can fail halfway.
    pub fn reserve(&mut self, count: usize) -> AllocResult {
        fn room<T>(list: &mut Vec<T>, count: usize) -> AllocResult {
            list.clear();
            list.make_room(count)
        }
        room(&mut self.bodies, count)?;
        room(&mut self.motions, count)?;
        room(&mut self.decisions, count)?;
        room(&mut self.contacts, USUAL_CONTACTS * count + MAX_CONTACTS)?;
        room(&mut self.entries, count)?;
        self.hashes.iter_mut().try_for_each(|hash| hash.reserve(count))?;
        self.packs.reserve(count)
    }

    pub fn heap_bytes(&self) -> usize {
        let lists =
            self.bodies.heap_bytes() + self.motions.heap_bytes() + self.decisions.heap_bytes();
        let hashes: usize = self.hashes.iter().map(SpatialHash::heap_bytes).sum();
        lists
            + hashes
            + self.contacts.heap_bytes()
            + self.entries.heap_bytes()
            + self.packs.heap_bytes()
    }
}

pub struct Step<'a, G> {
    pub ground: &'a G,
    pub agents: &'a mut [Option<Agent>],
    pub events: &'a mut Vec<CrowdEvent>,
    pub work: &'a mut Workspace,
    pub tick: u32,
    pub seconds: f64,
}

impl<G: Ground> Step<'_, G> {
    pub fn run(&mut self) {
        self.gather_bodies();
        self.fill_hashes();
        for level in 0..2 {
            // Neighbours in turn, so that each finds the others in the processor's cache.
            for place in 0..self.work.hashes[level].entries.len() {
                if place % BATCH == 0 && self.work.bodies.len() > CACHED_AGENTS {
                    self.prefetch_bodies(&self.work.hashes[level].entries[place..]);
                }
                let index = self.work.hashes[level].entries[place].index as usize;
                if self.work.bodies[index].is_awake {
                    self.decide(index);
                }
            }
        }
        contacts::resolve(&mut self.work.contacts, &mut self.work.motions);
        self.note_displaced();
        for index in 0..self.work.bodies.len() {
            if self.work.bodies[index].is_awake || self.work.motions[index].is_pushed {
                self.advance(index);
            }
        }
    }

    /// WebAssembly has no prefetch, but the cache misses of a tight loop overlap as well.
    fn prefetch_bodies(&self, entries: &[Entry]) {
        let Workspace { bodies, motions, decisions, .. } = &*self.work;
        let each = entries.iter().take(BATCH).map(|entry| entry.index as usize).map(|index| {
            let Body { id, position, wish, veer, touch, claim, .. } = &bodies[index];
            let of_agent = self.agents[*id as usize].as_ref().map_or(0.0, |agent| {
                let flags = u8::from(agent.swerve.is_some()) + u8::from(agent.crossing.is_some());
                agent.range + agent.settings.max_speed + agent.place.point.x + f64::from(flags)
            });
            let of_body = position.x + wish.velocity.x + veer + touch + claim.rank;
            of_agent + of_body + motions[index].offset.x + decisions[index].velocity.x
        });
        black_box(each.sum::<f64>());
    }

    fn prefetch_routes(agents: &[Option<Agent>]) {
        let each = agents.iter().take(BATCH).flatten().filter_map(|agent| {
            let [aim, after] = [0, 1]
                .map(|ahead| agent.route.as_ref()?.waypoints.get(agent.next as usize + ahead));
            Some(aim?.beyond + aim?.point.x + after?.point.x)
        });
        black_box(each.sum::<f64>());
    }

    /// Says whether few are awake. If so, it marks the ground that those can see, and others need no body.
    fn mark_active_cells(&mut self) -> bool {
        let (mut awake, mut widest, mut reach) = (0, 0.0f64, 0.0f64);
        for agent in self.agents.iter().flatten() {
            if agent.radius() > widest {
                widest = agent.radius();
            }
            if agent.is_awake {
                awake += 1;
                reach = reach.max(sight(agent) + 2.0 * self.seconds * agent.settings.max_speed);
                if 4 * awake > self.agents.len() {
                    return false;
                }
            }
        }
        let awake = self.agents.iter().flatten().filter(|agent| agent.is_awake);
        self.work.active.mark(reach + widest, awake.map(|agent| Vector::of(agent.place.point)));
        true
    }

    fn gather_bodies(&mut self) {
        let is_quiet = self.mark_active_cells();
        let Workspace { bodies, motions, decisions, contacts, packs, active, .. } = &mut *self.work;
        bodies.clear();
        motions.clear();
        decisions.clear();
        contacts.clear();
        packs.forget();
        for index in 0..self.agents.len() {
            if index % BATCH == 0 && self.agents.len() > CACHED_AGENTS && !is_quiet {
                Self::prefetch_routes(&self.agents[index..]);
            }
            let (id, Some(agent)) = (index as u32, &mut self.agents[index]) else { continue };
            if is_quiet && !agent.is_awake && !active.contains(Vector::of(agent.place.point)) {
                continue;
            }
            if agent.is_in_mid_link() {
                agent.cross(self.ground, self.seconds);
                continue;
            }
            agent.is_awake &= !agent.is_stranded;
            let is_turn = id.wrapping_add(self.tick).is_multiple_of(STEPS_PER_LOOK);
            let wish = if agent.is_awake {
                agent.wish(self.ground, is_turn, self.seconds)
            } else {
                Wish::NONE
            };
            bodies.push(Body::of(id, agent, wish, self.seconds));
            agent.yielding.time = (agent.yielding.time - self.seconds).max(0.0);
            motions.push(Motion { start: Vector::of(agent.place.point), ..Motion::default() });
            decisions.push(Decision::default());
        }
    }

    fn fill_hashes(&mut self) {
        let Workspace { bodies, entries, hashes, .. } = &mut *self.work;
        let limit = 2.0 * bodies.iter().map(|body| body.radius).sum::<f64>() / bodies.len() as f64;
        for (hash, is_large) in hashes.iter_mut().zip([false, true]) {
            entries.clear();
            let mut total = 0.0;
            for (index, body) in
                (0..).zip(bodies.iter()).filter(|(_, body)| (body.radius > limit) == is_large)
            {
                entries.push(Entry { position: body.position, radius: body.radius as f32, index });
                total += body.radius;
            }
            hash.fill(CELL_RADII * total / entries.len() as f64, entries);
        }
    }

    /// Lists a body's contacts, and the neighbours that it heeds. Gives how many it saw, and whether any may touch it.
    fn look_around(&mut self, index: usize, range: f64) -> (usize, bool) {
        let Workspace { bodies, contacts, hashes, found, neighbours, .. } = &mut *self.work;
        let me = &bodies[index];
        let touch = me.touch;
        let room = USUAL_CONTACTS * bodies.len() + MAX_CONTACTS;
        // It sees farther ahead than behind.
        let lead = if range > touch { (range - touch) / 2.0 } else { 0.0 };
        let (centre, reach) = (me.position + me.wish.velocity.unit() * lead, touch + lead);
        let (mut count, mut is_touched, last_contact) =
            (0, false, (contacts.len() + MAX_CONTACTS).min(room));
        for hash in hashes.iter() {
            hash.find(centre, reach, me.id.wrapping_add(self.tick).wrapping_mul(31), found);
        }
        for &near in found.take() {
            let other = &bodies[near as usize];
            if (near as usize == index) | !me.is_on_floor_of(other) {
                continue;
            }
            let (squared, radius) = ((other.position - me.position).squared(), other.radius);
            if squared < (touch + radius) * (touch + radius) {
                is_touched = true;
                let is_listed_by_other = other.is_awake
                    && (radius, other.id) < (me.radius, me.id)
                    && squared < (other.touch + me.radius).powi(2);
                if !is_listed_by_other && contacts.len() < last_contact {
                    contacts.push(contact(me, other, [index as u32, near]));
                }
            }
            let nearness = squared - radius * radius;
            if count < MAX_NEIGHBOURS {
                neighbours[count] = (nearness, near);
            } else if let Some(farthest) =
                neighbours.iter_mut().reduce(|one, other| if other.0 > one.0 { other } else { one })
                && nearness < farthest.0
            {
                *farthest = (nearness, near);
            }
            count += 1;
        }
        (count, is_touched)
    }

    pub fn steps_per_choice(&self) -> u32 {
        (CHOICE_SECONDS / self.seconds).clamp(1.0, 8.0) as u32
    }

    fn decide(&mut self, index: usize) {
        let me = &self.work.bodies[index];
        let Some(agent) = &self.agents[me.id as usize] else { return };
        let (share, max_change) = (agent.range, agent.settings.max_acceleration * self.seconds);
        let is_going = matches!(me.role, Role::Moving | Role::Returning);
        let is_turn = me.id.wrapping_add(self.tick).is_multiple_of(self.steps_per_choice());
        let chooses = is_going && (is_turn || me.wish.is_at_link);
        let range = if chooses { share * sight(agent) } else { 0.0 };
        let (count, has_contacts) = self.look_around(index, range);
        let swerve = if chooses { self.steer(index, count.min(MAX_NEIGHBOURS)) } else { None };
        let me = &self.work.bodies[index];
        let Some(agent) = &mut self.agents[me.id as usize] else { return };
        if chooses {
            agent.swerve = swerve;
            agent.range =
                (share * if count > USUAL_NEIGHBOURS { 0.85 } else { 1.1 }).clamp(0.05, 1.0);
        }
        // Easing into a swerve keeps it from twitching between two choices.
        let chosen = agent.swerve.filter(|_| is_going).map_or(me.wish.velocity, |swerve| {
            let swerve = swerve.limited_to(me.wish.velocity.length());
            me.velocity + (swerve - me.velocity) * (self.seconds / EASING_SECONDS).min(1.0)
        });
        if agent.is_on_link() {
            let stride = Vector::between(agent.place.point, agent.next_on_link(self.seconds));
            self.work.motions[index].offset = stride;
            return;
        }
        let motion = &mut self.work.motions[index];
        if has_contacts && swerve.is_none() {
            motion.walls = self.ground.walls_near(&agent.settings.walker, &agent.place, me.radius);
        }
        let velocity = me.velocity + (chosen - me.velocity).limited_to(max_change);
        motion.offset = velocity * self.seconds;
        motion.keep_off_walls();
        self.work.decisions[index].velocity = velocity;
    }

    /// One at rest goes back to its place if it was pushed by somebody passing through.
    fn note_displaced(&mut self) {
        for contact in self.work.contacts.iter().filter(|contact| contact.has_touched) {
            let [one, other] = contact.pair.map(|index| &self.work.bodies[index as usize]);
            for (pushed, pusher) in [(one, other), (other, one)] {
                let ids = [pushed.id as usize, pusher.id as usize];
                if pushed.role == Role::Resting
                    && let Ok([Some(agent), Some(by)]) = self.agents.get_disjoint_mut(ids)
                {
                    let is_passing = pusher.role == Role::Moving
                        && !(pushed.is_settled && by.is_bound_for_pack_of(agent));
                    if is_passing {
                        agent.returns = 0;
                    }
                    agent.is_displaced |=
                        is_passing || pusher.role != Role::Moving && by.is_displaced;
                }
            }
        }
    }

    fn advance(&mut self, index: usize) {
        let (body, motion, decision) =
            (&self.work.bodies[index], &self.work.motions[index], self.work.decisions[index]);
        let Some(agent) = &mut self.agents[body.id as usize] else { return };
        let (ground, seconds) = (self.ground, self.seconds);
        if agent.is_on_link() {
            return agent.cross(ground, seconds);
        }

        // However deep an overlap is, it comes undone at a pace that the eye can follow.
        let intended = decision.velocity * seconds;
        let offset =
            intended + (motion.offset - intended).limited_to(intended.length() + 0.5 * body.radius);
        if offset != Vector::ZERO && !agent.is_stranded {
            agent.place = ground.slide(&agent.settings.walker, &agent.place, offset);
        }
        // What stopped it takes speed away, but a push gives it none.
        let correction =
            (Vector::of(agent.place.point) - body.position - intended) * (1.0 / seconds);
        let lost = -decision.velocity.dot(correction);
        agent.velocity = decision.velocity;
        if lost > 1e-9 * decision.velocity.squared() {
            agent.velocity += correction * (lost / correction.squared()).min(1.0);
        }

        let event = match body.role {
            Role::Moving | Role::Returning => agent.make_headway(ground, body, decision, seconds),
            _ => {
                // Even a push that a wall took keeps it awake, so that the next step knows of that wall.
                agent.rest(offset.length());
                None
            }
        };
        if let Some(kind) = event.filter(|_| self.events.len() < self.events.capacity()) {
            self.events.push(CrowdEvent { id: body.id, kind });
        }
    }
}

/// The farthest that an agent looks for neighbours.
fn sight(agent: &Agent) -> f64 {
    let (radius, ahead) = (agent.radius(), 1.8 * HORIZON * agent.settings.max_speed);
    3.0 * radius + if ahead < 24.0 * radius { ahead } else { 24.0 * radius }
}

fn contact(one: &Body, other: &Body, pair: [u32; 2]) -> Contact {
    let share = match (one.role == Role::Fixed, other.role == Role::Fixed) {
        (true, false) => 0.0,
        (false, true) => 1.0,
        // A chaser that shoved others would move its own target.
        _ if one.is_chasing && other.role != Role::Moving => 1.0,
        _ if other.is_chasing && one.role != Role::Moving => 0.0,
        _ => match (one.has_right_of_way(other), other.has_right_of_way(one)) {
            (true, false) => 0.15,
            (false, true) => 0.85,
            _ => other.radius / (one.radius + other.radius),
        },
    };
    let is_resting = (one.velocity == Vector::ZERO) & (other.velocity == Vector::ZERO);
    Contact { pair, reach: one.radius + other.radius, share, is_resting, has_touched: false }
}
