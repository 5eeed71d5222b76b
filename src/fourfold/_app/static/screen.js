// Going from one job to the next. Changes are sent one at a time, in order, so that none is lost,
// and each one stops whatever was under way for the job before it, so that no late answer is shown.

import * as frames from "./frames.js";
import { morph } from "./morph.js";
import { address, ask, attempt, tell } from "./server.js";

const screen = document.getElementById("screen");
const PROGRESS_EVERY = 400; // Milliseconds.
let queue = Promise.resolve();
let waiting = 0; // The changes in the queue.
let current = new AbortController(); // Stops the work for the job on the screen.

/** The phase is one of working, drawing, stopped and done. The style sheet shows it. */
function enter(phase) {
  document.body.dataset.phase = phase;
  const doing = document.getElementById("doing");
  if (doing) showProgress({ doing: doing.dataset.usual });
}

function showProgress({ doing, share }) {
  document.getElementById("doing").textContent = doing;
  const bar = screen.querySelector("progress");
  if (share) bar.value = share;
  else bar.removeAttribute("value");
}

function stop(phase) {
  current.abort();
  current = new AbortController();
  enter(phase);
}

function display(html) {
  const next = new DOMParser().parseFromString(html, "text/html");
  const focused = document.activeElement;
  document.title = next.title;
  morph(screen, next.getElementById("screen"));
  if (!focused.isConnected) document.getElementById("result")?.focus({ preventScroll: true });
  if (screen.dataset.state === "question") {
    frames.clear();
    const cell = screen.querySelector(".concerned") ?? screen.querySelector("th.asked");
    const table = cell?.closest(".scroll");
    if (table) table.scrollLeft = cell.offsetLeft - table.clientWidth / 2;
  }
}

async function followProgress(signal) {
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, PROGRESS_EVERY));
    if (signal.aborted || document.body.dataset.phase !== "working") return;
    showProgress(await (await ask("progress", {}, { signal })).json());
  }
}

/** Bring the report up to date with the job on the screen: first its numbers, and then its charts. */
export async function update() {
  const { signal } = current;
  try {
    if (["working", "report"].includes(screen.dataset.state)) {
      enter("working");
      followProgress(signal).catch(() => {}); // A failure shows in the work itself.
    }
    if (screen.dataset.state === "working") {
      const html = await (await ask(".", { wait: 1 }, { signal })).text();
      signal.throwIfAborted();
      display(html);
    }
    if (screen.dataset.state === "report") {
      await frames.show(address("report", { quick: 1 }), signal, { isPart: true });
      enter("drawing");
      await frames.show(address("report"), signal);
    }
    enter("done");
  } catch (error) {
    if (signal.aborted) return;
    enter("stopped");
    tell(error.message);
  }
}

/** Send a change, which the server answers with the screen of the job that it leads to. */
export function change(send) {
  waiting += 1;
  stop("working");
  frames.outdate();
  tell();
  queue = queue.then(async () => {
    let html;
    await attempt(async () => {
      const response = await send();
      if (response.url !== location.href) history.pushState(null, "", response.url);
      html = await response.text();
    });
    // After a change that was refused, the controls go back to what they were.
    if (!html && waiting === 1) await attempt(async () => (html = await (await ask(".")).text()));
    waiting -= 1;
    if (waiting) return;
    if (!html) return enter("stopped");
    display(html);
    const isCancelled = document.body.dataset.phase === "stopped" && screen.dataset.state !== "question";
    if (!isCancelled) update();
  });
}

export function cancel() {
  stop("stopped");
}

export function reload() {
  change(() => ask("."));
}

/** Wait until every change that has been made has reached the address bar. */
export function settled() {
  return queue;
}
