//! Pushes overlapping agents apart, by position-based dynamics (Müller and others, "Position Based
//! Dynamics", 2007): Gauss–Seidel passes over the pairs that may touch.
//!
//! Invariant: no pass moves an agent past the walls that it knows of, or moves one that holds its ground
//! for the sake of one that does not.

use super::ground::Walls;
use super::vector::Vector;
use crate::base::random::scramble;

/// An overlap is pushed back to this share of the two radii.
const SLOP: f64 = 0.015;
/// Between two at rest it has to be this deep first, or a pack would creep for long before it stood still.
const RESTING_SLOP: f64 = 0.025;
/// Passes go on while any overlap is deeper than this.
const TOLERANCE: f64 = 0.04;
const MAX_PASSES: usize = 16;

/// An agent's motion in one step.
#[derive(Clone, Copy, Default)]
pub struct Motion {
    pub start: Vector,
    pub offset: Vector,
    pub walls: Walls,
    /// Whether a contact has moved it.
    pub is_pushed: bool,
}

impl Motion {
    #[inline(always)]
    pub fn keep_off_walls(&mut self) {
        for wall in self.walls.as_slice() {
            let excess = -wall.gap - self.offset.dot(wall.normal);
            if excess > 0.0 {
                self.offset += wall.normal * excess;
            }
        }
    }
}

#[derive(Clone, Copy)]
pub struct Contact {
    pub pair: [u32; 2],
    /// The sum of their radii.
    pub reach: f64,
    /// How much of a push moves the first. Only 0 and 1 hold after the first pass, since one that is
    /// pinned to a wall cannot take its share.
    pub share: f64,
    pub is_resting: bool,
    pub has_touched: bool,
}

pub fn resolve(contacts: &mut [Contact], motions: &mut [Motion]) {
    for pass in 0..MAX_PASSES {
        let mut is_settled = true;
        for contact in contacts.iter_mut() {
            let [one, other] = contact.pair.map(|index| index as usize);
            let apart = motions[other].start - motions[one].start
                + (motions[other].offset - motions[one].offset);
            let wanted = contact.reach * (1.0 - SLOP);
            let least =
                if contact.is_resting { contact.reach * (1.0 - RESTING_SLOP) } else { wanted };
            if apart.squared() >= least * least {
                continue;
            }
            let distance = apart.length();
            let normal = if distance > 1e-6 * wanted {
                apart * (1.0 / distance)
            } else {
                any_direction(contact.pair)
            };
            let push = normal * (wanted - distance);
            let share = if pass == 0 || contact.share == 0.0 || contact.share == 1.0 {
                contact.share
            } else {
                0.5
            };
            for (index, part) in [(one, -share), (other, 1.0 - share)] {
                let motion = &mut motions[index];
                motion.offset += push * part;
                motion.is_pushed |= part != 0.0;
                motion.keep_off_walls();
            }
            contact.has_touched = true;
            is_settled &= distance > contact.reach * (1.0 - TOLERANCE) && pass > 0;
        }
        if is_settled {
            break;
        }
    }
}

/// For two on one spot. It differs from pair to pair, so that many spread out, and do not form a line.
fn any_direction([one, other]: [u32; 2]) -> Vector {
    let bits = scramble(u64::from(one) << 32 | u64::from(other));
    Vector { x: f64::from(bits as i16) + 0.5, z: f64::from((bits >> 16) as i16) + 0.5 }.unit()
}
