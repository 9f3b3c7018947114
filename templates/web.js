// Keeps the served pages up to date. The server judges and draws everything:
// this only sends it a form, and swaps in the parts of the answer that changed.
"use strict";
document.documentElement.classList.add("with-script");
const byId = (id) => document.getElementById(id);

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
  } catch {
    complain("robotaudit is not answering, so what you see may be out of date. Is it still running?");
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

// keepUpdated has one request out at a time, so answers cannot cross, and
// it drops an answer to text that has changed since.
function keepUpdated(form) {
  const box = form.querySelector("[data-fill]");
  let waiting = null; // the next request to make, with the button that asked for it
  let working = false;

  function send(button) {
    const data = new FormData(form);
    if (button?.name) data.set(button.name, button.value);
    if (form.method === "post") return fetchPage(form.action, { method: "POST", body: data });
    history.replaceState(null, "", "?" + new URLSearchParams(data));
    return fetchPage(location.pathname + location.search);
  }

  async function work() {
    working = true;
    form.ariaBusy = "true";
    while (waiting) {
      await new Promise((resume) => setTimeout(resume, waiting.button ? 0 : 25)); // keys come in bursts
      const { button } = waiting;
      const sent = box?.value;
      waiting = null;
      const page = await send(button);
      form.classList.toggle("stale", !page);
      if (!page || (waiting && !button)) continue;
      // A button may have fetched a file, which must not replace what was typed meanwhile.
      if (button && box && box.value === sent) fill(box, page.getElementById(box.id).value);
      swapIn(page, form.querySelectorAll("[data-live]"));
    }
    working = false;
    form.ariaBusy = "false";
  }

  function ask(button) {
    waiting = { button: button ?? waiting?.button };
    if (!working) work();
  }

  form.addEventListener("input", () => ask());
  form.addEventListener("submit", (event) => {
    if (event.submitter?.hasAttribute("formaction")) return; // a download, or another page
    event.preventDefault();
    ask(event.submitter);
  });
  // Going back puts the typed values into a page that was drawn without them.
  addEventListener("pageshow", () => {
    if (form.method === "post" && performance.getEntriesByType("navigation")[0].type !== "navigate") ask();
  });
}

function fill(box, text) {
  if (box.value !== text) box.value = text;
}

async function poll(part) {
  for (let address = part.dataset.poll; address; ) {
    await new Promise((resume) => setTimeout(resume, 700));
    const page = await fetchPage(address);
    if (!page) continue;
    address = page.getElementById(part.id).dataset.poll;
    swapIn(page, [part]);
  }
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
  addEventListener("pageshow", sumUp);
}

function addGroup({ target: button }) {
  const group = button.previousElementSibling.cloneNode(true);
  for (const field of group.querySelectorAll("[name]")) field.value = "";
  button.before(group);
  group.querySelector("input").focus();
}

async function copyFile() {
  if (!byId("text")) return; // the page says why there is no file
  try {
    await navigator.clipboard.writeText(byId("text").textContent);
    byId("copied").textContent = "Copied.";
  } catch {
    byId("copied").textContent = "The browser did not allow that: download the file."; // as over plain http
  }
}

document.querySelectorAll("[data-updates]").forEach(keepUpdated);
document.querySelectorAll("[data-poll]").forEach(poll);
document.querySelectorAll(".family").forEach(linkTicks);
byId("add-group")?.addEventListener("click", addGroup);
byId("copy")?.addEventListener("click", copyFile);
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
