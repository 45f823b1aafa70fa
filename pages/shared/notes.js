// This tab's notes, which outlast a refresh.
export function recall(name) {
  try {
    return JSON.parse(sessionStorage.getItem(`treestep ${name}`));
  } catch {
    return null;
  }
}

// Returns whether the browser took it. If not, an older note of that name is no longer true.
export function note(name, value) {
  try {
    sessionStorage.removeItem(`treestep ${name}`);
    sessionStorage.setItem(`treestep ${name}`, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}
