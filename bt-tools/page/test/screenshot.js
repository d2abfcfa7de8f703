// Takes the manual's picture of the page: `npm run screenshot`.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import {
  buildExample,
  find,
  goToTick,
  launch,
  openReplay,
  press,
  run,
  scratch,
} from "./support.js";

run(buildExample("record"), [scratch]);
const browser = await launch({ deviceScaleFactor: 1.5 });
const page = await openReplay(browser, readFileSync(join(scratch, "courier.html")));
await goToTick(page, 300);
await find(page, "timeout");
await press(page, "f");
await page.locator("#toast:empty").waitFor({ state: "attached" });
await page.screenshot({
  path: fileURLToPath(new URL("../../../docs/images/replay.png", import.meta.url)),
});
await browser.close();
