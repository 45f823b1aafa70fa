// Keeps the visit that storage.py describes, and hands it back when a new one begins in this tab.
//
// The address holds an example, or a link with data until its work changes. This tab's notes hold
// its steps, its history and the state of its pages, so two tabs never mix. The database holds the
// tables, and lets a closed tab be reopened.
import { result, tidy, transact } from "./database.js";
import { note, recall } from "./notes.js";

const PIECE = 4e6; // characters; Streamlit accepts 25 MB at once

const random = () => crypto.getRandomValues(new Uint32Array(2)).join("");
// This script is loaded again on each page, so what must last lives on the window.
const tab = (window.treestepStorage ??= begin());
const inTurn = (job) => (tab.queue = tab.queue.then(job, job));

// A duplicated tab has a copy of the notes of one that is still open, and needs a name of its own.
function begin() {
  if (recall("open") || !recall("tab")) note("tab", random());
  note("open", true);
  addEventListener("pagehide", () => note("open", false));
  addEventListener("pageshow", () => note("open", true));
  // A link that differs from the address only in its fragment loads no page.
  addEventListener("hashchange", ({ newURL }) => {
    if (follow(new URL(newURL).hash)) inTurn(() => handBack(tab.data));
  });
  return {
    queue: Promise.resolve(),
    stored: new Map(),
    get wanted() { // whether something is on its way back to the server
      return Boolean(this.asking || this.data?.awaited);
    },
  };
}

const { type: how, name: loaded } = performance.getEntriesByType("navigation")[0] ?? {};
// Streamlit may have taken it out of the address by now, or just before a refresh.
tab.fragment ??= location.hash || new URL(loaded ?? location, location).hash
  || (how === "reload" && recall("now")?.fragment) || "";

// Whether the fragment is a link with data, which the server is then asked to open.
function follow(hash) {
  const { start, longest } = tab.data.fragments;
  if (!hash.startsWith(start)) return false;
  tab.fragment = hash.slice(0, longest + 1);
  tab.asking = { fragment: tab.fragment, request: random() };
  return true;
}

// What this tab had before the visit began. A link wins, and so does a file given to the command.
function earlierWork(data) {
  const now = recall("now"), own = recall("own");
  const before = now?.link ? { link: now.link, table: "" } : now?.own ? own : null;
  if (data.fragment) return null;
  if (tab.visit) return tab.link ? { link: tab.link, table: "" } : before; // the server has lost it
  if (data.linked) return null;
  if (how === "back_forward") return own;
  return how === "reload" || (now?.own && !data.file) ? before : null;
}

// The work to open, if any, and the notes, with whether they are about that `same` work.
function earlierVisit(data) {
  const found = earlierWork(data), work = found?.link === data.query ? null : found;
  const now = recall("now"), notes = recall("notes");
  const again = tab.visit || how !== "navigate";
  const address = now?.link === data.query && (now.fragment ?? null) === data.fragment;
  const same = Boolean(work ? work.link || now?.own : again && address);
  const worth = notes && [notes.past, notes.future, notes.visit, notes.parts]
    .some((some) => Object.keys(some ?? {}).length);
  const session = recall("session"); // the server still holds its table, and can let it go
  return work || worth || session ? { work, notes, same, session, request: random() } : null;
}

async function piece(name, place) {
  if (tab.reading?.name !== name) {
    const found = tidy().then(() => transact((_, tables) => result(tables.get(name))));
    tab.reading = { name, whole: await found.catch(() => null) };
  }
  const { whole } = tab.reading;
  if (typeof whole !== "string") return { name, gone: true };
  const cut = (at) => at + /[\udc00-\udfff]/.test(whole[at] ?? ""); // not inside a character
  const end = cut((place + 1) * PIECE);
  return { name, place, text: whole.slice(cut(place * PIECE), end), more: end < whole.length };
}

async function handBack({ awaited }) {
  const { asking } = tab, text = asking ? asking.work?.steps && [asking.work.table, 0] : awaited;
  tab.tell({ ...asking, piece: text ? await piece(...text) : null });
}

// Replaced, not pushed: the browser's Back button goes to the last page, not through every click.
function showInAddress({ keys, query, fragment, fragments }) {
  const ours = (part) => keys.includes(part.split("=")[0]);
  const others = location.search.slice(1).split("&").filter((part) => part && !ours(part));
  const address = new URL(location);
  address.search = [...others, ...(query ? [query] : [])].join("&");
  if (fragment || address.hash.startsWith(fragments.start)) address.hash = fragment ?? "";
  if (address.href !== location.href) history.replaceState(history.state, "", address);
}

// Each tab has its own entry for a table, and another for each tree that it reopens.
async function store({ text, ...use }) {
  const id = [recall("tab"), use.steps && recall("reopened"), use.table].join(" ");
  const state = `${use.steps} ${Math.floor(Date.now() / 600e3)}`; // being open counts as use
  if (tab.stored.get(id) === state && !text) return;
  const held = await transact(async (uses, tables) => {
    if (text) tables.put(text, use.table);
    else if (!(await result(tables.count(use.table)))) return false;
    uses.put({ ...use, id, tab: recall("tab"), time: Date.now() });
    return true;
  });
  if (!held) return tab.tell({ need: use.table });
  tab.stored.set(id, state);
  if (text) await tidy();
}

function keep(data) {
  const off = recall("off"), uses = off ? [] : data.uses, own = uses.find((use) => use.steps);
  const failed = (lost) => lost.length && tab.tell({ failed: lost.map((use) => use.table) });
  tab.link = data.query;
  tab.fragment = data.fragment ?? "";
  tab.reading = null;
  const noted = note("now", { link: data.query, fragment: data.fragment, own: Boolean(own) })
    && (!own || note("own", { table: own.table, steps: own.steps }));
  note("session", data.session);
  note("notes", off ? null : data.notes);
  if (!noted) failed(uses);
  for (const use of uses) inTurn(() => store(use).catch(() => failed([use])));
  showInAddress(data);
}

function reopen({ table, steps }) {
  note("reopened", random());
  tab.asking = { work: { table, steps }, request: random() };
  inTurn(() => handBack(tab.data));
}

// Until a visitor has begun anything else, the newest kept tree is offered on every page.
async function offer(parent) {
  const due = () => tab.data.untouched && !tab.wanted && !recall("declined");
  const work = due() && (await tidy().catch(() => [])).find((use) => use.steps);
  const shown = parent.querySelector(".ts-offer");
  if (!work || !due()) return shown?.remove();
  const box = shown ?? parent.appendChild(document.createElement("section"));
  if (!shown) box.innerHTML = "<span></span><button>Reopen</button><button>Not now</button>";
  Object.assign(box, { className: "ts-offer", ariaLabel: "Kept work" });
  const [words, yes, no] = box.children;
  words.textContent = words.title = `This browser keeps ${work.about}`;
  yes.onclick = () => { box.remove(); reopen(work); };
  no.onclick = () => { box.remove(); note("declined", true); };
}

// For storage_list.js.
Object.assign(tab, {
  reopen,
  list: () => inTurn(tidy),
  isOff: () => Boolean(recall("off")),
  forget() {
    note("off", true);
    note("own", null);
    tab.stored.clear();
    keep(tab.data);
    return inTurn(() => transact((uses, tables) => [uses.clear(), tables.clear()])).then(tab.offer);
  },
  resume() {
    note("off", false);
    keep(tab.data);
  },
});

export default function ({ data, parentElement, setTriggerValue }) {
  tab.data = data;
  tab.tell = (message) => setTriggerValue("told", message);
  tab.offer = () => inTurn(() => offer(parentElement));
  if (tab.looked !== data.visit) follow(tab.fragment);
  tab.looked = data.visit;
  if (tab.asking?.request === data.request) tab.asking = null;
  if (tab.visit !== data.visit && !tab.asking?.fragment) { // only now is it known if a link opened
    tab.asking = earlierVisit(data);
    if (!tab.visit) inTurn(() => tidy().catch(() => {})); // only someone with a table need be told
    tab.visit = data.visit;
  }
  // Until the server has the earlier work, what it shows must not be seen, or take that work's place.
  document.body.classList.add("ts-keeping");
  document.body.classList.toggle("ts-reopening", tab.wanted);
  if (tab.wanted) inTurn(() => tab.data === data && handBack(data));
  else keep(data);
  tab.offer();
}
