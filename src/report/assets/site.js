// Shows what the URL's fragment names: #page=NAME in a single-file report, or #case=ID in any report.
/* global loadPart, element, caseAddress, Grid */

const pages = Array.from(document.querySelectorAll("[data-page]"));
const caseView = element("div", { className: "case-view", hidden: true });
const pageTitle = document.title;
let currentPage = pages[0];
/** While a case is open, the scroll position and focus to restore on the current page. */
let leftAt = null;

/** @param {HTMLElement} page */
function loadGrids(page) {
  page.querySelectorAll(".grid:not(.asked)").forEach((grid) => {
    grid.classList.add("asked");
    const excerpts = grid.querySelector(".excerpts");
    excerpts.hidden = true;
    loadPart(grid.dataset.part).then((data) => new Grid(data, excerpts), (error) => {
      excerpts.hidden = false;
      excerpts.before(element("p", { className: "bad" }, error.message));
    });
  });
}

/** @param {string} id @returns {Promise<string|undefined>} HTML that gpuqual has already escaped */
async function markupOfCase(id) {
  const firstIds = await loadPart("cases");
  const part = Math.max(firstIds.filter((first) => first <= id).length - 1, 0);
  return new Map(await loadPart(`cases-${part}`)).get(id);
}

/** @param {string} id */
async function showCase(id) {
  const address = location.hash;
  const content = element("div");
  const fail = (message) => content.append(element("h1", {}, id), element("p", { className: "bad" }, message));
  try {
    const markup = await markupOfCase(id);
    if (markup) content.innerHTML = markup;
    else fail("No run in this report has such a case.");
  } catch (error) {
    fail(error.message);
  }
  if (location.hash !== address) return;
  if (caseView.hidden) leftAt = { scroll: scrollY, focus: document.activeElement };
  const back = element("a", { href: `#page=${currentPage.dataset.page}` }, `\u2190 ${currentPage.dataset.label}`);
  caseView.replaceChildren(element("p", { className: "back" }, back), content);
  pages.forEach((page) => (page.hidden = true));
  caseView.hidden = false;
  document.title = `${id} - gpuqual`;
  Object.assign(caseView.querySelector("h1"), { tabIndex: -1 }).focus();
  scrollTo(0, 0);
}

/** @param {HTMLElement} page */
function showPage(page) {
  const returning = page === currentPage && leftAt;
  const turning = page !== currentPage;
  currentPage = page;
  pages.forEach((other) => (other.hidden = other !== page));
  caseView.hidden = true;
  document.title = pageTitle;
  if (pages.length > 1) {
    document.querySelectorAll("nav a").forEach((link) => {
      if (link.hash === `#page=${page.dataset.page}`) link.setAttribute("aria-current", "page");
      else link.removeAttribute("aria-current");
    });
  }
  loadGrids(page);
  if (returning) leftAt.focus.focus({ preventScroll: true });
  if (returning || turning) scrollTo(0, returning ? leftAt.scroll : 0);
  leftAt = null;
}

/** Text with a malformed % escape is returned unchanged. @param {string} text @returns {string} */
function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch (error) {
    return text;
  }
}

function route() {
  const [, kind, name] = location.hash.match(/^#(case|page)=(.*)$/) || [];
  if (kind === "case") showCase(decoded(name));
  else showPage(pages.find((page) => page.dataset.page === name) || pages[0]);
}

document.querySelectorAll(".choice").forEach((choice) => {
  const select = choice.querySelector("select");
  const galleries = choice.querySelectorAll(".gallery");
  const show = () => galleries.forEach((one, index) => (one.hidden = index !== select.selectedIndex));
  select.onchange = show;
  show();
});
document.addEventListener("click", ({ target }) => {
  if (target.matches(".plot .case")) location.hash = caseAddress(target.textContent);
});
document.querySelector("main").append(caseView);
addEventListener("hashchange", route);
route();
