// This module shows what the server offers at the card table: cards to tap, buttons and notes.

import { spoken } from "makao/cards.js";
import { all, byId, element, fromHtml } from "makao/dom.js";
import { picker } from "./picker.js";

function post(action) {
  const form = element("form", { method: "post", action });
  document.body.append(form);
  form.submit();
}

export class Controls {
  #usesKeys = false;

  /** `act` is called with each move or wish that is tapped, and with the card if it was one. */
  constructor(felt, act) {
    this.felt = felt;
    this.act = act;
    for (const type of ["keydown", "pointerdown"]) {
      addEventListener(type, () => {
        this.#usesKeys = type === "keydown";
      });
    }
  }

  #button = (offered) => {
    const button = fromHtml(offered.link ? "a" : "button", offered.label, "button");
    button.classList.toggle("main", Boolean(offered.is_main));
    if (offered.link) button.href = offered.link;
    else button.onclick = () => (offered.post ? post(offered.post) : this.act(offered));
    if (offered.move) button.dataset.move = offered.move;
    return button;
  };

  /** Takes everything away that could be tapped. The focus waits on the table. */
  close() {
    if (document.activeElement.closest("#hand, .moves, #note, #choices")) {
      byId("talk").focus({ preventScroll: true });
    }
    this.#offer({ cards: [], choices: [], buttons: [], extras: [], cheats: [], stock: "" });
    byId("side").replaceChildren();
    this.note(null);
  }

  #offer({ cards, choices, buttons, extras, cheats, stock }) {
    byId("hand").classList.toggle(
      "is-asked",
      Boolean(cards.length || stock || extras.length) && !choices.length,
    );
    for (const each of this.felt.hand.cards) {
      const move = each.dataset.card;
      const isOpen = cards.includes(move);
      each.classList.toggle("is-open", isOpen);
      each.ariaDisabled = !isOpen;
      each.ariaLabel = spoken(move) + (each.matches(".is-new") ? ", new" : "");
      each.tabIndex = isOpen ? 0 : -1;
      each.onclick = isOpen ? () => this.act({ move }, each) : null;
    }
    byId("stock").classList.toggle("is-open", Boolean(stock));
    byId("stock").onclick = stock ? () => this.act({ move: stock }) : null;
    const pickers = choices.length ? [picker(choices, (move) => this.act({ move }))] : [];
    byId("choices").replaceChildren(...pickers, ...extras.map(this.#button));
    byId("buttons").replaceChildren(...buttons.map(this.#button));
    for (const area of all("#cheats")) {
      area.hidden = !cheats.length;
      area.lastElementChild.replaceChildren(...cheats.map(this.#button));
    }
  }

  /** Lays a note over the table, or takes it away. One with no button can be closed. */
  note(note) {
    const area = byId("note");
    area.hidden = !note;
    area.replaceChildren();
    if (!note) return;
    area.className = note.tone;
    const text = element("div", { className: "text", tabIndex: 0 });
    if (note.title) text.append(fromHtml("h2", note.title));
    text.append(...note.lines.map((line) => fromHtml("p", line)));
    const buttons = note.buttons.map(this.#button);
    // A hint must not cover the ranks, suits or cards that it speaks of.
    const choices = byId("choices");
    const isAbove = choices.children.length && !buttons.length;
    area.style.bottom = isAbove ? `calc(100% - ${choices.offsetTop}px)` : "";
    const onclick = () => {
      this.note(null);
      this.focus();
    };
    const close = element("button", { className: "close", ariaLabel: "Close", onclick }, "×");
    area.append(
      text,
      buttons.length ? element("div", { className: "buttons" }, ...buttons) : close,
    );
  }

  show(screen) {
    this.#offer(screen.offer);
    byId("side").replaceChildren(...[screen.side_button].filter(Boolean).map(this.#button));
    this.note(screen.note);
    if (screen.note?.buttons.length && screen.sheet) {
      byId("note").firstElementChild.append(fromHtml("div", screen.sheet));
    }
    this.focus();
  }

  /** Returns all that can be tapped to go on, the likeliest first. */
  get stops() {
    const places = ["#note .buttons", "#choices", "#hand", "#buttons", "#side"];
    return places.flatMap((place) => all(`${place} :is(a, button):not([aria-disabled=true])`));
  }

  focus() {
    // A ring round one card would look like advice to somebody who taps.
    const isWanted = this.#usesKeys || document.querySelector("#note .buttons");
    if (isWanted && !document.querySelector(":popover-open")) {
      this.stops[0]?.focus({ preventScroll: true });
    }
  }

  /** Moves the focus from one possible move to the next, or to the one before. */
  step(by) {
    const stops = this.stops;
    stops.at((stops.indexOf(document.activeElement) + by) % stops.length)?.focus();
  }
}
