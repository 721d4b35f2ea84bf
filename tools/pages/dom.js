// Finding and making elements.
/* exported byId, element, isPressed, setPressed, themeColor */
'use strict';

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
function byId(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`The page lacks #${id}.`);
  return found;
}

/**
 * Strings become text nodes, which is what keeps a name from ever being read as markup.
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Record<string, string>} attributes
 * @param {(Node | string)[]} children
 */
function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/** @param {HTMLElement} button */
function isPressed(button) {
  return button.getAttribute('aria-pressed') === 'true';
}

/**
 * @param {HTMLElement} button
 * @param {boolean} pressed
 */
function setPressed(button, pressed) {
  button.setAttribute('aria-pressed', String(pressed));
}

/**
 * A colour from the style sheet, so that the legend and the view cannot disagree.
 * @param {string} name
 */
function themeColor(name) {
  return new THREE.Color(getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim());
}
