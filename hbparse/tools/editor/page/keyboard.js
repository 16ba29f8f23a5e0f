import { COMMANDS, editCell, run } from "./commands.js";
import { byId } from "./dom.js";
import { PROMPT_KEYS, isPrompting, pressInPrompt } from "./prompt.js";
import { HEAD, state } from "./state.js";
import { isIdle, whenIdle } from "./tasks.js";

const TYPING_KEYS = ["Space", "Backspace", "ArrowLeft", "ArrowRight", "Home", "End"];
const commandFor = (name) => COMMANDS.find((command) => command.keys.includes(name));
const isDigit = (name) => /^[0-9]$/.test(name);

// AltGr, which some keyboards need for [ and ], comes as Ctrl and Alt.
function nameOf({ key, ctrlKey, metaKey, altKey, shiftKey }) {
  if ((ctrlKey && !altKey) || metaKey) return `Ctrl+${shiftKey ? key.toUpperCase() : key.toLowerCase()}`;
  if (altKey && key.length > 1) return `Alt+${key}`;
  return key === " " ? "Space" : key;
}

// By the time that its turn comes, an earlier key may have opened a prompt.
function press(name) {
  const text = name === "Space" ? " " : name;
  if (isPrompting()) return pressInPrompt(text);
  if (byId("comments").open) return typeInComments(name === "Enter" ? "\n" : text);
  if (isDigit(name)) return state.sentence && editCell(HEAD, name);
  return commandFor(name) && run(commandFor(name));
}

function typeInComments(text) {
  if (text.length === 1) byId("comment-lines").value += text;
}

function isOurs({ target, key, isComposing }, name) {
  if (isComposing) return false;
  const mayBeTyping = !isIdle() && ([...name].length === 1 || TYPING_KEYS.includes(name));
  if (isPrompting() && isIdle()) return PROMPT_KEYS.includes(name);
  if (target.closest("#comments[open], #help[open], #filter")) return false;
  if (target.closest("button, summary") && ["Enter", " "].includes(key)) return false;
  return isDigit(name) || commandFor(name) || mayBeTyping || (isPrompting() && name === "Tab");
}

document.addEventListener("keydown", (event) => {
  const name = nameOf(event);
  if (name === "Ctrl+enter" && byId("comments").open) {
    byId("comments").querySelector(".primary").click();
  } else if (name === "Escape" && event.target.closest("#filter")) {
    byId("table").focus();
  } else if (isOurs(event, name)) {
    whenIdle(() => press(name));
  } else {
    return;
  }
  event.preventDefault();
});
