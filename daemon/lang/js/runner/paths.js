/** Compares the blocks that passing tests reach under each variant with those they usually do. */
'use strict';

class Paths {
  /** @type {Map<number, {changed: number, usual: Int32Array, taken: Int32Array}>} */
  #records = new Map();
  /** What any variant has reached. @type {number[]} */
  reached = [];

  /**
   * @param {number[]} variants
   * @param {Int32Array} usual
   * @param {Int32Array} taken
   */
  compare(variants, usual, taken) {
    const changed = usual.some((word, i) => word !== taken[i]);
    const { length } = usual;
    for (let i = 0; i < taken.length; i++) this.reached[i] |= taken[i];
    for (const variant of variants) {
      let record = this.#records.get(variant);
      if (record === undefined) {
        record = { changed: 0, usual: new Int32Array(length), taken: new Int32Array(length) };
        this.#records.set(variant, record);
      }
      record.changed += Number(changed);
      for (let i = 0; i < length; i++) {
        record.usual[i] |= usual[i];
        record.taken[i] |= taken[i];
      }
    }
  }

  /** @param {Set<number>} out Variants that are of no more interest. */
  summarize(out) {
    return [...this.#records]
      .filter(([variant]) => !out.has(variant))
      .map(([variant, { changed, usual, taken }]) => ({
        variant,
        changed,
        deadens: usual.some((word, i) => (word & ~taken[i]) !== 0),
      }));
  }
}

module.exports = { Paths };
