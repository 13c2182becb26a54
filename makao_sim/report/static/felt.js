// This module draws a scene on the card table, and animates acts. It knows no rule of the game.

import { card, smallCard, spoken } from "makao/cards.js";
import { byId, counted, element, fromHtml } from "makao/dom.js";
import { Hand } from "makao/hand.js";

const MOST_BACKS = 12;
const MOST_ON_THE_PILE = 4;
const MOST_IN_FLIGHT = 6;
const SAID_MS = 1500;
const SHOUTED_MS = 2600;
const isStill = matchMedia("(prefers-reduced-motion: reduce)");

function seatOf(player, showsHand) {
  const cards = showsHand
    ? element("span", { className: "open" }, ...player.hand.map(smallCard))
    : element(
        "span",
        { className: "backs" },
        ...Array.from({ length: Math.min(player.cards, MOST_BACKS) }, () => card()),
      );
  const score = player.total === null ? "" : ` · score\u00a0${player.total}`;
  const seat = element(
    "li",
    { className: player.is_to_move ? "to-move" : "" },
    element("b", {}, player.name),
    cards,
    element("span", { className: "count" }, counted(player.cards, "card") + score),
    element("span", { className: player.tag ? "tag" : "remark" }, player.tag || player.remark),
  );
  seat.dataset.seat = player.seat;
  return seat;
}

/** Shows an element for a while. */
function flash(shown, within, ms) {
  within.querySelector(`.${shown.className}`)?.remove();
  within.append(shown);
  setTimeout(() => shown.remove(), ms);
}

export class Felt {
  hand = new Hand(byId("hand"));
  showsHands = false;
  #scene = null;
  #heap = []; // These are the cards on the pile that are in sight, the top one last.
  #flights = new Set();

  /** Draws a scene. The cards that were `laid` last stay in sight under the top one. */
  show(scene, { keepsGaps = false, laid = this.#heap } = {}) {
    this.#scene = scene;
    const [own, ...others] = scene.seats;
    const seats = others.map((each) => seatOf(each, this.showsHands && each.hand.length));
    byId("others").replaceChildren(...seats);
    byId("others").dataset.count = others.length;
    byId("heading").textContent = scene.heading;
    const facts = [own.name, own.total === null ? "" : `score ${own.total}`, own.tag];
    byId("own").textContent = facts.filter(Boolean).join(" · ");
    byId("own").className = own.is_to_move ? "to-move" : "";
    byId("stock").dataset.depth = Math.min(scene.stock, 3);
    byId("left").textContent = scene.stock ? `${scene.stock} left` : "Empty";
    byId("tags").replaceChildren(...scene.tags.map((each) => fromHtml("span", each, "tag")));
    byId("direction").hidden = !scene.direction;
    byId("direction").dataset.way = scene.direction;
    byId("direction").ariaLabel = `Play goes ${scene.direction < 0 ? "anti" : ""}clockwise`;
    const endsAlike = String(laid.slice(-scene.pile.length)) === String(scene.pile);
    this.#pileUp(endsAlike ? laid : scene.pile, scene.pile.length);
    this.hand.show(own.hand, keepsGaps);
  }

  #pileUp(names, inForce = 1) {
    this.#heap = names.slice(-MOST_ON_THE_PILE);
    const cards = this.#heap.map((name) => card(name));
    for (const each of cards.slice(0, -inForce)) each.classList.add("is-covered");
    byId("pile").replaceChildren(...cards);
    byId("pile").ariaLabel = `On the pile: ${names.slice(-inForce).map(spoken).join(", under a ")}`;
  }

  #isOwn(seat) {
    return seat === this.#scene.seats[0].seat;
  }

  #placeOf(seat) {
    return this.#isOwn(seat) ? byId("hand") : byId("others").querySelector(`[data-seat="${seat}"]`);
  }

  /** Lets a card fly between two elements. With reduced motion, the time passes all the same. */
  async #fly(name, from, to, duration, delay = 0) {
    const flier = card(name);
    flier.classList.add("in-flight");
    flier.ariaHidden = true;
    const felt = byId("felt").getBoundingClientRect();
    const path = [from, to].map((end) => {
      const box = end.getBoundingClientRect();
      const x = box.left + box.width / 2 - felt.left;
      const y = box.top + box.height / 2 - felt.top;
      const scale = end.matches("li") ? 0.45 : 1;
      return { translate: `calc(${x}px - 50%) calc(${y}px - 50%)`, scale, opacity: 1 };
    });
    byId("felt").append(flier);
    await this.#lasting(
      flier.animate(isStill.matches ? [] : path, { duration, delay, easing: "ease-out" }),
    );
    flier.remove();
  }

  async #lasting(animation) {
    this.#flights.add(animation);
    await animation.finished;
    this.#flights.delete(animation);
  }

  /** Waits, unless `hurry` is called. */
  pause(ms) {
    return this.#lasting(byId("felt").animate([], ms));
  }

  /** Ends each flight and pause at once. */
  hurry() {
    for (const each of this.#flights) each.finish();
  }

  /** Moves a card from a place to the pile. The first of a turn hides all but the card below. */
  async lay(name, from, isTheFirst, ms) {
    const flight = this.#fly(name, from, byId("pile").lastElementChild, ms);
    from.hidden = from.matches(".playing");
    await flight;
    this.#pileUp([...(isTheFirst ? this.#heap.slice(-1) : this.#heap), name]);
  }

  /** Shows what a player says or shouts. It stays for a while, and holds nothing up. */
  voice({ kind, seat, words }) {
    if (kind === "shout") flash(fromHtml("p", words, "shout"), byId("felt"), SHOUTED_MS);
    if (kind !== "say") return;
    const [box, felt] = [this.#placeOf(seat), byId("felt")].map((e) => e.getBoundingClientRect());
    const bubble = fromHtml("span", words, `bubble-${seat}`);
    flash(bubble, byId("felt"), SAID_MS);
    bubble.classList.add("bubble");
    bubble.ariaHidden = true;
    const half = bubble.offsetWidth / 2;
    const x = Math.max(half, Math.min(box.left + box.width / 2 - felt.left, felt.width - half));
    bubble.style.left = `${x}px`;
    bubble.style.top = `${box.top + (this.#isOwn(seat) ? -28 : 20) - felt.top}px`;
  }

  /** Shows acts one after another. `pace()` gives the milliseconds that a card takes. */
  async perform(acts, pace) {
    for (const act of acts) {
      const place = this.#placeOf(act.seat);
      if (act.kind === "lay") {
        const isTheFirst = act === acts.find((each) => each.kind === "lay");
        await this.lay(act.cards[0], place, isTheFirst, pace());
      } else if (act.kind === "get") {
        const flights = Array.from({ length: Math.min(act.number, MOST_IN_FLIGHT) }, (_, n) =>
          this.#fly(act.cards?.[n], byId("stock"), place, pace(), (n * pace()) / 3),
        );
        await Promise.all(flights);
      } else {
        this.voice(act);
        if (act.kind === "shout") await this.pause(3 * pace());
      }
    }
  }
}
