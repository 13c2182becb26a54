// The form of Table. The server says which questions matter, and what the answers come to in words.

import { drawCards, pickCards } from "./card-picker.js";

const PAUSE_MS = 200;
const form = document.getElementById("rule-form");
let isUnsaved = "edited" in form.dataset;
let hasHouseRules = isUnsaved; // whether more is unsaved than the players and the goal
let timer;
let asking;

async function preview() {
  asking?.abort();
  asking = new AbortController();
  const body = new URLSearchParams(new FormData(form));
  try {
    const answer = await fetch(form.dataset.preview, {
      method: "POST",
      body,
      signal: asking.signal,
    });
    const page = new DOMParser().parseFromString(await answer.text(), "text/html");
    for (const next of page.querySelectorAll("[data-if-it-matters]")) {
      const shown = document.getElementById(next.id);
      shown.hidden = next.hidden && !shown.querySelector(":focus, .error");
    }
    for (const next of page.querySelectorAll("[data-in-words]")) {
      document.getElementById(next.id).replaceChildren(...next.childNodes);
    }
  } catch {
    // The form stays as it is, and the next change asks again.
  }
}

function noteAChange(field) {
  isUnsaved = true;
  hasHouseRules ||= !field.closest(".seats");
  clearTimeout(timer);
  timer = setTimeout(preview, PAUSE_MS);
}

// The server would refuse a request that is too large unread, and with it all that was typed.
async function checkTheFile({ target }) {
  const { size } = await new Response(new FormData(form)).blob();
  const isTooLarge = size > Number(target.dataset.mostBytes);
  document.getElementById("too-large").hidden = !isTooLarge;
  if (isTooLarge) target.value = "";
}

function addRow(template) {
  template.before(template.content.cloneNode(true));
  const first = template.previousElementSibling.querySelector("button, input:not([type=hidden])");
  first.focus();
  first.click();
}

form.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (button?.matches(".chosen button")) {
    pickCards(button.previousElementSibling, button.firstElementChild.textContent);
  } else if (button?.matches("[data-add]")) {
    addRow(button.previousElementSibling);
  } else if (button?.matches("[data-remove]")) {
    button.closest("fieldset").querySelector("[data-add]").focus();
    button.parentElement.remove();
    noteAChange(button);
  }
});
form.addEventListener("input", ({ target }) => target.type === "file" || noteAChange(target));
form.addEventListener("submit", () => {
  isUnsaved = false;
});
document.getElementById("file").addEventListener("change", checkTheFile);
// The buttons of the games save at once, so a person expects that of the two lists below them.
document.querySelector(".menu").addEventListener("click", (event) => {
  if (!isUnsaved || hasHouseRules || !event.target.pathname) return;
  event.preventDefault();
  form.elements.next.value = event.target.pathname;
  form.requestSubmit();
});
addEventListener("beforeunload", (event) => isUnsaved && event.preventDefault());

form.querySelectorAll(".chosen input").forEach(drawCards);
form.querySelector("[aria-invalid]")?.focus();
