// The chart of parallel axes, on which each design is a line.

/** @typedef {{options: object, placeOf: (i: number) => number | null}} ParallelAxis */

/** The lines are drawn in this order, so that the front lies on top, and the baseline above that. */
const lineOrder = everyone.filter((i) => i !== baseline).reverse();
if (baseline >= 0) lineOrder.push(baseline);

/** @type {() => object} */
const parallelLabel = () => ({ ...outlinedText(4), hideOverlap: true });

/**
 * @param {Parameter} parameter
 * @returns {ParallelAxis}
 */
function parameterAxis(parameter) {
  const mostLabels = 14;
  const absent = -1;
  const extra = parameter.of.includes(absent) ? ["n/a"] : [];
  const levels = [...extra, ...parameter.levels];
  const spacing = byId("parallel").clientWidth / (data.parameters.length + data.columns);
  const options = {
    name: parameter.name.replace(/(.{1,14})(?:\.|$)/g, "$1\n").trim(), // in short lines, broken at its dots
    type: "category",
    data: levels,
    axisTick: { show: false },
    axisLabel: {
      ...parallelLabel(),
      interval: Math.ceil(levels.length / mostLabels) - 1,
      width: Math.max(96, spacing - 10),
      overflow: "truncate",
    },
  };
  return { options, placeOf: (i) => parameter.of[i] + extra.length };
}

/**
 * @param {Metric} metric
 * @returns {ParallelAxis}
 */
function figureAxis(metric) {
  const measured = everyone.filter((i) => has(metric, i));
  const options = {
    name: heading(metric).replace(/(.{1,14})(?: |$)/g, "$1\n").trim(), // in short lines, broken at its spaces
    ...extent(metric, measured, 0.02),
    axisLabel: { ...parallelLabel(), ...withoutEndLabels, formatter: tickLabel },
  };
  return { options, placeOf: (i) => scaled(metric, i) };
}

/**
 * lineStyles makes each style once, since looking up a colour of the theme is slow.
 * @returns {(i: number) => object} The style of a design's line.
 */
function lineStyles() {
  const ofBaseline = { color: themed("--ink"), width: 2.5, type: "dashed", opacity: 1 };
  const ofDominated = { color: themed("--faded"), width: 1, opacity: clamp(60 / designs.length, 0.05, 0.6) };
  const ofFamily = data.families.map((_, family) => ({ color: colourOf(family), width: 1.8, opacity: 0.9 }));
  return (i) => {
    if (i === baseline) return ofBaseline;
    return onFront(i) ? ofFamily[designs[i].family] : ofDominated;
  };
}

function drawParallel() {
  const axes = [...data.parameters.map(parameterAxis), ...columnMetrics.map(figureAxis)];
  const common = {
    nameTextStyle: { ...inkText(), lineHeight: 14 },
    nameGap: 14,
    axisLine: { lineStyle: { color: themed("--quiet") } },
    areaSelectStyle: { width: 26, color: themed("--accent"), borderColor: themed("--accent"), opacity: 0.25 },
    realtime: designs.length < 2000,
  };
  const styleOf = lineStyles();
  byId("parallel").style.minWidth = `${105 * axes.length}px`;
  drawChart("parallel", {
    parallel: { left: 45, right: 75, top: 66, bottom: 16 },
    parallelAxis: axes.map(({ options }, dim) => ({ ...common, ...options, dim })),
    series: {
      type: "parallel",
      silent: true,
      activeOpacity: 0.9,
      inactiveOpacity: designs.length > 1000 ? 0 : 0.04,
      progressive: 2000,
      data: lineOrder.map((i) => ({ value: axes.map(({ placeOf }) => placeOf(i)), lineStyle: styleOf(i) })),
    },
  });
}

/** @returns {Set<number> | null} The designs within the axes' ranges; null while no axis has one. */
function brushedDesigns() {
  const series = chart("parallel").getModel().getSeriesByIndex(0);
  if (!series.coordinateSystem.hasAxisBrushed()) return null;
  const lines = series.getRawIndicesByActiveState("active");
  return new Set(lines.map((line) => lineOrder[line]));
}
