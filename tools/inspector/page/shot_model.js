// Everything drawn for one shot, relative to its origin.
/* exported ShotModel */
'use strict';

/** @typedef {{text: string, color: string, around: THREE.Vector3[], owner: THREE.Object3D}} Caption */
/** @typedef {{solid: Paint, shell: Paint, skin: THREE.Material}} Outfit A body with its mesh, or without. */

/**
 * @param {string} color
 * @returns {Outfit}
 */
function outfitOf(color) {
  const skin = new THREE.MeshPhongMaterial({
    color: themeColor(color), flatShading: true, shininess: 0, side: THREE.DoubleSide, transparent: true,
  });
  return {solid: solidPaint(color), shell: shellPaint(color), skin};
}

/**
 * The pairs of points that a path is drawn as.
 * @param {Path} path
 */
function linesOfPath({cause, points}) {
  const floats = new Float32Array(decodeBytes(points));
  /** @param {number} index */
  const point = (index) => new THREE.Vector3().fromArray(floats, 3 * index);
  const lines = [];
  for (let i = 0; i + 1 < floats.length / 3; i += cause === 'CAUSE_MELEE' ? 2 : 1) lines.push([point(i), point(i + 1)]);
  return lines;
}

class ShotModel {
  group = new THREE.Group();
  layers = {seen: new THREE.Group(), asked: new THREE.Group(), server: new THREE.Group(), scrubbed: new THREE.Group()};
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
  showsMeshes = true;
  isSwing = false;

  #strokes = new THREE.Group();
  /** @type {Figure[]} */
  #figures = [];
  /** @type {Figure[]} */
  #scrubbed = [];
  /** @type {(number | undefined)[]} */
  #fixedTimes = [];
  /** @type {RigModel[]} */
  #rigs;
  #unitsPerMeter;
  #pens = {path: new Pen('path', false), gap: new Pen('gap', true)};
  #spherePens = {blast: new SpherePen('blast'), area: new SpherePen('area')};
  #outfits = {seen: outfitOf('seen'), shooter: outfitOf('shooter'), other: outfitOf('other')};
  #paints = {
    struck: solidPaint('struck'),
    nearest: solidPaint('gap'),
    server: ghostPaint('server', DRAW_ORDER.ghost),
    asked: ghostPaint('asked', DRAW_ORDER.asked),
    scrubbed: ghostPaint('scrubbed', DRAW_ORDER.scrubbed),
  };

  /** @param {Inspection} inspection */
  constructor({rigs = [], skins = [], unitsPerMeter}) {
    this.#unitsPerMeter = unitsPerMeter || 1;
    this.#rigs = rigs.map(({hitboxes = [], bones = []}, index) => ({
      hitboxes,
      shapes: hitboxes.map((hitbox) => hitboxGeometry(hitbox)),
      joints: hitboxes.map(({bone}) => 1 + bones.findIndex((name) => name.toLowerCase() === bone?.toLowerCase())),
      skin: skins.find((skin) => (skin.rig ?? 0) === index),
    }));
    this.group.add(...Object.values(this.layers), this.shooter, this.#strokes);
  }

  /** @param {Shot} shot */
  show(shot) {
    for (const stroke of this.#strokes.children) /** @type {THREE.Mesh} */ (stroke).geometry.dispose();
    for (const figure of this.#figures) figure.dispose();
    for (const group of [...Object.values(this.layers), this.shooter, this.#strokes]) {
      group.remove(...group.children);
    }
    this.captions = [];
    this.subject = [];
    this.whole = [];
    this.drift.set(0, 0, 0);
    this.#figures = [];
    this.#scrubbed = [];
    this.isSwing = !!shot.paths?.some((path) => path.cause === 'CAUSE_MELEE');
    const askedUs = shot.askedUs === undefined ? undefined : micros(shot.askedUs);
    this.#fixedTimes = [micros(shot.seenUs), micros(shot.serverUs), askedUs];
    for (const body of shot.bodies ?? []) {
      if (body.role) this.#addOnlooker(shot, body);
      else this.#addTarget(shot, body);
    }
    this.#addSpheres(shot);
    this.lacks = {target: this.subject.length === 0, eye: !shot.paths?.length};
    this.#addStrokes(shot);
    if (this.subject.length === 0) this.subject = this.whole;
  }

  /** @param {number} timeUs */
  scrub(timeUs) {
    // Those moments are drawn already.
    for (const figure of this.#scrubbed) figure.poseAt(this.#fixedTimes.includes(timeUs) ? undefined : timeUs);
  }

  /**
   * @param {Shot} shot
   * @param {ShotBody} body
   * @param {Outfit} outfit
   * @param {(hitbox: string | undefined) => Paint | false} [highlight]
   */
  #solid(shot, body, outfit, highlight) {
    const rig = this.#rigs[body.rig ?? 0];
    const hasMesh = this.showsMeshes && !!rig.skin;
    /** @param {number} i */
    const paintOf = (i) => highlight?.(rig.hitboxes[i].name) || (hasMesh ? outfit.shell : outfit.solid);
    const figure = new Figure(body, rig, toVector(shot.origin), paintOf, hasMesh ? outfit.skin : undefined);
    this.#figures.push(figure);
    return figure;
  }

  /**
   * @param {Shot} shot
   * @param {ShotBody} body
   * @param {'asked' | 'server' | 'scrubbed'} layer
   */
  #ghost(shot, body, layer) {
    const figure = new Figure(body, this.#rigs[body.rig ?? 0], toVector(shot.origin), () => this.#paints[layer]);
    this.layers[layer].add(figure.group);
    return figure;
  }

  /** @param {ShotBody} body */
  #nameOf({actorId = 0, carrierId, role, archetype}) {
    const what = role === 'ROLE_SHOOTER' ? 'shooter' : role && archetype;
    return [`Actor ${actorId}`, what, carrierId && `riding ${carrierId}`].filter(Boolean).join(', ');
  }

  /**
   * The shooter, a carrier or a bystander.
   * @param {Shot} shot
   * @param {ShotBody} body
   */
  #addOnlooker(shot, body) {
    const isShooter = body.role === 'ROLE_SHOOTER';
    const color = isShooter ? 'shooter' : 'other';
    const owner = isShooter ? this.shooter : this.layers.seen;
    const figure = this.#solid(shot, body, this.#outfits[color]);
    owner.add(figure.poseAt(micros(isShooter ? body.moments?.[0].timeUs : shot.seenUs)).group);
    if (body.role === 'ROLE_CARRIER') this.#scrubbed.push(this.#ghost(shot, body, 'scrubbed').poseAt(undefined));
    this.whole.push(...figure.outline());
    if (isShooter && this.isSwing) this.subject.push(...figure.outline());
    this.captions.push({text: this.#nameOf(body), color, around: figure.outline(), owner});
  }

  /**
   * @param {Shot} shot
   * @param {ShotBody} body
   */
  #addTarget(shot, body) {
    const [seenUs, serverUs, askedUs] = this.#fixedTimes;
    const hits = (shot.hits ?? []).filter((hit) => hit.targetId === body.actorId);
    const struck = hits.filter((hit) => hit.cause !== 'CAUSE_AREA').map((hit) => hit.hitbox);
    const isNearest = shot.nearMiss?.actorId === body.actorId;
    const seen = this.#solid(shot, body, this.#outfits.seen, (hitbox) => !!hitbox &&
        (struck.includes(hitbox) ? this.#paints.struck : isNearest && hitbox === shot.nearMiss?.hitbox &&
            this.#paints.nearest)).poseAt(seenUs);
    this.layers.seen.add(seen.group);
    const server = this.#ghost(shot, body, 'server').poseAt(serverUs);
    // A second body in the same place would only hide the first.
    const [seenOutline, samePlace] = [seen.outline(), 0.01 * this.#unitsPerMeter];
    if (server.outline().every((corner, i) => seenOutline[i]?.distanceTo(corner) < samePlace)) server.poseAt(undefined);
    const asked = this.#ghost(shot, body, 'asked').poseAt(askedUs);
    this.#scrubbed.push(this.#ghost(shot, body, 'scrubbed').poseAt(undefined));

    const outline = [seen, server, asked].flatMap((figure) => figure.outline());
    if (seen.group.visible && server.group.visible) this.drift.subVectors(server.center(), seen.center());
    this.whole.push(...outline);
    this.subject.push(...outline);
    this.captions.push({text: this.#nameOf(body), color: 'seen', around: seen.outline(), owner: this.layers.seen});
  }

  /** @param {Shot} shot */
  #addSpheres({origin, spheres = [], reason}) {
    for (const {center, radius = 0, area} of spheres) {
      const color = area ? 'area' : 'blast';
      const middle = toVector(center).sub(toVector(origin));
      this.#strokes.add(...this.#spherePens[color].draw(middle, radius));
      const text = `${area ?? 'Blast'}, ${formatLength(radius, this.#unitsPerMeter)}`;
      this.captions.push({text, color, around: [middle], owner: this.#strokes});
      const outline = [0, 1, 2].flatMap((axis) => [-radius, radius].map((length) =>
        new THREE.Vector3().setComponent(axis, length).add(middle)));
      this.whole.push(...outline);
      if (reason === 'area' || (reason === 'out_of_blast' && !area)) this.subject.push(...outline);
      if (reason === 'shielded') this.subject.push(middle);
    }
  }

  /** @param {Shot} shot */
  #addStrokes({origin, paths = [], hits = [], nearMiss, reason}) {
    /** @param {Vec3 | undefined} point */
    const local = (point) => toVector(point).sub(toVector(origin));
    const {path, gap} = this.#pens;
    const lines = paths.flatMap(linesOfPath);
    // What the shot left behind, such as a burn or a fire, strikes nowhere on its path.
    const points = hits.filter((hit) => hit.point && hit.cause !== 'CAUSE_AREA').map((hit) => local(hit.point));
    const ends = paths.filter((each) => each.cause !== 'CAUSE_MELEE')
        .flatMap((each) => linesOfPath(each).at(-1)?.[1] ?? []);
    this.#strokes.add(path.lines(lines), path.dots([...points, ...ends]));

    if (nearMiss) {
      const span = [local(nearMiss.onPath), local(nearMiss.onHitbox)];
      // The line that it would have gone on along.
      const stop = [...ends].sort((a, b) => a.distanceTo(span[0]) - b.distanceTo(span[0]))[0];
      const onward = stop && (reason === 'cover' || reason === 'out_of_range') ? [[stop, span[0]]] : [];
      this.#strokes.add(gap.lines([span, ...onward].filter(([a, b]) => !a.equals(b))), gap.dots(span));
      const text = formatLength(nearMiss.gap, this.#unitsPerMeter);
      if (nearMiss.gap) this.captions.push({text, color: 'gap', around: span, owner: this.#strokes});
      points.push(...span);
    }
    // Where it stopped is the point of the picture.
    if (points.length === 0 || reason === 'cover') points.push(...ends);
    this.subject.push(...points);
    this.whole.push(...points, ...lines.map(([from]) => from));
  }
}
