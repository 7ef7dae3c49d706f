const form = document.querySelector(".filters");
// NFKC turns the italic letters of formulas into those that a reader types.
const plain = (text) => text.normalize("NFKC").toLowerCase();
const rows = [...document.querySelectorAll("#all tbody tr")].map((row) => ({
  row,
  content: plain(`${row.textContent} ${row.dataset.source}`),
}));

function filter() {
  const words = plain(form.elements.words.value).split(/\s+/);
  const choices = [...form.querySelectorAll("select")].filter((select) => select.value);
  for (const { row, content } of rows) {
    row.hidden =
      words.some((word) => !content.includes(word)) ||
      choices.some((select) => row.dataset[select.name] !== select.value);
  }
  form.querySelector("output").value = `${rows.filter(({ row }) => !row.hidden).length} of ${rows.length}`;
}

form.hidden = false;
form.addEventListener("input", filter);
form.addEventListener("submit", (event) => event.preventDefault());
// Going back restores the form's values only after this script has run.
addEventListener("pageshow", filter);
