// The style sheet and script of every page. A page can be read without the script.
#pragma once

namespace moot::reports {

inline constexpr const char* page_style = R"css(
* { box-sizing: border-box }
body { margin: 0; background: #f6f7f9; color: #1f2937; font: 15px/1.5 system-ui, Helvetica, Arial, sans-serif }
main { max-width: 1240px; margin: auto; padding: 28px clamp(10px, 3vw, 32px) 60px; overflow-wrap: anywhere }
header { border-left: 5px solid #0072b2; padding-left: clamp(12px, 2vw, 20px); max-width: 960px }
header p { margin: 8px 0 0; color: #4b5563 }
header .kind { margin: 0; color: #0072b2; font-weight: 600 }
h1 { margin: 6px 0 0; font-size: clamp(19px, 2.3vw, 27px); line-height: 1.28; font-weight: 650 }
h2 { margin: 36px 0 8px; font-size: 20px }
h3 { margin: 22px 0 6px; font-size: 15px }
.note { margin: 6px 0 10px; max-width: 860px; color: #4b5563; font-size: 14px }
.charts { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(340px, 100%), 1fr)); gap: 14px; margin: 14px 0 }
@media (min-width: 800px) { .charts:has(> :nth-child(4):last-child) { grid-template-columns: 1fr 1fr } }
figure, .table, pre { background: #fff; border: 1px solid #e2e5ea; border-radius: 8px }
figure { margin: 0; padding: 10px; max-width: 600px; break-inside: avoid }
figure svg { display: block; width: 100%; max-width: 500px; height: auto; margin: auto }
figure p { margin: 6px 2px 0; color: #4b5563; font-size: 13px }
figcaption { display: flex; gap: 8px; justify-content: space-between; align-items: start; margin: 0 2px 6px; font-size: 14px }
button { flex: none; padding: 2px 8px; border: 1px solid #d1d5db; border-radius: 5px; background: none; color: #4b5563; font: inherit; font-size: 12px; cursor: pointer }
button:hover { border-color: #0072b2; color: #0072b2 }
svg circle { pointer-events: all }
svg text:not(:has(title)) { pointer-events: none }
.table { overflow-x: auto; margin: 8px 0 }
table { width: 100%; border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums }
th, td { padding: 6px 12px; text-align: right }
th { color: #4b5563; font-size: 13px; vertical-align: bottom; overflow-wrap: normal }
td { border-top: 1px solid #eef0f3; white-space: nowrap }
.name { min-width: 130px; text-align: left; white-space: normal }
tbody tr:hover { background: #f0f7fb }
details { border-top: 1px solid #dde1e6 }
details details { margin-left: clamp(0px, 1vw, 14px) }
summary { padding: 9px 0; font-weight: 600; cursor: pointer }
pre { margin: 0 0 12px; padding: 10px; font-size: 13px; white-space: pre-wrap }
#tip { position: fixed; max-width: min(320px, 90vw); padding: 5px 9px; border-radius: 5px; background: #111827; color: #fff; font-size: 13px; overflow-wrap: anywhere; pointer-events: none }
@media (max-width: 640px) {
  th { overflow-wrap: anywhere }
  .name { min-width: 90px }
  /* A row becomes a card, so that no column is out of sight. */
  .cards thead { display: none }
  .cards tr { display: grid; grid-template-columns: repeat(3, minmax(0, 1fr)); padding: 6px 0 }
  .cards tr + tr { border-top: 1px solid #e2e5ea }
  .cards td { display: flex; flex-direction: column; justify-content: space-between; padding: 2px 10px; border: 0; text-align: left; white-space: normal }
  .cards td:empty { display: none }
  .cards td.name { display: block; grid-column: 1 / -1; font-weight: 600 }
  .cards .name + .name::before { content: "against "; font-weight: 400 }
  .cards td:not(.name)::before { content: attr(data-column); color: #6b7280; font-size: 11px }
}
@media print { body { background: none } button { display: none } }
)css";

inline constexpr const char* page_script = R"js(
for (const table of document.querySelectorAll("table")) {
  const header = table.rows[0].cells;
  if (header.length <= 3) continue;
  table.classList.add("cards");
  for (const cell of table.querySelectorAll("td")) cell.dataset.column = header[cell.cellIndex].textContent;
}

for (const button of document.querySelectorAll("figure button")) {
  button.addEventListener("click", () => {
    const svg = button.closest("figure").querySelector("svg");
    const text = new XMLSerializer().serializeToString(svg);
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([text], {type: "image/svg+xml"}));
    link.download = svg.getAttribute("aria-label").toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "-") + ".svg";
    link.click();
  });
}

// The browser's own tooltips are slow to appear, and absent on a touch screen.
const tip = document.getElementById("tip");
function showTip(event) {
  const title = event.target.closest?.("svg") && event.target.querySelector(":scope > title");
  tip.hidden = !title;
  if (!title) return;
  tip.textContent = title.textContent;
  tip.style.left = "0";
  tip.style.left = Math.max(4, Math.min(event.clientX + 12, innerWidth - tip.offsetWidth - 20)) + "px";
  tip.style.top = Math.max(4, event.clientY - tip.offsetHeight - 10) + "px";
}
addEventListener("pointermove", showTip);
addEventListener("pointerdown", showTip);
addEventListener("scroll", () => { tip.hidden = true; });
)js";

}  // namespace moot::reports
