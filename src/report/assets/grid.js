// A table that is sorted, filtered and paged. grid_data.hpp describes its data.
/* global element, caseAddress */
/* exported Grid */

const rowsPerPage = 100;
const naturally = new Intl.Collator("en", { numeric: true }).compare;

/**
 * Builds a filter of ids. Each word must occur in the id, but one that starts with - must not. * is a wildcard.
 * @param {string} text @returns {(id: string) => boolean}
 */
function filterOf(text) {
  const words = text.toLowerCase().replace(/\u00d7/g, "x").split(/\s+/).filter((word) => word && word !== "-");
  const holds = (id, word) => {
    let at = 0;
    return word.split("*").every((piece) => {
      const found = id.indexOf(piece, at);
      at = found + piece.length;
      return found >= 0;
    });
  };
  return (id) => words.every((word) => (word[0] === "-" ? !holds(id, word.slice(1)) : holds(id, word)));
}

/** Links to a case. A long id may wrap after any slash. @param {string} id @returns {HTMLElement} */
function caseLink(id) {
  const parts = id.split("/").flatMap((part, index) => (index ? ["/", element("wbr"), part] : [part]));
  return element("a", { href: caseAddress(id) }, ...parts);
}

class Grid {
  /** @param {object} data @param {HTMLElement} place the element that the grid replaces */
  constructor(data, place) {
    this.data = data;
    this.view = data.views.find((view) => view.name === data.firstView);
    this.matches = () => true;
    this.tag = "";
    this.order = null;
    this.page = 0;
    this.sorted = data.rows;
    this.head = element("thead");
    this.body = element("tbody");
    this.status = element("span");
    this.status.setAttribute("role", "status");
    this.previous = element("button", { type: "button", onclick: () => this.turn(-1) }, "Previous");
    this.next = element("button", { type: "button", onclick: () => this.turn(1) }, "Next");
    this.scroller = element("div", { className: "scroll", tabIndex: 0 }, element("table", {}, this.head, this.body));
    place.replaceWith(this.controls(), this.scroller,
                      element("div", { className: "controls" }, this.previous, this.next, this.status));
    this.drawHead();
    this.select();
  }

  controls() {
    const menu = (label, name, options, chosen, choose) => {
      const select = element("select", { name, onchange: () => choose(options[select.selectedIndex]) },
                             ...options.map((one) => element("option", { selected: one === chosen }, one.name)));
      return options.length > 1 ? element("label", {}, label, select) : "";
    };
    const input = element("input", { type: "search", name: "filter", placeholder: "words of an id, * or -word" });
    Object.assign(input, { spellcheck: false, autocapitalize: "off", autocomplete: "off" });
    input.oninput = () => {
      this.matches = filterOf(input.value);
      this.select();
    };
    const { subsets, views } = this.data;
    return element("div", { className: "controls" }, element("label", {}, "Filter", input),
      menu("Show", "subset", subsets, subsets[0], (subset) => {
        this.tag = subset.tag;
        this.select();
      }),
      menu("Figures", "view", views, this.view, (view) => {
        this.view = view;
        this.drawHead();
        this.drawBody();
      }));
  }

  /** Makes a heading that sorts by `order`: a group and a column, or neither to sort by id. */
  heading(text, order, className) {
    const current = this.order && this.order.group === order.group && this.order.column === order.column;
    const button = element("button", { type: "button" }, text);
    const cell = element("th", { scope: "col", className }, button);
    if (current) cell.setAttribute("aria-sort", this.order.descending ? "descending" : "ascending");
    button.onclick = () => {
      const descending = cell.getAttribute("aria-sort") === "ascending";
      this.head.querySelectorAll("[aria-sort]").forEach((other) => other.removeAttribute("aria-sort"));
      cell.setAttribute("aria-sort", descending ? "descending" : "ascending");
      this.sort({ ...order, descending });
    };
    return cell;
  }

  drawHead() {
    const { groups, columns } = this.data;
    const shown = this.view.columns;
    const over = { scope: "colgroup", colSpan: shown.length, className: "text edge" };
    const names = groups.map(([name, detail]) => element("th", over, name, element("small", {}, detail)));
    const headings = groups.flatMap((_, group) => shown.map((column, index) =>
      this.heading(columns[column].heading, { group, column },
                   `${columns[column].style === "number" ? "" : "text"} ${index ? "" : "edge"}`)));
    this.head.replaceChildren(groups[0][0] ? element("tr", {}, element("th", { className: "first" }), ...names) : "",
                              element("tr", {}, this.heading("case", {}, "text first"), ...headings));
  }

  /** Rows without a value go last, in both ascending and descending order. */
  sort(order) {
    this.order = order;
    const numeric = order.column !== undefined && this.data.columns[order.column].style === "number";
    const keyOf = (row) => {
      if (order.column === undefined) return row[0];
      const [outcome, , ...values] = (row[2 + order.group] || "-").split("\t");
      const text = outcome ? "" : values[order.column];
      const number = numeric && text && text.match(/\d[\d.]*(e[-+]\d+)?/);
      return numeric ? (number ? Number(number[0]) : null) : text || null;
    };
    const keyed = this.data.rows.map((row) => ({ row, key: keyOf(row) }));
    const compare = numeric ? (a, b) => a - b : naturally;
    const sign = order.descending ? -1 : 1;
    const valued = keyed.filter((one) => one.key !== null).sort((a, b) => sign * compare(a.key, b.key));
    this.sorted = valued.concat(keyed.filter((one) => one.key === null)).map((one) => one.row);
    this.select();
  }

  select() {
    this.selected = this.sorted.filter(([id, tags]) => tags.includes(this.tag) && this.matches(id));
    this.page = 0;
    this.drawBody();
  }

  turn(pages) {
    this.page += pages;
    this.drawBody();
    const [pressed, other] = pages > 0 ? [this.next, this.previous] : [this.previous, this.next];
    if (pressed.disabled) other.focus();
  }

  cellsOf(packed) {
    const shown = this.view.columns;
    const spanning = (text, tone) =>
      [element("td", { colSpan: shown.length, className: `span edge ${tone}` }, text)];
    if (packed === null) return spanning("not in this run", "faint");
    const [outcome, reason, ...values] = packed.split("\t");
    if (outcome) return spanning(reason ? `${outcome}: ${reason}` : outcome, this.data.tones[outcome]);
    const whyBlank = shown.includes(0) ? reason : "";
    if (shown.every((column) => !values[column])) return spanning(whyBlank || this.view.blank, "faint");
    return shown.map((column, index) => {
      const { style, blank } = this.data.columns[column];
      const text = values[column];
      const className = `${style === "number" ? "" : style} ${index ? "" : "edge"} ${text ? "" : "faint"}`;
      const content = text || (column === 0 && whyBlank) || blank;
      return element("td", { className }, style === "id" && text ? caseLink(text) : content);
    });
  }

  drawBody() {
    const first = this.page * rowsPerPage;
    const rows = this.selected.slice(first, first + rowsPerPage);
    this.body.replaceChildren(...rows.map(([id, , ...cells]) =>
      element("tr", {}, element("td", { className: "id first" }, caseLink(id)),
              ...cells.flatMap((one) => this.cellsOf(one)))));
    const count = (number) => number.toLocaleString("en");
    const all = this.data.rows.length;
    const among = this.selected.length < all ? ` that match, among ${count(all)}` : "";
    this.status.textContent = rows.length
      ? `Rows ${count(first + 1)} to ${count(first + rows.length)} of ${count(this.selected.length)}${among}`
      : `None of the ${count(all)} rows matches`;
    this.previous.disabled = first === 0;
    this.next.disabled = first + rowsPerPage >= this.selected.length;
    this.previous.hidden = this.next.hidden = this.selected.length <= rowsPerPage;
    this.scroller.scrollTop = 0;
  }
}

