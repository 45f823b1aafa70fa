// Opens what store.py has packed.
export function summed(steps) {
  let total = 0;
  return steps.map((step) => (total += step));
}

function withFigures([templates, figures]) {
  const slots = figures.map(([decimals, steps]) => {
    const finest = decimals.reduce((a, b) => Math.max(a, b));
    const written = summed(steps).map((scaled, i) => {
      const digits = `${scaled}`.padStart(finest + 1, "0"),
        point = digits.length - finest;
      return digits.slice(0, point) + (decimals[i] ? `.${digits.slice(point, point + decimals[i])}` : "");
    });
    return written.values();
  });
  return templates.map((template) => {
    let slot = 0;
    return JSON.parse(template.replaceAll("\0", () => slots[slot++].next().value));
  });
}

export async function unpack(text) {
  const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  const lines = [];
  const revive = (value) => {
    if (!value || typeof value !== "object") return value;
    if (Array.isArray(value)) return value.map(revive);
    if ("@" in value) return lines[value["@"]];
    if ("#" in value) return revive(withFigures(revive(value["#"])));
    const each = (record, change) =>
      Array.isArray(record)
        ? record.map(change)
        : Object.fromEntries(Object.entries(record).map(([key, item]) => [key, change(item)]));
    if (!("$" in value)) return each(value, revive);
    const columns = each(value.$, revive);
    return Object.values(columns)[0].map((_, i) => each(columns, (column) => column[i]));
  };
  for (const line of (await new Response(stream).text()).split("\n"))
    lines.push(revive(JSON.parse(line)));
  return lines.at(-1);
}
