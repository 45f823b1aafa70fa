// Reads a typed answer by the engine's GRAMMAR, and looks it up in a marking from judge.py.
class Refusal extends Error {}

const pattern = (source, flags = "") => new RegExp(source.replaceAll("\\d", "[0-9]"), flags);
const whole = (source) => pattern(`^(?:${source})$`);
const isDigit = (code) => /\p{Nd}/u.test(String.fromCodePoint(code));

// Every script's digits stand in a row in Unicode, from zero.
function digit(character) {
  let before = 0;
  while (isDigit(character.codePointAt(0) - before - 1)) before++;
  return before % 10;
}

const inAscii = (text) => text.replace(/\p{Nd}/gu, digit);
const tooLong = (text) => [...text].length > GRAMMAR.longest;
const hasTwoMarks = (text) => text.split(/[.,]/).length > 2;
const decimal = (text) => Number(text.replaceAll(",", hasTwoMarks(text) ? "" : "."));

function number(text) {
  const signed = [...inAscii(text)].map((character) => GRAMMAR.signs[character] ?? character);
  const found = !tooLong(text) && whole(GRAMMAR.number).exec(signed.join("").trim());
  if (!found) throw new Refusal(GRAMMAR.refusals.number);
  const divisor = found[2] ? 100 : decimal(found[3] ?? "1");
  if (!divisor) throw new Refusal(GRAMMAR.refusals.zero);
  const value = decimal(found[1]) / divisor;
  if (![value, divisor].every(Number.isFinite)) throw new Refusal(GRAMMAR.refusals.large);
  return value;
}

function numbers(text) {
  const words = text.replace(pattern(GRAMMAR.brackets, "g"), "").split(pattern(GRAMMAR.between));
  const parts = words
    .filter((word) => word && word !== "and")
    .flatMap((word) => (hasTwoMarks(word) ? word.split(",") : [word]));
  try {
    if (parts.length && !tooLong(text)) return parts.map(number);
  } catch {
    // The refusal of a list says more than that of one number.
  }
  throw new Refusal(GRAMMAR.refusals.list);
}

const LOOK_UP = {
  number({ edges, places, verdicts }, text) {
    const first = number(text);
    const thousands = whole(GRAMMAR.thousands).test(inAscii(text).trim());
    const found = (thousands ? [first, Math.round(first * 1000)] : [first]).map((reading) => {
      const x = Number(reading.toPrecision(GRAMMAR.digits));
      const below = edges.filter((edge) => edge < x).length;
      return places[2 * below + (edges[below] === x)];
    });
    return verdicts[Math.min(...found)];
  },

  list({ known, tolerance, found, spare }, text) {
    const ways = [numbers(text), numbers(text.replaceAll(",", ";"))];
    const strays = (these, among) =>
      these.filter((x) => among.every((other) => Math.abs(x - other) > tolerance)).length;
    const same = known.find(([values]) => ways.some((w) => !strays(w, values) && !strays(values, w)));
    if (same) return same[1];
    const [right] = known[0];
    const wrong = strays(ways[0], right);
    const words = found[right.length - strays(right, ways[0])] + spare[Math.min(wrong, 2)];
    return { right: false, text: words.replace("{}", wrong), free: false };
  },

  letter({ verdicts, refusal }, text) {
    const letter = text.trim().toUpperCase();
    if (!Object.hasOwn(verdicts, letter)) throw new Refusal(refusal);
    return verdicts[letter];
  },
};

// Gives { right, text, free }. Text that is no answer is refused, which is free: it costs no try.
globalThis.treestepMark = (marking, text) => {
  try {
    return LOOK_UP[marking.kind](marking, text);
  } catch (error) {
    if (error instanceof Refusal) return { right: false, text: error.message, free: true };
    throw error;
  }
};
