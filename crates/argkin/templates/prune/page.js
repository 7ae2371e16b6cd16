// The controls beside the network. IDs only ever enter the page as text nodes.
/* global Layout, Network, View */
"use strict";

const MOST_MATCHES = 8;
const MOST_RELATIVES = 200;

/** @template {HTMLElement} T @param {string} id @param {new () => T} type @returns {T} */
function element(id, type) {
  const found = document.getElementById(id);
  if (found instanceof type) return found;
  throw new Error(`the page lacks #${id}`);
}

/** @param {string} tag @param {string} textContent @param {string} className */
function withText(tag, textContent, className = "") {
  return Object.assign(document.createElement(tag), { textContent, className });
}

/** @param {number} n */
function number(n) {
  return n.toLocaleString("en");
}

/** @param {number} n @param {string} one @param {string} several */
function count(n, one, several = `${one}s`) {
  return `${number(n)} ${n === 1 ? one : several}`;
}

/** @type {Data} */
const data = JSON.parse(element("data", HTMLScriptElement).text);
const canvas = element("network", HTMLCanvasElement);
const cutoffs = element("cutoff", HTMLSelectElement);
const search = element("search", HTMLInputElement);
const tooltip = element("tooltip", HTMLElement);
const searchable = data.ids.map((id) => id.toLowerCase());
/** @type {Network} */
let network;
let selected = -1;

const view = new View(canvas, {
  hover(row, { offsetX, offsetY }) {
    tooltip.hidden = row < 0;
    if (row < 0) return;
    tooltip.textContent = [data.ids[row], ...facts(row)].join("\n");
    tooltip.style.left = `${Math.max(0, Math.min(offsetX + 14, canvas.clientWidth - tooltip.offsetWidth))}px`;
    tooltip.style.top = `${Math.max(0, Math.min(offsetY + 14, canvas.clientHeight - tooltip.offsetHeight))}px`;
  },
  pick: (row) => select(row, false),
  drawn(hasAllPairs) {
    const more = hasAllPairs ? "" : " Zoom in to see every pair.";
    element("hint", HTMLElement).textContent = `Drag to pan, scroll to zoom, click for relatives.${more}`;
  },
});

/** @param {number} row */
function facts(row) {
  const [relatives, family] = [network.relatives[row], network.familyOf[row]];
  const fate = network.isKept(row) ? "Kept" : "Removed";
  if (family < 0) return [`${fate}, with no relative`];
  const members = network.families[family];
  const keptRelatives = relatives.filter((relative) => network.isKept(relative)).length;
  return [
    `${fate}, with ${count(relatives.length, "relative")} (${number(keptRelatives)} kept)`,
    `${members[0] === row ? "Representative of" : "In"} family F${family + 1}, of ${number(members.length)}`,
  ];
}

/** A list item that leads to a sample. @param {number} row @param {string} suffix */
function link(row, suffix = "") {
  const button = withText("button", data.ids[row] + suffix, network.isKept(row) ? "kept" : "removed");
  button.addEventListener("click", () => select(row, true));
  const item = document.createElement("li");
  item.append(button);
  return item;
}

/** @param {number} row A sample, or -1 for nobody. @param {boolean} goThere */
function select(row, goThere) {
  selected = row;
  view.select(row, goThere);
  const details = element("details", HTMLElement);
  if (row < 0) return details.replaceChildren();
  const pairs = network.relatives[row].map((relative, at) => ({ relative, value: network.values[row][at] }));
  const closest = pairs.sort((a, b) => b.value - a.value).slice(0, MOST_RELATIVES);
  const list = document.createElement("ul");
  list.append(...closest.map(({ relative, value }) => link(relative, `: ${Number(value.toPrecision(4))}`)));
  if (pairs.length > closest.length) list.append(withText("li", `and ${number(pairs.length - closest.length)} more`));
  details.replaceChildren(withText("h2", data.ids[row]), ...facts(row).map((fact) => withText("p", fact)), list);
}

/** The samples whose ID holds the query; those whose ID or IID is the query come first. */
function matches() {
  const query = search.value.trim().toLowerCase();
  const rows = query === "" ? [] : [...searchable.keys()].filter((row) => searchable[row].includes(query));
  const isExact = (/** @type {number} */ row) => Number(` ${searchable[row]}`.endsWith(` ${query}`));
  return rows.sort((a, b) => isExact(b) - isExact(a));
}

function listMatches() {
  const rows = matches();
  const items = rows.slice(0, MOST_MATCHES).map((row) => link(row));
  const notes = rows.length > items.length ? [`and ${number(rows.length - items.length)} more`] : [];
  if (rows.length === 0 && search.value.trim() !== "") notes.push("No ID matches");
  element("matches", HTMLElement).replaceChildren(...items, ...notes.map((note) => withText("li", note, "note")));
}

function showCutoff() {
  const solution = data.cutoffs[cutoffs.selectedIndex];
  network = new Network(data, solution);
  view.show(network, new Layout(network, canvas.clientWidth / Math.max(1, canvas.clientHeight)));
  const kept = data.ids.filter((_, row) => network.isKept(row)).length;
  const proof = solution.optimal ? "which is proven optimal" : `where at most ${number(solution.upperBound)} are possible`;
  element("result", HTMLElement).textContent =
    `Kept ${number(kept)} of ${number(data.ids.length)}, ${proof}. ` +
    `${count(network.pairs, "related pair")} in ${count(network.families.length, "family", "families")}.`;
  select(selected, selected >= 0);
  listMatches();
}

/** @param {string} extension @param {boolean} isKept */
function download(extension, isKept) {
  const lines = data.lines.filter((_, row) => network.isKept(row) === isKept).map((line) => `${line}\n`);
  const href = URL.createObjectURL(new Blob(lines, { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: `${data.name}.${network.solution.cutoff}.${extension}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

cutoffs.append(...data.cutoffs.map(({ cutoff }) => new Option(String(cutoff), undefined, false, cutoff === data.chosen)));
cutoffs.addEventListener("change", showCutoff);
search.addEventListener("input", listMatches);
search.addEventListener("keydown", ({ key }) => {
  const [best] = key === "Enter" ? matches() : [];
  if (best !== undefined) select(best, true);
});
const buttons = {
  keep: () => download("keep", true),
  remove: () => download("remove", false),
  fit: () => view.fit(),
  "zoom-in": () => view.zoomBy(2),
  "zoom-out": () => view.zoomBy(0.5),
};
for (const [id, act] of Object.entries(buttons)) element(id, HTMLButtonElement).addEventListener("click", act);
showCutoff();
