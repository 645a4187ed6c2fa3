//! JPS's pruning rules under each diagonal policy: a cell's natural and forced neighbours, and the
//! canonical path from a jump point to its child, which is a sweep and then a straight run.
//!
//! Invariant: between any two cells that have a route, at least one cheapest route is never pruned.

use crate::base::memory::{AllocResult, Growable};
use crate::cells::{DiagonalPolicy, Layout, Position};
use crate::search::Node;
use std::f64::consts::SQRT_2;

// Directions as bits, turned so that the way of arrival is the lowest.
const AHEAD: u8 = 1;
const AHEAD_RIGHT: u8 = 1 << 1;
const RIGHT: u8 = 1 << 2;
const BEHIND_RIGHT: u8 = 1 << 3;
const BEHIND_LEFT: u8 = 1 << 5;
const LEFT: u8 = 1 << 6;
const AHEAD_LEFT: u8 = 1 << 7;

pub fn sweep_directions(policy: DiagonalPolicy) -> u8 {
    if policy == DiagonalPolicy::Never { 0b0100_0100 } else { 0b1010_1010 }
}

/// The two straight directions that a sweep scans in.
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

/// The natural and forced neighbours among a cell's eight: those that no other route reaches as cheaply.
#[inline(always)]
pub fn successors(policy: DiagonalPolicy, is_sweep: bool, open: u8) -> u8 {
    let unless_open = |neighbour: u8, ways: u8| if open & neighbour == 0 { ways } else { 0 };
    let others = match (policy, is_sweep) {
        (DiagonalPolicy::Always, true) => {
            AHEAD_LEFT
                | AHEAD_RIGHT
                | unless_open(BEHIND_LEFT, LEFT)
                | unless_open(BEHIND_RIGHT, RIGHT)
        }
        (DiagonalPolicy::Always, false) => {
            unless_open(LEFT, AHEAD_LEFT) | unless_open(RIGHT, AHEAD_RIGHT)
        }
        (_, true) => AHEAD_LEFT | AHEAD_RIGHT,
        (_, false) => {
            unless_open(BEHIND_LEFT, LEFT | AHEAD_LEFT)
                | unless_open(BEHIND_RIGHT, RIGHT | AHEAD_RIGHT)
        }
    };
    AHEAD | others
}

/// Whether a sweep that cuts corners is forced to turn at a cell with these open neighbours. No
/// other sweep ever is.
pub fn must_turn(open: u8, direction: u32) -> bool {
    let open = open.rotate_right(direction);
    open & successors(DiagonalPolicy::Always, true, open) & (LEFT | RIGHT) != 0
}

/// The direction of the last step of the way from a node to its child, with eight neighbours.
pub fn last_direction(from: Position, to: Position) -> u32 {
    const BY_SIGNS: [u8; 9] = [5, 6, 7, 4, 0, 0, 3, 2, 1];
    let (x, z) = (to.x - from.x, to.z - from.z);
    let (moves_in_x, moves_in_z) = (x.abs() >= z.abs(), z.abs() >= x.abs());
    let square = 4 + x.signum() * i32::from(moves_in_x) + 3 * z.signum() * i32::from(moves_in_z);
    BY_SIGNS[square as usize].into()
}

/// Every cell on the way through these jump points, and the length of that way in cells.
pub fn fill_in(
    jump_points: &[Node],
    layout: &Layout,
    policy: DiagonalPolicy,
) -> AllocResult<(Vec<Node>, f64)> {
    let mut nodes = Vec::new();
    nodes.make_room(256)?;
    nodes.push(jump_points[0]);
    let mut diagonal_steps = 0;
    for pair in jump_points.windows(2) {
        for ((x, z), count) in legs(policy, layout.position(pair[0]), layout.position(pair[1])) {
            let (from, step) = (nodes[nodes.len() - 1], z * layout.stride as i32 + x);
            nodes.make_room(count as usize)?;
            nodes.extend((1..count + 1).map(|steps| from.wrapping_add_signed(steps * step)));
            diagonal_steps += count * (x * z).abs();
        }
    }
    let straight_steps = nodes.len() as i32 - 1 - diagonal_steps;
    Ok((nodes, f64::from(straight_steps) + f64::from(diagonal_steps) * SQRT_2))
}

/// The sweep and the straight run, each as a step and a count.
fn legs(policy: DiagonalPolicy, from: Position, to: Position) -> [((i32, i32), i32); 2] {
    let (x, z) = (to.x - from.x, to.z - from.z);
    let sweep = match policy {
        DiagonalPolicy::Never => ((0, z.signum()), z.abs()),
        _ => ((x.signum(), z.signum()), x.abs().min(z.abs())),
    };
    let turn = from.moved(sweep.0, sweep.1);
    let (x, z) = (to.x - turn.x, to.z - turn.z);
    [sweep, ((x.signum(), z.signum()), x.abs() + z.abs())]
}
