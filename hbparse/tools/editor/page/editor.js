// Opening the file, moving between sentences, and sending edits.

import { ask, clearTrouble, isRefusal, report, showSaving } from "./connection.js";
import { byId, say, sayError } from "./dom.js";
import { firstListed, followChange, makeList, showInList } from "./list.js";
import { isPrompting } from "./prompt.js";
import { drawCursor, drawSentence } from "./sentence.js";
import { currentId, isWord, rowOf, state } from "./state.js";
import { dropWaiting, whenIdle } from "./tasks.js";

let weighing = Promise.resolve();

export const doubtsAreKnown = () => weighing;

// The address holds the place, the order and the pattern, so a reload keeps them.
export async function openFile() {
  const address = new URLSearchParams(location.hash.slice(1));
  byId("order").value = address.get("order");
  byId("order").value ||= "place";
  byId("pattern").value = address.get("pattern") ?? "";
  state.file = await ask("open");
  clearTrouble();
  showSaving("Saved");
  const wanted = Math.min(parseInt(address.get("sentence")) || 1, state.file.sentences);
  if (state.file.sentences) await goTo(Math.max(wanted, 1) - 1);
  else show(0, null);
  makeList().then(showInList, report);
}

// Sorting a large file takes a while. Whoever has gone on working meanwhile stays where they are.
export async function listAgain() {
  const place = () => [state.file.revision, state.index, state.row].join();
  const before = place();
  if (!(await makeList()) || firstListed() === undefined) return;
  whenIdle(() => (place() === before && !isPrompting() ? goTo(firstListed()) : undefined));
}

export async function goTo(index) {
  const sentence = await ask("sentence", { index });
  state.row = sentence.rows.findIndex(isWord);
  say("");
  show(index, sentence);
  byId("table").focus({ preventScroll: true });
}

export function moveTo(row, column = state.column) {
  Object.assign(state, { row: Math.max(0, Math.min(row, state.sentence.rows.length - 1)), column, isPicking: false });
  drawCursor();
  document.dispatchEvent(new Event("statechange"));
}

function show(index, sentence) {
  const { name, done, sentences } = state.file;
  Object.assign(state, { index, sentence, isPicking: false });
  state.row = Math.min(state.row, (sentence?.rows.length ?? 1) - 1);
  document.title = byId("file").textContent = name;
  byId("count").textContent = `${done} of ${sentences} done`;
  const address = { sentence: index + 1, order: byId("order").value, pattern: byId("pattern").value };
  history.replaceState(null, "", `#${new URLSearchParams(address)}`);
  drawSentence();
  document.dispatchEvent(new Event("statechange"));
  showInList();
  weighing = sentence && !sentence.isWeighed ? addDoubts(index, sentence) : Promise.resolve();
}

// The sentence is drawn first, since the model may take a moment. Any failure shows elsewhere.
async function addDoubts(index, sentence) {
  const weighed = await ask("sentence", { index, weigh: true, changed: sentence.changed }).catch(() => null);
  if (!weighed || state.sentence !== sentence) return;
  state.sentence = weighed;
  drawSentence();
}

// What the last reparse has changed stays marked while its words are confirmed one by one.
export function edit(action, onRefusal) {
  const changed = state.sentence.changed.filter(([word]) => action.kind === "confirm" && String(word) !== action.word);
  return save("edit", { index: state.index, action, changed }, onRefusal);
}

// Resolves to whether it was saved. Only then does the page show it.
export async function save(route, request = {}, onRefusal = null) {
  const body = { revision: state.file.revision, ...request };
  showSaving("Saving…", "working");
  let answer;
  try {
    answer = await ask(route, body);
  } catch (error) {
    dropWaiting();
    report(error, () => whenIdle(() => save(route, body)));
    if (isRefusal(error)) onRefusal?.();
    return false;
  }
  const id = state.sentence && answer.index === state.index ? currentId() : "1";
  state.file = answer.file;
  followChange(answer.change);
  if ((state.sentence = answer.sentence)) {
    const kept = [id, parseInt(id)].map(rowOf).find((row) => row >= 0);
    state.row = kept ?? state.row;
  }
  clearTrouble();
  (answer.warning ? sayError : say)(answer.warning);
  show(answer.index, answer.sentence);
  showSaving("Saved");
  return true;
}
