// The character's mesh. It is skinned on the CPU, since a vertex may have more influences than a shader takes.
/* exported Skin */
'use strict';

const INFLUENCE_FLOATS = 5;

class Skin {
  /** In the root's space. It has no normals, so its materials must be flat shaded. */
  geometry = new THREE.BufferGeometry();
  #counts;
  #influences;
  #positions;

  /** @param {SkinData} data */
  constructor(data) {
    this.#counts = new Uint32Array(decodeBytes(data.influenceCounts));
    this.#influences = new Float32Array(decodeBytes(data.influences));
    this.#positions = new THREE.BufferAttribute(new Float32Array(3 * this.#counts.length), 3);
    this.geometry.setAttribute('position', this.#positions);
    this.geometry.setIndex(new THREE.BufferAttribute(new Uint32Array(decodeBytes(data.triangles)), 1));
  }

  /** @param {THREE.Matrix4[]} joints */
  pose(joints) {
    const influences = this.#influences;
    let at = 0;
    this.#counts.forEach((count, vertex) => {
      let sumX = 0, sumY = 0, sumZ = 0;
      for (const end = at + INFLUENCE_FLOATS * count; at < end; at += INFLUENCE_FLOATS) {
        const m = joints[influences[at]].elements;
        const weight = influences[at + 1], x = influences[at + 2], y = influences[at + 3], z = influences[at + 4];
        sumX += weight * (m[0] * x + m[4] * y + m[8] * z + m[12]);
        sumY += weight * (m[1] * x + m[5] * y + m[9] * z + m[13]);
        sumZ += weight * (m[2] * x + m[6] * y + m[10] * z + m[14]);
      }
      this.#positions.setXYZ(vertex, sumX, sumY, sumZ);
    });
    this.#positions.needsUpdate = true;
  }

  /**
   * The box around it as it is now posed.
   * @param {THREE.Matrix4} space Takes the root's space to the box's.
   */
  bounds(space) {
    const box = new THREE.Box3();
    const point = new THREE.Vector3();
    for (let i = 0; i < this.#positions.count; ++i) {
      box.expandByPoint(point.fromBufferAttribute(this.#positions, i).applyMatrix4(space));
    }
    return box;
  }
}
