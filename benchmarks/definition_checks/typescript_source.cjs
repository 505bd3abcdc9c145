// A TypeScript file's functions, according to the compiler's own parser.
const ts = require("typescript");

/** The dotted name of a function, or undefined if it has none or is local to another. */
function symbolOf(node) {
  const named = declarationOf(node);
  if (!named) return undefined;
  const names = [ts.isConstructorDeclaration(named) ? "constructor" : named.name?.text];
  for (let outer = named.parent; !ts.isSourceFile(outer); outer = outer.parent) {
    if (ts.isFunctionLike(outer) || ts.isExpression(outer)) return undefined;
    if (ts.isClassLike(outer) || ts.isModuleDeclaration(outer)) names.unshift(outer.name?.text);
  }
  return names.every(Boolean) ? names.join(".") : undefined;
}

/** The node that gives a function with a body its name: itself, a variable or a class's field. */
function declarationOf(node) {
  if (!ts.isFunctionLike(node) || !node.body) return undefined;
  if (!ts.isExpression(node)) return node;
  const isNamed = ts.isVariableDeclaration(node.parent) || ts.isPropertyDeclaration(node.parent);
  return isNamed ? node.parent : undefined;
}

/** A node and all those inside it, outer ones first. */
function nodesOf(node, found = []) {
  found.push(node);
  ts.forEachChild(node, (child) => void nodesOf(child, found));
  return found;
}

function lineAt(source, position) {
  return source.getLineAndCharacterOfPosition(position).line + 1;
}

module.exports = { declarationOf, lineAt, nodesOf, symbolOf };
