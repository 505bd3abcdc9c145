"use strict";

const editor = document.querySelector("#editor");
const isEditing = () => Boolean(document.querySelector(".editing"));

// An element names its own key in aria-keyshortcuts, so a key works wherever its button is shown.
document.addEventListener("keydown", (event) => {
  if (event.isComposing || document.querySelector(":popover-open")) return;
  const hasModifier = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
  if (isEditing()) {
    if (event.key === "Escape") document.querySelector("#close").click();
    if (event.key === "Enter" && hasModifier) editor.requestSubmit();
  } else if (event.target.matches("input, select, textarea")) {
    if (event.key === "Escape") event.target.blur();
  } else if (!hasModifier && (press(event) || moveAmongRows(event.key))) {
    event.preventDefault();
  }
});

function press({ key, repeat }) {
  const target = document.querySelector(`[aria-keyshortcuts="${CSS.escape(key)}"]`);
  if (target?.matches("input")) {
    target.focus();
    target.select();
  } else if (!repeat) {
    target?.click(); // a key that is held down must not confirm a whole queue
  }
  return Boolean(target);
}

function moveAmongRows(key) {
  const step = { j: 1, k: -1 }[key];
  const rows = [...document.querySelectorAll(".row")];
  if (step) rows[Math.max(rows.indexOf(document.activeElement) + step, 0)]?.focus();
  return Boolean(step);
}

// A second click or key while the first is on its way would act on a finding that is settled.
let isPosting = false;
addEventListener("pageshow", () => (isPosting = false));
document.addEventListener("submit", (event) => {
  if (event.target.method !== "post") return;
  if (isPosting) event.preventDefault();
  isPosting = true;
  setTimeout(() => (isPosting = false), 3000); // the user may have stopped the request
});

// The next finding's Confirm appears under the pointer, so it waits until that finding has been seen.
const MILLISECONDS_TO_SEE = 1000;
for (const button of document.querySelectorAll("[data-after-action]")) {
  requestAnimationFrame(() => setTimeout(() => (button.disabled = false), MILLISECONDS_TO_SEE));
}

// A page that Back brings out of the browser's memory shows old verdicts, and filters as they were left.
addEventListener("pageshow", ({ persisted }) => {
  document.querySelector("#search").reset();
  if (persisted) location.reload();
});

// Keys step through a closed menu and change it at each step, so then it waits for Enter.
const typeMenu = document.querySelector("select[name=type]");
if (typeMenu) {
  let isStepping = false;
  typeMenu.addEventListener("pointerdown", () => (isStepping = false));
  typeMenu.addEventListener("keydown", ({ key }) => {
    isStepping = key !== "Enter";
    if (key === "Enter" && !typeMenu.selectedOptions[0].defaultSelected) typeMenu.form.requestSubmit();
  });
  typeMenu.addEventListener("change", () => isStepping || typeMenu.form.requestSubmit());
}

// A draft outlasts a stray click, a stopped server and the replacement of its finding. It is kept
// under its finding's id, and looked for under the ids of all that corrections link to that one.
const idsIn = (text) => text.split(" ").filter(Boolean);
const dropDrafts = (ids) => ids.forEach((id) => sessionStorage.removeItem(`correction-${id}`));
const findDraft = (ids) => JSON.parse(ids.map((id) => sessionStorage.getItem(`correction-${id}`)).find(Boolean) ?? "null");

for (const toast of document.querySelectorAll("[data-spent-drafts]")) dropDrafts(idsIn(toast.dataset.spentDrafts));

if (editor) {
  const { content: text, file_path: path } = editor.elements;
  const family = idsIn(editor.dataset.family);
  const card = editor.parentElement;
  const edit = () => {
    card.classList.add("editing");
    text.focus();
    text.setSelectionRange(text.value.length, text.value.length);
  };
  const button = document.querySelector("#edit");
  button?.addEventListener("click", edit);
  const keep = (isClosed) => {
    dropDrafts(family);
    sessionStorage.setItem(`correction-${family[0]}`, JSON.stringify({ text: text.value, path: path.value, isClosed }));
  };
  const close = (hasDraft) => {
    card.classList.remove("editing", "comparing");
    if (button) button.firstChild.textContent = hasDraft ? "Go on correcting" : "Correct";
  };
  editor.addEventListener("input", () => keep(false));
  document.querySelector("#close").addEventListener("click", () => {
    const hasDraft = Boolean(findDraft(family));
    if (hasDraft) keep(true);
    close(hasDraft);
    button?.focus();
  });
  editor.addEventListener("reset", () => {
    dropDrafts(family);
    close(false);
    button?.focus();
  });
  const draft = findDraft(family);
  if (draft && (draft.text !== text.value || draft.path !== path.value)) {
    text.value = draft.text;
    path.value = draft.path;
    if (draft.isClosed && button) {
      close(true);
    } else {
      card.classList.add("comparing");
      edit();
    }
  }
}

const unsaved = document.querySelector("#unsaved[hidden]");
const orphan = unsaved && findDraft(idsIn(unsaved.dataset.family));
if (orphan) {
  unsaved.querySelector("textarea").value = orphan.text;
  unsaved.hidden = false;
}

async function fetchPage(address) {
  const response = await fetch(address, { headers: { "X-Background": "1" } });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (!response.ok) throw new Error(page.querySelector("[role=alert]")?.textContent ?? page.body.textContent);
  return page;
}

function showFailure(element, what, error) {
  const cause = error instanceof TypeError ? "stilltrue ui does not answer." : error.message;
  element.className = "notice warning";
  element.textContent = `${what} ${cause}`;
  element.hidden = false;
}

// Take over the parts of a newer page that differ, leaving the focus on the link that had it.
function update(page) {
  const focused = document.activeElement.closest("[data-live] a")?.getAttribute("href");
  for (const part of document.querySelectorAll("[data-live]")) {
    const newer = page.getElementById(part.id);
    if (!newer) part.remove();
    else if (!newer.isEqualNode(part)) part.replaceWith(newer);
  }
  if (focused) document.querySelector(`[data-live] a[href="${CSS.escape(focused)}"]`)?.focus({ preventScroll: true });
}

async function followProgress() {
  const progress = () => document.querySelector("#progress");
  try {
    while (progress()) {
      await new Promise((resolve) => setTimeout(resolve, 1500));
      if (!document.hidden) update(await fetchPage(location.href));
    }
  } catch (error) {
    showFailure(progress(), "Checking has stopped.", error);
  }
}
followProgress();

for (const place of document.querySelectorAll("[data-fetch]")) {
  fetchPage(place.dataset.fetch).then(
    (page) => place.replaceWith(...page.body.children),
    (error) => showFailure(place, place.dataset.failure, error),
  );
}
