// A clip's joints and bones at any time, blended from the two frames around it.
/* exported Motion */
'use strict';

/** @typedef {{joints: THREE.Matrix4[], bones: THREE.Matrix4[]}} Pose In the root's space. */

const JOINT_FLOATS = 12;
const BONE_FLOATS = 7;

/**
 * @param {Float32Array} floats
 * @param {number} index
 */
function jointMatrix(floats, index) {
  const start = JOINT_FLOATS * index;
  const [x, y, z, position] = [0, 3, 6, 9].map((at) => new THREE.Vector3().fromArray(floats, start + at));
  return new THREE.Matrix4().makeBasis(x, y, z).setPosition(position);
}

/**
 * @param {Float32Array} floats
 * @param {number} index
 */
function boneMatrix(floats, index) {
  const [x, y, z, ...rotation] = floats.subarray(BONE_FLOATS * index, BONE_FLOATS * (index + 1));
  const quaternion = new THREE.Quaternion().fromArray(rotation).normalize();
  return new THREE.Matrix4().makeRotationFromQuaternion(quaternion).setPosition(x, y, z);
}

/**
 * Splits a transform into a position, a rotation, and the stretch that is left: scale, shear or a mirror.
 * @param {THREE.Matrix4} matrix
 */
function splitTransform(matrix) {
  const position = new THREE.Vector3();
  const rotation = new THREE.Quaternion();
  matrix.decompose(position, rotation, new THREE.Vector3());
  // Clips hide parts by scaling them to nothing, which leaves no rotation to find.
  if (Number.isNaN(rotation.lengthSq())) rotation.set(0, 0, 0, 1);
  const undo = new THREE.Matrix4().makeRotationFromQuaternion(rotation.normalize()).transpose();
  return {position, rotation, stretch: undo.multiply(matrix).setPosition(0, 0, 0)};
}

/**
 * Blending the matrices' numbers would shrink a limb that turns fast, and show air that is not there.
 * @param {THREE.Matrix4} from
 * @param {THREE.Matrix4} to
 * @param {number} share
 */
function blendTransforms(from, to, share) {
  const [a, b] = [from, to].map(splitTransform);
  const stretch = a.stretch.elements.map((number, i) => THREE.Math.lerp(number, b.stretch.elements[i], share));
  return new THREE.Matrix4().makeRotationFromQuaternion(a.rotation.slerp(b.rotation, share))
      .multiply(new THREE.Matrix4().fromArray(stretch))
      .setPosition(a.position.lerp(b.position, share));
}

class Motion {
  duration;
  #frameCount;
  #joints;
  #bones;

  /** @param {Clip} clip */
  constructor(clip) {
    this.duration = clip.duration ?? 0;
    this.#frameCount = clip.frameCount || 1;
    this.#joints = new Float32Array(decodeBytes(clip.joints));
    this.#bones = new Float32Array(decodeBytes(clip.bones));
  }

  /**
   * @param {number} time In seconds, from 0 to `duration`.
   * @returns {Pose}
   */
  poseAt(time) {
    const last = this.#frameCount - 1;
    const place = this.duration > 0 ? last * time / this.duration : 0;
    const before = Math.min(Math.floor(place), last);
    const after = Math.min(before + 1, last);
    /**
     * @param {Float32Array} floats
     * @param {number} stride
     * @param {typeof jointMatrix} read
     */
    const blendAll = (floats, stride, read) => {
      const count = floats.length / stride / this.#frameCount;
      return Array.from({length: count}, (_, i) =>
        blendTransforms(read(floats, before * count + i), read(floats, after * count + i), place - before));
    };
    return {
      joints: blendAll(this.#joints, JOINT_FLOATS, jointMatrix),
      bones: blendAll(this.#bones, BONE_FLOATS, boneMatrix),
    };
  }
}
