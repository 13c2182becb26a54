// This module sends each tap at the card table to the server, and plays out the answer.

import { all, byId, element, fromHtml } from "makao/dom.js";
import { Felt } from "makao/felt.js";
import { GONE } from "./coach.js";
import { Controls } from "./controls.js";
import { makesForcedMoves, pace } from "./settings.js";

const OWN_CARD_MS = 170;
const SLOW_MS = 500; // After so long, the table says that it is waiting.
const PATIENCE_MS = 60_000;
const felt = new Felt();
const controls = new Controls(felt, act);
const remembered = `turn ${location.pathname}${location.search}`;
let turn = JSON.parse(sessionStorage.getItem(remembered)) ?? {}; // It outlives a reload.
let isBusy = false;
let isSkipping = false;
let hasFailed = false;
let unsent = null; // This tap may not have reached the coach.
let justGot = [];

const paceNow = () => (isSkipping || document.hidden ? 0 : pace());

function talk(...lines) {
  byId("talk").replaceChildren(...lines);
}

/** Tells a screen reader. */
function announce(...htmls) {
  byId("news").replaceChildren(...htmls.filter(Boolean).map((each) => fromHtml("p", each)));
}

function skip() {
  isSkipping = true;
  felt.hurry();
}

async function playOut(beats) {
  isSkipping = false;
  if (beats.some((beat) => !beat.is_own))
    byId("side").replaceChildren(element("button", { onclick: skip }, "Skip"));
  for (const beat of beats) {
    const own = beat.scene.seats[0].seat;
    if (!beat.is_own && beat.acts.length) await felt.pause(paceNow());
    talk(fromHtml("p", beat.told, "prompt"));
    // The person's own cards went to the pile as they were tapped, and they know what they said.
    const isKnown = (act) => beat.is_own && act.seat === own && ["lay", "say"].includes(act.kind);
    const acts = beat.acts.filter((each) => !isKnown(each));
    await felt.perform(acts, () => (beat.is_own ? Math.min(paceNow(), 260) : paceNow()));
    justGot.push(...acts.flatMap((a) => (a.kind === "get" && a.seat === own ? a.cards : [])));
    felt.show(beat.scene, { keepsGaps: beat.is_own });
    felt.hand.mark("is-new", justGot);
    if (!beat.is_own) await felt.pause(paceNow() * (beat.acts.length ? 0.8 : 1.5));
    // The hand closes up while the others play, so never under a finger.
    if (!beat.is_own) felt.show(beat.scene);
  }
}

function show(screen) {
  const { at, moves, has_called, offer, note } = screen;
  turn = { at, moves, has_called };
  sessionStorage.setItem(remembered, JSON.stringify(turn));
  if (screen.link) return location.replace(screen.link);
  felt.show(screen.scene, { keepsGaps: screen.is_mid_turn });
  felt.hand.mark("is-new", justGot);
  felt.hand.mark("is-better", screen.marked);
  const latest = moves.length || note?.buttons.length ? [] : screen.log.slice(-1);
  talk(
    ...latest.map((line) => fromHtml("p", line, "latest")),
    fromHtml("p", offer.prompt, "prompt"),
    ...screen.aside.map((line) => fromHtml("p", line, "aside")),
  );
  for (const log of all("#log ol")) {
    log.replaceChildren(...screen.log.toReversed().map((line) => fromHtml("li", line)));
    byId("sheet").innerHTML = screen.sheet;
  }
  controls.show(screen);
  const told = screen.beats.map((beat) => beat.told);
  announce(...told, ...(note ? [note.title, ...note.lines] : [offer.prompt, ...screen.aside]));
}

function complain(why) {
  const line = element("p", {}, why).innerHTML;
  const buttons = [{ label: "Try again", do: "look", is_main: true }];
  talk();
  controls.note({ tone: "warning", lines: [line], buttons });
  controls.focus();
  announce(line);
}

async function ask(tap) {
  const response = await fetch(location.href, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(tap),
    signal: AbortSignal.timeout(PATIENCE_MS),
  });
  return response.json();
}

/** Sends a move or a wish. A card that was tapped goes to the pile without waiting. */
async function act({ move, do: wish = "" }, card = null) {
  if (isBusy) return;
  byId("felt").ariaBusy = isBusy = true;
  const moves = [...(turn.moves ?? []), ...(move ? [move] : [])];
  if (move) {
    justGot = [];
    for (const panel of all(":popover-open")) panel.hidePopover();
  }
  controls.close();
  felt.hand.mark("is-better");
  const laying = card && felt.lay(move, card, moves.length === 1, OWN_CARD_MS);
  const slow = setTimeout(() => talk(element("p", { className: "prompt" }, "Thinking…")), SLOW_MS);
  const screen = await ask({ ...turn, moves, do: wish }).catch(() => ({ error: GONE }));
  clearTimeout(slow);
  await laying;
  hasFailed = "error" in screen;
  const again = !hasFailed && screen.at === turn.at && unsent;
  if (!hasFailed) unsent = null;
  if (screen.error === GONE && wish !== "look") unsent = { move, do: wish };
  if (hasFailed) {
    complain(screen.error);
  } else {
    if (screen.beats.length && !byId("pile").children.length) felt.show(screen.beats[0].scene);
    await playOut(screen.beats);
    show(screen);
  }
  if (again) {
    isBusy = false;
    return act(again);
  }
  if (screen.offer?.forced && makesForcedMoves() && !screen.note) {
    await felt.pause(2 * paceNow());
    isBusy = false;
    return act({ move: screen.offer.forced });
  }
  byId("felt").ariaBusy = isBusy = Boolean(screen.link);
}

document.addEventListener("keydown", (event) => {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (event.key === "Escape") skip();
  if (!by || event.altKey || event.metaKey || document.querySelector(":popover-open")) return;
  event.preventDefault();
  controls.step(by);
});
for (const box of all("#tutor")) {
  box.onclick = (event) =>
    isBusy ? event.preventDefault() : act({ do: box.checked ? "tutor-on" : "tutor-off" });
}
// A phone that has slept, or lost its connection, goes on where it was.
const goOn = () => hasFailed && !document.hidden && act({ do: "look" });
addEventListener("online", goOn);
document.addEventListener("visibilitychange", goOn);
act({ do: "look" });
