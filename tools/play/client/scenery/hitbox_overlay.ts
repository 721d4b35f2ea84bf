// Draws the service's own hitboxes over the bodies. Nothing here knows the rig or the clips.
import {
  BoxGeometry, type BufferGeometry, CapsuleGeometry, EdgesGeometry, Group, LineBasicMaterial, LineSegments, Quaternion,
  type Scene, SphereGeometry, Vector3,
} from 'three';

import type {HitboxSample} from '../../common/protocol.js';

type Hitbox = HitboxSample['hitboxes'][number];

const ZERO = new Vector3();
const ALONG_CAPSULE = new Vector3(0, 1, 0);
/** A hidden tab gets samples, and draws none. */
const MOST_SAMPLES = 64;
const HEAD = new LineBasicMaterial({color: 0xff2e4d, toneMapped: false});
const BODY = new LineBasicMaterial({color: 0x3dffb0, transparent: true, opacity: 0.75, toneMapped: false});

function placementOf({sphere, capsule, box}: Hitbox): {position: Vector3; rotation: Quaternion} {
  const position = new Vector3().copy(sphere?.center ?? box?.center ?? capsule?.a ?? ZERO);
  const rotation = new Quaternion();
  if (box?.rotation) rotation.copy(box.rotation);
  if (capsule?.b) {
    rotation.setFromUnitVectors(ALONG_CAPSULE, new Vector3().subVectors(capsule.b, position).normalize());
    position.lerp(capsule.b, 0.5);
  }
  return {position, rotation};
}

function solidOf({sphere, capsule, box}: Hitbox): BufferGeometry {
  if (sphere) return new SphereGeometry(sphere.radius, 10, 6);
  if (capsule?.a && capsule.b) {
    return new CapsuleGeometry(capsule.radius, new Vector3().copy(capsule.a).distanceTo(capsule.b), 2, 8);
  }
  const {x, y, z} = box?.halfExtents ?? ZERO;
  return new BoxGeometry(2 * x, 2 * y, 2 * z);
}

export class HitboxOverlay {
  private readonly group = new Group();
  private readonly samplesByActor = new Map<number, HitboxSample[]>();
  /** By place in the rig, which is the same for all. */
  private readonly outlines: EdgesGeometry[] = [];

  constructor(scene: Scene) {
    this.group.name = 'hitboxes';
    scene.add(this.group);
  }

  add(samples: HitboxSample[]): void {
    for (const sample of samples) {
      const earlier = this.samplesByActor.get(sample.actorId) ?? [];
      this.samplesByActor.set(sample.actorId, [...earlier, sample].slice(-MOST_SAMPLES));
    }
  }

  /** Between the two samples either side of the time that is drawn. */
  draw(drawnUs: number, isShown: boolean): void {
    this.group.clear();
    for (const [actorId, samples] of this.samplesByActor) {
      const next = samples.findIndex(({timeUs}) => timeUs >= drawnUs);
      const [from, to] = [samples[next - 1], samples[next]];
      if (!to) this.samplesByActor.delete(actorId);
      if (!from || !to || !isShown) continue;
      const share = (drawnUs - from.timeUs) / (to.timeUs - from.timeUs);
      for (const [index, hitbox] of to.hitboxes.entries()) {
        this.drawOne(index, from.hitboxes[index] ?? hitbox, hitbox, share);
      }
    }
  }

  private drawOne(index: number, from: Hitbox, to: Hitbox, share: number): void {
    const outline = this.outlines[index] ?? new EdgesGeometry(solidOf(to));
    this.outlines[index] = outline;
    const lines = new LineSegments(outline, to.zone === 'Hit.Zone.Head' ? HEAD : BODY);
    const [start, end] = [placementOf(from), placementOf(to)];
    lines.name = to.zone;
    lines.position.lerpVectors(start.position, end.position, share);
    lines.quaternion.slerpQuaternions(start.rotation, end.rotation, share);
    this.group.add(lines);
  }
}
