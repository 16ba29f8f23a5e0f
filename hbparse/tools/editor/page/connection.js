// Requests, and saying whether the file holds what the page shows.

import { byId, sayError } from "./dom.js";
import { askJson } from "./drawing/requests.js";
import { state } from "./state.js";

const [NO_ANSWER, REFUSED, CONFLICT] = [0, 400, 409];
const CHECK_MILLISECONDS = 2000;
let trouble = null; // "conflict", "unsaved" or "unreachable"
let reload;

export const ask = (route, body = {}) => askJson(route, { body: { revision: state.file?.revision, ...body } });
export const isRefusal = (error) => error.status === REFUSED;

export function showSaving(text, className = "") {
  Object.assign(byId("saving"), { textContent: text, className });
}

function showTrouble(kind, text, remedy, action) {
  const [words, button] = byId("trouble").children;
  trouble = kind;
  words.textContent = text;
  Object.assign(button, { textContent: remedy, onclick: action, hidden: !remedy });
  byId("trouble").hidden = false;
}

export function clearTrouble() {
  trouble = null;
  byId("trouble").hidden = true;
}

// `retry` is given for an edit, which has then not been saved.
export function report(error, retry) {
  if (retry) showSaving("Not saved", "failed");
  const outcome = retry ? "Your edit was not saved. " : "";
  if (error.status === CONFLICT) {
    const text = `Conflict. ${error.message} ${outcome}Nothing has been overwritten.`;
    showTrouble("conflict", text, "Load the file as it is now", reload);
  } else if (retry && !isRefusal(error)) {
    showTrouble("unsaved", outcome + error.message, "Try again", retry);
  } else if (error.status !== NO_ANSWER) {
    sayError(error.message);
  } else if (!trouble) {
    showTrouble("unreachable", "The server cannot be reached, so nothing can be saved. Start hbparse annotate again.");
  }
}

// So that a conflict or a dead server shows before the next edit meets it.
export function keepChecking(isIdle, loadAgain) {
  reload = loadAgain;
  setInterval(async () => {
    if (document.hidden || !state.file || !isIdle()) return;
    const { revision } = state.file;
    try {
      await ask("check");
      if (trouble === "unreachable") clearTrouble();
    } catch (error) {
      if (isIdle() && revision === state.file.revision && trouble !== "conflict") report(error);
    }
  }, CHECK_MILLISECONDS);
}
