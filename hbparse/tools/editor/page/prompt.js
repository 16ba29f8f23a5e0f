// A line to type in, beside a cell, with completions.

import { byId, element } from "./dom.js";
import { whenIdle } from "./tasks.js";

const [dialog, input, list] = ["prompt", "typed", "choices"].map(byId);
const MOST_SHOWN = 60;
let asked, offered, shown, chosen, isTyped;

export const isPrompting = () => dialog.open;

// `choices` is a promise of [{ value, label }], likeliest first. Where it is given, Enter takes the
// first that matches; with `isFree`, only one that the arrows have chosen.
export function prompt(question) {
  const { title, value, anchor, choices, selects = true } = (asked = question);
  [offered, isTyped] = [[], !selects];
  dialog.querySelector("label").textContent = title;
  input.value = value;
  dialog.show();
  input.focus();
  input.setSelectionRange(selects ? 0 : value.length, value.length);
  refresh();
  place(anchor);
  question.ready = choices?.then((found) => {
    if (asked !== question) return;
    offered = found;
    refresh();
    place(anchor);
  });
}

function place(anchor) {
  const [box, own] = [anchor.getBoundingClientRect(), dialog.getBoundingClientRect()];
  const within = (wanted, room) => `${Math.max(4, Math.min(wanted, room - 4))}px`;
  dialog.style.left = within(box.left, innerWidth - own.width);
  dialog.style.top = within(box.bottom, innerHeight - own.height);
}

function refresh() {
  const typed = input.value.trim();
  const sought = typed.toLowerCase();
  const rank = ({ value, label }) => {
    const text = label.toLowerCase();
    const tests = [value === typed, value.toLowerCase() === sought, text.startsWith(sought)];
    return [...tests, text.includes(` ${sought}`), text.includes(sought)].indexOf(true);
  };
  const matching = isTyped ? offered.filter((choice) => rank(choice) >= 0) : [...offered];
  if (isTyped) matching.sort((a, b) => rank(a) - rank(b));
  shown = matching.slice(0, MOST_SHOWN);
  if (isTyped && typed && shown.length && !asked.isFree && shown[0].value !== typed) {
    shown.push({ value: typed, label: `${typed} (as typed)` });
  }
  const option = ({ value, label }, number) =>
    element("li", { id: `choice-${number}`, role: "option", onclick: () => finish(value) }, label);
  list.replaceChildren(...shown.map(option));
  if (!isTyped) choose(shown.findIndex((choice) => choice.value === typed));
  else choose(asked.isFree || !typed ? -1 : 0);
}

function choose(number) {
  chosen = number;
  [...list.children].forEach((item, n) => (item.ariaSelected = n === number));
  list.children[number]?.scrollIntoView({ block: "nearest" });
  input.setAttribute("aria-activedescendant", list.children[number]?.id ?? "");
}

function finish(value) {
  const { accept } = asked;
  dialog.close();
  whenIdle(() => accept(value));
}

export const PROMPT_KEYS = ["Enter", "Tab", "ArrowDown", "ArrowUp", "Escape"];

// One of PROMPT_KEYS, or any key that was typed before the prompt was open.
export async function pressInPrompt(key) {
  if (key === "Escape") return dialog.close();
  if (!PROMPT_KEYS.includes(key)) return typeLate(key);
  await asked.ready;
  if (key === "Enter") {
    const value = shown[chosen]?.value ?? input.value;
    dialog.close();
    await asked.accept(value);
  } else if (key === "Tab" && shown.length) {
    input.value = shown[Math.max(chosen, 0)].value;
    input.oninput();
  } else if (shown.length) {
    choose(key === "ArrowDown" ? (chosen + 1) % shown.length : (chosen > 0 ? chosen : shown.length) - 1);
  }
}

function typeLate(key) {
  const { selectionStart: start, selectionEnd: end } = input;
  if (key === "Backspace") input.setRangeText("", start < end ? start : Math.max(start - 1, 0), end, "end");
  else if ([...key].length === 1) input.setRangeText(key, start, end, "end");
  else if (key === "ArrowLeft") input.selectionEnd = start < end ? start : Math.max(start - 1, 0);
  else if (key === "ArrowRight") input.selectionStart = start < end ? end : end + 1;
  else if (key === "Home") input.selectionEnd = 0;
  else if (key === "End") input.selectionStart = input.value.length;
  input.oninput();
}

input.oninput = () => {
  isTyped = true;
  refresh();
};
document.addEventListener("pointerdown", ({ target }) => dialog.contains(target) || dialog.close());
document.addEventListener("focusin", ({ target }) => dialog.contains(target) || dialog.close());
