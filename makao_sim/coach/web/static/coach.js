// This module does what all the coach's pages share: it ignores double taps, and waits for work.

import { all, byId, element } from "makao/dom.js";

const POLL_MS = 700;
const DOUBLE_TAP_MS = 300;
const FINGER_PX = 20;
export const GONE = "The coach does not answer. Is it still running? Nothing is lost.";

// The second half of a double tap would land on whatever has come under the finger, even on the
// next page. The server cannot tell that from a move that was meant.
document.addEventListener(
  "click",
  (event) => {
    if (!event.detail) return; // It came from a key, or from a screen reader.
    const [time, x, y] = JSON.parse(sessionStorage.getItem("tap")) ?? [0, 0, 0];
    const isNear = Math.hypot(event.clientX - x, event.clientY - y) < FINGER_PX;
    if (isNear && Math.abs(Date.now() - time) < DOUBLE_TAP_MS) {
      event.preventDefault();
      event.stopPropagation();
    } else if (event.target.closest("form button, main a, .card-table button")) {
      sessionStorage.setItem("tap", JSON.stringify([Date.now(), event.clientX, event.clientY]));
    }
  },
  { capture: true },
);

// A key that is held down counts once.
document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && event.repeat && event.target.closest("form, a, .card-table")) {
    event.preventDefault();
  }
});

async function poll() {
  try {
    const text = await (await fetch(location.href)).text();
    const next = new DOMParser().parseFromString(text, "text/html").querySelector("[data-waiting]");
    if (!next) return location.reload();
    byId("gone")?.remove();
    const shown = document.querySelector("[data-waiting]");
    if (shown.innerHTML !== next.innerHTML) shown.replaceWith(next);
  } catch {
    const note = element("p", { id: "gone", className: "error", role: "alert" }, GONE);
    if (!byId("gone")) document.querySelector("main").prepend(note);
  }
  setTimeout(poll, POLL_MS);
}

if (document.querySelector("[data-waiting]")) setTimeout(poll, POLL_MS);
for (const button of all("#print")) button.onclick = () => print();
document.querySelector("[data-first]")?.focus({ preventScroll: true });
