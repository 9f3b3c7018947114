// The URL explorer. Verdicts and their reasons come ready-made in the page:
// this only searches, sorts and shows them, and writes site text as text.
(() => {
  "use strict";
  const PAGE = 50;
  const data = JSON.parse(document.getElementById("explorer-data").textContent);
  const form = document.getElementById("filters");
  const table = document.getElementById("urls");
  const more = document.getElementById("more");

  const element = (tag, className, ...children) => {
    const made = Object.assign(document.createElement(tag), { className });
    made.append(...children);
    return made;
  };
  const readable = (address) => {
    try { return decodeURI(address); } catch { return address; } // a lone % is legal in a URL
  };
  const reasonFor = (url, agent) => data.reasons[data.rulings[url.r][agent]];
  const agentsOf = (column) => {
    const chosen = Number(form.agent.value || -1);
    return column.agents.includes(chosen) ? [chosen] : column.agents;
  };

  const columns = [
    { key: (url) => url.u, cell: (url) => element("td", "url", url.u) },
    { key: (url) => url.s, cell: (url) => element("td", "", url.s) },
    ...(data.weighted ? [{ key: (url) => -(url.c ?? 0), cell: (url) => element("td", "numeric", (url.c ?? 0).toLocaleString("en")) }] : []),
    ...data.columns.map((column) => ({
      key: (url) => ["blocked", "unknown", "allowed"].indexOf(reasonFor(url, column.agents[0]).verdict),
      cell: (url) => verdictCell(url, column),
    })),
  ];
  let sorted = data.urls;
  let limit = PAGE;
  for (const url of data.urls) url.words = `${data.origin}${url.u} ${readable(url.u)} ${url.t ?? ""}`.toLowerCase();

  function verdictCell(url, column) {
    const { verdict } = reasonFor(url, column.agents[0]);
    const button = element("button", verdict, verdict);
    button.setAttribute("aria-expanded", "false");
    button.addEventListener("click", () => explain(button, url, column));
    return element("td", "", button);
  }

  function explain(button, url, column) {
    const wasOpen = button.getAttribute("aria-expanded") === "true";
    table.querySelector(".why")?.remove();
    table.querySelector("[aria-expanded=true]")?.setAttribute("aria-expanded", "false");
    if (wasOpen) return;

    const cell = element("td", "");
    cell.colSpan = columns.length;
    const agents = agentsOf(column);
    for (const reason of new Set(agents.map((agent) => reasonFor(url, agent)))) {
      const names = agents.filter((agent) => reasonFor(url, agent) === reason).map((agent) => data.agents[agent]);
      const line = element("p", "", element("strong", "", names.join(", ") + ": "), reason.why, " ");
      if (reason.href) line.append(Object.assign(element("a", "", "See the line"), { href: reason.href }));
      cell.append(line);
    }
    cell.append(element("p", "soft small", `${url.t ? `“${url.t}”. ` : ""}Found as: ${url.f.replaceAll(" ", ", ")}${url.o ? `, on ${url.o}` : ""}.`));
    button.setAttribute("aria-expanded", "true");
    button.closest("tr").after(element("tr", "why", cell));
  }

  function matcher() {
    const search = form.search.value.trim().toLowerCase();
    const agents = form.agent.value ? [Number(form.agent.value)] : data.agents.map((_, agent) => agent);
    const verdict = form.verdict.value;
    const isKind = {
      "": () => true,
      page: (url) => !url.a,
      asset: (url) => url.a,
      sitemap: (url) => url.f.includes("sitemap"),
      noindex: (url) => url.s.includes("noindex"),
    }[form.kind.value];
    return (url) => url.words.includes(search) && isKind(url) &&
      (!verdict || agents.some((agent) => reasonFor(url, agent).verdict === verdict));
  }

  function draw() {
    const matching = sorted.filter(matcher());
    const shown = matching.slice(0, limit);
    table.tBodies[0].replaceChildren(...shown.map((url) => element("tr", "", ...columns.map((column) => column.cell(url)))));
    more.hidden = shown.length === matching.length;
    const sample = data.urls.length < data.total ? " in this sample" : "";
    document.getElementById("shown").textContent = matching.length === 0
      ? `No URL${sample} matches.`
      : `Showing ${shown.length} of ${matching.length.toLocaleString("en")}${sample}. Select a verdict to see why.`;
  }

  function sortBy(heading, { key }) {
    const direction = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    table.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
    sorted = [...data.urls].sort((a, b) => direction * ((key(a) > key(b)) - (key(a) < key(b))));
    draw();
  }

  table.querySelectorAll("thead th").forEach((heading, i) => {
    const button = element("button", "", heading.textContent);
    button.addEventListener("click", () => sortBy(heading, columns[i]));
    heading.replaceChildren(button);
  });
  form.addEventListener("input", () => { limit = PAGE; draw(); });
  form.addEventListener("submit", (event) => event.preventDefault());
  more.addEventListener("click", () => { limit += 4 * PAGE; draw(); });
  form.hidden = false;
  draw();
})();
