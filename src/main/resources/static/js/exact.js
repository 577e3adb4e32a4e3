/** Whole numbers above 2^53, which a JavaScript number would round on their way back to the server. */

class Exact extends Number {
  /** @param {string} digits */
  constructor(digits) {
    super(digits);
    this.digits = digits;
  }

  toString() {
    return this.digits;
  }

  toJSON() {
    // @ts-expect-error TypeScript's library lacks rawJSON.
    return JSON.rawJSON(this.digits);
  }
}

/** @param {string} digits @returns {number} */
export function wholeNumber(digits) {
  return Number.isSafeInteger(Number(digits)) ? Number(digits) : /** @type {number} */ (/** @type {unknown} */ (new Exact(BigInt(digits).toString())));
}

/** @param {string} json */
export function parseExactly(json) {
  return JSON.parse(json, (_, value, /** @type {{source?: string}} */ { source = '' } = {}) => (/^-?\d{16,}$/.test(source) ? wholeNumber(source) : value));
}
