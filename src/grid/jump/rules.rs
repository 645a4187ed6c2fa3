//! Which ways on from a cell are worth taking, under each diagonal policy.

use crate::grid::DiagonalPolicy;

// Directions as bits, turned so that the way of arrival is the lowest.
const AHEAD: u8 = 1;
const AHEAD_RIGHT: u8 = 1 << 1;
const RIGHT: u8 = 1 << 2;
const BEHIND_RIGHT: u8 = 1 << 3;
const BEHIND_LEFT: u8 = 1 << 5;
const LEFT: u8 = 1 << 6;
const AHEAD_LEFT: u8 = 1 << 7;

#[inline(always)]
pub fn sweep_directions(policy: DiagonalPolicy) -> u8 {
    if policy == DiagonalPolicy::Never { 0b0100_0100 } else { 0b1010_1010 }
}

/// The two straight directions that a sweep scans in.
#[inline(always)]
pub fn sides_of(direction: u32) -> u8 {
    let sides = if direction % 2 == 1 { AHEAD_LEFT | AHEAD_RIGHT } else { LEFT | RIGHT };
    sides.rotate_left(direction)
}

/// The directions in which a sweep cannot simply go on from a cell that allows these moves.
#[inline(always)]
pub fn halts(policy: DiagonalPolicy, allowed: u8) -> u8 {
    let mut halts = !allowed;
    if policy == DiagonalPolicy::Always {
        for direction in [1, 3, 5, 7] {
            halts |= u8::from(must_turn(allowed, direction)) << direction;
        }
    }
    halts & sweep_directions(policy)
}

/// The ways on from a cell that no other route reaches as cheaply, given its open neighbours.
#[inline(always)]
pub fn turns(policy: DiagonalPolicy, is_sweep: bool, open: u8) -> u8 {
    let unless_open = |neighbour: u8, ways: u8| if open & neighbour == 0 { ways } else { 0 };
    let others = match (policy, is_sweep) {
        (DiagonalPolicy::Never, true) => LEFT | RIGHT,
        (DiagonalPolicy::NoCut, true) => AHEAD_LEFT | AHEAD_RIGHT,
        (DiagonalPolicy::Always, true) => {
            AHEAD_LEFT
                | AHEAD_RIGHT
                | unless_open(BEHIND_LEFT, LEFT)
                | unless_open(BEHIND_RIGHT, RIGHT)
        }
        (DiagonalPolicy::Always, false) => {
            unless_open(LEFT, AHEAD_LEFT) | unless_open(RIGHT, AHEAD_RIGHT)
        }
        (_, false) => {
            unless_open(BEHIND_LEFT, LEFT | AHEAD_LEFT)
                | unless_open(BEHIND_RIGHT, RIGHT | AHEAD_RIGHT)
        }
    };
    AHEAD | others
}

/// Whether a sweep that cuts corners is forced to turn at a cell with these open neighbours. No
/// other sweep ever is.
#[inline(always)]
pub fn must_turn(open: u8, direction: u32) -> bool {
    let open = open.rotate_right(direction);
    open & turns(DiagonalPolicy::Always, true, open) & (LEFT | RIGHT) != 0
}
