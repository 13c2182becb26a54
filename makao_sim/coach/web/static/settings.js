// This module keeps the choices that only the browser needs, such as the pace of the game.

import { all } from "makao/dom.js";

const chosen = { pace: "380", forced: false, ...JSON.parse(localStorage.getItem("settings")) };

for (const input of all("[data-setting]")) {
  const isABox = input.type === "checkbox";
  input.checked = isABox ? chosen[input.name] : chosen[input.name] === input.value;
  input.onchange = () => {
    chosen[input.name] = isABox ? input.checked : input.value;
    localStorage.setItem("settings", JSON.stringify(chosen));
  };
}

/** Returns the milliseconds that another player's card takes to reach the pile. */
export const pace = () => Number(chosen.pace);

export const makesForcedMoves = () => chosen.forced;
