// What each click, key, paste and drop does. Words and decisions are the server's.

import { closeDownloads, download, downloadFigure, listDownloads } from "./downloads.js";
import { cancel, change, reload, settled, update } from "./screen.js";
import { address, ask, attempt, tell } from "./server.js";

const words = document.body.dataset;

function send(form, button) {
  const body = new URLSearchParams(new FormData(form, button));
  if (button?.ariaPressed) button.ariaPressed = String(button.ariaPressed === "false");
  // What has been sent is no longer being typed, so the answer may replace it.
  for (const input of form.querySelectorAll("input:not([type])")) input.defaultValue = input.value;
  change(() => ask(form.getAttribute("action"), {}, { method: "POST", body }));
}

function upload(file, purpose) {
  if (file.size > Number(words.mostBytes)) return tell(words.tooLarge);
  change(async () => {
    // A folder cannot be read, nor a file that another program has locked.
    await file.slice(0, 1).arrayBuffer().catch(() => Promise.reject(new Error(words.unread)));
    return ask("upload", { for: purpose, name: file.name }, { method: "POST", body: file });
  });
}

/** Open the fold that a control is in, and go to it. */
function show(id) {
  const field = document.getElementById(id) ?? document.getElementById("field-scores");
  field?.closest("details")?.setAttribute("open", "");
  field?.scrollIntoView({ block: "center" });
  const control = field?.querySelector("input:not([type=hidden]), select, button");
  (field?.hasAttribute("tabindex") ? field : control)?.focus({ preventScroll: true, focusVisible: true });
}

function filterScores(text) {
  for (const score of document.querySelectorAll(".score")) {
    score.toggleAttribute("data-filtered", !score.dataset.name.toLowerCase().includes(text.trim().toLowerCase()));
  }
}

function copy(id, button) {
  return attempt(async () => {
    await navigator.clipboard.writeText(document.getElementById(id).textContent);
    button.textContent = button.dataset.done;
  });
}

const ACTIONS = {
  cancel,
  close: closeDownloads,
  copy,
  dismiss: () => tell(),
  download,
  figure: downloadFigure,
  list: listDownloads,
  retry: reload,
  show,
  undo: () => history.back(),
  view: (name) => (document.body.dataset.view = name),
};

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-do]");
  if (button) ACTIONS[button.dataset.do](button.value, button);
});

// Leaving a box sends its change, so the link may still name the job before it.
document.addEventListener("click", async (event) => {
  const link = event.target.closest("#other-language");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  await settled();
  location.assign(address(".", { lang: link.lang }));
});

document.addEventListener("submit", (event) => {
  event.preventDefault();
  send(event.target, event.submitter);
});

document.addEventListener("change", ({ target }) => {
  if (target.type === "file") {
    if (target.files.length) upload(target.files[0], target.dataset.for);
    target.value = ""; // So that the same file, once revised, can be chosen again.
  } else if (target.form && !target.form.hasAttribute("data-waits")) {
    send(target.form);
  }
});

document.addEventListener("input", ({ target }) => {
  if (target.id === "find") filterScores(target.value);
});

document.addEventListener("paste", (event) => {
  const cells = event.clipboardData.getData("text/plain");
  const isForCells = document.getElementById("cells") && !event.target.closest?.("input");
  const file = cells.trim() ? new File([cells], words.pasted) : event.clipboardData.files[0];
  if (!isForCells || !file) return;
  event.preventDefault();
  upload(file, "table");
});

document.addEventListener("dragover", (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.add("dropping");
});

document.addEventListener("dragleave", () => document.body.classList.remove("dropping"));

document.addEventListener("drop", (event) => {
  const [file] = event.dataTransfer.files;
  document.body.classList.remove("dropping");
  if (!file) return;
  event.preventDefault();
  upload(file, file.name.toLowerCase().endsWith(".toml") ? "settings" : "table");
});

window.addEventListener("popstate", () => {
  closeDownloads();
  reload();
});

update();
