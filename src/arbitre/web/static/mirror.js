// The marked copy that lies under a textarea. Every offset here counts UTF-16 units, as the textarea does.

const mirrorOf = (textarea) => textarea.nextElementSibling;

/** Each text node of the mirror, with the offsets at which it starts and ends. */
function* pieces(mirror) {
  const walker = document.createTreeWalker(mirror, NodeFilter.SHOW_TEXT);
  for (let start = 0, node; (node = walker.nextNode()); start += node.length) {
    yield { node, start, end: start + node.length };
  }
}

/** Apply what was just typed, so that the marks move with their words until the server has checked again. */
export function copyTyping(textarea) {
  const mirror = mirrorOf(textarea);
  const [before, after] = [mirror.textContent, textarea.value];
  const shortest = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shortest && before[head] === after[head]) head++;
  while (tail < shortest - head && before.at(-1 - tail) === after.at(-1 - tail)) tail++;

  let typed = after.slice(head, after.length - tail);
  for (const { node, start, end } of [...pieces(mirror)]) {
    if (end < head || start > before.length - tail) continue;
    const from = Math.max(head - start, 0);
    node.replaceData(from, before.length - tail - start - from, typed);
    typed = "";
  }
  mirror.append(typed);
}

export function markAtCaret(textarea) {
  const caret = textarea.selectionStart;
  const around = [...pieces(mirrorOf(textarea))].filter(({ start, end }) => start <= caret && caret <= end);
  const marks = around.map(({ node }) => node.parentElement).filter((parent) => parent.dataset.marks);
  return marks.find((mark) => mark.matches("mark")) ?? marks.at(-1) ?? null;
}

/** Select a mark's words in the textarea, ready to be typed over. */
export function select(id) {
  for (const textarea of document.querySelectorAll(".editor textarea")) {
    const covered = [...pieces(mirrorOf(textarea))].filter(({ node }) => node.parentElement.closest(`[data-marks~="${id}"]`));
    if (!covered.length) continue;
    textarea.setSelectionRange(covered[0].start, covered.at(-1).end);
    textarea.focus({ preventScroll: true });
  }
}
