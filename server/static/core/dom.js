// Describe elements with `h`, and let `patch` bring the document in line. Elements are updated in
// place, so a live update keeps the focus, the caret and the scroll position. Text only ever
// becomes a text node or an attribute value, never markup.

/**
 * Attributes by their HTML names. `on...` is a listener, `key` identifies an element among its
 * siblings, `class` may be a list, `vars` sets CSS variables, and `mounted` is called once with
 * the new element. An attribute that is `false`, `null` or `undefined` is left out.
 * @typedef {Record<string, any>} Props
 * @typedef {VirtualNode | string | number | boolean | null | undefined} Leaf
 * @typedef {Leaf | readonly (Leaf | readonly (Leaf | readonly Leaf[])[])[]} Child
 */

const SVG = "http://www.w3.org/2000/svg";

/** @type {WeakMap<Node, VirtualNode>} */
const drawn = new WeakMap();

class VirtualNode {
  /** @param {string} selector @param {Props} props @param {readonly any[]} children */
  constructor(selector, props, children) {
    const [tag, ...classes] = selector.split(".");
    const names = [classes, props.class].flat().filter(Boolean).join(" ");
    this.tag = tag;
    /** @type {Props} */
    this.props = { type: tag === "button" && "button", ...props, class: names || null };
    this.children = flatten(children);
  }
}

/**
 * A button submits no form unless its props say so.
 * @param {string} selector A tag with optional classes, such as `button.primary`.
 * @param {Props | Child} [first] Its props, if it has any.
 * @param {...Child} children
 */
export function h(selector, first, ...children) {
  if (first?.constructor !== Object) return new VirtualNode(selector, {}, [first, children]);
  return new VirtualNode(selector, /** @type {Props} */ (first), children);
}

/** @param {readonly any[]} children @returns {(VirtualNode | string)[]} */
function flatten(children) {
  return children
    .flat(Number.POSITIVE_INFINITY)
    .filter((child) => child === 0 || (child && child !== true))
    .map((child) => (typeof child === "number" ? String(child) : child));
}

/**
 * Makes `children` the content of `parent`.
 * @param {Element} parent
 * @param {...Child} children
 */
export function patch(parent, ...children) {
  const views = flatten(children);
  const spare = [...parent.childNodes];
  const nodes = views.map((view) => {
    const index = spare.findIndex((node) => fits(node, view));
    return index < 0 ? create(view, parent) : spare.splice(index, 1)[0];
  });
  // Removing first means that the nodes which stay need not move: a moved node loses the focus.
  for (const node of spare) {
    // Only a dialog that is closed hands the focus back.
    if (node instanceof HTMLDialogElement) node.close();
    node.remove();
  }
  nodes.forEach((node, index) => {
    const there = parent.childNodes[index];
    if (there !== node) parent.insertBefore(node, there ?? null);
    update(node, views[index]);
  });
}

/** @param {Node} node @param {VirtualNode | string} view */
function fits(node, view) {
  if (typeof view === "string") return node instanceof Text;
  const old = drawn.get(node);
  return old?.tag === view.tag && identity(old) === identity(view);
}

/** Without a key, the first class tells a notice that comes and goes from the form beside it. */
const identity = (/** @type {VirtualNode} */ { props }) => props.key ?? props.class?.split(" ")[0];

/** @param {VirtualNode | string} view @param {Element} parent */
function create(view, parent) {
  if (typeof view === "string") return new Text();
  return view.tag === "svg" || parent instanceof SVGElement
    ? document.createElementNS(SVG, view.tag)
    : document.createElement(view.tag);
}

/** @param {ChildNode} node @param {VirtualNode | string} view */
function update(node, view) {
  if (typeof view === "string") {
    if (node.nodeValue !== view) node.nodeValue = view;
    return;
  }
  const element = /** @type {HTMLElement} */ (node);
  const old = drawn.get(element);
  drawn.set(element, view);
  // Children come first, since a <select> can only take the value of an option that it has.
  patch(element, view.children);
  for (const name of Object.keys({ ...old?.props, ...view.props })) {
    setProp(element, name, view.props[name], old?.props[name]);
  }
  if (!old) view.props.mounted?.(element);
}

/** @param {HTMLElement} element @param {string} name @param {any} value @param {any} old */
function setProp(element, name, value, old) {
  if (name === "key" || name === "mounted") return;
  if (name === "value") {
    // Half-typed text, such as an emptied number, is left alone until the value really changes.
    const typing = value === old && element === document.activeElement;
    if (!typing && Reflect.get(element, name) !== String(value)) Reflect.set(element, name, value);
  } else if (value === old) {
    return;
  } else if (name.startsWith("on")) {
    if (old) element.removeEventListener(name.slice(2), old);
    if (value) element.addEventListener(name.slice(2), value);
  } else if (name === "vars") {
    // The content security policy forbids a style attribute, but not the style object.
    for (const key of Object.keys({ ...old, ...value })) {
      element.style.setProperty(`--${key}`, value?.[key] ?? null);
    }
  } else if (name.startsWith("aria-") && typeof value === "boolean") {
    element.setAttribute(name, String(value));
  } else if (value === false || value === null || value === undefined) {
    element.removeAttribute(name);
  } else {
    element.setAttribute(name, value === true ? "" : value);
  }
}
