// A place for everyone: each family is spread by forces, and the families are shelved by size.
// The unit of length is the distance that neighbouring people keep.
/* exported Layout */
"use strict";

/** @typedef {{members: number[], label: string, x: number, y: number, width: number, height: number}} Box */

const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
/** All families together get about this many visits to a pair or a person. */
const LAYOUT_WORK = 2e7;
const REPULSION_RANGE = 2;
const BOX_PADDING = 1;
const BOX_GAP = 1.2;

class Layout {
  /** @param {Network} network @param {number} aspect The wanted width over height. */
  constructor(network, aspect) {
    const { ids, families, alone, pairs } = network;
    this.x = new Float64Array(ids.length);
    this.y = new Float64Array(ids.length);
    const rounds = Math.max(12, Math.min(200, LAYOUT_WORK / (2 * pairs + 30 * (ids.length - alone.length) + 1)));
    /** @type {Box[]} */
    this.boxes = families.map((members, family) => {
      this.#fanOut(members, network.via);
      for (let round = 0; round < rounds; round++) {
        this.#inflate(members);
        this.#relax(members, network.relatives, 1 - round / rounds);
      }
      return this.#enclose(members, `F${family + 1}`);
    });
    const area = this.boxes.reduce((sum, box) => sum + (box.width + BOX_GAP) * (box.height + BOX_GAP), alone.length);
    const shelf = this.boxes.reduce((widest, box) => Math.max(widest, box.width), 1.1 * Math.sqrt(area * aspect));
    if (alone.length > 0) {
      const columns = Math.max(1, Math.floor(shelf - 2 * BOX_PADDING));
      alone.forEach((row, place) => {
        this.x[row] = place % columns;
        this.y[row] = Math.floor(place / columns);
      });
      this.boxes.push(this.#enclose(alone, "No relative"));
    }
    this.width = 1;
    this.height = 1;
    this.#shelve(shelf);
  }

  /**
   * Starts a family as a disc. Each person's sector is divided among those reached through them.
   * @param {number[]} members @param {Int32Array} via
   */
  #fanOut(members, via) {
    const { x: share, y: angle } = this;
    for (const member of members.toReversed()) {
      share[member] ||= 1;
      if (via[member] >= 0) share[via[member]] += share[member];
    }
    const free = new Map([[members[0], 0]]);
    for (const member of members.slice(1)) {
      const start = free.get(via[member]) ?? 0;
      free.set(member, start).set(via[member], start + share[member]);
      angle[member] = (2 * Math.PI * (start + share[member] / 2)) / share[members[0]];
    }
    members.forEach((member, place) => {
      const radius = 0.9 * Math.sqrt(place);
      const turn = angle[member] + (0.2 * Math.sin(place * GOLDEN_ANGLE)) / (1 + radius);
      this.x[member] = radius * Math.cos(turn);
      this.y[member] = radius * Math.sin(turn);
    });
  }

  /** A large family would collapse under its pairs, so it is kept as wide as its disc. @param {number[]} members */
  #inflate(members) {
    const { x, y } = this;
    const mean = (/** @type {(row: number) => number} */ of) => members.reduce((sum, row) => sum + of(row), 0) / members.length;
    const [centreX, centreY] = [mean((row) => x[row]), mean((row) => y[row])];
    const radius = mean((row) => Math.sqrt((x[row] - centreX) ** 2 + (y[row] - centreY) ** 2));
    const factor = Math.max(1, (0.6 * Math.sqrt(members.length)) / (radius + 0.5));
    for (const row of members) {
      x[row] = factor * (x[row] - centreX);
      y[row] = factor * (y[row] - centreY);
    }
  }

  /**
   * Draws each member towards their relatives, and then pushes apart those who are close.
   * @param {number[]} members @param {number[][]} relatives @param {number} heat From 1 down to 0.
   */
  #relax(members, relatives, heat) {
    const { x, y } = this;
    /** @type {Map<number, number[]>} */
    const cells = new Map();
    for (const a of members) {
      let [dx, dy] = [0, 0];
      for (const b of relatives[a]) {
        dx += x[b] - x[a];
        dy += y[b] - y[a];
      }
      const pull = Math.min(0.3 / relatives[a].length, (2 * heat) / (Math.hypot(dx, dy) + 1e-9)) * heat;
      x[a] += pull * dx;
      y[a] += pull * dy;
      const cell = Math.floor(x[a] / REPULSION_RANGE) * 8192 + Math.floor(y[a] / REPULSION_RANGE);
      for (const offset of [-8193, -8192, -8191, -1, 0, 1, 8191, 8192, 8193]) {
        for (const b of cells.get(cell + offset) ?? []) this.#repel(a, b);
      }
      if (!cells.get(cell)?.push(a)) cells.set(cell, [a]);
    }
  }

  /** @param {number} a @param {number} b */
  #repel(a, b) {
    const { x, y } = this;
    const dx = x[a] - x[b] || 0.01 * Math.cos(a);
    const dy = y[a] - y[b] || 0.01 * Math.sin(a);
    const distance = Math.sqrt(dx * dx + dy * dy);
    if (distance >= REPULSION_RANGE) return;
    const push = (0.18 * (REPULSION_RANGE - distance) ** 2) / distance;
    x[a] += push * dx;
    y[a] += push * dy;
    x[b] -= push * dx;
    y[b] -= push * dy;
  }

  /** Moves members into a box at the origin. @param {number[]} members @param {string} label @returns {Box} */
  #enclose(members, label) {
    const [width, height] = [this.x, this.y].map((axis) => {
      const least = members.reduce((least, row) => Math.min(least, axis[row]), Infinity);
      for (const row of members) axis[row] += BOX_PADDING - least;
      return members.reduce((most, row) => Math.max(most, axis[row]), 0) + BOX_PADDING;
    });
    return { members, label, x: 0, y: 0, width, height };
  }

  /** @param {number} shelf The width of a row of boxes. */
  #shelve(shelf) {
    let [left, top] = [0, 0];
    for (const box of this.boxes) {
      if (left > 0 && left + box.width > shelf) [left, top] = [0, this.height + BOX_GAP];
      Object.assign(box, { x: left, y: top });
      for (const row of box.members) {
        this.x[row] += left;
        this.y[row] += top;
      }
      this.width = Math.max(this.width, left + box.width);
      this.height = Math.max(this.height, top + box.height);
      left += box.width + BOX_GAP;
    }
  }
}
