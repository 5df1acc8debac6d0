// Lists what the pages use and the oldest supported browsers lack, by MDN's compatibility data.
// Arguments are files to check in place of the pages'.

import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parse, walk } from "css-tree";
import * as is from "typescript/ast/is";
import { API } from "typescript/sync";

const data = createRequire(import.meta.url)("@mdn/browser-compat-data");
const ROOT = fileURLToPath(new URL("..", import.meta.url));

// static/css/shell.css turns older ones away.
const OLDEST = { safari: 16.4, safari_ios: 16.4, chrome: 117, firefox: 121 };

// Features that the pages work without, and why. A name also covers what lies under it.
const HARMLESS = {
  "api.Element.contextmenu_event": "a phone has no right button",
  "api.EncodedVideoChunk": "without it, a GIF is offered",
  "api.PointerEvent.getCoalescedEvents": "called only where it exists",
  "api.VideoEncoder": "without it, a GIF is offered",
  "api.VideoFrame": "without it, a GIF is offered",
  "css.properties.cursor": "a phone has no cursor",
  "css.properties.field-sizing": "a menu is then as wide as its longest option",
  "css.properties.font-family.ui-monospace": "another font follows it",
  "css.properties.resize": "a phone has no handle to take away",
  "css.properties.text-wrap": "lines are then less even",
  "css.properties.user-select": "written with its prefix too",
  "css.selectors.-moz-range-thumb": "written for each engine",
  "css.selectors.-webkit-slider-thumb": "written for each engine",
  "css.selectors.user-invalid": "a wrong value then has its message, but no red border",
  "html.elements.button.popovertarget": "popovers.js does its work",
  "html.global_attributes.autocapitalize": "only phones capitalise",
  "html.global_attributes.popover": "popovers.js does its work",
};

/** The supported browsers in which a feature is missing, or needs a prefix or a flag. */
function lacking(feature) {
  const works = (entry, oldest) =>
    Number.parseFloat(String(entry.version_added).replace("≤", "")) <= oldest &&
    !(entry.prefix || entry.alternative_name || entry.flags) &&
    !(Number.parseFloat(entry.version_removed) <= oldest);
  const support = feature?.__compat?.support;
  return Object.entries(support ? OLDEST : {})
    .filter(([browser, oldest]) => ![support[browser]].flat().some((entry) => works(entry, oldest)))
    .map(([browser, oldest]) => `${browser} ${oldest}`);
}

function featureAt(path) {
  return path.split(".").reduce((part, key) => (part && Object.hasOwn(part, key) ? part[key] : undefined), data);
}

/** Each `usesIn…` gives [line, path in the data] for everything that a file may be using. */
function usesInCss(file) {
  const uses = [];
  const sheet = parse(readFileSync(file, "utf8"), { positions: true, parseCustomProperty: true });
  walk(sheet, function (node) {
    const use = (...paths) => uses.push(...paths.map((path) => [node.loc.start.line, `css.${path}`]));
    const property = `properties.${this.declaration?.property}`;
    if (node.type === "Declaration") use(`properties.${node.property}`);
    if (node.type === "Identifier") use(`${property}.${node.name}`);
    if (node.type === "Dimension") use(`types.length.${node.unit}`);
    if (node.type === "Function")
      use(...[property, "types", "types.color", "types.gradient", "types.image"].map((at) => `${at}.${node.name}`));
    if (node.type === "Function" && node.children.first?.name === "from") use("types.color.rgb.relative_syntax");
    if (node.type.startsWith("Pseudo")) use(`selectors.${node.name}`);
    if (node.type === "Atrule") use(`at-rules.${node.name}`);
    if (node.type === "Feature") use(`at-rules.${node.kind}.${node.name}`);
    // The parser leaves a nested rule raw unless it begins with "&".
    if (node.type === "Block" && this.rule && node.children.some(({ type }) => type !== "Declaration"))
      use("selectors.nesting");
  });
  return uses;
}

function usesInHtml(file) {
  const text = readFileSync(file, "utf8");
  return [...text.matchAll(/<([a-z]\w*)([^>]*)/g)].flatMap(({ 1: tag, 2: rest, index }) => {
    const attributes = rest.replace(/"[^"]*"/g, "").match(/[a-z-]+/g) ?? [];
    const paths = attributes.flatMap((name) => [`elements.${tag}.${name}`, `global_attributes.${name}`]);
    return [`elements.${tag}`, ...paths].map((path) => [lineAt(text, index), `html.${path}`]);
  });
}

const ELEMENTS = Object.keys(data.api).filter((name) => name.endsWith("Element") && !lacking(data.api[name]).length);

/** The type checker says whose member a name is: `map` is old for an array, and new for an iterator. */
function usesInScript(file, program) {
  const [source, { checker }, uses] = [program.getSourceFile(file), program.getProject(), []];
  const visit = (node) => {
    if (is.isIdentifier(node) && !is.isTypeReferenceNode(node.parent)) {
      for (const path of pathsOf(node, checker)) uses.push([lineAt(source.text, node.end), path]);
    }
    node.forEachChild(visit);
  };
  visit(source);
  return uses;
}

function pathsOf(identifier, checker) {
  const { parent, text: name } = identifier;
  const isKey = parent.name === identifier && is.isObjectLiteralExpression(parent.parent ?? parent);
  if (isKey) {
    // These two set an element's properties from an object's keys.
    const call = parent.parent.parent;
    const sets = is.isCallExpression(call) && /^(make|Object\.assign)$/.test(call.expression.getText());
    return sets ? onElements(name) : [];
  }
  const symbol =
    is.isBindingElement(parent) && is.isObjectBindingPattern(parent.parent)
      ? checker.getPropertyOfType(checker.getTypeAtLocation(parent.parent), name)
      : checker.getSymbolAtLocation(identifier);
  if (!symbol?.declarations.some(({ path }) => /lib\.[\w.]+\.d\.ts$/.test(path))) return [];
  const declared = symbol.getParent()?.name;
  if (!declared) return [`api.${name}`, `api.Window.${name}`, `javascript.builtins.${name}`];
  const owner = declared.replace(/^Readonly|Constructor$|(?<=Iterator)Object(Constructor)?$/, "");
  const paths = [`api.${owner}.${name}`, `api.${owner}.${name}_static`, `javascript.builtins.${owner}.${name}`];
  return [...paths, ...(paths.some(featureAt) ? [] : onElements(name))];
}

/** The data has no mixins, such as ARIAMixin: their members stand under the elements that have them. */
function onElements(name) {
  const key = name.replace(/^on(.+)/, "$1_event");
  const paths = ELEMENTS.map((element) => `api.${element}.${key}`).filter(featureAt);
  return paths.every((path) => lacking(featureAt(path)).length) ? paths.slice(0, 1) : [];
}

function lineAt(text, index) {
  return text.slice(0, index).split("\n").length;
}

function pagesFiles() {
  return ["static", "templates"].flatMap((folder) =>
    readdirSync(resolve(ROOT, folder), { recursive: true }).map((name) => resolve(ROOT, folder, name)),
  );
}

const files = process.argv.length > 2 ? process.argv.slice(2).map((name) => resolve(name)) : pagesFiles();
const compiler = new API({ cwd: ROOT });
const program = compiler.createProgram(
  files.filter((file) => file.endsWith(".js")),
  { allowJs: true, checkJs: true, strict: true, lib: ["lib.esnext.d.ts", "lib.dom.d.ts"], types: [] },
);
const readers = { css: usesInCss, html: usesInHtml, js: usesInScript };
for (const file of files) {
  for (const [line, path] of readers[file.split(".").at(-1)]?.(file, program) ?? []) {
    const browsers = lacking(featureAt(path));
    if (!browsers.length || Object.keys(HARMLESS).some((name) => `${path}.`.startsWith(`${name}.`))) continue;
    console.log(`${relative(ROOT, file)}:${line}: ${path} is not in ${browsers.join(", ")}`);
    process.exitCode = 1;
  }
}
compiler.close();
