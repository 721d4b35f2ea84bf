import {type AnimationClip, Group, Light, Matrix4, type Object3D, PropertyBinding, Vector3} from 'three';
import {MeshoptDecoder} from 'three/addons/libs/meshopt_decoder.module.js';
import {DRACOLoader} from 'three/addons/loaders/DRACOLoader.js';
import {FBXLoader} from 'three/addons/loaders/FBXLoader.js';
import {GLTFLoader} from 'three/addons/loaders/GLTFLoader.js';

import type {Look} from '../../common/protocol.js';

export interface Character {
  /** At rest, in the rig's units and axes. */
  model: Object3D;
  clips: AnimationClip[];
}

async function loadFile(url: string): Promise<Character> {
  if (/\.fbx$/i.test(url)) {
    const model = await new FBXLoader().loadAsync(url);
    // The loader turns a file that has Z up, and the service does not.
    model.rotation.set(0, 0, 0);
    return {model, clips: model.animations};
  }
  const draco = new DRACOLoader().setDecoderPath('/draco/');
  const loader = new GLTFLoader().setDRACOLoader(draco).setMeshoptDecoder(MeshoptDecoder);
  const {scene, animations} = await loader.loadAsync(url);
  return {model: scene, clips: animations};
}

/** From an axis of the character's settings, such as "-z". */
function axisNamed(name: string): Vector3 {
  return new Vector3().setComponent('xyz'.indexOf(name.slice(-1).toLowerCase()), name.startsWith('-') ? -1 : 1);
}

export async function loadCharacter({url, scale, axes, hiddenMeshes}: Look): Promise<Character> {
  const [x = 'x', y = 'y', z = 'z'] = axes;
  const {model, clips} = await loadFile(url);
  for (const name of hiddenMeshes) {
    const mesh = model.getObjectByName(PropertyBinding.sanitizeNodeName(name));
    if (mesh) mesh.visible = false;
  }
  // A lamp that was exported with it would light the arena once for each body.
  model.traverse((node) => {
    if (node instanceof Light) node.visible = false;
  });
  const converted = new Group().add(model);
  converted.applyMatrix4(new Matrix4().makeBasis(axisNamed(x), axisNamed(y), axisNamed(z)).transpose());
  converted.scale.multiplyScalar(scale);
  return {model: converted, clips};
}
