// Watching a job of `pages/streams.py` in the page's `progress.html`. A reload finds it again, so it can still be cancelled.

import { busy, on, parse, send } from "./server.js";

const KEY = `arbitre.stream.${location.pathname}`;

async function* lines(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const whole = (rest + chunk.value).split("\n");
    rest = whole.pop();
    yield* whole.map((line) => JSON.parse(line));
  }
}

async function read(response, show) {
  const working = document.getElementById("working");
  const [step, time] = working.children;
  let said;
  sessionStorage.setItem(KEY, response.headers.get("Content-Location"));
  [step.textContent, time.textContent, working.hidden] = [step.dataset.starting, "0:00", false];
  working.scrollIntoView({ block: "nearest" });
  try {
    for await (const line of lines(response)) {
      if (typeof line === "string") {
        show(line);
        continue;
      }
      // A screen reader would say the step again each second.
      if (line.step !== said) step.replaceChildren(parse((said = line.step)));
      time.textContent = line.time;
    }
    sessionStorage.removeItem(KEY);
  } finally {
    working.hidden = true;
  }
}

/** Start a job, give `show` each piece of HTML that it tells, and return once it has ended. */
export async function watch(url, body, show) {
  await read(await send(url, body), show);
}

/** Do the same, from its first piece, for a job that this tab left on this screen. Return whether there was one. */
export async function resume(show) {
  const address = sessionStorage.getItem(KEY);
  const response = address && (await fetch(address));
  if (response?.ok) await read(response, show);
  else sessionStorage.removeItem(KEY);
  return Boolean(response?.ok);
}

on("click", "#cancel", (button) => busy(button, () => send(`${sessionStorage.getItem(KEY)}/cancel`)));
