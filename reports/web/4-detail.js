const chunks = new Map();

function unpack(base64) {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

function drawSketch(sketch) {
  const width = sketch.round ? 1000 : 2200;
  const points = sketch.nodes.map((node) => [(node.x * width) / 1000, node.y]);
  const tiers = [...new Set(sketch.edges.map((edge) => edge[2]))].sort((a, b) => a - b);
  const opacity = Math.max(0.45, Math.min(0.9, 120 / sketch.edges.length));
  const paths = tiers.map((tier, index) => {
    const lines = sketch.edges.filter((edge) => edge[2] === tier).map(([a, b]) => {
      const [[x1, y1], [x2, y2]] = [points[a], points[b]];
      const bow = sketch.curved ? 0.1 * (Math.hypot(x2 - x1, y2 - y1) / width) ** 0.5 : 0;
      return `M${x1} ${y1}Q${(x1 + x2) / 2 + bow * (y2 - y1)} ${(y1 + y2) / 2 - bow * (x2 - x1)} ${x2} ${y2}`;
    });
    return shape("path", { d: lines.join(""), fill: "none", stroke: colourOf(index), "stroke-width": sketch.edges.length > 300 ? 1.5 : 3, opacity });
  });
  const radius = Math.max(9, Math.min(22, 130 / Math.sqrt(points.length)));
  const nodes = sketch.nodes.map((node, i) => {
    const fill = node.endpoints > 0 ? "var(--ink)" : "var(--card)";
    const title = shape("title", {}, `${node.name}${node.chips > 1 ? ` and ${node.chips - 1} more` : ""}: ${node.endpoints} endpoints`);
    return shape("circle", { cx: points[i][0], cy: points[i][1], r: radius, fill, stroke: "var(--ink)", "stroke-width": 3 }, title);
  });
  const [top, bottom] = range(points.map(([, y]) => y));
  const [fewest, most] = range(sketch.nodes.map((node) => node.chips));
  const each = most === 1 ? "a switch" : `${fewest === most ? "" : "up to "}${most} switches`;
  return [
    element("h3", {}, "Topology"),
    shape("svg", { class: "sketch", viewBox: `-30 ${top - (sketch.curved ? 120 : 40)} ${width + 60} ${bottom - top + (sketch.curved ? 160 : 80)}`, role: "img", "aria-label": "The topology" }, ...paths, ...nodes),
    element("div", { className: "legend" }, ...tiers.map((tier, index) => legendItem("M0 4H10V6H0Z", colourOf(index), sketch.tiers[tier]))),
    element("p", { className: "quiet" }, `Each circle is ${each}, filled if it has endpoints. Parallel cables are drawn as one${most > 1 ? ", and those within a circle not at all" : ""}.`),
  ];
}

function drawBars(bars) {
  const total = bars.reduce((sum, bar) => sum + bar.amount, 0) || 1;
  const pieces = bars.map((bar, i) => element("div", { style: `flex: ${bar.amount / total}; background: ${colourOf(i)}` }));
  const names = bars.map((bar, i) => legendItem(shapes[1], colourOf(i), `${bar.name} ${written((100 * bar.amount) / total, 0)}%`));
  return [element("div", { className: "stack" }, ...pieces), element("div", { className: "legend" }, ...names)];
}

function drawSection(section) {
  const parts = [element("h3", {}, section.title), ...(section.text ?? []).map((text) => element("p", {}, text))];
  if (section.bars) parts.push(...drawBars(section.bars));
  if (section.rows) parts.push(plainTable(section));
  if (section.code) parts.push(element("pre", {}, section.code));
  return parts;
}

async function showDetail(i) {
  const index = Math.floor(i / data.perChunk);
  if (!chunks.has(index)) chunks.set(index, unpack(data.details[index]));
  const chunk = await chunks.get(index);
  const [sections, sketch] = [chunk.sections[i % data.perChunk], chunk.sketches[chunk.drawn[i % data.perChunk]]];
  const d = designs[i];
  const figures = objectives.map((m) => `${heading(m)}: ${figure(m, i)}${changeOf(m, i) && `, ${changeOf(m, i)} on the baseline`}`);
  byId("detail-title").textContent = d.label;
  byId("detail-rank").textContent = `${d.front ? `Rank ${state.ranks[i]}, front ${d.front}` : "Not ranked"}${d.baseline ? ", the baseline" : ""}, id ${d.id}`;
  byId("detail-body").replaceChildren(
    element("ul", {}, ...figures.map((text) => element("li", {}, text))),
    ...(sketch ? drawSketch(sketch) : []),
    ...sections.flatMap(drawSection),
  );
  byId("detail").showModal();
  byId("detail").scrollTop = 0;
}
