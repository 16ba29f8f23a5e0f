// Users' text reaches the page only as textContent, or inside SVG that the server built as a tree.
const SENTENCES_AT_ONCE = 25;
const element = (id) => document.getElementById(id);
let decoders = {}; // by model, then by decoder: the options that it reads
let sentences = []; // each is { trees, shown, settings }
let latestRequest = 0;

async function ask(route, body) {
  const post = { method: "POST", headers: { "Content-Type": "application/json" } };
  const response = await fetch(route, body && { ...post, body: JSON.stringify(body) });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

function report(message, isError = false) {
  element("status").textContent = message;
  element("status").classList.toggle("error", isError);
}

const reporting = (action) => (event) => action(event).catch((error) => report(error.message, true));

function offer(select, names, preferred) {
  select.replaceChildren(...names.map((name) => new Option(name, name, false, name === preferred)));
}

const reads = (option, { model, decoder }) => decoders[model][decoder].includes(option);
const settings = () => ({ model: element("model").value, decoder: element("decoder").value });

function updateChoices() {
  const names = Object.keys(decoders[element("model").value]);
  const chosen = element("decoder").value;
  offer(element("decoder"), names, names.includes(chosen) ? chosen : "bounded");
  element("count").disabled = !reads("n_best", settings());
}

function download(name, type, content) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([content], { type }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

function draw(frame, svg) {
  frame.replaceChildren(new DOMParser().parseFromString(svg, "image/svg+xml").documentElement);
}

function section(sentence) {
  const node = element("sentence").content.firstElementChild.cloneNode(true);
  const part = (selector) => node.querySelector(selector);
  const { trees } = sentence;
  const show = (index) => {
    if (!trees[index]) return;
    sentence.shown = index;
    draw(part(".tree"), trees[index].svg);
    const score = trees[index].score.toFixed(2);
    part(".rank").textContent = `Tree ${index + 1} of ${trees.length}, score ${score}`;
    // Not `disabled`, which would drop the keyboard's focus.
    part(".previous").ariaDisabled = index === 0;
    part(".next").ariaDisabled = index === trees.length - 1;
  };
  part("h2").textContent = trees[0].text;
  part(".previous").hidden = part(".next").hidden = trees.length === 1;
  part(".previous").onclick = () => show(sentence.shown - 1);
  part(".next").onclick = () => show(sentence.shown + 1);
  part(".svg").onclick = () =>
    download(`tree-${trees[0].sent_id}.svg`, "image/svg+xml", trees[sentence.shown].svg);
  part(".search").hidden = !reads("b", sentence.settings);
  part(".search").onclick = reporting(async () => {
    const frame = part(".explored");
    if (!frame.firstChild) {
      const words = trees[0].words.map((word) => word.form);
      draw(frame, await (await ask("search-tree", { ...sentence.settings, sentences: [words] })).text());
    }
    frame.hidden = !frame.hidden;
    part(".search").ariaExpanded = !frame.hidden;
  });
  show(0);
  return node;
}

function showMore() {
  const results = element("results");
  const added = sentences.slice(results.children.length).slice(0, SENTENCES_AT_ONCE).map(section);
  results.append(...added);
  for (const node of added) {
    const frame = node.querySelector(".tree");
    frame.scrollTop = frame.scrollHeight; // the words are at the bottom
    if (node.querySelector("h2").matches(":dir(rtl)")) frame.scrollLeft = frame.scrollWidth;
  }
  element("more").hidden = results.children.length === sentences.length;
  return added;
}

async function parse(event) {
  event.preventDefault();
  const request = ++latestRequest;
  const chosen = settings();
  if (reads("n_best", chosen)) chosen.n_best = Number(element("count").value) || 1;
  report("Parsing…");
  const body = { ...chosen, text: element("text").value, scores: true, include: ["conllu", "svg"] };
  const answer = await (await ask("parse", body)).json();
  if (request !== latestRequest) return;
  sentences = [];
  for (const tree of answer.sentences) {
    if (tree.rank === 1) sentences.push({ trees: [], shown: 0, settings: chosen });
    sentences.at(-1).trees.push(tree);
  }
  element("results").replaceChildren();
  showMore();
  element("download").hidden = !sentences.length;
  report(`${sentences.length} sentence${sentences.length === 1 ? "" : "s"}`);
}

async function start() {
  decoders = await (await ask("decoders")).json();
  const { default_model } = await (await ask("models")).json();
  offer(element("model"), Object.keys(decoders), default_model);
  updateChoices();
  element("parse").disabled = false;
}

element("form").onsubmit = reporting(parse);
element("model").onchange = element("decoder").onchange = updateChoices;
element("more").onclick = () => showMore()[0].querySelector(".tree").focus();
element("text").onkeydown = (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) element("parse").click();
};
element("download").onclick = () =>
  download("parsed.conllu", "text/plain", sentences.map((s) => s.trees[s.shown].conllu).join(""));
reporting(start)();
