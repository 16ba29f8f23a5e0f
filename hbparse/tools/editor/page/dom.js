import { messagesIn } from "./drawing/messages.js";

export const byId = (id) => document.getElementById(id);
export const narrow = matchMedia("(width < 50rem)"); // as in style.css
export const { say, sayError } = messagesIn(byId("message"));

// Strings among the children become text, never markup.
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// Those that are the same as before stay, so that the browser need not lay them out again.
export function setChildren(parent, children) {
  const old = [...parent.children];
  const haveMoved = children.some((child, n) => child.parentNode && child !== old[n]);
  if (haveMoved || old.length !== children.length) return parent.replaceChildren(...children);
  children.forEach((child, n) => child.isEqualNode(old[n]) || old[n].replaceWith(child));
}
