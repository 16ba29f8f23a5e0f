// What the page is showing. All of it but the cursor comes from the server.

export const COLUMNS = ["ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC"];
export const [ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC] = COLUMNS.keys();

export const state = {
  file: null,
  index: 0, // of the sentence, in the file
  sentence: null,
  row: 0, // the cursor
  column: DEPREL,
  isPicking: false, // the next word to be clicked is the head
};

export const currentRow = () => state.sentence.rows[state.row];
export const currentId = () => currentRow().cells[ID];
export const rowOf = (id) => state.sentence.rows.findIndex((row) => row.cells[ID] === String(id));
export const isWord = (row) => /^\d+$/.test(row.cells[ID]);
export const formOf = (id) => (id === "0" ? "(root)" : (state.sentence.rows[rowOf(id)]?.cells[FORM] ?? ""));

// The first and last words of the token under the cursor.
export function currentToken() {
  const own = parseInt(currentId());
  const ranges = state.sentence.rows.map((row) => row.cells[ID].split("-").map(Number));
  return ranges.find(([first, last]) => first <= own && own <= last) ?? [own, own];
}
