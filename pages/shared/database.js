// IndexedDB, which all tabs share. "tables" holds each text once. "uses" says who needs a text:
// a tab's tree on that table, with its latest steps, or a page that has it as a file.
const LIFETIME = 24 * 3600 * 1000; // since last use
const MOST_A_TAB = 3; // of trees, and of files

export const result = (request) => new Promise((resolve, reject) => {
  request.onsuccess = () => resolve(request.result);
  request.onerror = () => reject(request.error);
});

async function upgrade({ oldVersion, target }) {
  const uses = target.result.createObjectStore("uses", { keyPath: "id" });
  if (!oldVersion) return target.result.createObjectStore("tables");
  const works = await result(target.transaction.objectStore("works").getAll());
  for (const work of works) uses.put({ ...work, id: work.table });
  target.result.deleteObjectStore("works");
}

export async function transact(job) {
  const opening = indexedDB.open("treestep", 2);
  opening.onupgradeneeded = upgrade;
  const database = await result(opening);
  try {
    const change = database.transaction(["uses", "tables"], "readwrite");
    const ended = new Promise((resolve, reject) => {
      change.oncomplete = resolve;
      change.onabort = () => reject(change.error);
    });
    const stores = [change.objectStore("uses"), change.objectStore("tables")];
    return (await Promise.all([job(...stores), ended]))[0];
  } finally {
    database.close();
  }
}

// Drops what is stale or superseded, and gives the different uses that are left, newest first.
export const tidy = () => transact(async (uses, tables) => {
  const counts = new Map();
  const left = (await result(uses.getAll())).sort((a, b) => b.time - a.time).filter((use) => {
    const kind = `${use.tab} ${Boolean(use.steps)}`;
    counts.set(kind, (counts.get(kind) ?? 0) + 1);
    if (Date.now() - use.time < LIFETIME && counts.get(kind) <= MOST_A_TAB) return true;
    uses.delete(use.id);
    return false;
  });
  for (const name of await result(tables.getAllKeys()))
    if (!left.some((use) => use.table === name)) tables.delete(name);
  const like = (a) => (b) => a.table === b.table && a.steps === b.steps;
  return left.filter((use) => left.find(like(use)) === use);
});
