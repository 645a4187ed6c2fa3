//! What an agent makes of its neighbours: how much each counts as an obstacle, which way to bear, whether it
//! has come as far as they let it, and whom to tell to make way. `avoidance` then picks the velocity.
//!
//! One that meets a stream head-on bears right, and those behind it do as it does. So two crowds slide past
//! each other, and many that meet at a point go round it.

use super::agent::Agent;
use super::avoidance::{Choice, HORIZON, Obstacle, WALL_HORIZON};
use super::ground::Ground;
use super::right_of_way::{PATIENCE, Role};
use super::step::{Step, Workspace};
use super::vector::Vector;
use crate::base::bits::ones;

/// Agents try to keep this much more than their radii apart.
const PERSONAL_SPACE: f64 = 1.05;

/// What a collision counts for, with a mover that will make way, one that comes from behind and has to look
/// out itself, one that goes the same way, and one at rest. With anybody else it counts for 1.
const WEIGHT_OF_YIELDER: f32 = 0.1;
const WEIGHT_OF_FOLLOWER: f32 = 0.16;
const WEIGHT_OF_COMPANION: f32 = 0.3;
const WEIGHT_OF_BYSTANDER: f32 = 0.4;

/// One who would be hit within so many seconds is told to make way.
const WARNING: f64 = 0.5;

/// How far an agent bears right at most, as a slope; what share of that it copies from one ahead; and how
/// quickly it takes it up, by the second.
const MAX_VEER: f64 = 0.9;
const COPIED_VEER: f64 = 0.86;
const VEER_RATE: f64 = 4.5;

/// Round its own pack an agent keeps close, so its detour is small.
const PACK_DETOUR: f64 = 0.4;

/// What an agent's neighbours come to.
#[derive(Default)]
struct Surroundings {
    /// A bit for each that it may tell to make way.
    yielders: u64,
    is_threatened: bool,
    has_oncoming: bool,
    is_at_pack: bool,
    veer: f64,
    /// Which side those are on that stand in its way and will not move.
    barrier: Option<f64>,
}

impl<G: Ground> Step<'_, G> {
    /// The velocity to head for in place of the wish, if that will not do. The body's walls are then known.
    pub fn steer(&mut self, index: usize, count: usize) -> Option<Vector> {
        let (me, seconds) =
            (&self.work.bodies[index], self.seconds * f64::from(self.steps_per_choice()));
        let (mut wish, speed) = (me.wish.velocity, me.wish.velocity.length());
        // What lies beyond the end of its way is no threat.
        let horizon =
            if me.is_yielding { WARNING } else { (me.wish.remaining / speed + 0.2).min(HORIZON) };
        let around = self.survey(index, count, horizon)?;

        let Workspace { bodies, motions, decisions, neighbours, obstacles, .. } = &mut *self.work;
        let me = &bodies[index];
        let Agent { headway, settings, place, .. } = self.agents[me.id as usize].as_mut()?;
        headway.at_pack += if around.is_at_pack { seconds } else { 0.0 };
        if speed == 0.0 {
            return None;
        }
        let slowness = (1.2 - me.velocity.dot(wish) / (speed * speed)).clamp(0.0, 1.0);
        let veer = me.veer + (around.veer * slowness - me.veer) * (VEER_RATE * seconds).min(1.0);
        headway.veer = if veer > 1e-3 { veer } else { 0.0 };
        if !around.is_threatened && headway.detour == 0.0 && me.delay <= PATIENCE {
            return None;
        }
        let is_slow = me.velocity.squared() < (0.35 * speed).powi(2);
        headway.detour = match around.is_at_pack {
            true => next_detour(headway.detour, around.barrier, is_slow, 2.0 * seconds)
                .clamp(-PACK_DETOUR, PACK_DETOUR),
            false => {
                next_detour(headway.detour, around.barrier, is_slow && me.delay > PATIENCE, seconds)
            }
        };
        if !me.is_yielding {
            let aside = 1.5 * headway.detour
                + if headway.detour == 0.0 { MAX_VEER * headway.veer } else { 0.0 };
            wish = (wish * (1.0 - 2.0 * headway.detour.abs()) + wish.left() * aside).unit() * speed;
        }

        let walls = &mut motions[index].walls;
        *walls =
            self.ground.walls_near(&settings.walker, place, me.radius.max(speed * WALL_HORIZON));
        let chosen = Choice {
            wish,
            velocity: me.velocity,
            max_speed: settings.max_speed,
            horizon,
            keeps_right: around.has_oncoming,
            obstacles: &obstacles[..count],
            walls,
        }
        .best();

        for place in ones(around.yielders).map(|place| place as usize) {
            let other = &bodies[neighbours[place].1 as usize];
            let obstacle = Obstacle { velocity: [0.0; 2], ..obstacles[place] };
            let is_in_the_way = match other.role {
                Role::Moving => {
                    me.presses(other)
                        && (obstacle.is_hit(me.heading().unit() * speed, WARNING / 2.0)
                            || me.is_wedged_with(other)
                                && (me.opposes(other)
                                    || obstacle.is_hit(me.wish.velocity, WARNING / 2.0)))
                }
                _ => obstacle.is_hit(chosen, WARNING),
            };
            if let Some(agent) = self.agents[other.id as usize].as_mut().filter(|_| is_in_the_way) {
                decisions[index].is_pressing |= other.role == Role::Moving;
                agent.make_way(me.demand(other, agent.settings.max_speed), me.role);
            }
        }
        Some(chosen)
    }

    /// Also notes in the body's decision whether they end its way, or keep it from a link.
    #[inline(always)]
    fn survey(&mut self, index: usize, count: usize, horizon: f64) -> Option<Surroundings> {
        let Workspace { bodies, packs, decisions, neighbours, obstacles, .. } = &mut *self.work;
        let (me, decision) = (&bodies[index], &mut decisions[index]);
        let (agent, wish) = (self.agents[me.id as usize].as_ref()?, me.wish.velocity);
        let mut around = Surroundings::default();
        for (place, &(_, other)) in neighbours[..count].iter().enumerate() {
            let other = &bodies[other as usize];
            let (offset, reach) = (other.position - me.position, me.radius + other.radius);
            let (is_touching, is_near_end) = (me.touches(other), me.wish.remaining < 2.5 * reach);
            let mut is_of_pack = me.is_chasing
                && (other.position - Vector::of(agent.goal)).squared() < reach * reach;
            if other.is_settled | is_near_end | me.wish.is_at_link {
                let theirs = self.agents[other.id as usize].as_ref()?;
                let is_packmate = other.is_settled && agent.is_bound_for_pack_of(theirs);
                is_of_pack |= is_packmate;
                around.is_at_pack |= is_packmate && is_touching;
                decision.is_done |= is_touching
                    && (is_packmate && packs.admits(agent, me.wish.remaining, self.agents)
                        || is_near_end && agent.is_kept_out_by(theirs));
                decision.is_blocked |= me.wish.is_at_link && agent.would_land_on(theirs);
            }

            let (is_opposed, is_ahead) = (me.opposes(other), offset.dot(wish) > 0.0);
            if is_ahead && other.role == Role::Moving {
                let veer = if is_opposed && me.meets_head_on(other) {
                    1.0
                } else {
                    COPIED_VEER * other.veer
                };
                around.veer = if veer > around.veer { veer } else { around.veer };
            }
            let weight = if me.has_right_of_way(other) {
                around.yielders |= u64::from(!is_of_pack) << place;
                if other.role == Role::Moving { WEIGHT_OF_YIELDER } else { WEIGHT_OF_BYSTANDER }
            } else if !is_opposed && !is_touching && !is_ahead {
                WEIGHT_OF_FOLLOWER
            } else if !is_opposed && other.role == Role::Moving {
                WEIGHT_OF_COMPANION
            } else {
                1.0
            };
            let narrow = |vector: Vector| [vector.x as f32, vector.z as f32];
            let obstacle = Obstacle {
                offset: narrow(offset),
                velocity: narrow(other.velocity),
                reach: (PERSONAL_SPACE * reach) as f32,
                weight,
            };
            obstacles[place] = obstacle;
            if obstacle.is_hit(wish, horizon) {
                around.is_threatened = true;
                around.has_oncoming |= is_opposed;
                if (other.role == Role::Fixed || is_of_pack)
                    && offset.squared() < 4.0 * reach * reach
                {
                    *around.barrier.get_or_insert(0.0) += wish.cross(offset);
                }
            }
        }
        Some(around)
    }
}

/// An agent that is held up by those who will not move turns farther aside, keeps to that side while they are
/// in its way, and tries the other if it has turned all it can. `barrier` says which side they are on.
fn next_detour(detour: f64, barrier: Option<f64>, is_held_up: bool, seconds: f64) -> f64 {
    match barrier {
        None if detour.abs() <= 2.0 * seconds => 0.0,
        None => detour - 2.0 * seconds.copysign(detour),
        Some(_) if !is_held_up => detour,
        Some(side) if detour == 0.0 => seconds.copysign(-side),
        Some(_) if detour.abs() >= 1.0 => (0.3f64).copysign(-detour),
        Some(_) => detour + seconds.copysign(detour),
    }
}
