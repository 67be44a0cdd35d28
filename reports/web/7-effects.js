// The table of what each parameter does to each objective.

/**
 * spreadOf gives an effect's size: relative for a quantity, and in points for a fraction, which may be near 0.
 * @param {Metric} metric
 * @param {Effect} effect
 * @returns {{size: number, text: string}}
 */
function spreadOf(metric, effect) {
  if (effect.none) return { size: 0, text: "none" };
  const { low, high } = range(effect.means);
  const gap = high - low;
  if (isFraction(metric)) return { size: gap, text: `${written(100 * gap, 1)} points` };
  if (low <= 0) return { size: gap, text: `${rounded(gap / metric.factor)} ${metric.symbol}` };
  const ratio = high / low;
  const size = Math.log(ratio);
  if (ratio > 3) return { size, text: `${written(ratio, 1)} times` };
  const decimals = ratio > 1.1 ? 0 : 1;
  return { size, text: `${written(100 * (ratio - 1), decimals)}%` };
}

/**
 * @param {ParameterEffects} parameter
 * @param {number} objective
 * @param {number} largest The size of the largest effect on that objective.
 * @returns {HTMLElement}
 */
function effectCell(parameter, objective, largest) {
  const mostListed = 40;
  const metric = objectives[objective];
  const effect = parameter.effects[objective];
  const { size, text } = spreadOf(metric, effect);
  if (effect.none) return element("td", { className: "quiet" }, text);
  const { low, high } = range(effect.means);
  const best = parameter.levels[effect.means.indexOf(metric.maximise ? high : low)];
  const shows = Number.parseFloat(text) > 0;
  const advice = element("small", {}, shows ? `best: ${best}` : "");
  const filling = element("div", { style: `width: ${(100 * size) / largest}%` });
  const meter = element("div", { className: "meter" }, filling);
  const describe = (level, i) => `${level}: ${rounded(effect.means[i] / metric.factor)} ${metric.symbol}`;
  const title = parameter.levels.slice(0, mostListed).map(describe).join("\n");
  return element("td", { title }, text, meter, advice);
}

/**
 * @param {ParameterEffects} parameter
 * @returns {HTMLElement}
 */
function parameterCell(parameter) {
  let remark = "";
  if (parameter.effects.every((effect) => effect.none)) {
    remark = "changes nothing";
  } else if (parameter.effects[0].rough) {
    remark = "rough: few designs";
  }
  const partsUpToDots = parameter.name.split(/(?<=\.)/);
  const breakable = partsUpToDots.flatMap((part) => [part, element("wbr", {})]);
  return element("td", {}, ...breakable, element("small", {}, remark));
}

/** drawEffects puts the parameters that matter most first. */
function drawEffects() {
  const sizeOf = (parameter, objective) => spreadOf(objectives[objective], parameter.effects[objective]).size;
  const largest = objectives.map((_, objective) => range(data.effects.map((p) => sizeOf(p, objective))).high || 1);
  const weight = (parameter) => largest.reduce((sum, most, objective) => sum + sizeOf(parameter, objective) / most, 0);
  const parameters = [...data.effects].sort((a, b) => weight(b) - weight(a));
  const table = byId("effects");
  const titles = ["parameter", ...objectives.map((metric) => metric.title)];
  table.tHead.append(element("tr", {}, ...titles.map((title) => element("th", {}, title))));
  for (const parameter of parameters) {
    const cells = largest.map((most, objective) => effectCell(parameter, objective, most));
    table.tBodies[0].append(element("tr", {}, parameterCell(parameter), ...cells));
  }
  byId("effects-section").hidden = parameters.length === 0;
}
