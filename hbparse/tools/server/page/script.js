// Users' text reaches the page only as textContent, or inside SVG that the server built as a tree.
import { messagesIn } from "../drawing/messages.js";
import { askJson, askText } from "../drawing/requests.js";
import { download, sectionFor } from "./sentence.js";

const SENTENCES_AT_ONCE = 25;
const DOWNLOADED_AT_ONCE = 500;
const OWN_SEARCH = "default";
const element = (id) => document.getElementById(id);
const { say, reporting } = messagesIn(element("status"));
let decoders = {}; // by model, then by decoder: the options that it reads
// The whole text is split at once, but a sentence is parsed only when it is shown or downloaded.
let current = null; // { settings, stopper, unparsed: CoNLL-U blocks, sentences: { trees, shown } }

function offer(select, names, preferred) {
  select.replaceChildren(...names.map((name) => new Option(name, name, false, name === preferred)));
}

// With no decoder named, the model's own search is used, which reads what bounded does.
const reads = (option, { model, decoder }) => decoders[model][decoder ?? "bounded"].includes(option);

function settings() {
  const decoder = element("decoder").value;
  return { model: element("model").value, decoder: decoder === OWN_SEARCH ? null : decoder };
}

function updateChoices(chosen) {
  const names = [OWN_SEARCH, ...Object.keys(decoders[element("model").value])];
  offer(element("decoder"), names, names.includes(chosen) ? chosen : OWN_SEARCH);
  element("count").disabled = !reads("n_best", settings());
}

// Kept for as long as the tab is. A browser may refuse storage, and the page works without it.
function remember() {
  try {
    const form = { ...settings(), text: element("text").value, count: element("count").value };
    sessionStorage.setItem("hbparse", JSON.stringify(form));
  } catch {}
}

function remembered() {
  try {
    return JSON.parse(sessionStorage.getItem("hbparse")) ?? {};
  } catch {
    return {};
  }
}

function section(sentence, text) {
  const { settings, stopper } = text;
  const body = { ...settings, sentences: [sentence.trees[0].words.map((word) => word.form)] };
  const askSearchTree = () => {
    reportCount(text); // in place of an earlier error
    return askText("search-tree", { body, signal: stopper.signal });
  };
  return sectionFor(sentence, reads("b", settings) ? askSearchTree : null, reporting);
}

async function split(text, { settings, stopper }) {
  const form = new FormData();
  form.set("model", settings.model);
  form.set("tokenizer", "normalized_spaces;ranges");
  form.set("data", new Blob([text])); // as a file, which keeps its line ends
  const { result } = await askJson("process", { body: form, signal: stopper.signal });
  return result.split("\n\n").filter(Boolean);
}

async function parsed(blocks, include, { settings, stopper }) {
  const body = { ...settings, conllu: blocks.join("\n\n"), scores: true, include };
  const answer = await askJson("parse", { body, signal: stopper.signal });
  if (answer.language) settings.language = answer.language; // the rest of the text is in it too
  const sentences = [];
  for (const tree of answer.sentences) {
    if (tree.rank === 1) sentences.push({ trees: [], shown: 0 });
    sentences.at(-1).trees.push(tree);
  }
  return sentences;
}

async function showMore(text) {
  if (text.isLoading) return [];
  text.isLoading = true;
  say("Parsing…");
  const next = text.unparsed.slice(0, SENTENCES_AT_ONCE);
  const sentences = await parsed(next, ["conllu", "svg"], text).finally(() => (text.isLoading = false));
  text.unparsed = text.unparsed.slice(next.length);
  text.sentences.push(...sentences);
  const added = sentences.map((sentence) => section(sentence, text));
  element("results").append(...added);
  element("more").hidden = !text.unparsed.length;
  element("download").hidden = !text.sentences.length;
  reportCount(text);
  return added;
}

function reportCount({ sentences, unparsed }) {
  const count = sentences.length + unparsed.length;
  say(`${count} sentence${count === 1 ? "" : "s"}`);
}

function clear() {
  current?.stopper.abort(); // the server then drops its work too
  element("results").replaceChildren();
  element("more").hidden = element("download").hidden = true;
  say("");
}

async function parse(event) {
  event.preventDefault();
  clear();
  if (!element("text").value.trim()) throw new Error("Type some text to parse.");
  const chosen = settings();
  if (reads("n_best", chosen)) chosen.n_best = Number(element("count").value) || 1;
  const text = (current = { settings: chosen, stopper: new AbortController(), sentences: [] });
  say("Parsing…");
  text.unparsed = await split(element("text").value, text);
  await showMore(text);
}

// Trees on show always belong to the choices above them.
function changeChoices() {
  updateChoices(element("decoder").value);
  remember();
  if (current) element("form").requestSubmit();
}

async function downloadAll(text) {
  const { sentences, unparsed } = text;
  const trees = sentences.map(({ trees, shown }) => trees[shown].conllu);
  const count = trees.length + unparsed.length;
  for (let start = 0; start < unparsed.length; start += DOWNLOADED_AT_ONCE) {
    say(`Parsing… ${trees.length} of ${count}`);
    const rest = await parsed(unparsed.slice(start, start + DOWNLOADED_AT_ONCE), ["conllu"], text);
    trees.push(...rest.map((sentence) => sentence.trees[0].conllu));
  }
  reportCount(text);
  download("parsed.conllu", "text/plain", trees.join(""));
}

async function start() {
  const { text, count, model, decoder } = remembered();
  if (text !== undefined) [element("text").value, element("count").value] = [text, count];
  decoders = await askJson("decoders");
  const { default_model } = await askJson("models");
  offer(element("model"), Object.keys(decoders), Object.hasOwn(decoders, model) ? model : default_model);
  updateChoices(decoder);
  element("parse").disabled = false;
}

element("form").onsubmit = reporting(parse);
element("form").addEventListener("invalid", clear, { capture: true });
element("text").oninput = remember;
element("model").onchange = element("decoder").onchange = element("count").onchange = changeChoices;
element("more").onclick = reporting(async () =>
  (await showMore(current))[0]?.querySelector(".parsed").focus(),
);
element("text").onkeydown = (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) element("parse").click();
};
element("download").onclick = reporting(() => downloadAll(current));
reporting(start)();
