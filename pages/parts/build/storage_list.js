// The tables that this browser keeps. The server hears of one only when it is reopened.
export default function ({ parentElement }) {
  const storage = window.treestepStorage;
  const box = parentElement.querySelector(".ts-kept")
    ?? parentElement.appendChild(document.createElement("div"));
  box.className = "ts-kept";
  box.tabIndex = -1;

  const row = (words, label, action) => {
    const line = document.createElement("p");
    line.appendChild(document.createElement("span")).textContent = words;
    if (!label) return line;
    const button = line.appendChild(document.createElement("button"));
    button.textContent = label;
    button.onclick = () => Promise.resolve(action()).then(draw).then(() => box.focus());
    return line;
  };

  async function draw() {
    const works = await storage.list().catch(() => []);
    const isOpen = ({ table, steps }) =>
      storage.data.uses.some((use) => use.table === table && use.steps === steps);
    const clock = (time) => new Date(time).toLocaleTimeString([], { timeStyle: "short" });
    const rows = works.map((work) => isOpen(work)
      ? row(`${work.about} (open now)`)
      : row(`${work.about} (${clock(work.time)})`, work.steps && "Reopen", () => storage.reopen(work)));
    if (works.length)
      rows.unshift(row("Kept in this browser for a day:", "Forget all", storage.forget));
    if (storage.isOff())
      rows.push(row("This tab no longer keeps your table.", "Keep it again", storage.resume));
    box.replaceChildren(...rows);
  }
  // After the keeper's own turn in this run, so that the list is up to date.
  const waiting = setTimeout(() => storage && draw(), 50);
  return () => clearTimeout(waiting);
}
