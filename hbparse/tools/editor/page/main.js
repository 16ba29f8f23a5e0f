// Making the buttons and the help, and starting.

import { COMMANDS, run } from "./commands.js";
import { keepChecking, report } from "./connection.js";
import { byId, element, narrow } from "./dom.js";
import { listAgain, openFile } from "./editor.js";
import "./keyboard.js";
import "./mouse.js";
import { state } from "./state.js";
import { isIdle, whenIdle } from "./tasks.js";

const KEY_NAMES = { ArrowUp: "↑", ArrowDown: "↓", ArrowLeft: "←", ArrowRight: "→", "Ctrl+Z": "Ctrl+Shift+z" };
const keyName = (key) => KEY_NAMES[key] ?? key;

function addButton(command) {
  const { keys, help, group, label, isPrimary, isShown, isEnabled } = command;
  const words = element("span", {});
  const key = element("kbd", { ariaHidden: true }, keyName(keys[0]));
  const button = element("button", { type: "button", title: help, className: isPrimary ? "primary" : "" }, words, key);
  button.onclick = () => {
    byId("table").focus({ preventScroll: true }); // or Space and Enter would press it again
    whenIdle(() => run(command));
  };
  byId(`${group}-commands`).append(button);
  document.addEventListener("statechange", () => {
    if (!state.sentence && group !== "file") return;
    const text = typeof label === "function" ? label() : label;
    if (words.textContent !== text) words.textContent = text;
    button.hidden = !(isShown?.() ?? true);
    button.disabled = !(isEnabled?.() ?? true);
  });
}

COMMANDS.filter((command) => command.label).forEach(addButton);
for (const { keys, help } of COMMANDS) {
  byId("help").querySelector("dl").append(element("dt", {}, keys.map(keyName).join(" or ")), element("dd", {}, help));
}

byId("filter").onsubmit = byId("order").onchange = (event) => {
  event.preventDefault();
  listAgain().catch(report);
};
byId("pattern").oninput = ({ target }) => target.value || listAgain().catch(report);

narrow.onchange = () => (byId("listing").open = !narrow.matches);
narrow.onchange();
keepChecking(isIdle, () => whenIdle(openFile));
whenIdle(openFile);
