// Who is related to whom at one cutoff.
/* exported Network */
"use strict";

/**
 * @typedef {object} Solution
 * @property {number} cutoff
 * @property {string} kept A digit for each sample: 1 if it is kept.
 * @property {number} upperBound
 * @property {boolean} optimal
 * @property {number[]} representatives One for each family of two or more, the largest first.
 *
 * @typedef {object} Data
 * @property {string} name
 * @property {string} measure
 * @property {string[]} lines Each sample's line in the lists.
 * @property {string[]} ids
 * @property {number[]} ends The two rows of each pair.
 * @property {number[]} values The value of each pair.
 * @property {Solution[]} cutoffs
 * @property {number} chosen
 */

class Network {
  /** @param {Data} data @param {Solution} solution */
  constructor({ ids, ends, values }, solution) {
    this.ids = ids;
    this.solution = solution;
    this.pairs = 0;
    /** @type {number[][]} */
    this.relatives = ids.map(() => []);
    /** @type {number[][]} The value of the pair with each of those relatives. */
    this.values = ids.map(() => []);
    values.forEach((value, pair) => {
      if (value < solution.cutoff) return;
      for (const side of [0, 1]) {
        this.relatives[ends[2 * pair + side]].push(ends[2 * pair + 1 - side]);
        this.values[ends[2 * pair + side]].push(value);
      }
      this.pairs += 1;
    });
    /** Each sample's place in `families`, or -1 if it has no relative. */
    this.familyOf = new Int32Array(ids.length).fill(-1);
    /** The relative through whom each sample is reached from its family's representative. */
    this.via = new Int32Array(ids.length).fill(-1);
    this.families = solution.representatives.map((row, family) => this.#gather(row, family));
    this.alone = [...ids.keys()].filter((row) => this.familyOf[row] < 0);
  }

  /** A family's members, breadth first. @param {number} first @param {number} family */
  #gather(first, family) {
    const members = [first];
    this.familyOf[first] = family;
    for (const member of members) {
      for (const relative of this.relatives[member]) {
        if (this.familyOf[relative] >= 0) continue;
        this.familyOf[relative] = family;
        this.via[relative] = member;
        members.push(relative);
      }
    }
    return members;
  }

  /** @param {number} row */
  isKept(row) {
    return this.solution.kept[row] === "1";
  }
}
