//! Bakes random scenes, and checks the meshes against the triangles by brute force.

use super::*;
use crate::geometry::{Bounds, Edge, Point, Triangle, edges, ring_contains};
use fastrand::Rng;

const RADIUS: f64 = 0.4;
const HEIGHT: f64 = 1.8;
const CLIMB: f64 = 0.4;

/// In cells: the most that the mesh may take from the clearance, as `docs/guides/baking.md` has it.
const CLEARANCE_ERROR: f64 = 0.5;

fn scenes(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("WAYFINDER_SCENES").map_or(usual, |count| count.parse().unwrap())
}

fn point(x: f64, y: f64, z: f64) -> Point {
    Point { x, y, z }
}

/// Half of these are round, since that is where ties are.
fn between(random: &mut Rng, least: f64, most: f64) -> f64 {
    let value = least + random.f64() * (most - least);
    if random.bool() { value } else { ((value * 4.0).round() / 4.0).clamp(least, most) }
}

fn heading(random: &mut Rng) -> Point {
    let angle = if random.bool() { random.f64() * 8.0 } else { random.u8(..8).into() };
    let angle = angle * std::f64::consts::FRAC_PI_4;
    point(libm::cos(angle), 0.0, libm::sin(angle))
}

#[derive(Default)]
struct Scene {
    triangles: Vec<[Point; 3]>,
    /// The outline and the heights of each closed block.
    blocks: Vec<([Point; 4], f64, f64)>,
}

impl Scene {
    fn quad(&mut self, [a, b, c, d]: [Point; 4]) {
        self.triangles.extend([[a, b, c], [a, c, d]]);
    }

    fn outline(middle: Point, along: Point, [length, width]: [f64; 2]) -> [Point; 4] {
        let (along, across) = (along * (length / 2.0), along.left_perpendicular() * (width / 2.0));
        [
            middle - along - across,
            middle - along + across,
            middle + along + across,
            middle + along - across,
        ]
    }

    /// `middle` is on its bottom.
    fn block(&mut self, middle: Point, along: Point, size: [f64; 2], height: f64) {
        let low = Self::outline(middle, along, size);
        let high = low.map(|corner| corner + point(0.0, height, 0.0));
        self.quad(high);
        self.quad([low[3], low[2], low[1], low[0]]);
        (0..4).for_each(|at| self.quad([low[at], low[(at + 1) % 4], high[(at + 1) % 4], high[at]]));
        self.blocks.push((low, middle.y, middle.y + height));
    }

    /// A level floor with blocks, poles and bare walls on it, all too high to step on.
    fn yard(random: &mut Rng) -> Self {
        let mut scene = Self::default();
        scene.quad(Self::outline(Point::default(), heading(random), [18.0, 16.0]));
        for _ in 0..random.u8(..30) {
            let middle = point(between(random, -8.0, 8.0), 0.0, between(random, -8.0, 8.0));
            let (along, most) = (heading(random), [0.1, 1.0, 5.0][random.usize(..3)]);
            let size = [between(random, 0.02, most), between(random, 0.02, most)];
            if random.u8(..4) == 0 {
                let (end, up) = (middle + along * size[0], point(0.0, 3.0, 0.0));
                scene.quad([middle, end, end + up, middle + up]);
            } else {
                scene.block(middle - point(0.0, random.u8(..2).into(), 0.0), along, size, 4.0);
            }
        }
        scene
    }

    /// The same with ramps, stairs, slabs and stray triangles, all through each other.
    fn site(random: &mut Rng) -> Self {
        let mut scene = Self::yard(random);
        for _ in 0..random.u8(..14) {
            let y = between(random, 0.0, 4.0) * f64::from(random.u8(..2));
            let middle = point(between(random, -8.0, 8.0), y, between(random, -8.0, 8.0));
            let (along, size) = (heading(random), [(); 2].map(|()| between(random, 1.0, 9.0)));
            match random.u8(..4) {
                0 => scene.block(middle, along, size, between(random, 0.1, 0.6)),
                1 => {
                    let (mut corners, rise) = (Self::outline(middle, along, size), random.f64());
                    corners[2..].iter_mut().for_each(|corner| corner.y += 1.2 * rise * size[0]);
                    scene.quad(corners);
                }
                2 => (0..random.u8(..14)).map(f64::from).for_each(|step| {
                    let foot = middle + (along * 0.4 + point(0.0, 0.25, 0.0)) * step;
                    scene.block(foot, along, [0.4, size[1]], 0.25);
                }),
                _ => {
                    scene.triangles.push([(); 3].map(|()| {
                        middle + Point::from([(); 3].map(|()| between(random, -3.0, 3.0)))
                    }))
                }
            }
        }
        scene
    }

    fn geometry(&self) -> LevelGeometry {
        let corners = self.triangles.as_flattened().iter();
        let vertices = corners.flat_map(|&corner| <[f64; 3]>::from(corner)).collect();
        LevelGeometry { vertices, ..LevelGeometry::default() }
    }

    /// The heights at which a vertical line meets the triangles, and whether each faces up.
    fn hits(&self, at: Point) -> impl Iterator<Item = (f64, bool)> {
        self.triangles.iter().filter_map(move |&[a, b, c]| {
            let weights = [(b, c), (c, a), (a, b)].map(|(from, to)| (to - at).cross_xz(from - at));
            let total: f64 = weights.iter().sum();
            let y = (weights[0] * a.y + weights[1] * b.y + weights[2] * c.y) / total;
            let is_hit = total.abs() > 1e-9 && weights.iter().all(|weight| weight / total >= -1e-9);
            is_hit.then_some((y, total > 0.0))
        })
    }

    fn ground_at(&self, at: Point) -> Option<f64> {
        let heights = self.hits(at).filter(|hit| hit.1).map(|hit| hit.0);
        heights.min_by(|one, other| (one - at.y).abs().total_cmp(&(other - at.y).abs()))
    }

    /// The XZ distance to whatever lies between two heights above a point.
    fn clearance(&self, at: Point, low: f64, high: f64) -> f64 {
        let slab = Bounds { min: at + point(-2.0, low, -2.0), max: at + point(2.0, high, 2.0) };
        let near = self.triangles.iter().filter(|corners| Bounds::of(**corners).intersects(&slab));
        let distance = |ring: Vec<Point>| {
            edges(ring.len(), |index| ring[index])
                .map(|edge| edge.distance_xz(at))
                .fold(2.0, f64::min)
        };
        near.map(|&corners| distance(slab.clip(corners))).fold(2.0, f64::min)
    }

    fn is_in_block(&self, at: Point) -> bool {
        self.blocks.iter().any(|&(outline, low, high)| {
            low < at.y
                && at.y < high
                && ring_contains(edges(4, |index| outline[3 - index]), at, 0.0)
        })
    }
}

fn settings(random: &mut Rng) -> BakeSettings {
    let cell_size = [0.16, 0.16, 0.2, 0.125][random.usize(..4)];
    let tile_size = random.bool().then(|| cell_size * f64::from(random.u8(16..90)));
    BakeSettings { cell_size: Some(cell_size), tile_size, ..BakeSettings::default() }
}

fn bake_waiting(baker: &mut Baker) -> Vec<(TileKey, Option<BakedTile>)> {
    let (keys, workspace) = (baker.next_tiles(None, None).unwrap(), &mut Workspace::default());
    assert_eq!(baker.mark_baked(&keys), Ok(0));
    keys.into_iter().map(|key| (key, baker.bake_tile(key, workspace).unwrap())).collect()
}

struct Polygon {
    ring: Vec<Point>,
    sides: Vec<Side>,
    surface: Vec<Triangle>,
}

impl Polygon {
    fn edges(&self) -> impl Iterator<Item = Edge> + Clone {
        edges(self.ring.len(), |index| self.ring[index])
    }
}

fn bake(scene: &Scene, settings: &BakeSettings) -> Vec<Polygon> {
    let mut baker = Baker::new(settings).unwrap();
    baker.add(scene.geometry()).unwrap();
    let mut all = Vec::new();
    for BakedTile { polygons, sides } in
        bake_waiting(&mut baker).into_iter().filter_map(|tile| tile.1)
    {
        let mut sides = sides.into_iter();
        for index in 0..polygons.rings.count() {
            let corners = polygons.rings.get(index).iter();
            let ring: Vec<_> = corners.map(|&vertex| polygons.vertices[vertex as usize]).collect();
            let mut surface: Vec<_> =
                polygons.detail.get(index).as_chunks().0.iter().copied().map(Triangle).collect();
            if surface.is_empty() {
                surface
                    .extend(ring[1..].windows(2).map(|pair| Triangle([ring[0], pair[0], pair[1]])));
            }
            all.push(Polygon { sides: sides.by_ref().take(ring.len()).collect(), ring, surface });
        }
    }
    all
}

/// Points on each triangle of the surface, and along each wall.
fn samples(mesh: &[Polygon], random: &mut Rng) -> Vec<Point> {
    let mut points = Vec::new();
    for &Triangle([a, b, c]) in mesh.iter().flat_map(|polygon| &polygon.surface) {
        points.extend([
            a,
            a.lerp(b, random.f64()),
            b.lerp(c, 0.5),
            a.lerp(b, random.f64()).lerp(c, random.f64()),
        ]);
    }
    points
}

#[test]
fn a_yard_is_the_floor_less_the_clearance() {
    let (mut worst, mut inside) = (0.0f64, 0);
    for seed in scenes(40) {
        let random = &mut Rng::with_seed(seed);
        let (scene, settings) = (Scene::yard(random), settings(random));
        let (mesh, cell) = (bake(&scene, &settings), settings.cell_size.unwrap());
        let ([a, b, c], d) = (scene.triangles[0], scene.triangles[1][2]);
        let floor = edges(4, |index| [d, c, b, a][index]);
        let room = |at: Point| {
            let to_drop = floor.clone().map(|edge| edge.distance_xz(at)).fold(2.0, f64::min);
            let is_open = ring_contains(floor.clone(), at, 0.0)
                && !scene.is_in_block(at + point(0.0, 1.0, 0.0));
            if is_open { scene.clearance(at, 0.5, 1.5).min(to_drop) } else { 0.0 }
        };
        for at in samples(&mesh, random).into_iter().filter(|at| at.y < 2.0) {
            let error = (RADIUS - room(at)) / cell;
            assert!(
                at.y == 0.0 && error <= CLEARANCE_ERROR,
                "scene {seed}: {at:?} is {error} cells in"
            );
            worst = worst.max(error);
        }
        for _ in 0..300 {
            let at = point(random.f64() * 20.0 - 10.0, 0.0, random.f64() * 20.0 - 10.0);
            let holds =
                |each: &&Polygon| each.ring[0].y == 0.0 && ring_contains(each.edges(), at, 0.0);
            if room(at) > RADIUS + 1.5 * cell {
                assert_eq!(mesh.iter().filter(holds).count(), 1, "scene {seed}: {at:?}");
                inside += 1;
            }
        }
    }
    println!("The worst error is {worst} cells.");
    assert!(inside > 2000);
}

#[test]
fn every_point_has_ground_headroom_and_clearance() {
    let mut on_even_ground = 0;
    for seed in scenes(30) {
        let random = &mut Rng::with_seed(seed);
        let (scene, settings) = (Scene::site(random), settings(random));
        let cell = settings.cell_size.unwrap();
        for at in samples(&bake(&scene, &settings), random) {
            let shifted = |x: f64, z: f64| at + point(x, 0.0, z) * cell;
            let is_near = |y: &f64| (y - at.y).abs() <= 2.0 * CLIMB;
            let Some(ground) = scene.ground_at(at).filter(is_near) else {
                // Only a crack may be bridged.
                let around = [-1.5, 0.0, 1.5]
                    .into_iter()
                    .flat_map(|x| [-1.5, 0.0, 1.5].map(|z| shifted(x, z)));
                let banks = around.filter_map(|near| scene.ground_at(near).filter(is_near));
                assert!(banks.count() >= 2, "scene {seed}: {at:?} has no ground");
                continue;
            };
            let is_overhead =
                |(y, _): (f64, bool)| (2.0 * CLIMB..HEIGHT - 0.01).contains(&(y - ground));
            assert!(!scene.hits(at).any(is_overhead), "scene {seed}: {at:?} has no headroom");
            let foot = Point { y: ground, ..at };
            assert!(
                !scene.is_in_block(foot + point(0.0, 1.0, 0.0)),
                "scene {seed}: {at:?} is in a block"
            );
            // Within its radius an agent may go up a step and a slope, and what lower things it meets
            // there are no walls.
            let room = scene.clearance(foot, 1.3, 1.4);
            assert!(
                room >= RADIUS - CLEARANCE_ERROR * cell,
                "scene {seed}: {at:?} has {room} of room"
            );

            let reach = point(3.0 * cell, 1.5, 3.0 * cell);
            let near = Bounds::at(foot).expanded(reach);
            let mut touching =
                scene.triangles.iter().filter(|corners| !near.clip(**corners).is_empty());
            if touching.nth(1).is_none() {
                assert!((at.y - ground).abs() <= 0.1, "scene {seed}: {at:?} is not at {ground}");
                on_even_ground += 1;
            }
        }
    }
    assert!(on_even_ground > 1000);
}

#[test]
fn polygons_are_convex_and_meet_across_every_portal_and_border() {
    for seed in scenes(40) {
        let random = &mut Rng::with_seed(seed);
        let mesh = bake(&Scene::site(random), &settings(random));
        let sides: Vec<_> =
            mesh.iter().flat_map(|each| each.edges().zip(each.sides.clone())).collect();
        for polygon in &mesh {
            let turns = polygon.edges().zip(polygon.edges().cycle().skip(1));
            assert!(
                turns.clone().all(|(one, next)| one.vector().cross_xz(next.vector()) > -1e-9),
                "scene {seed}"
            );
            let fan = polygon
                .edges()
                .map(|edge| Triangle([polygon.ring[0], edge.from, edge.to]).area_xz());
            let covered: f64 = polygon.surface.iter().map(|triangle| triangle.area_xz()).sum();
            assert!((fan.sum::<f64>() - covered).abs() < 1e-6, "scene {seed}");
        }
        for &(edge, side) in &sides {
            let is_twin =
                |(other, _): &(Edge, Side)| (other.from, other.to) == (edge.to, edge.from);
            assert!(
                side != Side::Portal || sides.iter().any(is_twin),
                "scene {seed}: {:?}",
                edge.from
            );
            let middle = edge.at(0.5);
            let is_beside = |&(other, side): &(Edge, Side)| {
                side == Side::Border
                    && other.vector().dot_xz(edge.vector()) < 0.0
                    && other.closest_point_xz(middle).distance(middle) < 0.6 * HEIGHT
                    && other.distance_xz(middle) < 1e-9
            };
            let is_long = edge.from.distance_xz(edge.to) > 0.1;
            assert!(
                side != Side::Border || !is_long || sides.iter().any(is_beside),
                "scene {seed}: {middle:?}"
            );
        }
    }
}

#[test]
fn a_baker_equals_a_fresh_bake_of_its_pieces() {
    let numbers = |tiles: Vec<(TileKey, Option<BakedTile>)>| {
        tiles.into_iter().map(|(key, tile)| {
            let contents = |BakedTile { polygons, .. }| {
                (polygons.vertices, polygons.rings.items, polygons.detail.items)
            };
            (key, tile.map(contents))
        })
    };
    for seed in scenes(6) {
        let random = &mut Rng::with_seed(seed);
        let settings = settings(random);
        let (mut baker, mut pieces) = (Baker::new(&settings).unwrap(), Vec::new());
        let mut kept = std::collections::BTreeMap::new();
        for _ in 0..8 {
            let mut geometry = Scene::site(random).geometry();
            let shift = between(random, -20.0, 20.0);
            geometry.vertices.iter_mut().step_by(3).for_each(|x| *x += shift);
            let place = random.usize(..2 * pieces.len() + 1);
            if place >= pieces.len() {
                pieces.push((baker.add(geometry.clone()).unwrap(), geometry));
            } else if random.bool() {
                baker.remove(pieces.remove(place).0).unwrap();
            } else {
                baker.replace(pieces[place].0, geometry.clone()).unwrap();
                pieces[place].1 = geometry;
            }
            kept.extend(numbers(bake_waiting(&mut baker)));
        }
        kept.retain(|_, tile| tile.is_some());
        let mut fresh = Baker::new(&settings).unwrap();
        let vertices = pieces.into_iter().flat_map(|(_, geometry)| geometry.vertices).collect();
        fresh.add(LevelGeometry { vertices, ..LevelGeometry::default() }).unwrap();
        assert!(kept.into_iter().eq(numbers(bake_waiting(&mut fresh))), "scene {seed}");
    }
}
