// Draws an item, with links to 50 others.
const h = React.createElement;

function Item() {
  const [item, setItem] = React.useState();
  React.useEffect(() => {
    fetch("/api" + location.pathname).then((answer) => answer.json()).then(setItem);
  }, []);
  if (!item) return "Loading";
  const others = Array.from({ length: 50 }, (_, n) => (50 * item.id + 1 + n) % item.pages);
  return h("main", null,
    h("h1", null, "Item " + item.id),
    h("p", null, `All about item ${item.id}. `.repeat(40)),
    others.map((id) => h("p", { key: id }, h("a", { href: id ? "/item/" + id : "/" }, "Item " + id))));
}

ReactDOM.createRoot(document.getElementById("root")).render(h(Item));
