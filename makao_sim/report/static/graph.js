// This module draws the chance of winning through a game, with the mistakes marked.

import { element } from "makao/dom.js";

export const percent = (chance) => `${Math.round(100 * chance)}%`;

/** Draws the graph, and returns a function that moves its cursor. A tap calls `go` with a frame. */
export function drawGraph(area, frames, go) {
  const across = (index) => (100 * index) / (frames.length - 1);
  const points = frames.flatMap((frame, index) =>
    frame.chance === undefined ? [] : [{ index, x: across(index), y: 100 - 100 * frame.chance }],
  );
  const line = points.map(({ x, y }) => `${x},${y}`).join(" ");
  const ground = points.length ? `${points[0].x},100 ${line} ${points.at(-1).x},100` : "";
  const mistakes = points.filter(({ index }) => frames[index].is_costly);
  // Each mistake hangs from where the better turn would have left the line.
  const drops = mistakes.map(
    ({ index, x, y }) => `M${x} ${y}V${100 - 100 * (frames[index].at_best ?? 0)}`,
  );
  area.innerHTML = `<svg viewBox="0 0 100 100" preserveAspectRatio="none">
    <polygon points="${ground}"/><path d="M0 50H100"/><polyline points="${line}"/>
    <path class="drop" d="${drops.join("")}"/></svg>`;
  const cursor = element("i", { className: "cursor" });
  for (const { x, y } of mistakes) {
    area.append(element("i", { className: "mistake", style: `left: ${x}%; top: ${y}%` }));
  }
  area.append(cursor);
  area.onclick = (event) => {
    const box = area.getBoundingClientRect();
    const x = (100 * (event.clientX - box.left)) / box.width;
    // A mistake is a small target, so a tap near one counts as a tap on it.
    const near = mistakes.toSorted((a, b) => Math.abs(a.x - x) - Math.abs(b.x - x))[0];
    const isOnIt = near && (Math.abs(near.x - x) * box.width) / 100 < 14;
    go(isOnIt ? near.index : Math.round((x * (frames.length - 1)) / 100));
  };
  return (index) => {
    cursor.style.left = `${across(index)}%`;
  };
}
