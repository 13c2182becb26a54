// This module lays out the person's own cards. They overlap, in as many rows as they need.

import { card } from "makao/cards.js";

// These are shares of a card's width.
const STEP = { most: 1.06, comfortable: 0.5, least: 0.4 };
const ROW = { most: 1, least: 0.72 };
const HEIGHT = 1.4;
const CORNER = 0.6;
const RAISED = 0.18;

/** Returns the items of `cards` that are among `names`, each name counting once. */
function matching(cards, names) {
  const left = [...names];
  return cards.filter((each) => {
    const index = left.indexOf(each.dataset.card);
    return index >= 0 && left.splice(index, 1);
  });
}

export class Hand {
  constructor(area) {
    this.area = area;
    new ResizeObserver(() => this.arrange()).observe(area);
  }

  /** Returns the cards in sight. One that is hidden leaves a gap. */
  get cards() {
    return [...this.area.children].filter((each) => !each.hidden);
  }

  /** Shows these cards. With `keepsGaps`, none moves to fill the place of one that has gone. */
  show(names, keepsGaps) {
    const slots = [...this.area.children].sort((a, b) => a.hidden - b.hidden);
    const kept = matching(slots, names);
    if (keepsGaps && kept.length === names.length) {
      for (const each of slots) each.hidden = !kept.includes(each);
      return;
    }
    for (const each of slots) if (!kept.includes(each)) each.remove();
    names.forEach((name, place) => {
      const index = kept.findIndex((each) => each.dataset.card === name);
      const each = index < 0 ? card(name, this.area.dataset.tag) : kept.splice(index, 1)[0];
      each.hidden = false;
      if (this.area.children[place] !== each) {
        this.area.insertBefore(each, this.area.children[place] ?? null);
      }
    });
    this.arrange();
  }

  /** Gives a class to just the cards with these names. */
  mark(className, names = []) {
    const marked = matching(this.cards, names);
    for (const each of this.area.children) each.classList.toggle(className, marked.includes(each));
  }

  arrange() {
    const slots = [...this.area.children];
    const size = this.cards[0]?.offsetWidth;
    if (!size) return;
    const [width, height] = [this.area.offsetWidth / size, this.area.offsetHeight / size];
    const rowsAt = (step) => Math.ceil(slots.length / Math.floor((width - 1) / step + 1));
    const rows = rowsAt(rowsAt(STEP.comfortable) > 2 ? STEP.least : STEP.comfortable);
    const each = Math.ceil(slots.length / rows);
    const step = Math.min(STEP.most, (width - 1) / (each - 1));
    const spare = height - HEIGHT - RAISED;
    const down = Math.max(ROW.least, Math.min(ROW.most, spare / (rows - 1)));
    const top = RAISED + Math.max(0, (spare - down * (rows - 1)) / 2);
    slots.forEach((slot, place) => {
      const row = Math.floor(place / each);
      const left = (width - 1 - step * (Math.min(each, slots.length - row * each) - 1)) / 2;
      slot.style.left = `${(left + step * (place % each)) * size}px`;
      slot.style.top = `${(top + down * row) * size}px`;
    });
    // The last row may be cut off, as long as its corners are in sight.
    this.area.classList.toggle("is-crowded", top + down * (rows - 1) + CORNER > height);
  }
}
