//! Collision avoidance, by sampling velocity obstacles (van den Berg, Lin and Manocha, "Reciprocal Velocity
//! Obstacles for Real-Time Multi-Agent Navigation", 2008). Each of a fan of velocities is scored by how far
//! it is from the wish, and by how soon and how hard it would hit each neighbour. A graze counts for almost
//! nothing, so the score has no jumps that an agent could dither over.
//!
//! ORCA would give one half-plane for each neighbour. Scores can also say that a neighbour will make way, and
//! that passing on the right is better, and they still pick something when nothing is safe.
//!
//! Invariant: the result is no faster than the top speed, and leads through no wall.

use super::ground::Walls;
use super::vector::Vector;
use wide::f32x4;

/// Collisions that are more seconds away than this do not count.
pub const HORIZON: f64 = 1.3;
/// A wall may be reached no sooner than this.
pub const WALL_HORIZON: f64 = 0.2;

const COLLISION_WEIGHT: f32 = 0.45;
/// Keeps the score of a collision at hand finite. In seconds.
const SOFTENING: f32 = 0.33;
const CHANGE_WEIGHT: f32 = 0.25;
const SIDE_WEIGHT: f32 = 0.15;

/// The fan, along the wish and to its side, as shares of its speed. With Y up, what `geometry` calls left is a
/// walker's right hand.
const AHEAD: [[f32; 4]; 5] = [
    [1.0, 0.978, 0.978, 0.65],
    [0.899, 0.899, 0.707, 0.707],
    [0.58, 0.58, 0.34, 0.34],
    [0.3, 0.0, 0.0, 0.0],
    [0.2, 0.2, -0.3, -0.3],
];
const ASIDE: [[f32; 4]; 5] = [
    [0.0, 0.208, -0.208, 0.0],
    [0.438, -0.438, 0.707, -0.707],
    [0.3, -0.3, 0.55, -0.55],
    [0.0, 0.0, 0.5, -0.5],
    [0.22, -0.22, 0.3, -0.3],
];

/// A neighbour, as the agent sees it.
#[derive(Clone, Copy, Default)]
pub struct Obstacle {
    pub offset: [f32; 2],
    pub velocity: [f32; 2],
    /// The distance between the centres at which they touch.
    pub reach: f32,
    pub weight: f32,
}

impl Obstacle {
    /// Whether a velocity would touch it within some seconds.
    pub fn is_hit(&self, velocity: Vector, seconds: f64) -> bool {
        let [x, z] = self.offset;
        let (across, along) =
            (velocity.x as f32 - self.velocity[0], velocity.z as f32 - self.velocity[1]);
        let (closing, squared) = (across * x + along * z, across * across + along * along);
        let t = if closing < seconds as f32 * squared { closing / squared } else { seconds as f32 };
        let (x, z) = (x - across * t, z - along * t);
        closing > 0.0 && x * x + z * z < self.reach * self.reach
    }
}

pub struct Choice<'a> {
    pub wish: Vector,
    pub velocity: Vector,
    pub max_speed: f64,
    pub horizon: f64,
    /// Whether anybody is coming the other way.
    pub keeps_right: bool,
    pub obstacles: &'a [Obstacle],
    pub walls: &'a Walls,
}

type Lanes = [f32x4; 2];

fn splat(vector: Vector) -> Lanes {
    [vector.x, vector.z].map(|part| f32x4::splat(part as f32))
}

impl Choice<'_> {
    /// The wish must not be zero.
    pub fn best(&self) -> Vector {
        let ([x, z], [right_x, right_z]) = (splat(self.wish), splat(self.wish.left()));
        let mut best = (f32::INFINITY, Vector::ZERO);
        for (ahead, aside) in AHEAD.iter().zip(&ASIDE) {
            let (ahead, aside) = (f32x4::from_array(*ahead), f32x4::from_array(*aside));
            self.try_four([x * ahead + right_x * aside, z * ahead + right_z * aside], &mut best);
        }
        // Then around the best so far, and what the agent is doing now.
        let step = self.wish * 0.1;
        let near = [best.1 + step.left(), best.1 - step.left(), best.1 * 0.8, self.velocity];
        let near = near.map(|velocity| velocity.limited_to(self.wish.length()));
        self.try_four(
            [near.map(|near| near.x as f32), near.map(|near| near.z as f32)].map(f32x4::from_array),
            &mut best,
        );
        best.1.limited_to(self.max_speed)
    }

    #[inline(never)]
    fn try_four(&self, [mut x, mut z]: Lanes, best: &mut (f32, Vector)) {
        let zero = f32x4::ZERO;
        let positive = |value: f32x4| value & value.simd_gt(zero);
        for wall in self.walls.as_slice() {
            let [normal_x, normal_z] = splat(wall.normal);
            let excess = positive(
                f32x4::splat((-wall.gap / WALL_HORIZON) as f32) - (x * normal_x + z * normal_z),
            );
            (x, z) = (x + normal_x * excess, z + normal_z * excess);
        }
        let horizon = f32x4::splat(self.horizon as f32);
        let mut collisions = zero;
        for obstacle in self.obstacles {
            let [offset_x, offset_z] = obstacle.offset;
            let (across, along) =
                (x - f32x4::splat(obstacle.velocity[0]), z - f32x4::splat(obstacle.velocity[1]));
            let closing = across * f32x4::splat(offset_x) + along * f32x4::splat(offset_z);
            let clearance =
                offset_x * offset_x + offset_z * offset_z - obstacle.reach * obstacle.reach;
            let clearance = f32x4::splat(if clearance > 0.0 { clearance } else { 0.0 });
            // This is the speed along the normal at the moment of contact, times the reach.
            let impact =
                positive(closing * closing - (across * across + along * along) * clearance).sqrt();
            // The time until then is clearance / rate.
            let rate = closing + impact;
            let urgency =
                positive(horizon * rate - clearance) / (clearance + f32x4::splat(SOFTENING) * rate);
            let score = impact * urgency * f32x4::splat(obstacle.weight / obstacle.reach);
            collisions += score & closing.simd_gt(zero);
        }
        let squared_distance = |[other_x, other_z]: Lanes| {
            (x - other_x) * (x - other_x) + (z - other_z) * (z - other_z)
        };
        let [right_x, right_z] = splat(self.wish.left());
        let side = f32x4::splat(if self.keeps_right { SIDE_WEIGHT } else { 0.0 })
            * (x * right_x + z * right_z);
        let scale = COLLISION_WEIGHT * (self.wish.length() / self.horizon) as f32;
        let scores = squared_distance(splat(self.wish))
            + f32x4::splat(CHANGE_WEIGHT) * squared_distance(splat(self.velocity))
            - side
            + collisions * f32x4::splat(scale);
        for (lane, score) in scores.to_array().into_iter().enumerate() {
            if score < best.0 {
                *best =
                    (score, Vector { x: x.as_array()[lane].into(), z: z.as_array()[lane].into() });
            }
        }
    }
}
