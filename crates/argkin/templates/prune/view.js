// Drawing the network on a canvas, and panning and zooming it.
/* exported View */
"use strict";

const COLOURS = { kept: "#0072b2", removed: "#e69f00", pair: "#66708055", box: "#f1f3f6", text: "#1c2430" };
/** With more pairs than this in sight, only those that hold each family together are drawn. */
const MOST_PAIRS = 20000;
/** Zooms, in pixels for each unit of the layout. */
const ZOOM = { pairs: 4, familyNames: 12, ids: 44, person: 60, most: 300 };
const PAN_STEP = 80;

class View {
  /** The layout's point at the canvas's centre, and the zoom. */
  #camera = { x: 0, y: 0, zoom: 1 };
  #isQueued = false;
  /** @type {{network: Network, layout: Layout} | undefined} */
  #shown;
  #selected = -1;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {{hover(row: number, event: PointerEvent): void, pick(row: number): void, drawn(hasAllPairs: boolean): void}} listener
   */
  constructor(canvas, listener) {
    this.canvas = canvas;
    this.listener = listener;
    let dragged = 0;
    let last = { x: 0, y: 0 };
    canvas.addEventListener("pointerdown", (event) => {
      dragged = 0;
      last = { x: event.clientX, y: event.clientY };
      canvas.setPointerCapture(event.pointerId);
    });
    canvas.addEventListener("pointermove", (event) => {
      const isDrag = canvas.hasPointerCapture(event.pointerId);
      listener.hover(isDrag ? -1 : this.#at(event), event);
      if (!isDrag || !event.isPrimary) return;
      dragged += Math.hypot(event.clientX - last.x, event.clientY - last.y);
      this.#pan(last.x - event.clientX, last.y - event.clientY);
      last = { x: event.clientX, y: event.clientY };
    });
    canvas.addEventListener("pointerleave", (event) => listener.hover(-1, event));
    canvas.addEventListener("click", (event) => dragged < 4 && listener.pick(this.#at(event)));
    canvas.addEventListener("wheel", (event) => {
      event.preventDefault();
      const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? event.deltaY : 30 * event.deltaY;
      this.zoomBy(2 ** (-pixels / 300), this.#point(event));
    }, { passive: false });
    canvas.addEventListener("keydown", ({ key }) => {
      const along = (/** @type {string} */ back, /** @type {string} */ forth) =>
        PAN_STEP * (Number(key === forth) - Number(key === back));
      this.#pan(along("ArrowLeft", "ArrowRight"), along("ArrowUp", "ArrowDown"));
      if (key === "+" || key === "-") this.zoomBy(key === "+" ? 2 : 0.5);
    });
    new ResizeObserver(() => this.#redraw()).observe(canvas);
  }

  /** @param {Network} network @param {Layout} layout */
  show(network, layout) {
    this.#shown = { network, layout };
    this.fit();
  }

  fit() {
    const { width, height } = this.#shown?.layout ?? { width: 1, height: 1 };
    this.#camera = { x: width / 2, y: height / 2, zoom: this.#fittingZoom() };
    this.#redraw();
  }

  /** Marks a sample and their pairs, or nobody for -1. @param {number} row @param {boolean} goThere */
  select(row, goThere) {
    this.#selected = row;
    if (goThere && this.#shown) {
      this.#camera = { x: this.#shown.layout.x[row], y: this.#shown.layout.y[row], zoom: ZOOM.person };
    }
    this.#redraw();
  }

  /** @param {number} factor @param {{x: number, y: number}} fixed The layout's point that stays in place. */
  zoomBy(factor, fixed = this.#camera) {
    const { x, y, zoom: old } = this.#camera;
    const zoom = Math.max(this.#fittingZoom() / 2, Math.min(ZOOM.most, old * factor));
    this.#camera = { x: fixed.x + ((x - fixed.x) * old) / zoom, y: fixed.y + ((y - fixed.y) * old) / zoom, zoom };
    this.#redraw();
  }

  #fittingZoom() {
    const { width, height } = this.#shown?.layout ?? { width: 1, height: 1 };
    return Math.min(ZOOM.person, (0.92 * this.canvas.clientWidth) / width, (0.88 * this.canvas.clientHeight) / height);
  }

  /** @param {number} right @param {number} down In pixels. */
  #pan(right, down) {
    this.#camera.x += right / this.#camera.zoom;
    this.#camera.y += down / this.#camera.zoom;
    this.#redraw();
  }

  /** @param {MouseEvent} event */
  #point({ offsetX, offsetY }) {
    const { x, y, zoom } = this.#camera;
    return { x: x + (offsetX - this.canvas.clientWidth / 2) / zoom, y: y + (offsetY - this.canvas.clientHeight / 2) / zoom };
  }

  /** The sample under the pointer, or -1. @param {MouseEvent} event */
  #at(event) {
    const point = this.#point(event);
    let [nearest, least] = [-1, Math.max(0.4, 5 / this.#camera.zoom) ** 2];
    const { x, y } = this.#shown?.layout ?? { x: [], y: [] };
    for (let row = 0; row < x.length; row++) {
      const square = (x[row] - point.x) ** 2 + (y[row] - point.y) ** 2;
      if (square < least) [nearest, least] = [row, square];
    }
    return nearest;
  }

  #redraw() {
    if (this.#isQueued) return;
    this.#isQueued = true;
    requestAnimationFrame(() => {
      this.#isQueued = false;
      const context = this.canvas.getContext("2d");
      if (context && this.#shown) this.#draw(context, this.#shown.network, this.#shown.layout);
    });
  }

  /** @param {CanvasRenderingContext2D} context @param {Network} network @param {Layout} layout */
  #draw(context, network, layout) {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    const { zoom } = this.#camera;
    Object.assign(this.canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
    context.scale(devicePixelRatio, devicePixelRatio);
    const [left, top] = [width / 2 - zoom * this.#camera.x, height / 2 - zoom * this.#camera.y];
    const x = layout.x.map((x) => left + zoom * x);
    const y = layout.y.map((y) => top + zoom * y);
    const inSight = (/** @type {number} */ row) => x[row] > -zoom && x[row] < width + zoom && y[row] > -zoom && y[row] < height + zoom;
    const rows = [...x.keys()].filter(inSight);
    const line = (/** @type {number} */ a, /** @type {number} */ b) => {
      context.beginPath();
      context.moveTo(x[a], y[a]);
      context.lineTo(x[b], y[b]);
      context.stroke();
    };

    context.font = "12px system-ui, sans-serif";
    for (const box of layout.boxes) {
      const [boxX, boxY] = [left + zoom * box.x, top + zoom * box.y];
      if (boxX > width || boxY > height || boxX + zoom * box.width < 0 || boxY + zoom * box.height < 0) continue;
      context.fillStyle = COLOURS.box;
      context.fillRect(boxX, boxY, zoom * box.width, zoom * box.height);
      context.fillStyle = COLOURS.text;
      if (zoom >= ZOOM.familyNames) context.fillText(box.label, boxX, boxY - 3);
    }

    const pairs = rows.reduce((sum, row) => sum + network.relatives[row].length, 0) / 2;
    const hasAllPairs = pairs <= MOST_PAIRS;
    context.strokeStyle = COLOURS.pair;
    for (const row of hasAllPairs || zoom >= ZOOM.pairs ? rows : []) {
      for (const relative of hasAllPairs ? network.relatives[row] : [network.via[row]]) {
        if (relative >= 0 && (!hasAllPairs || relative < row || !inSight(relative))) line(row, relative);
      }
    }

    const radius = Math.max(0.8, Math.min(9, 0.36 * zoom));
    const selected = this.#selected;
    if (selected >= 0) {
      Object.assign(context, { strokeStyle: COLOURS.text, lineWidth: 1.5 });
      for (const relative of network.relatives[selected]) line(selected, relative);
      context.strokeRect(x[selected] - radius - 4, y[selected] - radius - 4, 2 * radius + 8, 2 * radius + 8);
    }
    for (const isKept of [false, true]) {
      context.fillStyle = isKept ? COLOURS.kept : COLOURS.removed;
      for (const row of rows.filter((row) => network.isKept(row) === isKept)) {
        if (isKept && radius > 2) {
          context.beginPath();
          context.arc(x[row], y[row], radius, 0, 2 * Math.PI);
          context.fill();
        } else {
          context.fillRect(x[row] - 0.9 * radius, y[row] - 0.9 * radius, 1.8 * radius, 1.8 * radius);
        }
      }
    }
    if (zoom >= ZOOM.ids) {
      Object.assign(context, { fillStyle: COLOURS.text, textAlign: "center" });
      for (const row of rows) context.fillText(network.ids[row], x[row], y[row] + radius + 15, 1.6 * zoom);
    }
    this.listener.drawn(hasAllPairs);
  }
}
