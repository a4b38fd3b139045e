const PAGE_SIZE = 100;
const LONGEST_COMMAND = 7000; // Windows cuts a line at 8,191 characters
const FILTERS = ["search", "state", "notes"];
const GUESTBOOK = 0;

const $ = (id) => document.getElementById(id);
const { posts, titles } = JSON.parse($("data").textContent);
const keptTicks = $("command").dataset.start ? ticksInBrowser() : ticksInApp(); // for every tab and every run
const keptPlace = storage("sessionStorage");
// The app's report offers no ticks when it is opened without the app.
let ticked = await keptTicks.read().catch(() => null);
const drafts = new Set(posts.filter((post) => ticked && post.tickKey));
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
  if (drafts.has(post)) {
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

function ticksInBrowser() {
  const items = storage("localStorage");
  return {
    read: async () => new Set(posts.filter((post) => post.tickKey && items.getItem(post.tickKey) !== null).map((post) => post.number)),
    write: (some, on) => some.forEach((post) => (on ? items.setItem(post.tickKey, "") : items.removeItem(post.tickKey))),
  };
}

function ticksInApp() {
  const ask = (options) => fetch("ticks", options).then((reply) => reply.json());
  return {
    read: async () => new Set(await ask()),
    write(some, on) {
      const body = new URLSearchParams([["on", on], ...some.map((post) => ["post", post.number])]);
      ask({ method: "POST", body, keepalive: true }).catch(() => ($("ticked").textContent = $("publish").dataset.unsaved));
    },
  };
}

const matchingDrafts = () => matching.filter((post) => drafts.has(post));

function tick(some, on) {
  for (const { number } of some) on ? ticked.add(number) : ticked.delete(number);
  keptTicks.write(some, on);
  showTicks();
}

async function takeOverTicksOfOtherTabs() {
  ticked = await keptTicks.read().catch(() => ticked);
  showTicks();
}

function showTicks() {
  const chosen = new Set([...drafts].map((post) => post.number).filter((number) => ticked.has(number)));
  for (const box of $("posts").querySelectorAll("input")) box.checked = chosen.has(Number(box.value));
  const offered = matchingDrafts();
  $("tick-all").checked = offered.length > 0 && offered.every((post) => chosen.has(post.number));
  $("publish").hidden = !chosen.size;
  $("ticked").textContent = $("ticked").dataset.text.replace("{count}", chosen.size);
  $("command").textContent = publishCommands(chosen).join("\n");
  $("copy").textContent = $("copy").dataset.text;
  // Browsers scroll whatever gets the focus clear of this padding, and so of the panel.
  document.documentElement.style.scrollPaddingBottom = `${$("publish").offsetHeight + 48}px`;
}

function onTick({ target }) {
  const isAll = target === $("tick-all");
  tick(isAll ? matchingDrafts() : posts.filter((post) => post.number === Number(target.value)), target.checked);
  lastTickedBox = target;
  target.scrollIntoView({ block: "nearest" });
}

function untickAll() {
  tick([...drafts], false);
  (lastTickedBox.isConnected ? lastTickedBox : $("tick-all")).focus();
}

// A range never spans a number that is not ticked: the site may hold a private post under it.
function ranges(numbers) {
  const runs = [];
  for (const number of [...numbers].sort((a, b) => a - b)) {
    if (numbers.has(number - 1)) runs.at(-1)[1] = number;
    else runs.push([number]);
  }
  return runs.map((run) => run.join("-"));
}

function publishCommands(numbers) {
  const lines = [];
  for (const range of ranges(numbers)) {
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
$("tick-all").parentElement.hidden = !drafts.size;
addEventListener("resize", showTicks);
for (const name of ["storage", "visibilitychange"]) addEventListener(name, takeOverTicksOfOtherTabs);
addEventListener("pagehide", rememberPlace);
restorePlace();
