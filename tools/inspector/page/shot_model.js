// Everything drawn for one shot, relative to its origin.
/* exported ShotModel */
'use strict';

/** @typedef {{text: string, color: string, around: THREE.Vector3[], owner: THREE.Object3D}} Caption */

class ShotModel {
  group = new THREE.Group();
  layers = {seen: new THREE.Group(), server: new THREE.Group(), scrubbed: new THREE.Group()};
  shooter = new THREE.Group();
  /** @type {Caption[]} */
  captions = [];
  /** @type {THREE.Vector3[]} What a close look has to show. */
  subject = [];
  /** @type {THREE.Vector3[]} What an overview has to show. */
  whole = [];
  /** From a target as seen to the same target on the server. */
  drift = new THREE.Vector3();
  /** The presets that have nothing to look at in this shot. */
  lacks = {target: true, eye: true};

  #strokes = new THREE.Group();
  /** @type {Figure[]} */
  #scrubbed = [];
  /** @type {number[]} */
  #fixedTimes = [];
  #rigs;
  #unitsPerMeter;
  #pens = {path: new Pen('path', false), gap: new Pen('gap', true)};
  #paints = {
    seen: solidPaint('seen'),
    struck: solidPaint('struck'),
    nearest: solidPaint('gap'),
    shooter: solidPaint('shooter'),
    server: ghostPaint('server', DRAW_ORDER.ghost),
    scrubbed: ghostPaint('scrubbed', DRAW_ORDER.scrubbed),
  };

  /** @param {Inspection} inspection */
  constructor({rigs = [], unitsPerMeter}) {
    this.#unitsPerMeter = unitsPerMeter || 1;
    this.#rigs = rigs.map(({hitboxes = []}) => ({hitboxes, shapes: hitboxes.map((hitbox) => hitboxGeometry(hitbox))}));
    this.group.add(...Object.values(this.layers), this.shooter, this.#strokes);
  }

  /** @param {Shot} shot */
  show(shot) {
    for (const stroke of this.#strokes.children) /** @type {THREE.Mesh} */ (stroke).geometry.dispose();
    for (const group of [...Object.values(this.layers), this.shooter, this.#strokes]) {
      group.remove(...group.children);
    }
    this.captions = [];
    this.subject = [];
    this.whole = [];
    this.drift.set(0, 0, 0);
    this.#scrubbed = [];
    this.#fixedTimes = [micros(shot.seenUs), micros(shot.serverUs)];
    for (const body of shot.bodies ?? []) this.#addBody(shot, body);
    this.lacks = {target: this.subject.length === 0, eye: !shot.segments?.length};
    this.#addStrokes(shot);
    if (this.subject.length === 0) this.subject = this.whole;
  }

  /** @param {number} timeUs */
  scrub(timeUs) {
    // Those two moments are drawn already.
    for (const figure of this.#scrubbed) figure.poseAt(this.#fixedTimes.includes(timeUs) ? undefined : timeUs);
  }

  /**
   * @param {Shot} shot
   * @param {ShotBody} body
   */
  #addBody(shot, body) {
    const rig = this.#rigs[body.rig ?? 0];
    if (!rig) return;
    const [seenUs, serverUs] = this.#fixedTimes;
    const paints = this.#paints;
    const name = `Actor ${body.actorId ?? 0}`;
    if (body.actorId === shot.shooterId) {
      // Only targets are rewound. A shooter stands as at the launch, or for a swing, as at the blow.
      const swung = shot.segments?.some((segment) => segment.cause === 'CAUSE_MELEE');
      const figure = new Figure(body, rig.shapes, () => paints.shooter);
      if (swung || !figure.poseAt(micros(shot.frameTimeUs)).group.visible) figure.poseAt(serverUs);
      this.shooter.add(figure.group);
      this.whole.push(...figure.outline());
      this.captions.push({text: `${name}, shooter`, color: 'shooter', around: figure.outline(), owner: this.shooter});
      return;
    }

    const struck = (shot.hits ?? []).filter((hit) => hit.targetId === body.actorId).map((hit) => hit.hitbox);
    const nearest = shot.nearMiss?.actorId === body.actorId ? shot.nearMiss?.hitbox : undefined;
    const seen = new Figure(body, rig.shapes, (i) => {
      const hitbox = rig.hitboxes[i].name;
      if (hitbox && struck.includes(hitbox)) return paints.struck;
      return hitbox && hitbox === nearest ? paints.nearest : paints.seen;
    }).poseAt(seenUs);
    const server = new Figure(body, rig.shapes, () => paints.server).poseAt(serverUs);
    const scrubbed = new Figure(body, rig.shapes, () => paints.scrubbed).poseAt(undefined);
    this.layers.seen.add(seen.group);
    this.layers.server.add(server.group);
    this.layers.scrubbed.add(scrubbed.group);
    this.#scrubbed.push(scrubbed);

    const outline = [...seen.outline(), ...server.outline()];
    if (seen.group.visible && server.group.visible) this.drift.subVectors(server.center(), seen.center());
    this.whole.push(...outline);
    if (struck.length > 0 || !shot.hits?.length) this.subject.push(...outline);
    this.captions.push({text: name, color: 'seen', around: seen.outline(), owner: this.layers.seen});
  }

  /** @param {Shot} shot */
  #addStrokes({origin, segments = [], hits = [], nearMiss}) {
    /** @param {Vec3 | undefined} point */
    const local = (point) => toVector(point).sub(toVector(origin));
    const {path, gap} = this.#pens;
    const lines = segments.map((segment) => [local(segment.from), local(segment.to)]);
    // What the shot left behind, such as a burn or a fire, strikes nowhere on its path.
    const points = hits.filter((hit) => hit.point && hit.cause !== 'CAUSE_AREA').map((hit) => local(hit.point));
    // A later step of a pellet replaces the earlier, which leaves where each one stopped.
    const ends = new Map(segments.filter((segment) => segment.cause !== 'CAUSE_MELEE')
        .map((segment) => [segment.pellet ?? 0, local(segment.to)]));
    this.#strokes.add(path.lines(lines), path.dots([...points, ...ends.values()]));

    if (nearMiss) {
      const span = [local(nearMiss.onPath), local(nearMiss.onHitbox)];
      this.#strokes.add(gap.lines([span]), gap.dots(span));
      const text = formatLength(nearMiss.gap, this.#unitsPerMeter);
      this.captions.push({text, color: 'gap', around: span, owner: this.#strokes});
      if (hits.length === 0) points.push(...span);
    }
    if (points.length === 0) points.push(...ends.values());
    this.subject.push(...points);
    this.whole.push(...points, ...lines.map(([from]) => from));
  }
}
