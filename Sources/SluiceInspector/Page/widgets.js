// Small pieces of the page. Text reaches the document only through `element`, and only as text nodes.

const byId = (id) => document.getElementById(id);

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.filter((child) => child !== undefined && child !== false));
  return node;
}

const span = (className, ...children) => element("span", className, ...children);
const line = (...children) => element("div", "line", ...children);
const pill = (text, style = "") => span(`pill ${style}`, visible(text));
const mark = (step) => span(`mark ${step.style}`);

function button(className, onClick, ...children) {
  return Object.assign(element("button", className, ...children), { onclick: onClick });
}

function label(step) {
  const type = step.caseName && span("type", `${visible(step.type)}.`);
  return span("label", type, span("name", visible(step.caseName ?? step.name)));
}

/** A value in colour: on one line, or with `indent` on as many as it needs. */
function coloured(value, limit, indent) {
  return Array.from(limited(piecesOf(value, indent), limit), ([text, style]) => (style ? span(style, text) : text));
}

const digits = new Intl.NumberFormat("en");
const counted = (count, noun) => `${digits.format(count)} ${noun}${count === 1 ? "" : "s"}`;

function durationText(nanoseconds) {
  const units = [[3600e9, "h"], [60e9, "min"], [1e9, "s"], [1e6, "ms"], [1e3, "µs"]];
  const [size, unit] = units.find(([size]) => nanoseconds >= size) ?? [1, "ns"];
  const amount = nanoseconds / size;
  return `${amount.toFixed(amount < 10 && size > 1 ? 1 : 0)} ${unit}`;
}

/** From 0 at a microsecond to 1 at ten seconds. */
const durationShare = (nanoseconds = 0) => Math.min(1, Math.max(0, (Math.log10(nanoseconds) - 3) / 7));

function clockText(nanoseconds, places) {
  const ticks = Math.floor(nanoseconds / 10 ** (9 - places));
  const perMinute = 60 * 10 ** places;
  const seconds = ((ticks % perMinute) / 10 ** places).toFixed(places).padStart(places + 3, "0");
  return `${Math.floor(ticks / perMinute)}:${seconds}`;
}

/** A list of any length that keeps only the rows in view in the document. */
class VirtualList {
  /** Browsers cap the height of an element, so a longer list scrolls faster than its scroll bar. */
  static maxHeight = 8_000_000;

  #window = element("div", "window");
  #spacer = element("div");
  #count = 0;
  #offset = 0;
  #scrollTop = 0;

  constructor(node, rowHeight, makeRow, onClick) {
    Object.assign(this, { node, rowHeight, makeRow });
    node.style.setProperty("--row", `${rowHeight}px`);
    node.append(this.#window, this.#spacer);
    node.addEventListener("scroll", () => this.#didScroll());
    // Not "click": the row under the pointer may be drawn anew between press and release.
    node.addEventListener("mousedown", (event) => {
      const row = event.target.closest(".row");
      const togglesRow = event.target.matches(".twisty") || event.detail === 2;
      if (row && event.button === 0) onClick(Number(row.dataset.index), togglesRow);
    });
    new ResizeObserver(() => this.show(this.#count)).observe(node);
  }

  /** Draws `count` rows, scrolling no more than it takes to bring the row at `reveal` into view. */
  show(count, reveal = -1) {
    this.#count = count;
    this.#spacer.style.height = `${Math.min(count * this.rowHeight, VirtualList.maxHeight)}px`;
    const height = this.node.clientHeight;
    if (reveal >= 0) {
      const top = reveal * this.rowHeight;
      const isFar = Math.abs(top - this.#offset - height / 2) > height;
      if (isFar) this.#offset = top - Math.floor(height / 2 / this.rowHeight) * this.rowHeight;
      else this.#offset = Math.min(top, Math.max(this.#offset, top + this.rowHeight - height));
    }
    this.#offset = Math.max(0, Math.min(this.#offset, count * this.rowHeight - height));
    this.node.scrollTop = this.#offset / this.#speed;
    this.#scrollTop = this.node.scrollTop;
    this.#draw();
  }

  get rowsInView() {
    return Math.floor(this.node.clientHeight / this.rowHeight);
  }

  get #speed() {
    const height = this.node.clientHeight;
    return Math.max(1, (this.#count * this.rowHeight - height) / (VirtualList.maxHeight - height));
  }

  #didScroll() {
    if (this.node.scrollTop === this.#scrollTop) return;
    this.#scrollTop = this.node.scrollTop;
    this.#offset = Math.max(0, this.#scrollTop * this.#speed);
    this.#draw();
  }

  #draw() {
    const first = Math.floor(this.#offset / this.rowHeight);
    const rows = [];
    this.node.removeAttribute("aria-activedescendant");
    for (let index = first; index < Math.min(this.#count, first + this.rowsInView + 2); index++) {
      const row = this.makeRow(index);
      row.dataset.index = index;
      row.id = `${this.node.id}-${index}`;
      if (row.getAttribute("aria-selected") === "true") this.node.setAttribute("aria-activedescendant", row.id);
      rows.push(row);
    }
    this.#window.style.translate = `0 ${first * this.rowHeight - this.#offset}px`;
    this.#window.replaceChildren(...rows);
  }
}

function listRow(className, { depth, isSelected, isOpen }, ...children) {
  const row = element("div", `row ${className}`, ...children);
  row.setAttribute("role", depth === undefined ? "option" : "treeitem");
  row.setAttribute("aria-selected", isSelected);
  if (isOpen !== undefined) row.setAttribute("aria-expanded", isOpen);
  if (depth !== undefined) {
    row.setAttribute("aria-level", depth + 1);
    row.style.setProperty("--depth", depth);
  }
  return row;
}

const clamped = (index, items) => items[Math.max(0, Math.min(items.length - 1, index))];
