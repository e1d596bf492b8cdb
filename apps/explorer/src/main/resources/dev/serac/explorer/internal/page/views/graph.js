// One line of the history graph. The server has given each snapshot its lane.
import { svg } from "../ui/dom.js";

const HEIGHT = 48;
const MIDDLE = 16;
const LANE_WIDTH = 16;
const MOST_WIDTH = 112;
const COLOURS = 5;

export function laneCount(snapshots) {
  return 1 + Math.max(...snapshots.flatMap(({ lane, into, passing }) => [lane, ...into, ...passing]));
}

export function graphLine({ lane, into, passing, parent, refs }, lanes) {
  const spacing = Math.min(LANE_WIDTH, MOST_WIDTH / lanes);
  const x = (number) => LANE_WIDTH / 2 + number * spacing;
  const colour = (number) => ({ "data-lane": number && 1 + ((number - 1) % (COLOURS - 1)) });
  const path = (number, d, selector = "path") => svg(selector, { d, ...colour(number) });
  return svg(
    "svg.graph",
    { width: x(lanes - 1) + LANE_WIDTH / 2, height: HEIGHT, "aria-hidden": true },
    passing.map((other) => path(other, `M${x(other)} 0V${HEIGHT}`)),
    into.map((other) => path(other, `M${x(other)} 0Q${x(other)} ${MIDDLE} ${x(lane)} ${MIDDLE}`)),
    parent === "kept" && path(lane, `M${x(lane)} ${MIDDLE}V${HEIGHT}`),
    parent === "expired" && path(lane, `M${x(lane)} ${MIDDLE}V${HEIGHT - 8}`, "path.expired"),
    svg(refs.length ? "circle.named" : "circle", { cx: x(lane), cy: MIDDLE, r: 4.5, ...colour(lane) }),
  );
}
