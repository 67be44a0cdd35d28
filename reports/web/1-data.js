// The files of this folder are joined, in the order of their names, into one script.
// Users' text reaches the page only as text nodes or as text drawn on a canvas.
// A design is named by its index in `designs`, and a metric holds its figures under the same index.

/**
 * The types repeat those of pagedata.go and pagedetails.go, which say what the fields mean.
 *
 * @typedef {object} Design
 * @property {string} id
 * @property {string} label
 * @property {string} short
 * @property {number} family
 * @property {number} front
 * @property {boolean} [baseline]
 * @property {string} [remarks]
 * @property {number[]} [logs]
 * @property {number} inTie
 *
 * @typedef {object} Metric
 * @property {string} title
 * @property {string} help
 * @property {string} [unit]
 * @property {boolean} [maximise]
 * @property {number} factor
 * @property {string} symbol
 * @property {(number | null)[]} values
 * @property {number[]} [halfWidths]
 * @property {(number | null)[]} [changes]
 * @property {number[]} [estimated]
 *
 * @typedef {{name: string, levels: string[], of: number[]}} Parameter
 * @typedef {{means: number[], none?: boolean, rough?: boolean}} Effect
 * @typedef {{name: string, levels: string[], effects: Effect[]}} ParameterEffects
 * @typedef {{name: string, amount: number}} Bar
 *
 * @typedef {object} Section
 * @property {string} title
 * @property {string[]} [text]
 * @property {string[]} [header]
 * @property {string[][]} [rows]
 * @property {Bar[]} [bars]
 * @property {string} [code]
 */

const data = JSON.parse(document.getElementById("data").textContent);

/** @type {Design[]} */
const designs = data.designs;

/** @type {Metric[]} */
const objectives = data.metrics.slice(0, data.weights.length);

/** @type {Metric[]} The objectives, and what helps to judge them. */
const columnMetrics = data.metrics.slice(0, data.columns);

const everyone = designs.map((_, i) => i);

/** The index of the baseline, or -1. */
const baseline = designs.findIndex((design) => design.baseline);

/** All that the reader can change. */
const state = {
  /** @type {number[]} By objective. */
  weights: [...data.weights],
  /** @type {(number | null)[]} By design, under those weights. */
  ranks: everyone.map((i) => (i < data.ranked ? i + 1 : null)),
  /** @type {Set<number> | null} The designs within the ranges on the parallel axes, while any axis has one. */
  brushed: null,
  /** @type {number[]} The designs that pass those ranges and the other filters. */
  selected: everyone,
  sort: { column: 0, descending: false },
  rowsShown: 25,
};

/** @type {(i: number) => boolean} */
const onFront = (i) => designs[i].front === 1;

/**
 * scoreSteps repeats netdse's own sum, in the same order and on its logarithms, so that both round alike.
 * @param {number} design
 * @param {number[]} weights One for each objective.
 * @returns {number} The weighted mean of the logarithms, in whole steps. Less is better.
 */
function scoreSteps(design, weights) {
  let sum = 0;
  let total = 0;
  for (const [axis, weight] of weights.entries()) {
    sum += weight * designs[design].logs[axis];
    total += weight;
  }
  return total === 0 ? 0 : Math.floor(sum / total / data.scoreStep);
}

/** rerank gives the order that netdse itself gives: by front, then by score, and the cheaper first in a tie. */
function rerank() {
  const ranked = everyone.slice(0, data.ranked);
  const steps = ranked.map((i) => scoreSteps(i, state.weights));
  ranked.sort((a, b) => {
    const byFront = designs[a].front - designs[b].front;
    const byScore = steps[a] - steps[b];
    return byFront || byScore || designs[a].inTie - designs[b].inTie;
  });
  for (const [position, i] of ranked.entries()) state.ranks[i] = position + 1;
}

/**
 * select keeps the designs that are brushed and pass the filters.
 * @param {string} sought Words that a design's label or id must hold.
 * @param {boolean} frontOnly
 */
function select(sought, frontOnly) {
  const words = sought.trim().toLowerCase().split(/\s+/);
  state.selected = everyone.filter((i) => {
    if (state.brushed && !state.brushed.has(i)) return false;
    if (frontOnly && !onFront(i)) return false;
    const text = `${designs[i].label} ${designs[i].id}`.toLowerCase();
    return words.every((word) => text.includes(word));
  });
}
