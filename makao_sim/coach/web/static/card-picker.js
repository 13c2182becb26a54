// Cards are chosen in one dialog. A hidden field holds them by name, with a whole rank as one name.

const dialog = document.getElementById("picker");
const boxesIn = (part) => [...part.querySelectorAll("input")];
const cards = boxesIn(dialog).filter((box) => "suit" in box.dataset);
const ranks = new Map(
  [...dialog.querySelectorAll(".ranks > div")].map(boxesIn).map(([rank, ...own]) => [rank, own]),
);
const suits = boxesIn(dialog.querySelector(".suits")).map((suit) => [
  suit,
  cards.filter((card) => card.dataset.suit === suit.value),
]);
const groups = new Map([...ranks, ...suits]);
const byName = new Map(boxesIn(dialog).map((box) => [box.value, box]));
const boxesNamedIn = (input) => input.value.split(" ").flatMap((name) => byName.get(name) ?? []);
let field;

function tick(box, isChecked) {
  for (const card of groups.get(box) ?? [box]) card.checked = isChecked;
  for (const [group, own] of groups) group.checked = own.every((card) => card.checked);
}

function clear() {
  for (const box of byName.values()) box.checked = false;
}

// Every tap is kept at once, so that closing the dialog in any way loses nothing.
function keep() {
  const ticked = (boxes) => boxes.filter((box) => box.checked).map((box) => box.value);
  const names = [...ranks].flatMap(([rank, own]) =>
    rank.checked ? rank.value : ticked(own).sort(),
  );
  field.value = names.join(" ");
  drawCards(field);
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

export function drawCards(input) {
  const faces = boxesNamedIn(input).map((box) => box.nextElementSibling.cloneNode(true));
  input.parentElement.querySelector(".cards").replaceChildren(...faces);
}

export function pickCards(input, question) {
  field = input;
  clear();
  for (const box of boxesNamedIn(input)) tick(box, true);
  dialog.querySelector("h2").textContent = question;
  dialog.showModal();
}

dialog.addEventListener("change", ({ target }) => {
  tick(target, target.checked);
  keep();
});

dialog.querySelector("[data-clear]").addEventListener("click", () => {
  clear();
  keep();
});
