// The picture of the site. Every view is drawn already: this shows one, and leads from a tile to its URLs.
(() => {
  "use strict";
  const glance = document.getElementById("glance");
  if (!glance) return;
  const choice = document.getElementById("glance-choice");
  const filters = document.getElementById("filters");

  function show() {
    for (const part of glance.querySelectorAll("[data-view]")) part.toggleAttribute("hidden", part.dataset.view !== choice.view.value);
    for (const map of glance.querySelectorAll("[data-measure]")) map.hidden = map.dataset.measure !== choice.measure.value;
    document.getElementById("glance-title").textContent = `${choice.view.selectedOptions[0].text}, by ${choice.measure.value}`;
  }

  choice.addEventListener("input", show);
  glance.addEventListener("click", (event) => {
    const tile = event.target.closest("[data-part]");
    if (!tile) return;
    const { agent } = choice.view.selectedOptions[0].dataset;
    filters.reset();
    filters.section.value = tile.dataset.part;
    filters.agent.value = agent < 0 ? "" : agent;
    filters[agent < 0 ? "state" : "verdict"].value = event.target.dataset.filter ?? ""; // a stripe's; a name or a key takes the whole tile
    filters.kind.value = choice.measure.value === "all pages" ? "" : choice.measure.value;
    filters.dispatchEvent(new Event("input"));
  });
  choice.hidden = false;
  show();
})();
