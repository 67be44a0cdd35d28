// The files of this folder are joined, in the order of their names, into one script.
// Users' text reaches the page only as text nodes or as text drawn on a canvas.

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const designs = data.designs;
const objectives = data.metrics.slice(0, data.weights.length);
const everyone = designs.map((_, i) => i);
const baseline = designs.findIndex((d) => d.baseline);

const state = {
  weights: [...data.weights],
  ranks: everyone.map((i) => (i < data.ranked ? i + 1 : null)),
  brushed: null, // a set of designs, while an axis has a range
  selected: everyone,
  sort: { column: 0, descending: false },
  rowsShown: 25,
};

// The palette of Okabe and Ito, which stays apart under colour blindness. Shapes repeat the distinction.
const palette = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#b8a800"];
const shapes = [
  "M0 5A5 5 0 1 0 10 5A5 5 0 1 0 0 5Z",
  "M0.5 0.5H9.5V9.5H0.5Z",
  "M5 0L10 10H0Z",
  "M5 0L10 5L5 10L0 5Z",
  "M0 0H10L5 10Z",
  "M3.3 0H6.7V3.3H10V6.7H6.7V10H3.3V6.7H0V3.3H3.3Z",
];
const star = "M5 0L6.2 3.6H10L7 5.9L8.1 9.5L5 7.3L1.9 9.5L3 5.9L0 3.6H3.8Z";
const colourOf = (index) => palette[index % palette.length];
const shapeOf = (index) => shapes[index % shapes.length];
const themed = (name) => getComputedStyle(document.documentElement).getPropertyValue(name).trim();

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

const swatch = (path, fill) => shape("svg", { viewBox: "0 0 10 10", class: "swatch" }, shape("path", { d: path, fill }));
const legendItem = (path, fill, name) => element("span", {}, swatch(path, fill), name);

const decimalsOf = (x) => (x === 0 ? 0 : Math.min(12, Math.max(0, 3 - Math.floor(Math.log10(Math.abs(x))))));
const written = (x, most, least = 0) => x.toLocaleString("en-US", { minimumFractionDigits: least, maximumFractionDigits: most });
const rounded = (x) => written(x, decimalsOf(x));
const heading = (metric) => (metric.symbol ? `${metric.title} (${metric.symbol})` : metric.title);
const scaled = (metric, i) => (metric.values[i] === null ? null : metric.values[i] / metric.factor);
const halfWidth = (metric, i) => (metric.halfWidths?.[i] ?? 0) / metric.factor;

function figure(metric, i) {
  const value = scaled(metric, i);
  if (value === null) return "";
  const places = decimalsOf(value);
  const about = metric.estimated?.includes(i) ? "≈" : "";
  const interval = written(halfWidth(metric, i), places, places);
  return about + (/[1-9]/.test(interval) ? `${written(value, places, places)} ± ${interval}` : rounded(value));
}

function changeOf(metric, i) {
  const change = metric.changes?.[i] ?? null;
  return change === null ? "" : `${change < 0 ? "−" : "+"}${Math.abs(100 * change).toFixed(1)}${metric.symbol === "%" ? " pt" : "%"}`;
}

function range(values) {
  return values.reduce(([low, high], x) => [Math.min(low, x), Math.max(high, x)], [Infinity, -Infinity]);
}

/**
 * scoreSteps repeats netdse's own sum, in the same order and on its logarithms, so that both round alike.
 * @param {number} design An index of `designs`.
 * @param {number[]} weights One for each objective.
 * @returns {number} The weighted mean of the logarithms, in whole steps. Less is better.
 */
function scoreSteps(design, weights) {
  let sum = 0;
  let total = 0;
  weights.forEach((weight, axis) => {
    sum += weight * designs[design].logs[axis];
    total += weight;
  });
  return total === 0 ? 0 : Math.floor(sum / total / data.scoreStep);
}

/** rerank gives the order that netdse itself gives: by front, then by score, and the cheaper first in a tie. */
function rerank() {
  const ranked = everyone.slice(0, data.ranked);
  const steps = ranked.map((i) => scoreSteps(i, state.weights));
  ranked.sort((a, b) => designs[a].front - designs[b].front || steps[a] - steps[b] || designs[a].inTie - designs[b].inTie);
  ranked.forEach((i, position) => {
    state.ranks[i] = position + 1;
  });
}

function select() {
  const sought = byId("find").value.trim().toLowerCase().split(/\s+/);
  const frontOnly = byId("front-only").checked;
  state.selected = everyone.filter((i) => {
    const text = `${designs[i].label} ${designs[i].id}`.toLowerCase();
    return (state.brushed?.has(i) ?? true) && (!frontOnly || designs[i].front === 1) && sought.every((word) => text.includes(word));
  });
}
