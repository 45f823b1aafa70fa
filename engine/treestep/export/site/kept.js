// Progress, in this browser's own storage. Each item has its own key, so two tabs lose nothing.
import { notify } from "./tools.js";

const PREFIX = "treestep-site ";
const unsaved = new Map(); // where there is no storage, as in a sandboxed frame

function storedKeys() {
  try {
    return Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
  } catch {
    return [];
  }
}

export const kept = {
  get(name) {
    try {
      return unsaved.get(name) ?? JSON.parse(localStorage.getItem(PREFIX + name));
    } catch {
      return null;
    }
  },

  set(name, value) {
    try {
      localStorage.setItem(PREFIX + name, JSON.stringify(value));
      unsaved.delete(name);
    } catch {
      const advice = window === top ? "" : "Try “New tab”.";
      if (!unsaved.size) notify(`This browser keeps nothing here, so progress ends with this page. ${advice}`);
      unsaved.set(name, value);
    }
  },

  all(kind) {
    const names = new Set([...storedKeys().map((key) => key.slice(PREFIX.length)), ...unsaved.keys()]);
    return [...names].filter((name) => name.startsWith(`${kind} `)).map(kept.get).filter(Boolean);
  },

  forget() {
    unsaved.clear();
    for (const key of storedKeys()) localStorage.removeItem(key);
  },
};
