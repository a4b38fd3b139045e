const PAGE_SIZE = 100;
const LONGEST_COMMAND = 7000; // Windows cuts a line at 8,191 characters
const FILTERS = ["search", "state", "notes"];
const GUESTBOOK = 0;

const $ = (id) => document.getElementById(id);
const { posts, titles } = JSON.parse($("data").textContent);
const keptTicks = $("command").dataset.start ? ticksInBrowser() : ticksInApp(); // for every tab and every run
// The app's report offers no ticks when it is opened without the app.
let ticked = await keptTicks.read().catch(() => null);
const publishable = new Set(posts.filter((post) => ticked && post.tickKey));
let matching = [];
let shown = null; // the post whose preview is open
let lastTickedBox = $("tick-all");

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
      words.every((word) => (/^#\d+$/.test(word) ? word === `#${post.number}` : post.text.includes(word))) &&
      (!state || post.states.some(([name]) => name === state)) &&
      hasNotes(post, notes),
  );
  const hasGuestbook = matching.some((post) => post.number === GUESTBOOK);
  const { text, withGuestbook } = $("found").dataset;
  $("found").textContent = (hasGuestbook ? withGuestbook : text).replace("{count}", matching.length - hasGuestbook);
  if ($("skip")) $("tick-all").parentElement.after($("skip"));
  $("posts").replaceChildren();
  showRows(PAGE_SIZE);
}

function showRows(count) {
  $("posts").append(...matching.slice($("posts").childElementCount, count).map(row));
  $("more").hidden = $("posts").childElementCount >= matching.length;
  showTicks();
}

function showMore() {
  const count = $("posts").childElementCount;
  showRows(count + PAGE_SIZE);
  $("posts").children[count].querySelector(".title").focus();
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
  if (publishable.has(post)) {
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
  let items = new Map();
  items = { getItem: items.get.bind(items), setItem: items.set.bind(items), removeItem: items.delete.bind(items) };
  try {
    items = localStorage ?? items; // a browser that is set to keep no site data throws at the mere mention
  } catch {}
  return {
    read: async () => new Set(posts.filter((post) => post.tickKey && items.getItem(post.tickKey) === "").map((post) => post.number)),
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

const matchingPublishable = () => matching.filter((post) => publishable.has(post));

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
  const chosen = new Set([...publishable].map((post) => post.number).filter((number) => ticked.has(number)));
  for (const box of $("posts").querySelectorAll("input")) box.checked = chosen.has(Number(box.value));
  $("tick-shown").checked = chosen.has(shown?.number);
  if ($("skip")) $("skip").hidden = !chosen.size;
  const offered = matchingPublishable();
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
  tick(isAll ? matchingPublishable() : posts.filter((post) => post.number === Number(target.value)), target.checked);
  lastTickedBox = target;
  if ($("skip")) (isAll ? target.parentElement : target).after($("skip")); // one Tab leads past the rest of the list
  target.scrollIntoView({ block: "nearest" });
}

function untickAll() {
  tick([...publishable], false);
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

// Previews open over the list, so that Next follows its filter and the tick is at hand.
// The address names the post, which lets the browser's Back close it.

function followAddress() {
  const [, place, number] = location.hash.match(/^#(preview|post)-(\d+)$/) ?? [];
  const post = posts.find((each) => each.number === Number(number));
  const last = post ?? shown;
  shown = place === "preview" && post?.preview ? post : null;
  if (shown) return showPreview();
  $("viewer").close();
  if (!matching.includes(last)) return;
  showRows(matching.indexOf(last) + 1);
  $(`post-${last.number}`).querySelector(".title").focus();
}

function showPreview() {
  const [all, frame] = [previewed(), $("viewer").querySelector("iframe")];
  // A new frame, since a new address in the old one would be a step in the browser's history.
  frame.replaceWith(element("iframe", { title: frame.title, src: `${shown.preview}#framed` }));
  $("position").textContent = `${all.indexOf(shown) + 1} / ${all.length}`;
  $("previous").ariaDisabled = shown === all[0];
  $("next").ariaDisabled = shown === all.at(-1);
  $("tick-shown").parentElement.hidden = !publishable.has(shown);
  showTicks();
  if (!$("viewer").open) $("viewer").showModal();
}

const previewed = () => (matching.includes(shown) ? matching : posts).filter((post) => post.preview);

function turnPage(step) {
  const post = previewed()[previewed().indexOf(shown) + step];
  if (post) location.replace(`#preview-${post.number}`);
}

function closePreview(event) {
  event.preventDefault();
  location.replace(`#post-${shown.number}`);
}

function openPreview(event) {
  const number = event.target.closest("a")?.getAttribute("href")?.match(/^preview\/(\d+)/)?.[1];
  if (!number || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  location.hash = `preview-${number}`;
}

document.querySelector(".filters").addEventListener("input", applyFilters);
for (const button of document.querySelectorAll("[data-filter]")) button.addEventListener("click", () => showOnly(button));
for (const id of ["posts", "tick-all"]) $(id).addEventListener("change", onTick);
$("untick").addEventListener("click", untickAll);
$("more").addEventListener("click", showMore);
$("copy").addEventListener("click", copyCommand);
$("tick-all").parentElement.hidden = !publishable.size;
addEventListener("resize", showTicks);
for (const name of ["storage", "visibilitychange"]) addEventListener(name, takeOverTicksOfOtherTabs);
$("skip")?.addEventListener("click", () => $("copy").focus());
$("tick-shown").addEventListener("change", ({ target }) => tick([shown], target.checked));
$("previous").addEventListener("click", () => turnPage(-1));
$("next").addEventListener("click", () => turnPage(1));
$("close").addEventListener("click", closePreview);
$("viewer").addEventListener("cancel", closePreview);
addEventListener("click", openPreview);
addEventListener("hashchange", followAddress);
applyFilters();
followAddress();
