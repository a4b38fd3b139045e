// Every form works without this file. It adds live progress and a few conveniences.
const POLL_MILLISECONDS = 500;

const $ = (id) => document.getElementById(id);
const all = (selector) => [...document.querySelectorAll(selector)];

async function followJob(job) {
  const title = document.title;
  let lastSpoken;
  let isLeaving = false;
  addEventListener("submit", () => (isLeaving = true));
  for (let pause = 100; ; pause = POLL_MILLISECONDS) {
    await new Promise((resume) => setTimeout(resume, pause));
    const status = await fetch(job.dataset.status).then((reply) => reply.json()).catch(() => null);
    if (isLeaving) return;
    $("gone").hidden = status !== null;
    if (!status) continue;
    if (status.scene !== job.dataset.scene) return location.reload();
    if (!$("bar")) continue;

    const percent = status.total ? Math.floor((100 * status.done) / status.total) : null;
    $("stage").textContent = status.label;
    $("details").textContent = status.details ?? "";
    if ($("latest").textContent !== status.latest) $("latest").textContent = status.latest;
    $("latest").hidden = !status.latest;
    if (percent === null) $("bar").removeAttribute("value");
    else Object.assign($("bar"), { max: status.total, value: status.done });
    document.title = percent === null ? title : `${percent}% · ${title}`;

    const milestone = `${status.label} ${Math.floor(percent / 10)}`; // a screen reader hears each tenth
    if (milestone !== lastSpoken) $("spoken").textContent = `${status.label} ${status.details ?? ""}`;
    lastSpoken = milestone;
  }
}

function warnOfUnsavedChoices(form) {
  const typed = () => String(new URLSearchParams(new FormData(form)));
  const button = form.querySelector("[data-when-changed]");
  const label = button.textContent;
  let saved = typed();
  form.addEventListener("input", () => (button.textContent = typed() === saved ? label : button.dataset.whenChanged));
  form.addEventListener("submit", () => (saved = typed()));
  addEventListener("beforeunload", (event) => typed() !== saved && event.preventDefault());
}

function filterPosts() {
  const fold = (text) => text.normalize("NFC").toLowerCase();
  const words = fold($("filter").value).split(/\s+/);
  for (const row of $("posts").children) {
    const text = fold(row.textContent);
    row.hidden = !words.every((word) => (/^#\d+$/.test(word) ? word === `#${row.querySelector("input").value}` : text.includes(word)));
  }
}

function keepTicks({ target }) {
  if (target.type !== "checkbox") return;
  const boxes = target === $("tick-all") ? all("#posts > :not([hidden]) input") : [target];
  for (const box of boxes) box.checked = target.checked;
  const body = new URLSearchParams([["on", target.checked], ...boxes.map((box) => ["post", box.value])]);
  fetch($("drafts").dataset.ticks, { method: "POST", body, keepalive: true });
}

async function copy(button) {
  const source = $(button.dataset.copies);
  source.select(); // for Ctrl-C, should the browser refuse
  await navigator.clipboard.writeText(source.value);
  button.textContent = button.dataset.done;
}

for (const part of all("[data-needs-script]")) part.hidden = false;
for (const button of all("[data-copies]")) button.addEventListener("click", () => copy(button));
$("filter")?.addEventListener("input", filterPosts);
$("filter")?.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
$("drafts")?.addEventListener("change", keepTicks);
if ($("choices")) warnOfUnsavedChoices($("choices"));
if ($("job")) followJob($("job"));
