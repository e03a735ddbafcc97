// The right column: the state as a tree, and the history of the value chosen in it.

class StateTree {
  /** A longer list is shown in ranges, so that one row of 100,000 can be in view without the rest. */
  static rangeSize = 100;
  static opensUpTo = 20;
  static maxRevealed = 8;

  #rows = [];
  /** What the user opened or closed, by path. */
  #openness = new Map();
  #shown;
  #focus;

  constructor(onChoose) {
    this.onChoose = onChoose;
    this.list = new VirtualList(byId("state"), 24, (index) => this.#makeRow(this.#rows[index]), (index, toggles) => {
      this.#select(this.#rows[index]);
      if (toggles) this.toggle();
    });
  }

  show(state, step, chosenPath) {
    const changed = step.changes.map(({ path, after, op }) => (after === undefined && op !== "move" ? path.slice(0, -1) : path));
    this.#shown = {
      state,
      changed: new Set(changed.map(pathText)),
      holdingChanges: new Set(changed.flatMap(ancestorsOf)),
      revealed: [chosenPath, ...changed.slice(0, StateTree.maxRevealed)].filter(Boolean),
    };
    this.#focus = chosenPath && pathText(chosenPath);
    byId("state-step").textContent = step.number === 0 ? "at the start" : `after step ${digits.format(step.number)}`;
    this.#draw(this.#focus ?? (changed[0] && pathText(changed[0])));
  }

  move(distance) {
    this.#select(clamped(this.#rows.findIndex((row) => row.id === this.#focus) + distance, this.#rows));
  }

  toggle() {
    const row = this.#rows.find(({ id }) => id === this.#focus);
    if (row?.isOpen === undefined) return;
    this.#openness.set(row.id, !row.isOpen);
    this.#draw(row.id);
  }

  #select(row) {
    if (row.path) return this.onChoose(row.path);
    this.#focus = row.id;
    this.#draw(row.id);
  }

  #draw(idToReveal) {
    const { state } = this.#shown;
    this.#rows = [];
    if (isLeaf(state)) this.#addValue("state", state, NONE, 0);
    else this.#addChildren(state, NONE, 0);
    this.list.show(this.#rows.length, this.#rows.findIndex((row) => row.id === idToReveal));
  }

  #addValue(name, value, path, depth) {
    const id = pathText(path);
    const opensItself = () => this.#revealedKeys(path).length > 0 || (depth === 0 && sizeOf(value) <= StateTree.opensUpTo);
    const isOpen = isLeaf(value) ? undefined : (this.#openness.get(id) ?? opensItself());
    this.#rows.push({ id, name, value, path, depth, isOpen });
    if (isOpen) this.#addChildren(value, path, depth + 1);
  }

  #addChildren(container, path, depth) {
    // Keys that come and go would otherwise change places as the user steps back and forth.
    const keys = container instanceof Map ? orderedKeys(container, path) : undefined;
    const revealed = this.#revealedKeys(path).map((key) => (keys ? keys.indexOf(key) : key));

    const addRange = (start, end, level) => {
      let width = 1;
      while (end - start > width * StateTree.rangeSize) width *= StateTree.rangeSize;
      for (let first = start; first < end; first += width) {
        if (width === 1) {
          const key = keys ? keys[first] : first;
          this.#addValue(String(key), childOf(container, key), [...path, key], level);
          continue;
        }
        const last = Math.min(first + width, end) - 1;
        const id = `${pathText(path)}[${first}+${width}]`;
        const isOpen = this.#openness.get(id) ?? revealed.some((index) => first <= index && index <= last);
        this.#rows.push({ id, name: `${first}…${last}`, depth: level, isOpen });
        if (isOpen) addRange(first, last + 1, level + 1);
      }
    };
    addRange(0, sizeOf(container), depth);
  }

  /** The children of `path` that lead to a change or to the chosen value. */
  #revealedKeys(path) {
    const passesThrough = (other) => other.length > path.length && path.every((key, i) => key === other[i]);
    return this.#shown.revealed.filter(passesThrough).map((other) => other[path.length]);
  }

  #makeRow({ id, name, value, path, depth, isOpen }) {
    const { changed, holdingChanges } = this.#shown;
    let summary = [];
    if (path && isOpen === undefined) summary = coloured(value, 200);
    else if (Array.isArray(value)) summary = [counted(value.length, "item")];
    else if (path) summary = [titleOf(value) === undefined ? (isOpen ? "" : plainText(value, 80)) : visible(titleOf(value))];
    return listRow(
      changed.has(id) ? "changed" : holdingChanges.has(id) ? "holds-change" : "",
      { depth, isSelected: id === this.#focus, isOpen },
      span("twisty"),
      span("key", visible(name)),
      span("preview", ...summary),
    );
  }
}

const ancestorsOf = (path) => path.map((_, length) => pathText(path.slice(0, length)));

const keyRanks = new Map();

/** The keys of an object, in the order in which they were first seen at its path. */
function orderedKeys(members, path) {
  const keys = [...members.keys()];
  if (keys.length > StateTree.rangeSize) return keys;
  const id = pathText(path);
  const ranks = keyRanks.get(id) ?? keyRanks.set(id, new Map()).get(id);
  for (const key of keys) if (!ranks.has(key)) ranks.set(key, ranks.size);
  return keys.sort((a, b) => ranks.get(a) - ranks.get(b));
}

class HistoryPane {
  static maxCauses = 3;

  #history;
  #current = -1;

  constructor(onSelect) {
    this.onSelect = onSelect;
    const select = (index) => onSelect(this.#history.rows[index].step);
    this.list = new VirtualList(byId("history"), 68, (index) => this.#makeRow(index), select);
    this.choose(undefined);
  }

  choose(history, title) {
    this.#history = history;
    byId("why").classList.toggle("idle", !history);
    byId("why-count").textContent = history ? counted(history.changes.length, "change") : "";
    const invitation = "Choose a value in the state to see which actions changed it, and which events caused them.";
    byId("why-summary").replaceChildren(...(history ? [line(...title), this.#causes()] : [element("p", "empty", invitation)]));
  }

  show(step) {
    this.#current = this.#history?.indexAt(step.number) ?? -1;
    this.list.show(this.#history?.rows.length ?? 0, Math.max(0, this.#current));
  }

  /** To the previous or next step that changed the value. */
  move(distance) {
    const row = clamped(this.#current + distance, this.#history.rows);
    if (row) this.onSelect(row.step);
  }

  #causes() {
    const counts = new Map();
    for (const root of new Set(this.#history.rows.map(({ step }) => step.root))) {
      const count = counts.get(root.name) ?? counts.set(root.name, { root, times: 0 }).get(root.name);
      count.times += 1;
    }
    if (counts.size === 0) return element("p", "empty", "It stayed the same through the whole recording.");
    const commonest = [...counts.values()].sort((a, b) => b.times - a.times).slice(0, HistoryPane.maxCauses);
    return line(
      ...commonest.map(({ root, times }) => pill(`${root.caseName ?? root.name} × ${digits.format(times)}`, root.kind)),
      counts.size > commonest.length && span("aside", `and ${counts.size - commonest.length} more`),
    );
  }

  #makeRow(index) {
    const { step, op, path, from, before, after, more } = this.#history.rows[index];
    const place = path.length > 0 && op !== "move" ? `${pathText(path)} ` : "";
    const account = {
      add: () => ["added ", ...coloured(after, 80)],
      remove: () => ["removed ", ...coloured(before, 80)],
      replace: () => [...coloured(before, 24), " → ", ...coloured(after, 80)],
      move: () => [`moved from ${pathText(path.with(-1, from))} to ${pathText(path)}`],
    };
    const hasEvent = step.root !== step && step.root.type !== undefined;
    const cause = !hasEvent ? [visible(originOf(step.root))] : ["after", label(step.root), step.root.instance !== undefined && span("", visible(step.root.instance))];
    return listRow(
      index > this.#current ? "later" : "",
      { isSelected: index === this.#current },
      line(mark(step), label(step), span("aside", clockText(step.time, 2))),
      line(span("preview", place, ...account[op]()), more > 0 && pill(`+${digits.format(more)} more`)),
      element("div", "line cause", ...cause),
    );
  }
}

function originOf(root) {
  if (root.hasLostCause) return "after something that is not in the recording";
  return root.site === undefined ? "sent directly" : `sent from ${root.site}`;
}
