// The ranking, with the user's own cut at its place, and the arithmetic of the highlighted question.
import { GREY, fill, hasFocus, html, marker, set, svg } from "./svg.js";

const SHRINKS = 5; // the steps by which the arithmetic gives up room; stage.css has them

const bar = (parts) =>
  html(
    "span",
    { class: "ts-bar", "aria-hidden": "true" },
    parts.map(([share, colour]) =>
      html("span", { style: `width: ${100 * share}%${colour ? `; background: ${colour}` : ""}` }),
    ),
  );
const equation = ([name, working, result], kind = "") =>
  html(
    "p",
    { class: `ts-line ${kind}` },
    name,
    working && html("span", {}, ` = ${working}`),
    " =\u00a0",
    html("b", {}, result),
  );

// `on` hears of: pick(place) and preview(place or null).
export class Candidates {
  constructor(on) {
    this.notes = html("div", { class: "ts-remarks" });
    this.head = html("thead");
    this.body = html("tbody");
    this.list = html(
      "div",
      { class: "ts-list" },
      html(
        "table",
        { class: "ts-ranking", "aria-label": "Candidates, best first" },
        this.head,
        this.body,
      ),
    );
    this.more = html("button", { class: "ts-more", tabindex: -1 });
    this.sums = html("div", { class: "ts-sums" });

    const placeOf = (target) => Number(target.closest("[data-place]")?.dataset.place ?? NaN);
    const rowAt = (event) => (placeOf(event.target) >= 0 ? placeOf(event.target) : null);
    // Rows also pass under a pointer that is at rest, which is no pointing.
    this.body.onpointermove = (event) => event.pointerType === "mouse" && on.preview(rowAt(event));
    this.body.onpointerleave = () => on.preview(null);
    this.body.onclick = (event) => rowAt(event) !== null && on.pick(rowAt(event));
    this.body.onkeydown = (event) => {
      const row = event.target.closest("tr");
      const to = {
        ArrowDown: row.nextElementSibling,
        ArrowUp: row.previousElementSibling,
        Enter: row,
        " ": row,
      }[event.key];
      if (to === undefined) return;
      event.preventDefault();
      if (to && placeOf(to) >= 0) on.pick(placeOf(to));
    };
    this.list.onscroll = () => this.count();
    this.more.onclick = () => this.turn();
  }

  show(scene) {
    const { head, lines } = scene;
    Object.assign(this, {
      scene,
      focused: hasFocus(this.body),
      start: 0,
      trial: undefined,
    });
    fill(
      this.notes,
      scene.notes.map((note) => html("p", {}, note)),
    );
    const titles = [head.measure, ...head.further];
    this.list.hidden = !lines.length;
    this.list.style.setProperty("--lines", Math.max(lines.length, scene.columns.length) + 1); // and the user's own
    fill(
      this.head,
      html(
        "tr",
        {},
        html("th", { colspan: 3 }, titles[0]),
        titles.slice(1).map((title) => html("th", {}, title)),
      ),
      set(
        this.row({ ...head, title: ["not split"], tags: [], further: head.further.map(() => " ") }),
        { class: "ts-own" },
      ),
    );
    this.rows = lines.map((line, place) => set(this.row(line), { "data-place": place }));
    fill(this.body, this.rows);
    this.list.scrollTop = 0;
    this.list.classList.toggle("ts-tight", head.further.length > 1);
  }

  row(line, yours) {
    const [column, test] = line.title,
      tags = yours ? ["yours", ...line.tags] : line.tags;
    return html(
      "tr",
      {},
      html("td", {}, line.rank),
      html(
        "td",
        { title: [...line.title, ...tags].join(" ") },
        html(
          "div",
          { class: `ts-question${test?.length > 21 ? " ts-long" : ""}` },
          html("span", {}, column),
          " ",
          html("span", {}, test),
          tags.map((tag) => [" ", html("span", { class: "ts-tag" }, tag)]),
        ),
      ),
      html("td", { class: "ts-score" }, bar([[line.bar]]), line.score),
      line.further.map((cell) => html("td", {}, cell)),
    );
  }

  // Marks the trial in the ranking, or a line whose trial is still on its way.
  highlight(trial) {
    const focused = this.focused || hasFocus(this.body);
    const isOwn = trial && trial.listed === null;
    this.own?.remove();
    this.own = isOwn ? this.row(trial, !(this.scene.packed && trial.view)) : null;
    if (this.own) this.body.insertBefore(this.own, this.rows[trial.place] ?? null);
    const chosen = (this.chosen = this.own ?? this.rows[trial?.listed]);
    this.rows.forEach((row, place) => {
      const rank = `${this.scene.lines[place].rank + Boolean(isOwn && place >= trial.place)}`;
      if (row.firstChild.textContent !== rank) row.firstChild.textContent = rank;
    });
    for (const row of this.body.children)
      set(row, { "aria-selected": `${row === chosen}`, tabindex: row === chosen ? 0 : -1 });
    this.fit(true);
    if (focused) chosen?.focus({ preventScroll: true });
    this.focused = false;
  }

  get pages() {
    return getComputedStyle(this.list).overflowY === "hidden"; // on a projector nothing scrolls
  }

  // Brings the highlighted row into view.
  fit(reveal) {
    const rows = [...this.body.children],
      { list, chosen } = this;
    if (!rows.length) return this.count();
    const each = this.head.lastChild.offsetHeight || 1,
      top = this.head.offsetHeight;
    const place = rows.indexOf(chosen);
    for (const row of rows) row.hidden = false;
    this.room = Math.max(Math.floor((list.clientHeight - top + 2) / each), 1);
    if (this.pages) {
      const last = this.start + this.room - 1,
        pinned = reveal && place > last;
      rows.forEach(
        (row, i) => (row.hidden = pinned && i >= last ? i !== place : i < this.start || i > last),
      );
    } else if (chosen && reveal) {
      list.scrollTop = Math.min(
        Math.max(list.scrollTop, chosen.offsetTop + each - list.clientHeight),
        chosen.offsetTop - top,
      );
    }
    this.tighten(rows.filter((row, i) => row === chosen || (!row.hidden && i < 2 * this.room)));
    this.count();
  }

  // Where a question would be cut short, its tags give way on a projector, after the bars.
  tighten(rows) {
    if (!this.pages) return;
    const clipped = () =>
      rows.filter((row) =>
        [...row.querySelectorAll(".ts-question > *")].some(
          (part) => part.scrollWidth > part.clientWidth,
        ),
      );
    if (clipped().length) this.list.classList.add("ts-tight");
    for (const row of clipped()) row.classList.add("ts-untagged");
  }

  count() {
    const { list } = this,
      n = this.body.children.length,
      each = this.head.lastChild?.offsetHeight || 1;
    const below = this.pages
      ? n - this.start - this.room
      : Math.round((list.scrollHeight - list.clientHeight - list.scrollTop) / each);
    this.atEnd = !(below > 0);
    this.more.textContent =
      below > 0 ? `▾ ${below} more` : `${this.scene.head.more} ▴ Back to the best`;
    this.more.style.visibility = n > this.room ? "" : "hidden";
  }

  turn() {
    if (!this.pages)
      return this.list.scrollBy(
        0,
        this.atEnd ? -this.list.scrollTop : this.room * this.head.lastChild.offsetHeight,
      );
    this.start = this.atEnd ? 0 : this.start + this.room;
    this.fit(false);
  }

  // The arithmetic of a trial, or with none, the node's own.
  work(trial) {
    const { marks } = this.scene.tree;
    const count = ([i, text]) =>
      html(
        "span",
        { class: "ts-class", title: marks[i]?.label },
        i !== null &&
          svg(
            "svg",
            { viewBox: "-7 -7 14 14", role: "img", "aria-label": marks[i].label },
            marker(marks[i], 0, 0, 4.6),
          ),
        html("b", {}, text),
        " ",
      );
    const group = (side, title, share = 1) =>
      html(
        "div",
        { class: "ts-side" },
        html(
          "p",
          { class: "ts-counts" },
          html("span", {}, html("b", {}, title), ` · ${side.size} `),
          side.counts.map(count),
        ),
        bar(side.bar.map(([i, part]) => [part * share, (marks[i] ?? GREY).colour])),
        equation(side.line),
      );
    const heading = (answer) => (!trial.branches && { yes: "Yes", no: "No" }[answer]) || answer;
    const remarks = (texts) =>
      html(
        "div",
        { class: "ts-remarks" },
        texts.map((text) => html("p", {}, text)),
      );
    const review = this.scene.estimates && this.scene.review;
    fill(
      this.sums,
      review
        ? [
            review.lines.map((line) => equation(line)),
            html("p", {}, html("b", {}, review.ruling)),
            remarks([review.formula]),
          ]
        : !trial
          ? this.scene.node && group(this.scene.node, "This node")
          : [
              trial.sides.map((side) => group(side, heading(side.answer), side.share)),
              [trial.total, ...trial.after].map((line, i) =>
                equation(line, i === trial.decides ? "ts-total" : "ts-after"),
              ),
              remarks(trial.remarks),
            ],
    );
    const { sums } = this;
    let shrink = 0;
    do sums.dataset.shrunk = "12345".slice(0, shrink);
    while (sums.scrollHeight > sums.clientHeight + 1 && shrink++ < SHRINKS);
  }
}
