// The choice is kept in the address, so that a link can carry it and Back restores it.
const form = document.getElementById("filters");
const rows = [...document.querySelectorAll("tr[data-verdict]")];
const fields = ["verdict", "manifold", "text"].map((name) => form.elements[name]);
const plain = (text) => text.toLowerCase().replaceAll("−", "-");
const texts = rows.map((row) => plain([...row.cells].map((cell) => cell.textContent).join(" ")));

function filter() {
  const [verdict, manifold, text] = fields.map((field) => field.value);
  const words = plain(text).split(/\s+/);
  rows.forEach((row, place) => {
    row.hidden = !(
      (!verdict || row.dataset.verdict === verdict) &&
      (!manifold || row.cells[1].textContent === manifold) &&
      words.every((word) => texts[place].includes(word))
    );
  });
  form.querySelector("output").value = `${rows.filter((row) => !row.hidden).length} of ${rows.length} claims`;
  const address = new URL(location);
  address.search = new URLSearchParams(fields.filter((x) => x.value).map((x) => [x.name, x.value]));
  history.replaceState(null, "", address);
}

for (const field of fields) field.value = new URLSearchParams(location.search).get(field.name) ?? "";
form.hidden = false;
form.oninput = filter;
form.onsubmit = (event) => event.preventDefault();
filter();
// A link to a claim outranks the filter.
onhashchange = () => {
  const target = document.querySelector("tr[hidden]:target");
  if (target) form.reset(), filter(), target.scrollIntoView();
};
