/**
 * Paths, spatial queries and path following on polygons in 3D.
 *
 * @packageDocumentation
 */

export type * from '../crowd/types.js';
export { WayfinderError } from '../runtime/errors.js';
export type { GridSource } from './arguments.js';
export type {
  Bounds,
  BoxShape,
  Corners,
  CylinderShape,
  DetailGeometry,
  Explanation,
  FailureReason,
  Geometry,
  HierarchySize,
  LinkInfo,
  LinkOptions,
  MeshPoint,
  NavFilter,
  NavMeshOptions,
  NearestPoint,
  ObstacleInfo,
  ObstacleOptions,
  Path,
  PathLink,
  PathMode,
  PathStatus,
  Point,
  PolygonShape,
  PrismShape,
  QueryOptions,
  RandomPointOptions,
  RayEnd,
  RayResult,
  SurfaceGeometry,
  TilePlace,
  VolumeShape,
  Wall,
  WallPoint,
} from './core.js';
export type * from './corridor-types.js';
export type { MeshEdit } from './edit.js';
export { type MeshSearch, NavMesh } from './navmesh.js';
export { steer } from './steer.js';
