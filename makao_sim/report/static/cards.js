// This module draws playing cards as SVG, in a box of 100 by 140.

import { element } from "makao/dom.js";

// Each suit's shape fills a square from -50 to 50.
const STEM = "M-4 12C-5 32-10 42-20 50H20C10 42 5 32 4 12Z";
const leaf = (x, y) => `M${x - 23} ${y}a23 23 0 1 1 46 0a23 23 0 1 1-46 0Z`;
export const SUITS = {
  S: {
    word: "spades",
    shapes: ["M0-50C14-26 46-12 46 12 46 36 14 42 0 16-14 42-46 36-46 12-46-12-14-26 0-50Z", STEM],
  },
  H: {
    word: "hearts",
    shapes: ["M0 48C-14 24-48 4-48-21-48-52-8-54 0-24 8-54 48-52 48-21 48 4 14 24 0 48Z"],
  },
  D: { word: "diamonds", shapes: ["M0-52Q17-22 40 0 17 22 0 52-17 22-40 0-17-22 0-52Z"] },
  C: {
    word: "clubs",
    shapes: [leaf(0, -26), leaf(-26, 11), leaf(26, 11), "M0-12L14 14H-14Z", STEM],
  },
};
const RANKS = { J: "Jack", Q: "Queen", K: "King", A: "Ace" };
const JOKERS = { JK: "Joker", JKB: "black Joker", JKR: "red Joker" };

// The ranks are drawn as strokes, so that they look the same whatever fonts there are.
const LETTERS = {
  2: "M1 7C1-2 15-2 15 7 15 13 3 16 1 24H16",
  3: "M2 0H15L7 10C18 9 18 24 8 24Q3 24 1 21",
  4: "M12 24V0L0 17H17",
  5: "M15 0H3L2 11C19 4 20 24 8 24Q3 24 1 21",
  6: "M13 1Q1-2 1 16C1 27 15 27 15 16 15 7 2 7 1 16",
  7: "M1 0H15Q7 11 6 24",
  8: "M8 11C0 11 0 0 8 0S16 11 8 11C-1 11-1 24 8 24S17 11 8 11",
  9: "M3 23Q15 26 15 8C15-3 1-3 1 8 1 17 14 17 15 8",
  10: "M-2 0V24M12 0C4 0 4 24 12 24S20 0 12 0",
  J: "M13 0V17C13 26 2 26 2 18",
  Q: "M8 0C-2 0-2 23 8 23S18 0 8 0M9 17L17 26",
  K: "M2 0V24M15 0L2 15M7 10L16 24",
  A: "M0 24L8 0 16 24M3 17H13",
};
const STAR = "M17 5 20.5 15 31 15 22.5 22 26 32 17 26 8 32 11.5 22 3 15 13.5 15Z";

// A number card has pairs of pips at the first heights, and single ones at the second.
const PIPS = {
  2: [[], [44, 96]],
  3: [[], [40, 70, 100]],
  4: [[44, 96], []],
  5: [[40, 100], [70]],
  6: [[40, 70, 100], []],
  7: [[36, 74, 104], [55]],
  8: [[36, 59, 81, 104], []],
  9: [[35, 54, 86, 105], [70]],
  10: [[34, 52, 70, 88, 106], []],
};
const GOLD = "#e2a72e";
const BLUE = "#2c5d9b";
const SKIN = "#f6d7b5";
const HEADWEAR = {
  K: `<path fill="#8a8f98" d="M41 41Q50 62 59 41 50 50 41 41Z"/>
      <path fill="${GOLD}" d="M39 31 37 16 44 23 50 13 56 23 63 16 61 31Z"/>`,
  Q: `<path fill="#7a4420" d="M50 27C34 26 40 44 34 53 44 52 40 38 50 31 60 38 56 52 66 53 60 44 66 26 50 27Z"/>
      <path fill="${GOLD}" d="M41 29 40 19 46 23 50 16 54 23 60 19 59 29Z"/>`,
  J: `<path fill="${GOLD}" d="M54 25Q58 12 68 13 65 23 54 25Z"/>
      <path fill="${BLUE}" d="M37 33Q37 21 51 21 64 22 63 31Z"/>`,
};
const FACE = `<ellipse cx="50" cy="38" rx="9" ry="11" fill="${SKIN}"/>
  <path stroke="#333" stroke-width="1.4" fill="none" d="M45 36h3m4 0h3M47 43q3 2 6 0"/>`;
const JESTER = `<g transform="translate(-25 14) scale(1.5)">
  <path d="M50 46 32 62 43 60 50 70 57 60 68 62Z"/>${FACE}
  <path d="M41 33Q40 22 31 24 38 12 47 24 46 14 50 8 54 14 53 24 62 12 69 24 60 22 59 33 50 28 41 33Z"/>
  <path stroke="${GOLD}" stroke-width="6" stroke-linecap="round" d="M31 25h0M50 8h0M69 25h0M50 70h0"/></g>`;

export const rankOf = (name) => (name in JOKERS ? name : name.slice(0, -1));

/** Returns the name of a card or a rank as it is read aloud. */
export function spoken(name) {
  const suit = SUITS[name.at(-1)];
  const rank = suit ? rankOf(name) : name;
  return JOKERS[name] ?? `${RANKS[rank] ?? rank}${suit ? ` of ${suit.word}` : ""}`;
}

function pip(suit, x, y, size) {
  const paths = SUITS[suit].shapes.map((shape) => `<path d="${shape}"/>`).join("");
  const scale = size / 100;
  return `<g transform="translate(${x} ${y}) scale(${scale} ${y > 70 ? -scale : scale})">${paths}</g>`;
}

const bothWaysUp = (half) => `${half}<g transform="rotate(180 50 70)">${half}</g>`;

function middle(rank, suit) {
  if (rank === "A") return pip(suit, 50, 70, 46);
  if (rank in PIPS) {
    const [pairs, singles] = PIPS[rank];
    const twos = pairs.map((y) => pip(suit, 40, y, 17) + pip(suit, 60, y, 17));
    return [...twos, ...singles.map((y) => pip(suit, 50, y, pairs.length ? 17 : 22))].join("");
  }
  const robe = `<path d="M31 70Q31 50 50 48 69 50 69 70Z"/>
    <path fill="${GOLD}" d="M42 49 50 62 58 49 61 51 50 70 39 51Z"/>`;
  return bothWaysUp(robe + FACE + HEADWEAR[rank]);
}

function picture(name) {
  if (name in JOKERS) return bothWaysUp(`<path d="${STAR}"/>`) + JESTER;
  const [rank, suit] = [rankOf(name), name.at(-1)];
  const index = `<path class="rank" transform="translate(8 7)" d="${LETTERS[rank]}"/>`;
  return bothWaysUp(index + pip(suit, 16, 47, 21)) + middle(rank, suit);
}

const colourOf = (name) => (/[HDR]$/.test(name) ? " red" : "");

/** Draws a card in a new element. Without a name it lies face down. */
export function card(name, tag = "span") {
  if (!name) return element(tag, { className: "playing back" });
  const innerHTML = `<svg viewBox="0 0 100 140" aria-hidden="true">${picture(name)}</svg>`;
  const made = element(tag, { className: `playing${colourOf(name)}`, innerHTML });
  made.dataset.card = name;
  made.setAttribute("aria-label", spoken(name));
  if (tag !== "button") made.setAttribute("role", "img");
  return made;
}

/** Draws a card as a few letters, for where a face would not fit. */
export function smallCard(name) {
  const text = JOKERS[name] ?? `${rankOf(name)}${"♠♥♦♣"["SHDC".indexOf(name.at(-1))]}\ufe0e`;
  return element("span", { className: `pip${colourOf(name)}` }, text);
}
