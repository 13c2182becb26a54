/** Makes an element with these properties and children. */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Makes an element from HTML that the server has escaped. */
export const fromHtml = (tag, innerHTML, className = "") => element(tag, { innerHTML, className });

export const byId = (id) => document.getElementById(id);

export const all = (selector, within = document) => [...within.querySelectorAll(selector)];

export const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
