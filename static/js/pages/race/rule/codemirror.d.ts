// What `ruleEngine.editor` exports. The types come from the same versions, in tests/package.json.

export type LineMarking = import("@codemirror/state").StateEffectType<number | null>;

export type CodeMirror = {
  state: typeof import("@codemirror/state");
  view: typeof import("@codemirror/view");
  language: typeof import("@codemirror/language");
  commands: typeof import("@codemirror/commands");
  autocomplete: typeof import("@codemirror/autocomplete");
  python: typeof import("@codemirror/lang-python");
  highlight: typeof import("@lezer/highlight");
};
