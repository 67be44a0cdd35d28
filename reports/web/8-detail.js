// The view of one design.

/**
 * A Sketch is a model.Sketch. Its nodes lie in a square of 1000, and each edge holds two nodes and a tier.
 * @typedef {{name: string, x: number, y: number, chips: number, endpoints: number}} SketchNode
 * @typedef {{nodes: SketchNode[], edges: number[][], tiers: string[], round?: boolean, curved?: boolean}} Sketch
 * @typedef {{sections: Section[][], drawn: number[], sketches: (Sketch | null)[]}} Chunk
 */

/** @type {Map<number, Promise<Chunk>>} */
const chunks = new Map();

/**
 * @param {string} base64 Compressed JSON.
 * @returns {Promise<Chunk>}
 */
function unpack(base64) {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  const unzipped = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(unzipped).json();
}

/**
 * detailsOf unpacks only the chunk that holds a design, and that only once.
 * @param {number} i
 * @returns {Promise<{sections: Section[], sketch: Sketch | null}>}
 */
async function detailsOf(i) {
  const index = Math.floor(i / data.perChunk);
  const within = i % data.perChunk;
  if (!chunks.has(index)) chunks.set(index, unpack(data.details[index]));
  const chunk = await chunks.get(index);
  return { sections: chunk.sections[within], sketch: chunk.sketches[chunk.drawn[within]] };
}

/** @type {(sketch: Sketch) => number} One that is not round is stretched sideways. */
const widthOf = (sketch) => (sketch.round ? 1000 : 2200);

/** @type {(sketch: Sketch, node: SketchNode) => {x: number, y: number}} */
const centreOf = (sketch, node) => ({ x: (node.x * widthOf(sketch)) / 1000, y: node.y });

/**
 * cablePath bows a longer cable more, so that those along one row stay apart.
 * @param {Sketch} sketch
 * @param {number[]} edge
 * @returns {string}
 */
function cablePath(sketch, [from, to]) {
  const a = centreOf(sketch, sketch.nodes[from]);
  const b = centreOf(sketch, sketch.nodes[to]);
  const dx = b.x - a.x;
  const dy = b.y - a.y;
  const bow = sketch.curved ? 0.1 * (Math.hypot(dx, dy) / widthOf(sketch)) ** 0.5 : 0;
  const control = { x: (a.x + b.x) / 2 + bow * dy, y: (a.y + b.y) / 2 - bow * dx };
  return `M${a.x} ${a.y}Q${control.x} ${control.y} ${b.x} ${b.y}`;
}

/**
 * @param {Sketch} sketch
 * @param {number} tier
 * @param {string} colour
 * @returns {SVGElement}
 */
function drawTier(sketch, tier, colour) {
  const cables = sketch.edges.filter((edge) => edge[2] === tier);
  return svgElement("path", {
    d: cables.map((edge) => cablePath(sketch, edge)).join(""),
    fill: "none",
    stroke: colour,
    "stroke-width": sketch.edges.length > 300 ? 1.5 : 3,
    opacity: clamp(120 / sketch.edges.length, 0.45, 0.9),
  });
}

/**
 * @param {Sketch} sketch
 * @param {SketchNode} node
 * @returns {SVGElement}
 */
function drawNode(sketch, node) {
  const centre = centreOf(sketch, node);
  const others = node.chips > 1 ? ` and ${node.chips - 1} more` : "";
  const attributes = {
    cx: centre.x,
    cy: centre.y,
    r: clamp(130 / Math.sqrt(sketch.nodes.length), 9, 22),
    fill: node.endpoints > 0 ? "var(--ink)" : "var(--card)",
    stroke: "var(--ink)",
    "stroke-width": 3,
  };
  const title = svgElement("title", {}, `${node.name}${others}: ${node.endpoints} endpoints`);
  return svgElement("circle", attributes, title);
}

/**
 * @param {Sketch} sketch
 * @returns {string}
 */
function captionOf(sketch) {
  const { low, high } = range(sketch.nodes.map((node) => node.chips));
  const several = low === high ? `${high} switches` : `up to ${high} switches`;
  const each = high === 1 ? "a switch" : several;
  const inner = high > 1 ? ", and those within a circle not at all" : "";
  return `Each circle is ${each}, filled if it has endpoints. Parallel cables are drawn as one${inner}.`;
}

/**
 * @param {Sketch} sketch
 * @returns {Element[]}
 */
function drawSketch(sketch) {
  const tiers = [...new Set(sketch.edges.map((edge) => edge[2]))].sort((a, b) => a - b);
  const { low, high } = range(sketch.nodes.map((node) => node.y));
  const above = sketch.curved ? 120 : 40;
  const below = 40;
  const viewBox = `-30 ${low - above} ${widthOf(sketch) + 60} ${high - low + above + below}`;
  const drawing = svgElement("svg", { class: "sketch", viewBox, role: "img", "aria-label": "The topology" });
  drawing.append(...tiers.map((tier, index) => drawTier(sketch, tier, colourOf(index))));
  drawing.append(...sketch.nodes.map((node) => drawNode(sketch, node)));
  const names = tiers.map((tier, index) => legendItem(dash, colourOf(index), sketch.tiers[tier]));
  return [
    element("h3", {}, "Topology"),
    drawing,
    element("div", { className: "legend" }, ...names),
    element("p", { className: "quiet" }, captionOf(sketch)),
  ];
}

/**
 * @param {Bar[]} bars
 * @returns {HTMLElement[]} A stack of their shares, and its legend.
 */
function drawBars(bars) {
  const total = bars.reduce((sum, bar) => sum + bar.amount, 0) || 1;
  const stack = element("div", { className: "stack" });
  const legend = element("div", { className: "legend" });
  for (const [i, bar] of bars.entries()) {
    const share = bar.amount / total;
    stack.append(element("div", { style: `flex: ${share}; background: ${colourOf(i)}` }));
    legend.append(legendItem(square, colourOf(i), `${bar.name} ${written(100 * share, 0)}%`));
  }
  return [stack, legend];
}

/**
 * @param {Section} section
 * @returns {HTMLElement[]}
 */
function drawSection(section) {
  const parts = [element("h3", {}, section.title)];
  if (section.text) parts.push(...section.text.map((text) => element("p", {}, text)));
  if (section.bars) parts.push(...drawBars(section.bars));
  if (section.rows) parts.push(plainTable(section));
  if (section.code) parts.push(element("pre", {}, section.code));
  return parts;
}

/**
 * @param {Metric} metric
 * @param {number} i
 * @returns {string}
 */
function objectiveLine(metric, i) {
  const line = `${heading(metric)}: ${figure(metric, i)}`;
  const change = changeOf(metric, i);
  return change ? `${line}, ${change} on the baseline` : line;
}

/** @param {number} i */
async function showDetail(i) {
  const { sections, sketch } = await detailsOf(i);
  const design = designs[i];
  const place = design.front ? `Rank ${state.ranks[i]}, front ${design.front}` : "Not ranked";
  const role = design.baseline ? ", the baseline" : "";
  byId("detail-title").textContent = design.label;
  byId("detail-rank").textContent = `${place}${role}, id ${design.id}`;
  const body = byId("detail-body");
  body.replaceChildren(element("ul", {}, ...listItems(objectives.map((metric) => objectiveLine(metric, i)))));
  if (sketch) body.append(...drawSketch(sketch));
  body.append(...sections.flatMap(drawSection));
  byId("detail").showModal();
  byId("detail").scrollTop = 0;
}
