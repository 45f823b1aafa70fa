// Deals each variant's questions onto an even number of sides, so that no sheet printed two-sided
// holds two variants. Chromium takes `break-before: right` for a plain page break.
const ZOOMS = [1, 0.94, 0.88]; // a little smaller, if that saves a sheet

const overflows = (side) =>
  side.scrollHeight > side.clientHeight || side.scrollWidth > side.clientWidth;

function addSide(section, zoom) {
  const side = section.appendChild(document.createElement("div"));
  side.className = "side";
  side.style.setProperty("--zoom", zoom);
  return side;
}

// Gives the sheets that it took. The heading stays with the first question.
function deal(section, [heading, ...questions], zoom) {
  section.replaceChildren();
  let side = addSide(section, zoom);
  side.append(heading);
  for (const question of questions) {
    side.append(question);
    if (overflows(side) && question !== questions[0]) (side = addSide(section, zoom)).append(question);
    // A question that is larger than a side shrinks.
    for (let less = zoom; overflows(side) && less > 0.1; ) side.style.setProperty("--zoom", less *= 0.95);
  }
  return Math.ceil(section.children.length / 2);
}

for (const section of document.querySelectorAll("section")) {
  const parts = [...section.children];
  const sheets = ZOOMS.map((zoom) => deal(section, parts, zoom));
  deal(section, parts, ZOOMS[sheets.indexOf(Math.min(...sheets))]);
  if (section.children.length % 2)
    Object.assign(addSide(section, 1), { className: "side spare", textContent: section.dataset.spare });
}
