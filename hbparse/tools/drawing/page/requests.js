// Requests whose failures are sentences that a person can act on.
//
//   const answer = await askJson("parse", { body: { text }, signal });
//   const svg = await askText("search-tree", { body });
//
// With a body the method is POST, unless `method` is given, and a body that is no FormData is sent
// as JSON. Other options go to `fetch`. A failure is a RequestError, whose `status` is 0 if no whole
// answer came. A request stopped by its signal throws the usual AbortError.

export class RequestError extends Error {
  constructor(message, status = 0) {
    super(message);
    this.status = status;
  }
}

export async function askText(route, { body, headers, ...options } = {}) {
  if (body !== undefined) {
    const isJson = !(body instanceof FormData);
    if (isJson) [body, headers] = [JSON.stringify(body), { "Content-Type": "application/json", ...headers }];
    options = { method: "POST", body, ...options };
  }
  const failing = (message) => (error) => {
    throw error.name === "AbortError" ? error : new RequestError(message);
  };
  const response = await fetch(route, { headers, ...options }).catch(
    failing("The server cannot be reached. Check that it is still running, and try again."),
  );
  const text = await response.text().catch(failing(CUT_SHORT));
  if (!response.ok) throw new RequestError(refusal(response, text), response.status);
  return text;
}

export async function askJson(route, options) {
  const text = await askText(route, options);
  try {
    return JSON.parse(text);
  } catch {
    throw new RequestError(CUT_SHORT);
  }
}

const CUT_SHORT = "The server stopped before it had finished its answer. Try again.";

// Our own refusals are plain text. Anything else, such as a proxy's page, is not for reading.
function refusal({ status, headers }, text) {
  const cause = headers.get("Content-Type")?.startsWith("text/plain") && text.trim();
  if (!cause || cause === "Internal Server Error") {
    return `The server could not answer (error ${status}). Its log may say why.`;
  }
  // A message may begin with the name of a file or an option, which must keep its case.
  const sentence = cause.replace(/^[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase());
  return /[.?!]$/.test(sentence) ? sentence : `${sentence}.`;
}
