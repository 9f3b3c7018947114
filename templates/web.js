// Keeps the served pages up to date. The server judges and draws everything:
// this only sends it a form, and swaps in the parts of the answer that changed.
import { dropDraft, keepDraft } from "/web-drafts.js";

document.documentElement.classList.add("with-script");
const byId = (id) => document.getElementById(id);
const pause = (milliseconds) => new Promise((resume) => setTimeout(resume, milliseconds));

function complain(message) {
  Object.assign(byId("trouble"), { textContent: message, hidden: !message });
}

// fetchPage returns the server's answer as a document, or else says why not.
async function fetchPage(address, options) {
  try {
    const response = await fetch(new URL(address, location.origin), options);
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    complain(response.ok ? "" : (page.getElementById("reason") ?? page.body).textContent);
    return response.ok ? page : null;
  } catch (error) {
    if (error.name !== "AbortError") complain("robotaudit is not answering, so what you see may be out of date. Once it is running again, reload this page.");
    return null;
  }
}

// patch replaces as little as it can, so that a click or a scroll under way is not lost.
function patch(part, fresh) {
  if (part.childNodes.length !== fresh.childNodes.length) return part.replaceChildren(...fresh.childNodes);
  const news = [...fresh.childNodes];
  for (const [i, child] of [...part.childNodes].entries()) {
    if (child.isEqualNode(news[i])) continue;
    if (child.cloneNode().isEqualNode(news[i].cloneNode())) patch(child, news[i]);
    else child.replaceWith(news[i]);
  }
}

function swapIn(page, parts) {
  const focused = document.activeElement;
  for (const part of parts) patch(part, page.getElementById(part.id));
  if (!focused.isConnected) byId(focused.id)?.focus({ preventScroll: true });
  markFaults();
}

function markFaults() {
  for (const field of document.querySelectorAll("[aria-describedby$=-fault]")) {
    field.ariaInvalid = String(byId(field.getAttribute("aria-describedby")).textContent !== "");
  }
}

// keepUpdated has one request out at a time, so answers cannot cross, and it drops an answer to
// text that has changed since. It returns a function that waits until the page is up to date.
function keepUpdated(form) {
  const box = form.querySelector("[data-fill]");
  const draft = "draft" in form.dataset ? keepDraft(form, addGroup) : null;
  let waiting = null; // the next request to make, with the button that asked for it
  let working = null;
  let request = new AbortController();

  async function send(button) {
    const data = new FormData(form);
    if (button?.name) data.set(button.name, button.value);
    if (form.method === "get") {
      history.replaceState(null, "", "?" + new URLSearchParams(data));
      return fetchPage(location.pathname + location.search);
    }
    request = new AbortController();
    const sign = setTimeout(() => button && showWaiting(true), 300); // not for a wait too short to notice
    const page = await fetchPage(form.action, { method: "POST", body: data, signal: request.signal });
    clearTimeout(sign);
    showWaiting(false);
    return page;
  }

  async function work() {
    form.ariaBusy = "true";
    while (waiting) {
      await pause(waiting.button ? 0 : 25); // keys come in bursts
      const { button } = waiting;
      const sent = box?.value;
      waiting = null;
      const page = await send(button);
      form.classList.toggle("stale", !page);
      if (!page || (waiting && !button)) continue;
      // A button may have fetched a file, which must not replace what was typed meanwhile.
      if (button && box && box.value === sent) fill(box, page.getElementById(box.id).value);
      swapIn(page, form.querySelectorAll("[data-live]"));
      draft?.save();
    }
    working = null;
    form.ariaBusy = "false";
  }

  function ask(button) {
    draft?.save();
    waiting = { button: button ?? waiting?.button };
    working ??= work();
  }

  form.addEventListener("input", () => ask());
  form.addEventListener("submit", (event) => {
    if (event.submitter?.hasAttribute("formaction")) return; // a download, or another page
    event.preventDefault();
    if (event.submitter?.name) request.abort(); // the user has asked for something else
    ask(event.submitter);
  });
  byId("cancel")?.addEventListener("click", () => {
    waiting = null;
    request.abort();
    ask();
  });
  if (draft?.wasRestored) ask();
  return () => working;
}

function showWaiting(isWaiting) {
  const sign = byId("waiting");
  if (!sign) return;
  if (sign.contains(document.activeElement)) byId("url").focus();
  sign.hidden = !isWaiting;
}

function fill(box, text) {
  if (box.value !== text) box.value = text;
}

async function poll(part) {
  const mostFailures = 4;
  for (let address = part.dataset.poll, failures = 0; address && failures < mostFailures; ) {
    await pause(700);
    const page = await fetchPage(address);
    failures = page ? 0 : failures + 1;
    part.classList.toggle("stale", !page);
    if (!page) continue;
    address = page.getElementById(part.id).dataset.poll;
    swapIn(page, [part]);
  }
  part.removeAttribute("data-poll");
}

function linkTicks(family) {
  const all = family.querySelector("[data-all]");
  const each = [...family.querySelectorAll("details input")];
  const sumUp = () => {
    all.checked = each.every((tick) => tick.checked);
    all.indeterminate = !all.checked && each.some((tick) => tick.checked);
  };
  family.addEventListener("input", ({ target }) => {
    if (target === all) for (const tick of each) tick.checked = all.checked;
    sumUp();
  });
  sumUp();
}

function addGroup() {
  const button = byId("add-group");
  const group = button.previousElementSibling.cloneNode(true);
  for (const field of group.querySelectorAll("[name]")) field.value = "";
  button.before(group);
  return group;
}

async function copyFile(form) {
  const file = async () => {
    await upToDate();
    if (!byId("text") || form.classList.contains("stale")) throw new Error("there is no file");
    return new Blob([byId("text").textContent], { type: "text/plain" });
  };
  let outcome = "Copied.";
  try {
    // Safari lets only the click itself write, so the clipboard is handed a promise.
    await navigator.clipboard.write([new ClipboardItem({ "text/plain": file() })]);
  } catch {
    await upToDate();
    outcome = byId("text") ? "It could not be copied: download the file." : "There is no file to copy."; // as over plain http
  }
  byId("copied").textContent = outcome;
}

const updatedForm = document.querySelector("[data-updates]");
const upToDate = updatedForm && keepUpdated(updatedForm);
document.querySelectorAll("[data-poll]").forEach(poll);
document.querySelectorAll(".family").forEach(linkTicks);
byId("add-group")?.addEventListener("click", () => addGroup().querySelector("input").focus());
byId("copy")?.addEventListener("click", ({ target }) => copyFile(target.form));
byId("clear")?.addEventListener("click", ({ target }) => {
  if (!confirm("Clear every choice?")) return;
  dropDraft(target.form);
  location.replace(target.form.action);
});
// A finding's line is a row of the listing or, where there is none, a line of the box.
addEventListener("click", (event) => {
  const number = event.target.hash?.match(/^#line-(\d+)$/)?.[1];
  const box = byId("robots");
  if (!number || !box || byId(`line-${number}`)) return;
  event.preventDefault();
  const lines = box.value.split("\n", number);
  const end = lines.join("\n").length;
  box.focus();
  box.setSelectionRange(end - lines.at(-1).length, end);
  box.scrollTop = (number - 3) * parseFloat(getComputedStyle(box).lineHeight);
});
markFaults();
