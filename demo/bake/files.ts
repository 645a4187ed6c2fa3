// From a user's file to triangles. Only geometry is read, and nothing is fetched.

import {
  type CollectedGeometry,
  collectGeometry,
  WayfinderError,
} from '@cranberry-forge/wayfinder/bake';
import { LoadingManager, MeshBasicMaterial } from 'three';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { readObj } from './obj.js';

const MAX_MEGABYTES: number = 200;
const OTHER_FILES: string = 'It refers to other files. Export it as one .glb.';

function refuseOtherFiles(url: string): string {
  if (url.startsWith('data:')) return url;
  throw new Error(OTHER_FILES);
}

async function readGltf(file: File): Promise<CollectedGeometry> {
  const loader: GLTFLoader = new GLTFLoader(new LoadingManager().setURLModifier(refuseOtherFiles))
    .setMeshoptDecoder(MeshoptDecoder)
    .register(() => ({ name: 'no textures', loadMaterial: async () => new MeshBasicMaterial() }));
  try {
    return collectGeometry((await loader.parseAsync(await file.arrayBuffer(), '')).scene ?? []);
  } catch (error) {
    if (/DRACO/.test(String(error))) throw new Error('Export it without Draco compression.');
    if (String(error).includes(OTHER_FILES)) throw new Error(OTHER_FILES);
    if (error instanceof WayfinderError) throw error;
    throw new Error('It is not glTF 2, or it is damaged or cut short.');
  }
}

export async function readLevelFile(file: File): Promise<CollectedGeometry> {
  if (!/\.(glb|gltf|obj)$/i.test(file.name)) throw new Error('It must be a .glb or an .obj file.');
  if (file.size > MAX_MEGABYTES * 1e6) throw new Error(`It is over ${MAX_MEGABYTES} MB.`);
  const isObj: boolean = /\.obj$/i.test(file.name);
  const geometry: CollectedGeometry = isObj ? readObj(await file.text()) : await readGltf(file);
  if (geometry.indices.length > 0) return geometry;
  throw new Error(isObj ? 'It has no faces, or it is not UTF-8 text.' : 'It has no triangles.');
}
