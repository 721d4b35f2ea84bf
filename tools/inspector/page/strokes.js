// Lines and dots that keep their width on screen at any zoom. WebGL's own lines are one pixel wide.
/* exported Pen */
'use strict';

const RIBBON_VERTEX = `
  attribute vec3 along;
  attribute float side;
  uniform float width;
  uniform float viewHeight;
  void main() {
    vec4 point = modelViewMatrix * vec4(position, 1.0);
    vec3 heading = normalize(mat3(modelViewMatrix) * along);
    // An end behind the camera slides forward, or the ribbon would twist there.
    if (point.z > -0.001 && abs(heading.z) > 1e-6) point.xyz -= heading * (point.z + 0.001) / heading.z;
    vec3 across = cross(heading, point.xyz);
    float pixel = -2.0 * point.z / (projectionMatrix[1][1] * viewHeight);
    point.xyz += across / max(length(across), 1e-4) * side * 0.5 * width * pixel;
    gl_Position = projectionMatrix * point;
  }`;

const RIBBON_FRAGMENT = `
  uniform vec3 color;
  void main() { gl_FragColor = vec4(color, 0.9); }`;

const DOT_VERTEX = `
  uniform float width;
  uniform float pixelRatio;
  void main() {
    gl_PointSize = width * pixelRatio;
    gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
  }`;

const DOT_FRAGMENT = `
  uniform vec3 color;
  void main() {
    float radius = 2.0 * length(gl_PointCoord - 0.5);
    gl_FragColor = vec4(color * (1.0 - smoothstep(0.6, 0.75, radius)), 1.0 - smoothstep(0.9, 1.0, radius));
  }`;

class Pen {
  /** The view keeps these up to date. */
  static screen = {viewHeight: {value: 1}, pixelRatio: {value: 1}};

  #line;
  #dot;

  /**
   * @param {string} color
   * @param {boolean} onTop Whether its lines show through bodies. Dots always do.
   */
  constructor(color, onTop) {
    /** @param {number} width */
    const common = (width) => ({
      uniforms: {...Pen.screen, color: {value: themeColor(color)}, width: {value: width}},
      transparent: true,
      depthWrite: false,
    });
    this.#line = new THREE.ShaderMaterial({
      ...common(2), vertexShader: RIBBON_VERTEX, fragmentShader: RIBBON_FRAGMENT,
      side: THREE.DoubleSide, depthTest: !onTop,
    });
    this.#dot = new THREE.ShaderMaterial({
      ...common(10), vertexShader: DOT_VERTEX, fragmentShader: DOT_FRAGMENT, depthTest: false,
    });
  }

  /** @param {THREE.Vector3[][]} pairs */
  lines(pairs) {
    const positions = pairs.flatMap(([a, b]) => [a, a, b, b, a, b].flatMap((end) => end.toArray()));
    const along = pairs.flatMap(([a, b]) => Array(6).fill(b.clone().sub(a).normalize().toArray()).flat());
    const geometry = new THREE.BufferGeometry();
    geometry.setAttribute('position', new THREE.Float32BufferAttribute(positions, 3));
    geometry.setAttribute('along', new THREE.Float32BufferAttribute(along, 3));
    geometry.setAttribute('side', new THREE.Float32BufferAttribute(pairs.flatMap(() => [-1, 1, -1, -1, 1, 1]), 1));
    const mesh = new THREE.Mesh(geometry, this.#line);
    mesh.renderOrder = this.#line.depthTest ? DRAW_ORDER.path : DRAW_ORDER.overlay;
    mesh.visible = pairs.length > 0;
    return mesh;
  }

  /** @param {THREE.Vector3[]} points */
  dots(points) {
    const dots = new THREE.Points(new THREE.BufferGeometry().setFromPoints(points), this.#dot);
    dots.renderOrder = DRAW_ORDER.overlay;
    dots.visible = points.length > 0;
    return dots;
  }
}
