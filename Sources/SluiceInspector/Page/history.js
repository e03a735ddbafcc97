// Every change to one value, before and after the step at which it was chosen.
//
// The value is followed as its row moves about a list, so a place in a list is {index, id}.
// The index is undefined while the row is not there; a row that returns with the same id is the same row.

class ValueHistory {
  constructor(steps, position, state, path) {
    const trail = trailAlong(path, state);
    /** Each is a change, with its step, and with its path relative to the value. */
    this.changes = [];
    /** Where the value is, from each `position` on. */
    this.stays = [];

    let earlier = trail;
    for (let number = position; number > 0; number--) {
      const step = steps[number];
      const after = earlier;
      for (let i = step.changes.length - 1; i >= 0; i--) {
        earlier = follow(earlier, inverse(step.changes[i]), (seen) => this.changes.push({ ...inverse(seen), step }));
      }
      if (earlier !== after) this.stays.push({ position: number, trail: after });
    }
    this.stays.push({ position: 0, trail: earlier });
    this.changes.reverse();
    this.stays.reverse();

    let later = trail;
    for (let number = position + 1; number < steps.length; number++) {
      const step = steps[number];
      const before = later;
      for (const change of step.changes) later = follow(later, change, (seen) => this.changes.push({ ...seen, step }));
      if (later !== before) this.stays.push({ position: number, trail: later });
    }

    /** The first change of each step, with how many more that step made. */
    this.rows = [];
    for (const change of this.changes) {
      if (this.rows.at(-1)?.step === change.step) this.rows.at(-1).more += 1;
      else this.rows.push(Object.assign(change, { more: 0 }));
    }
  }

  /** The value's path at a step, or undefined if its row is not in the list then. */
  pathAt(position) {
    const path = this.stays[countWhile(this.stays, (stay) => stay.position <= position) - 1].trail.map(keyOf);
    return path.includes(undefined) ? undefined : path;
  }

  /** The index of the last row at or before a step, or -1. */
  indexAt(position) {
    return countWhile(this.rows, (row) => row.step.number <= position) - 1;
  }
}

/** How many items at the front of a sorted array pass the test. */
function countWhile(items, test) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (test(items[middle])) low = middle + 1;
    else high = middle;
  }
  return low;
}

const keyOf = (place) => (typeof place === "string" ? place : place.index);
const valueAt = (value, trail) => trail.reduce((parent, place) => childOf(parent, keyOf(place)), value);

function trailAlong(path, state) {
  let value = state;
  return path.map((key) => {
    value = childOf(value, key);
    return typeof key === "string" ? key : { index: key, id: idOf(value) };
  });
}

/** Gives the trail after a change, and reports the change if it touched the value. */
function follow(trail, change, report) {
  const { op, path } = change;
  const depth = path.length - 1;
  for (let i = 0; i < Math.min(depth, trail.length); i++) if (keyOf(trail[i]) !== path[i]) return trail;
  if (path.length > trail.length) {
    report({ ...change, path: path.slice(trail.length) });
    return trail;
  }
  const place = trail[depth];
  if (path.length === 0 || op === "replace" || typeof place === "string") {
    return path.length === 0 || keyOf(place) === path[depth] ? followInto(trail, change, report) : trail;
  }
  return typeof path[depth] === "number" ? followInList(trail, change, report) : trail;
}

/** A row came, went or moved in the list that holds the value. */
function followInList(trail, change, report) {
  const { op, path, from } = change;
  const depth = path.length - 1;
  const target = path[depth];
  const { index, id } = trail[depth];
  const at = (newIndex) => (newIndex === index ? trail : trail.with(depth, { index: newIndex, id }));

  if (index === undefined) {
    const returns = op === "add" && id !== undefined && equal(id, idOf(change.after));
    return returns ? followInto(at(target), change, report) : trail;
  }
  if (op === "add") return at(index + (target <= index));
  if (op === "remove") {
    return target === index ? followInto(trail, change, report).with(depth, { id }) : at(index - (target < index));
  }
  if (from !== index) {
    const closedUp = index - (from < index);
    return at(closedUp + (target <= closedUp));
  }
  if (depth === trail.length - 1) report({ op, path: [target], from });
  return at(target);
}

/** The change wrote the value itself, or something that holds it. */
function followInto(trail, change, report) {
  const inner = trail.slice(change.path.length);
  let after = change.after;
  const found = inner.map((place) => {
    let next = place;
    if (place.id !== undefined) {
      const index = Array.isArray(after) ? after.findIndex((row) => equal(idOf(row), place.id)) : -1;
      next = { index: index < 0 ? undefined : index, id: place.id };
    }
    after = childOf(after, keyOf(next));
    return next;
  });
  const before = valueAt(change.before, inner);
  // Without payloads, two values that look the same may differ: the recorder's word counts.
  if (inner.length === 0 || !equal(before, after)) {
    report({ op: before === undefined ? "add" : after === undefined ? "remove" : "replace", path: NONE, before, after });
  }
  return inner.length === 0 ? trail : [...trail.slice(0, change.path.length), ...found];
}
