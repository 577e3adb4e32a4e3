/**
 * Builds elements and updates them in place. Strings only ever become text nodes and attribute values.
 *
 * @typedef {Node | string | false | null | undefined | {length: number, [index: number]: Child}} Child
 * @typedef {Record<string, string | number | boolean | null | undefined | ((event: Event) => void)>} Attributes
 */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {Child[]} children
 */
export function h(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/** @param {keyof SVGElementTagNameMap} tag @param {Attributes} attributes @param {Child[]} children */
export function svg(tag, attributes, ...children) {
  return fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

/**
 * Gives the parent these children, touching only what differs, so that focus, selected text, scroll positions and open
 * details survive a refresh. An element with a data-key is matched by that key, any other by its order.
 *
 * @param {Element} parent
 * @param {Child[]} children
 */
export function render(parent, ...children) {
  const spare = Map.groupBy(parent.childNodes, identity);
  const kept = nodes(children).map((wanted) => {
    const present = spare.get(identity(wanted))?.shift();
    return present ? update(present, wanted) : wanted;
  });
  for (const unused of [...spare.values()].flat()) {
    unused.remove();
  }
  let next = parent.firstChild;
  for (const node of kept) {
    if (node === next) {
      next = next.nextSibling;
    } else {
      parent.insertBefore(node, next);
    }
  }
}

/** @param {Node} node */
function identity(node) {
  return node instanceof Element ? `${node.tagName} ${node.getAttribute('data-key')}` : node.nodeName;
}

/** @param {Node} present @param {Node} wanted */
function update(present, wanted) {
  if (present instanceof Element && wanted instanceof Element) {
    for (const name of present.getAttributeNames()) {
      if (!wanted.hasAttribute(name) && name !== 'open') {
        present.removeAttribute(name);
      }
    }
    for (const { name, value } of wanted.attributes) {
      if (present.getAttribute(name) !== value) {
        present.setAttribute(name, value);
      }
    }
    if (present instanceof HTMLElement && wanted instanceof HTMLElement) {
      present.onclick = wanted.onclick;
    }
    render(present, ...wanted.childNodes);
  } else if (present.nodeValue !== wanted.nodeValue) {
    present.nodeValue = wanted.nodeValue;
  }
  return present;
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') {
      Object.assign(element, { [name]: value });
    } else if (value !== false && value != null) {
      element.setAttribute(name, value === true ? '' : String(value));
    }
  }
  element.append(...nodes(children));
  return element;
}

/** @param {Child} child @returns {Node[]} */
function nodes(child) {
  if (!child) {
    return [];
  }
  if (typeof child === 'string') {
    return [document.createTextNode(child)];
  }
  return child instanceof Node ? [child] : Array.from(child).flatMap(nodes);
}
