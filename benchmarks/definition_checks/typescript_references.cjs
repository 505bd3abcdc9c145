// Reads [path, symbol] pairs, and prints for each the [path, line] pairs that "Find all references"
// gives. It runs in the top folder of a project that has a tsconfig.json.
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
  const groups = service.findReferences(source.fileName, name.getStart()) ?? [];
  return groups
    .flatMap((group) => group.references)
    .map(({ fileName, textSpan }) => [
      relative(".", fileName).replaceAll(sep, "/"),
      lineAt(program.getSourceFile(fileName), textSpan.start),
    ]);
}

process.stdout.write(JSON.stringify(JSON.parse(fs.readFileSync(0, "utf8")).map(referencesTo)));
