// The least that opens one page with Playwright and reads its text.
import { chromium } from 'playwright';

const { seed, ready, browserPath } = JSON.parse(process.argv[2]);
const browser = await chromium.launch({ executablePath: browserPath });
const page = await browser.newPage();
await page.goto(seed);
await page.waitForSelector(ready);
console.log(await page.innerText('body'));
await browser.close();
