// This module steps through a reviewed game, in the coach and on a stored page alike.

import { byId, element, fromHtml } from "makao/dom.js";
import { Felt } from "makao/felt.js";
import { drawGraph, percent } from "makao/graph.js";

const SWIPE_PX = 40;
const CARD_MS = 160;
const frames = JSON.parse(byId("frames").textContent);
const last = frames.length - 1;
const mistakes = frames.flatMap((frame, index) => (frame.is_costly ? [index] : []));
const costliest = frames.findIndex((frame) => frame.is_costliest);
const felt = new Felt();
const moveCursor = drawGraph(byId("graph"), frames, go);
let shown = 0;
let touched = null;

const turns = frames.map((frame, index) => {
  const button = element(
    "button",
    { className: frame.is_costly ? "is-costly" : "", onclick: () => go(index) },
    element("span", { className: "number" }, index % last ? frame.turn : ""),
    fromHtml("span", frame.told + (frame.is_costly ? " <b>Mistake</b>" : "")),
    element("span", {}, frame.chance === undefined ? "" : percent(frame.chance)),
  );
  byId("turns").append(element("li", {}, button));
  return button;
});

function talk(frame) {
  const lines = [fromHtml("p", frame.told, "prompt")];
  if (frame.verdict) {
    const verdict = element("b", {}, frame.verdict);
    lines[0].append(" ", verdict);
    lines.push(...frame.why.map((each) => fromHtml("p", each)));
  }
  byId("talk").replaceChildren(...lines);
  byId("talk").className = frame.is_costly ? "warning" : frame.verdict ? "good" : "";
  byId("talk").scrollTop = 0;
  byId("again").hidden = !frame.link;
  byId("again").href = frame.link ?? "";
}

function show(index) {
  shown = Math.max(0, Math.min(index, last));
  const frame = frames[shown];
  const laid = frame.acts.flatMap((act) => (act.kind === "lay" ? act.cards : []));
  felt.showsHands = byId("open-hands").checked;
  felt.show(frame.scene, { laid });
  felt.hand.mark("was-laid", frame.made);
  felt.hand.mark("is-better", frame.better);
  byId("legend").hidden = !frame.is_costly;
  talk(frame);
  moveCursor(shown);
  turns.forEach((button, each) => {
    button.ariaCurrent = each === shown ? "step" : null;
    button.tabIndex = each === shown ? 0 : -1;
  });
  const list = byId("turns");
  list.scrollTop = turns[shown].offsetTop - list.clientHeight / 2;
  byId("back").ariaDisabled = shown === 0;
  byId("next").ariaDisabled = shown === last;
  // The address holds the place, so that a reload or Back comes to it again.
  history.replaceState(null, "", `#step-${frame.step}${felt.showsHands ? "-open" : ""}`);
}

let performing = Promise.resolve();
let wanted = 0;

/** Goes to a frame. A step forward shows its cards being laid. */
function go(index) {
  wanted = Math.max(0, Math.min(index, last));
  const target = wanted;
  felt.hurry();
  byId("stage").scrollIntoView({ block: "nearest" });
  performing = performing.then(async () => {
    const pace = () => (wanted === target ? CARD_MS : 0);
    if (target === shown + 1) await felt.perform(frames[target].acts, pace);
    show(target);
  });
}

function showAsAddressed() {
  const [, step, open] = location.hash.match(/^#step-(-?\d+)(-open)?$/) ?? [];
  byId("open-hands").checked = Boolean(open);
  show(frames.findIndex((frame) => String(frame.step) === step));
  wanted = shown;
}

byId("back").onclick = () => go(wanted - 1);
byId("next").onclick = () => go(wanted + 1);
byId("mistake").onclick = () => go(mistakes.find((index) => index > wanted) ?? mistakes[0]);
byId("mistake").hidden = !mistakes.length;
if (costliest >= 0) {
  Object.assign(byId("costliest"), { disabled: false, onclick: () => go(costliest) });
}
byId("open-hands").onchange = () => show(shown);
document.addEventListener("keydown", (event) => {
  const target = { ArrowLeft: wanted - 1, ArrowRight: wanted + 1, Home: 0, End: last }[event.key];
  if (target === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  go(target);
});
byId("felt").addEventListener("touchstart", (event) => {
  touched = event.changedTouches[0];
});
byId("felt").addEventListener("touchend", (event) => {
  const across = event.changedTouches[0].clientX - touched.clientX;
  const down = event.changedTouches[0].clientY - touched.clientY;
  if (Math.abs(across) > Math.max(SWIPE_PX, Math.abs(down))) go(wanted - Math.sign(across));
});
addEventListener("hashchange", showAsAddressed);
showAsAddressed();
