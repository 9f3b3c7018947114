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
  const chosenAgents = () => (form.agent.value ? [Number(form.agent.value)] : data.agents.map((_, agent) => agent));

  const facts = [
    { label: "URL", className: "url", key: (url) => url.u },
    { label: "Status", key: (url) => url.s },
    { label: "Indexability", key: (url) => url.i ?? "" },
    ...(data.weighted ? [{ label: "Clicks", className: "numeric", key: (url) => -(url.c ?? 0), text: (url) => (url.c ?? 0).toLocaleString("en") }] : []),
  ];
  const verdictColumn = ({ label, agents }) => ({
    label, agents, key: (url) => ["blocked", "unknown", "allowed"].indexOf(reasonFor(url, agents[0]).verdict),
  });
  // A crawler that is chosen gets a column to itself.
  const columns = () => facts.concat((form.agent.value ? [{ label: data.agents[form.agent.value], agents: chosenAgents() }] : data.columns).map(verdictColumn));

  let order = { label: "", direction: 1 };
  let sorted = data.urls;
  let limit = PAGE;
  const fold = (text) => text.normalize("NFC").toLowerCase();
  const inFull = (address) => (address.startsWith("/") ? data.origin + address : address);
  // Drops the scheme, "www." and a last slash. A query stays, as it often decides the verdict.
  const pageOf = (address) => fold(inFull(address)).replace(/^https?:\/\/(www\.)?|\/$/g, "");
  for (const url of data.urls) {
    const address = inFull(url.u);
    url.words = fold(`${address} ${readable(address)} ${url.t ?? ""}`);
    url.page = pageOf(address);
  }

  function cellOf(url, column) {
    const cell = element("td", column.className ?? "", column.agents ? verdictButton(url, column) : (column.text ?? column.key)(url));
    if (column !== facts[0]) cell.dataset.label = column.label;
    return cell;
  }

  function verdictButton(url, column) {
    const { verdict } = reasonFor(url, column.agents[0]);
    const button = element("button", verdict, verdict);
    button.setAttribute("aria-expanded", "false");
    button.addEventListener("click", () => explain(button, url, column));
    return button;
  }

  function explain(button, url, column) {
    const wasOpen = button.getAttribute("aria-expanded") === "true";
    table.querySelector(".why")?.remove();
    table.querySelector("[aria-expanded=true]")?.setAttribute("aria-expanded", "false");
    if (wasOpen) return;

    const cell = element("td", "");
    cell.colSpan = columns().length;
    const { agents } = column;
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

  // A pasted address is spelt as the audit has it, with no fragment.
  const respell = (word) => (/^https?:\/\//i.test(word) && URL.canParse(word) ? new URL(word).href : word).replace(/(.)#.*/, "$1");

  function matcher() {
    const words = form.search.value.split(/\s+/).map(respell).map((word) => ({ text: fold(word), page: pageOf(word) }));
    const agents = chosenAgents();
    const [verdict, state, part] = [form.verdict.value, form.state.value, Number(form.section.value)];
    const isKind = {
      "": () => true,
      page: (url) => !url.a,
      asset: (url) => url.a,
      "pages that matter": (url) => url.m,
      clicks: (url) => url.c,
      sitemap: (url) => url.f.includes("sitemap"),
      noindex: (url) => url.n,
    }[form.kind.value];
    return (url) => words.every((word) => url.words.includes(word.text) || url.page === word.page) && isKind(url) &&
      (!state || state.split(" ").includes(url.i)) && (!part || url.p === part) &&
      (!verdict || agents.some((agent) => reasonFor(url, agent).verdict === verdict));
  }

  function draw() {
    const matching = sorted.filter(matcher());
    const shown = matching.slice(0, limit);
    const cells = (url) => columns().map((column) => cellOf(url, column));
    table.tBodies[0].replaceChildren(...shown.map((url) => element("tr", "", ...cells(url))));
    more.hidden = shown.length === matching.length;
    const sample = data.urls.length < data.total ? " in this sample" : "";
    document.getElementById("shown").textContent = matching.length === 0
      ? `No URL${sample} matches.`
      : `Showing ${shown.length} of ${matching.length.toLocaleString("en")}${sample}. Select a verdict to see why.`;
  }

  function headingOf(column) {
    const button = element("button", "", column.label);
    const heading = element("th", column.className === "numeric" ? "numeric" : "", button);
    heading.title = column.agents?.map((agent) => data.agents[agent]).join(", ") ?? "";
    button.addEventListener("click", () => {
      order = { label: column.label, direction: order.label === column.label ? -order.direction : 1 };
      sorted = [...data.urls].sort((a, b) => order.direction * ((column.key(a) > column.key(b)) - (column.key(a) < column.key(b))));
      table.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
      heading.setAttribute("aria-sort", order.direction > 0 ? "ascending" : "descending");
      draw();
    });
    return heading;
  }

  function start() {
    limit = PAGE;
    table.tHead.rows[0].replaceChildren(...columns().map(headingOf));
    draw();
  }

  form.addEventListener("input", start);
  form.addEventListener("submit", (event) => event.preventDefault());
  more.addEventListener("click", () => { limit += 4 * PAGE; draw(); });
  form.hidden = false;
  start();
})();
