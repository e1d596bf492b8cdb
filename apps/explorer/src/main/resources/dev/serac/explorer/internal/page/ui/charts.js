// Charts, on D3's scales, axes and shapes. Colours come from the style sheet, so they follow the theme.
import { h, svg } from "./dom.js";

const HEIGHT = 210;
const MARGIN = { top: 18, right: 14, bottom: 24, left: 64 };

let d3;

export async function loadCharts() {
  await import("../lib/d3.js");
  d3 = globalThis.d3;
}

/** Each bar is { label, value, tone, title }. */
export function columnChart(description, bars, format) {
  return chart(description, (plot, width) => {
    const labels = bars.map((bar) => bar.label);
    const x = d3.scaleBand(labels, [MARGIN.left, width - MARGIN.right]).padding(0.15);
    const y = valueAxis(plot, width, bars, format);
    labelAxis(plot, d3.axisBottom(x).tickValues(thinned(labels, width / 70)));
    plot
      .append("g")
      .selectAll("rect")
      .data(bars.filter((bar) => bar.value > 0))
      .join("rect")
      .attr("data-tone", (bar) => bar.tone)
      .attr("x", (bar) => x(bar.label))
      .attr("y", (bar) => Math.min(y(bar.value), y(0) - 2))
      .attr("width", x.bandwidth())
      .attr("height", (bar) => Math.max(2, y(0) - y(bar.value)))
      .attr("rx", 2)
      .append("title")
      .text((bar) => bar.title);
  });
}

/** Each point is { label, value, title }. They are evenly spaced, and each value holds until the next. */
export function stepChart(description, points, format, base) {
  return chart(description, (plot, width) => {
    const x = d3.scaleLinear([0, points.length], [MARGIN.left, width - MARGIN.right]);
    const y = valueAxis(plot, width, points, format, base);
    const middles = points.map((point, i) => i + 0.5);
    const labels = d3.axisBottom(x).tickValues(thinned(middles, width / 60));
    labelAxis(
      plot,
      labels.tickFormat((middle) => points[middle - 0.5].label),
    );
    const area = d3
      .area(
        (point, i) => x(i),
        y(0),
        (point) => y(point.value),
      )
      .curve(d3.curveStepAfter);
    const steps = [...points, points.at(-1)];
    plot.append("path").attr("class", "area").attr("d", area(steps));
    plot.append("path").attr("class", "line").attr("d", area.lineY1()(steps));
    plot
      .append("g")
      .selectAll("rect")
      .data(points)
      .join("rect")
      .attr("class", "probe")
      .attr("x", (point, i) => x(i))
      .attr("y", MARGIN.top)
      .attr("width", x(1) - x(0))
      .attr("height", y(0) - MARGIN.top)
      .append("title")
      .text((point) => point.title);
  });
}

/** Draws again whenever the width changes, so that text keeps its size. */
function chart(description, draw) {
  const figure = h("div.chart");
  const observer = new ResizeObserver(() => {
    if (!figure.isConnected) {
      observer.disconnect();
    } else if (figure.clientWidth > 0) {
      const canvas = svg("svg", { width: figure.clientWidth, height: HEIGHT, role: "img", "aria-label": description });
      draw(d3.select(canvas), figure.clientWidth);
      figure.replaceChildren(canvas);
    }
  });
  figure.style.height = `${HEIGHT}px`;
  observer.observe(figure);
  return figure;
}

/** Ticks are round in the largest unit that fits, where each unit is `base` times the last. */
function valueAxis(plot, width, items, format, base = 1000) {
  const most = Math.max(1, ...items.map((item) => item.value));
  const unit = base ** Math.floor(Math.log(most) / Math.log(base));
  const inUnits = d3
    .scaleLinear()
    .domain([0, most / unit])
    .nice(4);
  const y = d3.scaleLinear([0, inUnits.domain()[1] * unit], [HEIGHT - MARGIN.bottom, MARGIN.top]);
  const ticks = inUnits.ticks(4).map((tick) => tick * unit);
  const axis = d3
    .axisLeft(y)
    .tickValues(ticks.filter((tick) => unit > 1 || Number.isInteger(tick)))
    .tickFormat(format)
    .tickSize(MARGIN.left + MARGIN.right - width)
    .tickPadding(6);
  plot.append("g").attr("class", "axis").attr("transform", `translate(${MARGIN.left},0)`).call(axis);
  return y;
}

function labelAxis(plot, axis) {
  plot
    .append("g")
    .attr("class", "axis")
    .attr("transform", `translate(0,${HEIGHT - MARGIN.bottom})`)
    .call(axis.tickSize(0).tickPadding(8));
}

function thinned(values, room) {
  const step = Math.ceil(values.length / Math.max(1, room));
  return values.filter((value, i) => i % step === 0);
}
