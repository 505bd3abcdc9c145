// Reads [path, symbol] pairs, and prints for each the [path, line] pairs that "Find all references"
// gives for it, and for the variables that hold it. It runs in the top folder of a project.
const fs = require("node:fs");
const { relative, sep } = require("node:path");
const ts = require("typescript");
const { declarationOf, lineAt, nodesOf, symbolOf } = require("./typescript_source.cjs");

const { config } = ts.readConfigFile("tsconfig.json", ts.sys.readFile);
const { options, fileNames } = ts.parseJsonConfigFileContent(config, ts.sys, process.cwd());
const service = ts.createLanguageService({
  ...ts.sys,
  useCaseSensitiveFileNames: () => ts.sys.useCaseSensitiveFileNames,
  getCompilationSettings: () => options,
  getDefaultLibFileName: ts.getDefaultLibFilePath,
  getScriptFileNames: () => fileNames,
  getScriptSnapshot: (file) => ts.ScriptSnapshot.fromString(ts.sys.readFile(file) ?? ""),
  getScriptVersion: () => "1",
});
const program = service.getProgram();
program.getTypeChecker(); // gives each node its parent

function referencesTo([path, symbol]) {
  const source = program.getSourceFile(path);
  const declaration = declarationOf(nodesOf(source).find((node) => symbolOf(node) === symbol));
  const isKeyword = (child) => child.kind === ts.SyntaxKind.ConstructorKeyword;
  const name = declaration.name ?? declaration.getChildren().find(isKeyword);
  const direct = find(name);
  const aliases = new Set(direct.flatMap(variableHolding));
  const aliased = [];
  for (const alias of aliases) {
    const found = find(alias);
    aliased.push(...found);
    for (const next of found.flatMap(variableHolding)) aliases.add(next);
  }
  return { direct: direct.map(placeOf), aliased: aliased.map(placeOf) };
}

/** The tokens that refer to the same thing as this one. */
function find(token) {
  const groups = service.findReferences(token.getSourceFile().fileName, token.getStart()) ?? [];
  return groups
    .flatMap((group) => group.references)
    .map((it) => ts.getTokenAtPosition(program.getSourceFile(it.fileName), it.textSpan.start));
}

/** The `a` of `const a = B.c`, given its `c`. The compiler does not follow such an alias itself. */
function variableHolding(token) {
  const isMember = ts.isPropertyAccessExpression(token.parent) && token.parent.name === token;
  const value = isMember ? token.parent : token;
  const holder = value.parent;
  const isVariable = ts.isVariableDeclaration(holder) || ts.isPropertyDeclaration(holder);
  if (!isVariable || holder.initializer !== value) return [];
  return ts.isIdentifier(holder.name) ? [holder.name] : [];
}

function placeOf(token) {
  const source = token.getSourceFile();
  return [relative(".", source.fileName).replaceAll(sep, "/"), lineAt(source, token.getStart())];
}

process.stdout.write(JSON.stringify(JSON.parse(fs.readFileSync(0, "utf8")).map(referencesTo)));
