const designColumns = [
  { title: "rank", number: true, key: (i) => state.ranks[i], cell: (i) => [`${state.ranks[i] ?? "–"}`] },
  { title: "front", number: true, key: (i) => designs[i].front || null, cell: (i) => [`${designs[i].front || "–"}`] },
  { title: "design", key: (i) => designs[i].short, cell: designCell },
  ...data.metrics.slice(0, data.columns).map((metric) => ({
    title: heading(metric),
    help: metric.help,
    number: true,
    key: (i) => metric.values[i],
    cell: (i) => [figure(metric, i), element("small", { title: "against the baseline" }, changeOf(metric, i))],
  })),
];

function designCell(i) {
  const d = designs[i];
  const remarks = (d.remarks ?? "").replace(/tie with (\d+)/, (_, rank) => `tie with ${state.ranks[rank - 1]}`);
  const mark = swatch(shapeOf(d.family), d.front === 1 ? colourOf(d.family) : themed("--faded"));
  return [element("button", { type: "button", className: "link" }, mark, d.short, element("span", { className: "tag" }, remarks))];
}

const collator = new Intl.Collator("en", { numeric: true });

// A design that lacks the value comes last, either way.
function sortedSelection() {
  const { key } = designColumns[state.sort.column];
  const order = (a, b) => (typeof a === "string" ? collator.compare(a, b) : a - b) * (state.sort.descending ? -1 : 1);
  return [...state.selected].sort((a, b) => (key(a) === null) - (key(b) === null) || (key(a) !== null && order(key(a), key(b))) || a - b);
}

function buildDesignHeader() {
  const cells = designColumns.map((column, index) => {
    const onclick = () => {
      state.sort = { column: index, descending: state.sort.column === index && !state.sort.descending };
      drawDesigns();
    };
    return element("th", { className: column.number ? "number" : "", title: column.help ?? "" }, element("button", { type: "button", onclick }, column.title));
  });
  byId("designs").tHead.append(element("tr", {}, ...cells));
}

function drawDesigns() {
  [...byId("designs").tHead.rows[0].cells].forEach((cell, index) => {
    cell.ariaSort = index === state.sort.column ? (state.sort.descending ? "descending" : "ascending") : null;
  });
  const rows = sortedSelection().slice(0, state.rowsShown).map((i) => {
    const cells = designColumns.map((column) => element("td", { className: column.number ? "number" : "words" }, ...column.cell(i)));
    const className = `row${designs[i].front === 1 ? "" : " dominated"}${i === baseline ? " baseline" : ""}`;
    const row = element("tr", { className, onclick: () => showDetail(i) }, ...cells);
    row.dataset.id = designs[i].id;
    return row;
  });
  byId("designs").tBodies[0].replaceChildren(...rows);
  byId("more").hidden = state.selected.length <= state.rowsShown;
  byId("selected").textContent = `${rounded(state.selected.length)} of ${rounded(designs.length)} designs${data.shared ? `; all are ${data.shared}` : ""}`;
}

// spreadOf gives an effect's size: relative for a quantity, and in points for a fraction, which may be near 0.
function spreadOf(metric, effect) {
  if (effect.none) return { size: 0 };
  const [low, high] = range(effect.means);
  if (metric.symbol === "%") return { size: high - low, text: `${written(100 * (high - low), 1)} points` };
  if (low <= 0) return { size: high - low, text: `${rounded((high - low) / metric.factor)} ${metric.symbol}` };
  return { size: Math.log(high / low), text: high > 3 * low ? `${written(high / low, 1)} times` : `${written(100 * (high / low - 1), high > 1.1 * low ? 0 : 1)}%` };
}

function effectCell(parameter, axis, largest) {
  const [metric, effect] = [objectives[axis], parameter.effects[axis]];
  const { size, text } = spreadOf(metric, effect);
  if (effect.none) return element("td", { className: "quiet" }, "none");
  const best = parameter.levels[effect.means.indexOf(range(effect.means)[metric.maximise ? 1 : 0])];
  const title = parameter.levels.slice(0, 40).map((level, i) => `${level}: ${rounded(effect.means[i] / metric.factor)} ${metric.symbol}`).join("\n");
  const meter = element("div", { className: "meter" }, element("div", { style: `width: ${(100 * size) / (largest || 1)}%` }));
  return element("td", { title }, text, meter, element("small", {}, Number.parseFloat(text) > 0 ? `best: ${best}` : ""));
}

function drawEffects() {
  const fitted = [...data.effects];
  const sizeOf = (p, axis) => spreadOf(objectives[axis], p.effects[axis]).size;
  const largest = objectives.map((_, axis) => range(fitted.map((p) => sizeOf(p, axis)))[1]);
  const weight = (p) => objectives.reduce((sum, _, axis) => sum + sizeOf(p, axis) / (largest[axis] || 1), 0);
  const rows = fitted.sort((a, b) => weight(b) - weight(a)).map((p) => {
    const flag = element("small", {}, p.effects.every((effect) => effect.none) ? "changes nothing" : p.effects[0].rough ? "rough: few designs" : "");
    const name = element("td", {}, ...p.name.split(/(?<=\.)/).flatMap((part) => [part, element("wbr", {})]), flag);
    return element("tr", {}, name, ...objectives.map((_, axis) => effectCell(p, axis, largest[axis])));
  });
  byId("effects").tHead.append(element("tr", {}, ...["parameter", ...objectives.map((m) => m.title)].map((name) => element("th", {}, name))));
  byId("effects").tBodies[0].append(...rows);
  byId("effects-section").hidden = rows.length === 0;
}

function plainTable({ header, rows }) {
  const numeric = header.map((_, column) => rows.every((row) => !/\p{L}/u.test(row[column])));
  const line = (tag, cells) => element("tr", {}, ...cells.map((text, column) => element(tag, { className: numeric[column] ? "number" : "" }, text)));
  const table = element("table", {}, element("thead", {}, line("th", header)), element("tbody", {}, ...rows.map((row) => line("td", row))));
  return element("div", { className: "scroll" }, table);
}
