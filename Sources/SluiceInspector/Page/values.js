// Values from a recording. An object is a Map, so that no key means anything to JavaScript.

/** A value that can be shown but not opened: a long number, a secret or a hidden payload. */
class Opaque {
  constructor(text, style) {
    this.text = text;
    this.style = style;
  }
}

const SECRET = new Opaque("<secret>", "masked");
const HIDDEN = new Opaque("hidden", "masked");

/** Undoes `PageWriter.exact`. */
function revive(raw, hasPayloads) {
  if (Array.isArray(raw)) return raw.map((element) => revive(element, hasPayloads));
  if (raw === null || typeof raw !== "object") return hasPayloads ? raw : HIDDEN;
  if (raw.n) return new Opaque(raw.n, "number");
  if (raw.o.length === 2 && raw.o[0] === "$secret" && raw.o[1] === "masked") return SECRET;
  const members = new Map();
  for (let i = 0; i < raw.o.length; i += 2) members.set(raw.o[i], revive(raw.o[i + 1], hasPayloads));
  return members;
}

const isContainer = (value) => value instanceof Map || Array.isArray(value);
const sizeOf = (container) => container.size ?? container.length;
const idOf = (value) => (value instanceof Map ? value.get("id") : undefined);

function childOf(value, key) {
  if (value instanceof Map) return value.get(key);
  return Array.isArray(value) && typeof key === "number" ? value[key] : undefined;
}

function clone(value) {
  if (Array.isArray(value)) return value.map(clone);
  if (!(value instanceof Map)) return value;
  const copy = new Map();
  for (const [key, member] of value) copy.set(key, clone(member));
  return copy;
}

function equal(a, b) {
  if (a instanceof Opaque) return b instanceof Opaque && a.text === b.text;
  if (!isContainer(a) || !isContainer(b)) return a === b;
  if (a.constructor !== b.constructor || sizeOf(a) !== sizeOf(b)) return false;
  for (const [key, child] of a.entries()) if (!equal(child, childOf(b, key))) return false;
  return true;
}

/** What a person would call an element of a list. */
function titleOf(value) {
  if (!(value instanceof Map)) return undefined;
  // A row often wraps its model, as its first property.
  const holders = [value, value.values().next().value];
  const titles = holders.flatMap((holder) => ["title", "name", "id"].map((key) => childOf(holder, key)));
  return titles.find((title) => typeof title === "string");
}

/** Swift encodes `.failed(x)` as {failed: {_0: x}}. Gives the case and its values, if that is what this is. */
function enumCaseOf(value) {
  if (!(value instanceof Map) || value.size !== 1) return undefined;
  const [[name, values]] = value;
  return values instanceof Map && (values.size === 0 || values.has("_0")) ? { name, values } : undefined;
}

const isLeaf = (value) => !isContainer(value) || sizeOf(value) === 0 || enumCaseOf(value)?.values.size === 0;

/** Spells out the characters that would hide or reorder text. */
function visible(text) {
  const escape = (character) => `\\u{${character.charCodeAt(0).toString(16)}}`;
  return text.replace(/[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g, escape);
}

const shortened = (text, limit) => (text.length > limit ? `${text.slice(0, limit)}…` : text);

/** The value as [text, style] pieces, lazily, so that a preview of a huge value stops early. */
function* piecesOf(value, indent) {
  const enumCase = enumCaseOf(value);
  if (value instanceof Opaque) yield [value.text, value.style];
  else if (typeof value === "string") yield [visible(JSON.stringify(shortened(value, 10_000))), "string"];
  else if (typeof value === "number") yield [String(value), "number"];
  else if (!isContainer(value)) yield [String(value ?? "nil"), "keyword"];
  else if (!enumCase) yield* piecesOfChildren(value, indent, Array.isArray(value) ? "[]" : "{}");
  else {
    yield [`.${visible(enumCase.name)}`, "keyword"];
    if (enumCase.values.size > 0) yield* piecesOfChildren(enumCase.values, undefined, "()");
  }
}

function* piecesOfChildren(container, indent, [open, close]) {
  const breaksLines = indent !== undefined && plainText(container, 44).length > 44;
  const inner = breaksLines ? `${indent}  ` : undefined;
  let isFirst = true;
  yield [open];
  for (const [key, child] of container.entries()) {
    yield [(isFirst ? "" : ",") + (breaksLines ? `\n${inner}` : isFirst ? "" : " ")];
    if (typeof key === "string" && !/^_\d+$/.test(key)) yield [`${visible(key)}: `];
    yield* piecesOf(child, inner);
    isFirst = false;
  }
  yield [breaksLines ? `\n${indent}${close}` : close];
}

/** The first `limit` characters of the pieces, and an ellipsis if there are more. */
function* limited(pieces, limit) {
  let room = limit;
  for (const [text, style] of pieces) {
    yield [shortened(text, room), style];
    room -= text.length;
    if (room < 0) return;
  }
}

const plainText = (value, limit) => Array.from(limited(piecesOf(value), limit), ([text]) => text).join("");

/** Adds every key and scalar of the value to `words`. */
function collectWords(value, words) {
  if (isContainer(value)) {
    for (const [key, child] of value.entries()) {
      if (typeof key === "string") words.push(key);
      collectWords(child, words);
    }
  } else if (value !== undefined) {
    words.push(value instanceof Opaque ? value.text : value);
  }
}

function pathText(path) {
  const part = (key) => {
    if (typeof key === "number") return `[${key}]`;
    return /^[\p{L}_][\p{L}\p{N}_]*$/u.test(key) ? `.${key}` : `[${visible(JSON.stringify(key))}]`;
  };
  return path.map(part).join("").replace(/^\./, "");
}
