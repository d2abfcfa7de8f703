// Small helpers for the document. Text reaches it only as text nodes.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 */
export function byId(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no ${type.name} #${id}`);
  return found;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/** @param {string} id @param {string} text */
export function setText(id, text) {
  const target = byId(id, HTMLElement);
  if (target.textContent !== text) target.textContent = text;
}

/**
 * Replaces the content of an element if it differs, so that a selection or a focus in it lasts.
 * @param {string} id
 * @param {Node[]} children
 */
export function setChildren(id, children) {
  const target = byId(id, HTMLElement);
  const old = target.childNodes;
  children.forEach((child, index) => {
    if (index >= old.length) target.append(child);
    else if (!old[index].isEqualNode(child)) old[index].replaceWith(child);
  });
  while (old.length > children.length) old[children.length].remove();
}

/**
 * Sizes a canvas to its box, clears it, and returns a context that draws in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 */
export function clearedContext(canvas) {
  const width = Math.round(canvas.clientWidth * devicePixelRatio);
  const height = Math.round(canvas.clientHeight * devicePixelRatio);
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = contextOf(canvas);
  context.reset();
  context.scale(devicePixelRatio, devicePixelRatio);
  return context;
}

/** @param {HTMLCanvasElement} canvas */
export function contextOf(canvas) {
  const context = canvas.getContext("2d");
  if (!context) throw new Error("this browser cannot draw on a canvas");
  return context;
}
