// Rewrites the given files in place, so that vitest_tracer.mjs hears of each call and of each entry
// into a function. Every line keeps its number. Prints what the numbers in the probes stand for.
const fs = require("node:fs");
const ts = require("typescript");
const { lineAt, nodesOf, symbolOf } = require("./typescript_source.cjs");

const sources = JSON.parse(fs.readFileSync(0, "utf8")).map((path) =>
  ts.createSourceFile(path, fs.readFileSync(path, "utf8"), ts.ScriptTarget.Latest, true),
);
const getters = new Set(
  sources.flatMap((source) => nodesOf(source).filter(ts.isGetAccessor)).map((it) => it.name.text),
);
const functions = [];
const sites = [];
const calls = [];

function spanOf(node) {
  const source = node.getSourceFile();
  return [source.fileName, lineAt(source, node.getStart()), lineAt(source, node.end)];
}

/** Numbers a place that may run a function, with the line of each name that it spells. */
function addSite(node, expressions) {
  const source = node.getSourceFile();
  const names = expressions
    .map((it) => (ts.isPropertyAccessExpression(it) ? it.name : it))
    .filter(ts.isMemberName);
  const lines = Object.fromEntries(names.map((it) => [it.text, lineAt(source, it.getStart())]));
  const caller = ts.findAncestor(node, ts.isFunctionLike);
  return sites.push({ path: source.fileName, lines, caller: caller ? spanOf(caller) : null }) - 1;
}

/** The edits that one node needs, each as [start, end, new text]. */
function editsOf(node) {
  const symbol = symbolOf(node);
  if (symbol) {
    const probe = `__enter(${functions.push({ symbol, span: spanOf(node) }) - 1})`;
    const [start, end] = [node.body.getStart(), node.body.end];
    if (ts.isBlock(node.body)) return [[start + 1, start + 1, `${probe};`]];
    return [[start, start, `(${probe}, `], [end, end, ")"]];
  }
  if (ts.isCallExpression(node) && node.expression.kind !== ts.SyntaxKind.ImportKeyword) {
    // As an empty last argument, the probe runs after the others, just before the call.
    const callee = node.expression;
    const isIndirect = ["call", "apply"].includes(callee.name?.text) && callee.expression;
    const site = addSite(node, [...node.arguments, isIndirect ? callee.expression : callee]);
    const comma = node.arguments.length && !node.arguments.hasTrailingComma ? "," : "";
    return [[node.end - 1, node.end - 1, `${comma}...__call(${site})`]];
  }
  if (ts.isPropertyAccessExpression(node) && getters.has(node.name.text) && isValue(node)) {
    const dot = node.getChildAt(1);
    const key = `[__read(${addSite(node, [node])}, "${node.name.text}")]`;
    return [[dot.getStart(), node.end, (node.questionDotToken ? "?." : "") + key]];
  }
  return [];
}

function isValue(access) {
  return ts.isIdentifier(access.name) && !ts.findAncestor(access, ts.isTypeNode);
}

for (const source of sources) {
  const nodes = nodesOf(source);
  calls.push(...nodes.filter(ts.isCallExpression).map(spanOf));
  const lastFirst = nodes.flatMap(editsOf).sort((a, b) => b[0] - a[0] || b[1] - a[1]);
  let text = source.text;
  for (const [start, end, replacement] of lastFirst) {
    text = text.slice(0, start) + replacement + text.slice(end);
  }
  fs.writeFileSync(source.fileName, text);
}
process.stdout.write(JSON.stringify({ functions, sites, calls }));
