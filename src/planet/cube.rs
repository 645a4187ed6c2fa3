//! Where each cell lies on the cube, and which cells meet across its seams.
//!
//! Lengths here are in half cells, so that every centre has whole coordinates and seams are exact.

use super::PlanetCell;
use super::clusters::CLUSTER_SIDE;
use crate::base::check::{self, MAX_SAFE_INTEGER};
use crate::base::error::{Error, Result, error};
use crate::cells::{CellAddress, Layout, Position};
use crate::search::Node;

pub const FACES: usize = 6;

/// One of the six directions along the axes, numbered as the face that it points to.
type Heading = usize;

/// For each face, where its x and its z run. This is the table of an OpenGL cube map.
const RUNS: [[Heading; 2]; FACES] = [[5, 3], [4, 3], [0, 4], [0, 5], [0, 3], [1, 3]];

/// A point's coordinate along a heading.
fn along(point: [f64; 3], heading: Heading) -> f64 {
    if heading.is_multiple_of(2) { point[heading / 2] } else { -point[heading / 2] }
}

/// A cell's centre along the x and z of its face, from the middle of that.
#[inline(always)]
pub fn from_middle(at: Position, side: i32) -> (i32, i32) {
    (2 * at.x + 1 - side, 2 * at.z + 1 - side)
}

const fn unit(heading: Heading) -> [i32; 3] {
    let mut vector = [0; 3];
    vector[heading / 2] = if heading.is_multiple_of(2) { 1 } else { -1 };
    vector
}

/// The same as vectors: for each face, its normal and its two runs.
static FRAMES: [[[i32; 3]; 3]; FACES] = {
    let (mut frames, mut face) = ([[[0; 3]; 3]; FACES], 0);
    while face < FACES {
        frames[face] = [unit(face), unit(RUNS[face][0]), unit(RUNS[face][1])];
        face += 1;
    }
    frames
};

/// A checked cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FaceCell {
    pub face: usize,
    pub at: Position,
}

impl From<FaceCell> for PlanetCell {
    fn from(FaceCell { face, at }: FaceCell) -> Self {
        Self { face: face as f64, x: at.x.into(), z: at.z.into() }
    }
}

#[derive(Clone, Copy)]
pub struct Cube {
    pub side: i32,
    pub layout: Layout,
}

impl Cube {
    pub fn new(side: u32) -> Self {
        // At least one blocked row parts the faces, and no cluster spans two of them.
        let pitch = (side + 1).next_multiple_of(CLUSTER_SIDE);
        Self::over(Layout::of_faces(FACES as u32, side, side, pitch))
    }

    pub fn over(layout: Layout) -> Self {
        Self { side: layout.width as i32, layout }
    }

    pub fn face_cell(&self, node: Node) -> FaceCell {
        let Position { x, z } = self.layout.position(node);
        let face = self.layout.face_of(z as u32);
        FaceCell {
            face: face as usize,
            at: Position { x, z: z - (face * self.layout.face_pitch) as i32 },
        }
    }

    pub fn node(&self, FaceCell { face, at }: FaceCell) -> Node {
        self.layout.node(at.moved((0, self.layout.face_pitch as i32), face as i32))
    }

    /// Checks a caller's cell, and gives its node unless it is outside.
    pub fn locate(&self, cell: PlanetCell) -> Result<Option<Node>> {
        let read = |name, value, count: i32| -> Result<_> {
            let index = check::integer(name, value, -MAX_SAFE_INTEGER, MAX_SAFE_INTEGER)?;
            Ok((0.0..count.into()).contains(&index).then_some(index as i32))
        };
        let face = read("face", cell.face, FACES as i32)?;
        let at = read("x", cell.x, self.side)?.zip(read("z", cell.z, self.side)?);
        let face_cell = |(face, (x, z))| FaceCell { face: face as usize, at: Position { x, z } };
        Ok(face.zip(at).map(|found: (i32, _)| self.node(face_cell(found))))
    }

    pub fn is_on_border(&self, FaceCell { at, .. }: FaceCell) -> bool {
        // One test for each axis, whose outcome is easy to predict.
        let is_inner = |index: i32| ((index - 1) as u32) < (self.side - 2).max(0) as u32;
        !(is_inner(at.x) && is_inner(at.z))
    }

    /// A cell's centre on the cube.
    #[inline(always)]
    pub fn centre(&self, face_cell: FaceCell) -> [f64; 3] {
        let [x, y, z] = self.point_at(face_cell, self.side);
        [x.into(), y.into(), z.into()]
    }

    /// The same in a plane that lies `depth` from the middle of the cube.
    #[inline(always)]
    fn point_at(&self, FaceCell { face, at }: FaceCell, depth: i32) -> [i32; 3] {
        let [normal, x_run, z_run] = &FRAMES[face];
        let (x, z) = from_middle(at, self.side);
        let on = |axis: usize| normal[axis] * depth + x_run[axis] * x + z_run[axis] * z;
        [on(0), on(1), on(2)]
    }

    /// The cell one step away. There is none diagonally over a corner of the cube.
    #[inline(always)]
    pub fn neighbour(&self, face_cell: FaceCell, step: (i32, i32)) -> Option<FaceCell> {
        let beyond = FaceCell { face: face_cell.face, at: face_cell.at.moved(step, 1) };
        let is_off = |index: i32| index as u32 >= self.side as u32;
        let [x_run, z_run] = RUNS[face_cell.face];
        match (is_off(beyond.at.x), is_off(beyond.at.z)) {
            (false, false) => Some(beyond),
            (true, false) => Some(self.fold(beyond, x_run ^ usize::from(step.0 < 0))),
            (false, true) => Some(self.fold(beyond, z_run ^ usize::from(step.1 < 0))),
            (true, true) => None,
        }
    }

    /// Bends a cell that overhangs its face down onto the next face.
    #[inline(never)]
    fn fold(&self, overhang: FaceCell, face: Heading) -> FaceCell {
        let ([x, y, z], [_, x_run, z_run]) =
            (self.point_at(overhang, self.side - 1), &FRAMES[face]);
        let index = |run: &[i32; 3]| (run[0] * x + run[1] * y + run[2] * z + self.side - 1) / 2;
        FaceCell { face, at: Position { x: index(x_run), z: index(z_run) } }
    }

    /// The cell in a direction from the centre. On a seam it is the lower face's.
    pub fn cell_toward(&self, point: [f64; 3]) -> Option<FaceCell> {
        let depth = point.iter().fold(0.0, |depth, coordinate| coordinate.abs().max(depth));
        let face = (0..FACES).find(|&face| depth > 0.0 && along(point, face) == depth)?;
        let [x, z] = RUNS[face].map(|run| {
            let fraction = (along(point, run) / depth + 1.0) / 2.0;
            ((fraction * f64::from(self.side)) as i32).min(self.side - 1)
        });
        Some(FaceCell { face, at: Position { x, z } })
    }
}

impl CellAddress for PlanetCell {
    fn require(self, layout: &Layout) -> Result<Node> {
        let cube = Cube::over(*layout);
        cube.locate(self)?.ok_or_else(|| {
            self.name_in(error!(
                OutsideGrid,
                " is not on the planet, where face is 0 to 5, and x and z are 0 to ",
                layout.width as usize - 1,
                "."
            ))
        })
    }

    #[cold]
    fn name_in(self, error: Error) -> Error {
        let Self { face, x, z } = self;
        error.after(&[
            "The cell (".into(),
            x.into(),
            ", ".into(),
            z.into(),
            ") of face ".into(),
            face.into(),
        ])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cells::DIRECTIONS;

    #[test]
    fn neighbours_are_the_cells_whose_squares_touch_on_the_cube() {
        for side in 1..6 {
            let cube = Cube::new(side);
            let cells = || cube.layout.nodes().map(|node| cube.face_cell(node));
            for cell in cells() {
                let around: Vec<_> =
                    DIRECTIONS.iter().filter_map(|&step| cube.neighbour(cell, step)).collect();
                for other in cells().filter(|&other| other != cell) {
                    // A square reaches one half cell from its centre, on each axis but its face's.
                    let reach = |axis| {
                        f64::from(
                            u8::from(cell.face / 2 != axis) + u8::from(other.face / 2 != axis),
                        )
                    };
                    let gap =
                        |axis: usize| (cube.centre(cell)[axis] - cube.centre(other)[axis]).abs();
                    assert_eq!(
                        around.contains(&other),
                        (0..3).all(|axis| gap(axis) <= reach(axis))
                    );
                }
                assert_eq!(cube.cell_toward(cube.centre(cell)), Some(cell));
            }
        }
    }
}
