// A vitest setup file that defines the probes of typescript_probes.cjs. For each test file it
// writes into calls/ which site led to each function, and which functions each test ran.
import { randomUUID } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { afterAll, afterEach, beforeEach } from "vitest";

const sitesByFunction = [];
const tests = [];
let lastSite;
let running;

globalThis.__call = (site) => {
  lastSite = site;
  return [];
};

globalThis.__read = (site, name) => {
  lastSite = site;
  return name;
};

globalThis.__enter = (number) => {
  running?.add(number);
  if (lastSite !== undefined) (sitesByFunction[number] ??= new Set()).add(lastSite);
  lastSite = undefined;
};

beforeEach(() => {
  running = new Set();
});

afterEach(({ task }) => {
  const titles = [];
  for (let it = task; it; it = it.suite) titles.unshift(it.name);
  tests.push({ path: task.file.name, titles, line: task.location.line, functions: [...running] });
  running = undefined;
});

afterAll(() => {
  const sites = sitesByFunction.flatMap((its, number) => [...its].map((site) => [number, site]));
  mkdirSync("calls", { recursive: true });
  writeFileSync(`calls/${randomUUID()}.json`, JSON.stringify({ sites, tests }));
});
