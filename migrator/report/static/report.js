const PAGE_SIZE = 100;
const LONGEST_COMMAND = 7000; // Windows cuts a line at 8,191 characters
const FILTERS = ["search", "state", "notes"];
const GUESTBOOK = 0;

const $ = (id) => document.getElementById(id);
const { posts, titles } = JSON.parse($("data").textContent);
const drafts = posts.filter((post) => post.tickKey);
const keptTicks = storage("localStorage"); // shared by every tab and every run
const keptPlace = storage("sessionStorage");
let matching = [];
let lastTickedBox = $("tick-all");

// A browser that is set to keep no site data throws at the mere mention of its storage.
function storage(name) {
  try {
    if (window[name]) return window[name];
  } catch {}
  const items = new Map();
  return { getItem: (key) => items.get(key) ?? null, setItem: items.set.bind(items), removeItem: items.delete.bind(items) };
}

// The list

// Titles from macOS may hold Hangul as separate letters.
const fold = (text) => text.normalize("NFC").toLowerCase();
for (const post of posts) {
  const notes = post.notes.map(({ kind, pieces }) => [kind, titles[kind], pieces.map(([text, address]) => address ?? text)]);
  post.text = fold([`#${post.number}`, post.title, post.date, post.category, ...notes.flat(2)].join(" "));
}

function hasNotes(post, wanted) {
  if (wanted === "review" || wanted === "clear") return post.needsReview === (wanted === "review");
  return !wanted || post.notes.some(({ kind }) => kind === wanted);
}

function applyFilters() {
  const words = fold($("search").value).split(/\s+/);
  const state = $("state").value;
  const notes = $("notes").value;
  matching = posts.filter(
    (post) =>
      words.every((word) => post.text.includes(word)) &&
      (!state || post.states.some(([name]) => name === state)) &&
      hasNotes(post, notes),
  );
  const hasGuestbook = matching.some((post) => post.number === GUESTBOOK);
  const { text, withGuestbook } = $("found").dataset;
  $("found").textContent = (hasGuestbook ? withGuestbook : text).replace("{count}", matching.length - hasGuestbook);
  $("posts").replaceChildren();
  showRows(PAGE_SIZE);
}

function showRows(count) {
  $("posts").append(...matching.slice($("posts").childElementCount, count).map(row));
  $("more").hidden = $("posts").childElementCount >= matching.length;
  showTicks();
}

function showMore() {
  const shown = $("posts").childElementCount;
  showRows(shown + PAGE_SIZE);
  $("posts").children[shown].querySelector(".title").focus();
}

function showOnly({ dataset, value }) {
  for (const id of FILTERS) $(id).value = id === dataset.filter ? value : "";
  applyFilters();
  $("all").scrollIntoView();
  $(dataset.filter).focus({ preventScroll: true });
}

const element = (name, properties) => Object.assign(document.createElement(name), properties);

function row(post) {
  const item = $("row").content.firstElementChild.cloneNode(true);
  const part = (selector) => item.querySelector(selector);
  item.id = `post-${post.number}`;
  if (post.title) part(".title").textContent = post.title;
  if (post.preview) part(".title").href = post.preview;
  else part(".title").tabIndex = -1;
  part(".facts").textContent = [`#${post.number}`, post.date, post.category].filter(Boolean).join(" · ");
  for (const side of ["old", "new"]) {
    if (post[side]) part(`.${side}`).href = post[side];
    else part(`.${side}`).remove();
  }
  part(".notes").append(...post.notes.map(noteItem));
  for (const [name, label] of post.states) part(".states").append(element("span", { className: `badge ${name}`, textContent: label }));
  const box = part("input");
  if (post.tickKey) {
    box.value = post.number;
    box.setAttribute("aria-label", `${box.dataset.label} #${post.number} ${part(".title").textContent}`);
  } else box.remove();
  return item;
}

function noteItem({ pieces, needsReview }) {
  const item = element("li", { className: needsReview ? "review" : "" });
  for (const [textContent, href] of pieces) {
    item.append(href ? element("a", { textContent, href, title: href, target: "_blank", rel: "noreferrer" }) : textContent);
  }
  return item;
}

// Ticks, and the command that publishes them

const isTicked = (post) => keptTicks.getItem(post.tickKey) !== null;
const matchingDrafts = () => matching.filter((post) => post.tickKey);

function tick(some, on) {
  for (const post of some) on ? keptTicks.setItem(post.tickKey, "") : keptTicks.removeItem(post.tickKey);
  showTicks();
}

function showTicks() {
  const ticked = new Set(drafts.filter(isTicked).map((post) => post.number));
  for (const box of $("posts").querySelectorAll("input")) box.checked = ticked.has(Number(box.value));
  const offered = matchingDrafts();
  $("tick-all").checked = offered.length > 0 && offered.every((post) => ticked.has(post.number));
  $("publish").hidden = !ticked.size;
  $("ticked").textContent = $("ticked").dataset.text.replace("{count}", ticked.size);
  $("command").textContent = publishCommands(ticked).join("\n");
  $("copy").textContent = $("copy").dataset.text;
  // Browsers scroll whatever gets the focus clear of this padding, and so of the panel.
  document.documentElement.style.scrollPaddingBottom = `${$("publish").offsetHeight + 48}px`;
}

function onTick({ target }) {
  const isAll = target === $("tick-all");
  tick(isAll ? matchingDrafts() : drafts.filter((post) => post.number === Number(target.value)), target.checked);
  lastTickedBox = target;
  target.scrollIntoView({ block: "nearest" });
}

function untickAll() {
  tick(drafts, false);
  (lastTickedBox.isConnected ? lastTickedBox : $("tick-all")).focus();
}

// A range never spans a number that is not ticked: the site may hold a private post under it.
function ranges(ticked) {
  const runs = [];
  for (const number of [...ticked].sort((a, b) => a - b)) {
    if (ticked.has(number - 1)) runs.at(-1)[1] = number;
    else runs.push([number]);
  }
  return runs.map((run) => run.join("-"));
}

function publishCommands(ticked) {
  const lines = [];
  for (const range of ranges(ticked)) {
    if (!lines.length || lines.at(-1).length > LONGEST_COMMAND) lines.push($("command").dataset.start);
    lines[lines.length - 1] += ` --post ${range}`;
  }
  return lines;
}

async function copyCommand() {
  getSelection().selectAllChildren($("command")); // for Ctrl-C, should the browser refuse
  await navigator.clipboard.writeText($("command").textContent);
  $("copy").textContent = $("copy").dataset.done;
}

// People go back and forth between the list and the previews, and should find their place again.

function rememberPlace() {
  const filters = FILTERS.map((id) => $(id).value);
  const focused = document.activeElement.closest("#posts > li")?.id;
  keptPlace.setItem(document.body.dataset.run, JSON.stringify({ filters, focused, shown: $("posts").childElementCount, scrollY }));
}

function restorePlace() {
  const place = JSON.parse(keptPlace.getItem(document.body.dataset.run));
  if (place) FILTERS.forEach((id, index) => ($(id).value = place.filters[index]));
  applyFilters();
  const wanted = location.hash.slice(1) || place?.focused; // a preview's way back names its post
  const index = matching.findIndex((post) => `post-${post.number}` === wanted);
  showRows(Math.max(place?.shown ?? 0, index + 1));
  if (location.hash) history.replaceState(null, "", location.href.split("#")[0]);
  if (place) scrollTo(0, place.scrollY);
  if (index >= 0) $(wanted).querySelector(".title").focus();
}

document.querySelector(".filters").addEventListener("input", applyFilters);
for (const button of document.querySelectorAll("[data-filter]")) button.addEventListener("click", () => showOnly(button));
for (const id of ["posts", "tick-all"]) $(id).addEventListener("change", onTick);
$("untick").addEventListener("click", untickAll);
$("more").addEventListener("click", showMore);
$("copy").addEventListener("click", copyCommand);
for (const name of ["storage", "resize"]) addEventListener(name, showTicks);
addEventListener("pagehide", rememberPlace);
restorePlace();
