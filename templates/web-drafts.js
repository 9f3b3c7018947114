// Keeps what was typed into a form for as long as the browser's tab is open.
// Only fields that differ from the page as served are kept, so the others follow the server.

const keyOf = (form) => "draft " + new URL(form.action).pathname;
const fieldsOf = (form) => [...form.querySelectorAll("input[name], select[name], textarea[name]")];
const named = (form, name) => fieldsOf(form).filter((field) => field.name === name);
const isTick = (field) => field.type === "checkbox" || field.type === "radio";
const valuesOf = (fields) => fields.filter((field) => !isTick(field) || field.checked).map((field) => field.value);
const askBeforeLeaving = (event) => event.preventDefault();

// keepDraft puts back the form's draft. addRow adds one more of the fields that repeat.
// A page that arrives with another file than the draft was made from keeps it, and sets the draft aside.
export function keepDraft(form, addRow) {
  form.autocomplete = "off"; // or the browser would put values back too, in the wrong rows
  const isNew = form.dataset.draft === "new";
  const served = isNew ? {} : valuesIn(form);
  const { draft = {}, original = "" } = load(form);
  const arrived = form.elements.robots?.value || original;
  if (!isNew && arrived === original) restore(form, draft, addRow);
  else if (form.elements.replaced) form.elements.replaced.value = setAside(draft, original);
  history.replaceState(null, "", form.action); // so that a reload posts nothing again
  return { wasRestored: isNew || Object.keys(draft).length > 0, save: () => save(form, served, arrived) };
}

// setAside returns the drafts that the page can bring back, the latest first.
function setAside({ robots: [text] = [], replaced: [earlier] = [] }, original) {
  const drafts = [...(text && text !== original ? [{ text }] : []), ...JSON.parse(earlier || "[]")];
  return drafts.length > 0 ? JSON.stringify(drafts) : "";
}

export function dropDraft(form) {
  sessionStorage.removeItem(keyOf(form));
}

function valuesIn(form) {
  return Object.fromEntries(fieldsOf(form).map(({ name }) => [name, valuesOf(named(form, name))]));
}

function load(form) {
  try {
    return JSON.parse(sessionStorage.getItem(keyOf(form))) ?? {};
  } catch {
    return {}; // the browser allows no storage, which save makes up for
  }
}

function save(form, served, original) {
  const changed = Object.entries(valuesIn(form)).filter(([name, values]) => JSON.stringify(values) !== JSON.stringify(served[name]));
  try {
    dropDraft(form); // an older draft must not outlive one that is too large to keep
    sessionStorage.setItem(keyOf(form), JSON.stringify({ draft: Object.fromEntries(changed), original }));
    removeEventListener("beforeunload", askBeforeLeaving);
  } catch {
    addEventListener("beforeunload", askBeforeLeaving);
  }
}

function restore(form, draft, addRow) {
  for (const [name, values] of Object.entries(draft)) {
    for (let rows = named(form, name).length; rows > 0 && rows < values.length; rows++) addRow();
    for (const [i, field] of named(form, name).entries()) {
      if (isTick(field)) field.checked = values.includes(field.value);
      else field.value = values[i] ?? "";
      if (field.closest("#groups") && field.value) field.closest("details").open = true;
    }
  }
}
