import { drawControls, listenToControls } from "./controls.js";
import { byId, setText } from "./dom.js";
import { drawLegend, drawPanel } from "./panel.js";
import { followLive, readEmbedded, setNotice } from "./source.js";
import { reloadTheme } from "./theme.js";
import { Timeline } from "./timeline.js";
import { TreeView } from "./tree-view.js";
import { Viewer } from "./viewer.js";

/** How long the cursor must rest before long lists are built in full. */
const REST_MS = 150;

async function main() {
  let restTimer = 0;
  /** The step whose lists are built in full. @type {unknown} */
  let restedOn;
  const viewer = new Viewer(() => {
    if (viewer.isEmpty) return;
    const moment = viewer.run.momentAt(viewer.index);
    view.draw(moment);
    timeline.draw();
    drawControls(viewer, view);
    drawPanel(viewer, moment, restedOn !== viewer.step);

    clearTimeout(restTimer);
    if (restedOn === viewer.step) return;
    restTimer = setTimeout(() => {
      restedOn = viewer.step;
      viewer.changed();
    }, REST_MS);
  });
  const view = new TreeView(viewer);
  const timeline = new Timeline(viewer);

  listenToControls(viewer, view);
  drawLegend();
  new ResizeObserver(() => viewer.changed()).observe(view.canvas);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => {
    reloadTheme();
    drawLegend();
    viewer.changed();
  });

  const recording = byId("recording", HTMLScriptElement);
  if (recording.dataset.source === "live") {
    byId("follow", HTMLElement).hidden = byId("snapshot", HTMLElement).hidden = false;
    setText("summary", "Waiting for the first tick");
    await followLive(viewer);
  }
  setNotice("Loading…");
  await readEmbedded(recording.text, viewer);
  const isCutOff = recording.dataset.source === "cut-off";
  setNotice(isCutOff ? "The recording was cut off: shown up to its last whole tick" : "");
  if (viewer.isEmpty) setText("summary", "The recording has no ticks");
  document.body.dataset.loaded = "";
}

main().catch((error) => setNotice(`Cannot show the recording: ${error}`));
