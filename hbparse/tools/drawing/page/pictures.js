// Pictures in frames. A frame is an element of class "picture", which scrolls.
//
//   drawPicture(frame, svgText);  // then, once the frame is in the page:
//   reveal(frame);                // its first mark; or reveal(frame, '.word[data-id="3"]')
//   offerFitting(frame, button);  // once for each frame
//
// Reports have this file inline, so it imports nothing.

const MARKED = [".wrong", ".differing", ".matched", ".changed"];

// The SVG was built as a tree, so users' text in it can only be text.
export function drawPicture(frame, svgText) {
  const svg = new DOMParser().parseFromString(svgText, "image/svg+xml").documentElement;
  const { scrollLeft, scrollTop } = frame;
  frame.dir = svg.classList.contains("right-to-left") ? "rtl" : "ltr";
  frame.replaceChildren(svg);
  frame.scrollTo(scrollLeft, scrollTop);
  return svg;
}

// Scrolls the frame, and never the page, until what `selector` matches is in view. If all of that
// cannot be seen at once, its first word is shown. With no match, the sentence's start is.
export function reveal(frame, selector = MARKED.find((mark) => frame.querySelector(mark))) {
  const marked = selector ? [...frame.querySelectorAll(selector)] : [];
  const wordOf = (part) => frame.querySelector(`.word[data-id="${part.closest("[data-id]").dataset.id}"]`);
  const first = marked.length ? wordOf(marked[0]) : frame.querySelector(".word");
  if (!first) return;
  const { left, top } = frame.getBoundingClientRect();
  const view = { left: left + frame.clientLeft, top: top + frame.clientTop };
  const word = first.getBoundingClientRect();
  const all = [word, ...marked.map((part) => part.getBoundingClientRect())];
  const shift = (start, end, size) => {
    let [low, high] = [word[start], word[end]];
    for (const box of all) {
      const wider = [Math.min(low, box[start]), Math.max(high, box[end])];
      if (wider[1] - wider[0] <= size) [low, high] = wider;
    }
    const isSeen = low >= view[start] && high <= view[start] + size;
    return isSeen ? 0 : (low + high - size) / 2 - view[start];
  };
  frame.scrollBy(shift("left", "right", frame.clientWidth), shift("top", "bottom", frame.clientHeight));
}

// The button shrinks the picture to the frame and back, and is hidden while there is no need.
// When the frame first has a size, its first mark is revealed, or else what `selector` matches.
export function offerFitting(frame, button, selector) {
  const isFitted = () => frame.classList.contains("fitted");
  const update = () => {
    const overflows = frame.scrollWidth > frame.clientWidth || frame.scrollHeight > frame.clientHeight + 1;
    return () => {
      button.hidden = !overflows && !isFitted();
      button.ariaPressed = isFitted();
    };
  };
  button.onclick = () => {
    frame.classList.toggle("fitted");
    reveal(frame, selector);
    update()();
  };
  updates.set(frame, update);
  unrevealed.set(frame, selector);
  resizing.observe(frame);
  new MutationObserver(() => update()()).observe(frame, { childList: true });
}

const updates = new WeakMap();
const unrevealed = new WeakMap();
// Every frame is measured before any button changes, so a long report is laid out only once.
const resizing = new ResizeObserver((entries) => {
  const frames = entries.map((entry) => entry.target).filter((frame) => frame.clientHeight);
  for (const frame of frames.filter((frame) => unrevealed.has(frame))) {
    reveal(frame, unrevealed.get(frame));
    unrevealed.delete(frame);
  }
  for (const change of frames.map((frame) => updates.get(frame)())) change();
});
