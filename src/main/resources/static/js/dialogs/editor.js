/**
 * Ties fields to the keys of a stored object. Only a field that the user changed is written, so all else stays exactly as
 * it was stored: what the form does not know, what it cannot show, and what was left to a default.
 *
 * @template {object} Stored
 * @param {Partial<Stored> | null | undefined} stored
 */
export function editor(stored) {
  /** @type {{key: string, node: Element, read: () => unknown, untouched: string}[]} */
  const bound = [];
  return {
    /**
     * @template {keyof Stored & string} Key
     * @template Field
     * @param {Key} key
     * @param {(at: {name: string, value: Stored[Key] | undefined}) => Field & {node: Element, read: () => Stored[Key] | undefined}} make
     * @returns {Field}
     */
    field(key, make) {
      const made = make({ name: key, value: stored?.[key] });
      bound.push({ key, node: made.node, read: made.read, untouched: JSON.stringify(made.read()) });
      return made;
    },

    /** Says where the object stands in the request, so that refusals find its fields. @param {string} path */
    moveTo(path) {
      bound.forEach(({ key, node }) => node.querySelector('[name]')?.setAttribute('name', `${path}.${key}`));
    },

    read() {
      const changed = bound.filter(({ read, untouched }) => JSON.stringify(read()) !== untouched);
      return /** @type {Stored} */ ({ ...stored, ...Object.fromEntries(changed.map(({ key, read }) => [key, read()])) });
    },
  };
}

/** @param {object} values */
export const isBlank = (values) => Object.values(values).every((value) => value === undefined);

/** A map without entries is sent only if it was stored so. @template Value @param {[string, Value][]} entries @param {Record<string, Value> | null} [stored] */
export function mapOf(entries, stored) {
  if (entries.length > 0) {
    return Object.fromEntries(entries);
  }
  return stored && !isBlank(stored) ? undefined : stored;
}
