// Keeps the work that storage.py describes, and hands it back when a new visit begins in this tab.
//
// The address holds an example. sessionStorage holds this tab's steps and the state of its pages,
// so two tabs never mix.
// IndexedDB holds each table once, with its latest steps, so that a closed tab can be reopened.
const LIFETIME = 24 * 3600 * 1000; // since last use
const TABLES_A_TAB = 3;
const PIECE = 4e6; // characters; Streamlit accepts 25 MB at once

// This script is loaded again on each page, so what must last lives on the window.
const tab = (window.treestepStorage ??= { queue: Promise.resolve() });
const random = () => crypto.getRandomValues(new Uint32Array(2)).join("");
const inTurn = (job) => (tab.queue = tab.queue.then(job, job));

function recall(name) {
  try {
    return JSON.parse(sessionStorage.getItem(`treestep ${name}`));
  } catch {
    return null;
  }
}
const note = (name, value) => sessionStorage.setItem(`treestep ${name}`, JSON.stringify(value));

const result = (request) => new Promise((resolve, reject) => {
  request.onsuccess = () => resolve(request.result);
  request.onerror = () => reject(request.error);
});

async function transact(job) {
  const opening = indexedDB.open("treestep", 1);
  opening.onupgradeneeded = () => {
    opening.result.createObjectStore("works", { keyPath: "table" });
    opening.result.createObjectStore("tables");
  };
  const database = await result(opening);
  try {
    const change = database.transaction(["works", "tables"], "readwrite");
    const ended = new Promise((resolve, reject) => {
      change.oncomplete = resolve;
      change.onabort = () => reject(change.error);
    });
    const stores = [change.objectStore("works"), change.objectStore("tables")];
    return (await Promise.all([job(...stores), ended]))[0];
  } finally {
    database.close();
  }
}

// Drops what is stale or superseded, and gives the rest, newest first.
const tidy = () => transact(async (works, tables) => {
  const seen = new Map();
  return (await result(works.getAll())).sort((a, b) => b.time - a.time).filter((work) => {
    seen.set(work.tab, (seen.get(work.tab) ?? 0) + 1);
    if (Date.now() - work.time < LIFETIME && seen.get(work.tab) <= TABLES_A_TAB) return true;
    works.delete(work.table);
    tables.delete(work.table);
    return false;
  });
});

const how = performance.getEntriesByType("navigation")[0]?.type;

// What this tab had before the visit began. A link wins, and so does a file given to the command.
function earlierWork(data) {
  const now = recall("now"), own = recall("own");
  const before = now?.link ? { link: now.link } : now?.own ? own : null;
  if (tab.visit) return tab.link ? { link: tab.link } : before; // the server has lost the visit
  if (data.linked) return null;
  if (how === "back_forward") return own;
  return how === "reload" || (now?.own && !data.file) ? before : null;
}

async function handBack(data) {
  const wanted = tab.wanted, { request, link, table, steps, parts } = wanted;
  if (!table) return tab.tell({ request, link, parts });
  wanted.text ??= await tidy()
    .then(() => transact((_, tables) => result(tables.get(table))))
    .catch(() => null);
  if (typeof wanted.text !== "string") return tab.tell({ request, gone: true });
  const place = data.request === request ? data.pieces : 0;
  const cut = (at) => at + /[\udc00-\udfff]/.test(wanted.text[at] ?? ""); // not inside a character
  const end = cut((place + 1) * PIECE), text = wanted.text.slice(cut(place * PIECE), end);
  tab.tell({ request, table, steps, parts, place, text, more: end < wanted.text.length });
}

// Replaced, not pushed: the browser's Back button goes to the last page, not through every click.
function showInAddress({ keys, query }) {
  const ours = (part) => keys.includes(part.split("=")[0]);
  const others = location.search.slice(1).split("&").filter((part) => part && !ours(part));
  const address = new URL(location);
  address.search = [...others, ...(query ? [query] : [])].join("&");
  if (address.href !== location.href) history.replaceState(history.state, "", address);
}

async function store({ own, table }) {
  if (tab.stored === own.table + own.steps && !table) return;
  if (!recall("tab")) note("tab", random());
  const held = await transact(async (works, tables) => {
    if (table) tables.put(table, own.table);
    else if (!(await result(tables.count(own.table)))) return false;
    works.put({ ...own, tab: recall("tab"), time: Date.now() });
    return true;
  });
  if (!held) return tab.tell({ need: own.table });
  tab.stored = own.table + own.steps;
  if (table) await tidy();
}

function keep(data) {
  const own = recall("off") ? null : data.own;
  const failed = () => own && tab.tell({ failed: own.table });
  tab.link = data.query;
  try {
    note("now", { link: data.query, own: Boolean(own) });
    if (own) note("own", own);
    note("parts", recall("off") ? {} : data.parts);
  } catch {
    failed();
  }
  if (own) inTurn(() => store(data).catch(failed));
  showInAddress(data);
}

function reopen(work) {
  tab.wanted = { ...work, request: random() };
  inTurn(() => handBack(tab.data));
}

// For storage_list.js.
Object.assign(tab, {
  reopen,
  list: () => inTurn(tidy),
  isOff: () => Boolean(recall("off")),
  forget() {
    note("off", true);
    note("own", null);
    tab.stored = null;
    keep(tab.data);
    return inTurn(() => transact((works, tables) => [works.clear(), tables.clear()]));
  },
  resume() {
    note("off", false);
    keep(tab.data);
  },
});

export default function ({ data, setTriggerValue }) {
  tab.data = data;
  tab.tell = (message) => setTriggerValue("told", message);
  if (tab.visit !== data.visit) {
    const found = earlierWork(data), earlier = found?.link === data.query ? null : found;
    const parts = found || tab.visit || how === "reload" ? recall("parts") ?? {} : {};
    if (!tab.visit) inTurn(() => tidy().catch(() => {})); // only someone with a table need be told
    tab.visit = data.visit;
    tab.wanted = (earlier || Object.keys(parts).length > 0) && { ...earlier, parts, request: random() };
  }
  if (tab.wanted?.request === data.request && data.pieces === null) tab.wanted = null;
  // Until the server has the earlier work, what it shows must not take that work's place.
  if (tab.wanted) inTurn(() => tab.wanted && tab.data === data && handBack(data));
  else keep(data);
}
