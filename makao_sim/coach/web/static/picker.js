// This module lets the person name a card that is not in their hand: a rank, and then a suit.

import { card, rankOf, smallCard } from "makao/cards.js";
import { element } from "makao/dom.js";

const FEW = 5; // So many cards are shown as they are.

/** Makes a picker for these cards, which calls `pick` with the one that is chosen. */
export function picker(names, pick) {
  const area = element("div", { className: "picker", role: "group", ariaLabel: "Which card?" });
  const withRank = (rank) => names.filter((name) => rankOf(name) === rank);
  const face = (name) => Object.assign(card(name, "button"), { onclick: () => pick(name) });

  function show(...buttons) {
    area.replaceChildren(...buttons);
    buttons[0]?.focus({ preventScroll: true });
  }

  function rankButton(rank) {
    const [first, ...others] = withRank(rank);
    const back = element("button", { onclick: showRanks }, "Back");
    const onclick = () => (others.length ? show(...withRank(rank).map(face), back) : pick(first));
    // A rank that has just one card to offer is that card, and says so.
    return element("button", { onclick }, others.length ? rank : smallCard(first));
  }

  function showRanks() {
    show(...[...new Set(names.map(rankOf))].map(rankButton));
  }

  if (names.length > FEW) showRanks();
  else show(...names.map(face));
  return area;
}
