// CodeMirror, set up for a short Python file. The style sheet gives its colours.

/** @typedef {{onChange: (text: string) => void, onRun: () => void, onLeave: () => void}} Handlers */
/** @typedef {Awaited<ReturnType<typeof loadEditor>>} CodeEditor */

/**
 * @param {string} address of CodeMirror's module
 * @param {HTMLElement} parent
 * @param {Handlers} handlers
 */
export async function loadEditor(address, parent, { onChange, onRun, onLeave }) {
  /** @type {import("./codemirror.js").CodeMirror} */
  const { state, view, language, commands, autocomplete, python, highlight } = await import(address);
  const cm = { ...state, ...view, ...language, ...commands, ...autocomplete, ...python, ...highlight };
  const { EditorState, EditorView, tags } = cm;
  const failing = cm.Decoration.line({ class: "failing" });
  /** Where the marked line begins. @type {import("./codemirror.js").LineMarking} */
  const marking = cm.StateEffect.define();
  // Any change to the text takes the mark away.
  const marks = cm.StateField.define({
    create: () => cm.Decoration.none,
    update(now, { docChanged, effects }) {
      const start = effects.find((effect) => effect.is(marking))?.value;
      if (typeof start === "number") return cm.Decoration.set(failing.range(start));
      return docChanged || start === null ? cm.Decoration.none : now;
    },
    provide: (field) => EditorView.decorations.from(field),
  });
  const colours = cm.HighlightStyle.define([
    { tag: [tags.keyword, tags.bool, tags.null], class: "keyword" },
    { tag: tags.function(tags.definition(tags.variableName)), class: "defined" },
    { tag: tags.function(tags.variableName), class: "called" },
    { tag: tags.number, class: "figure" },
    { tag: tags.string, class: "quoted" },
    { tag: tags.comment, class: "remark" },
  ]);
  /** @param {() => void} action */
  const handled = (action) => () => {
    action();
    return true;
  };
  const extensions = [
    cm.python(),
    cm.syntaxHighlighting(colours),
    cm.lineNumbers(),
    // Code that is copied from a slide or a web page often has spaces that Python refuses.
    cm.highlightSpecialChars({ addSpecialChars: /[\u00a0\u2000-\u200a\u202f\u3000]/ }),
    cm.history(),
    cm.indentUnit.of("    "),
    cm.indentOnInput(),
    cm.bracketMatching(),
    cm.closeBrackets(),
    marks,
    cm.keymap.of([
      { key: "Mod-Enter", run: handled(onRun) },
      { key: "Ctrl-Enter", run: handled(onRun) },
      { key: "Escape", run: handled(onLeave) },
      ...cm.closeBracketsKeymap,
      ...cm.defaultKeymap,
      ...cm.historyKeymap,
    ]),
    EditorView.lineWrapping,
    EditorView.contentAttributes.of({ "aria-label": "Python code", "aria-describedby": "rule-keys", tabindex: "0" }),
    // A dropped file goes to shared/files.js, as everywhere else on the page.
    EditorView.domEventHandlers({ drop: ({ dataTransfer }) => Boolean(dataTransfer?.files.length) }),
    EditorView.updateListener.of(({ docChanged, state }) => {
      if (!docChanged || state.doc.toString() === shown.text) return;
      Object.assign(shown, { text: state.doc.toString(), line: null });
      onChange(shown.text);
    }),
  ];
  const editor = new EditorView({ parent });
  const shown = { key: "", text: "", line: /** @type {number | null} */ (null) };

  return {
    focus: () => editor.focus(),
    /**
     * @param {string} slot each has a history of its own
     * @param {string} text
     * @param {boolean} readOnly
     * @param {number | null} line to mark
     */
    show(slot, text, readOnly, line) {
      const [key, before] = [`${slot} ${readOnly}`, { ...shown }];
      // CodeMirror turns every line ending into one character, and that must not count as typing.
      Object.assign(shown, { key, text: text.replace(/\r\n?/g, "\n"), line });
      if (key !== before.key) {
        const mode = readOnly ? EditorState.readOnly.of(true) : cm.keymap.of([cm.indentWithTab]);
        editor.setState(EditorState.create({ doc: text, extensions: [extensions, mode] }));
      } else if (shown.text !== before.text) {
        const changes = { from: 0, to: editor.state.doc.length, insert: text };
        editor.dispatch({ changes, annotations: cm.isolateHistory.of("full") });
      } else if (line === before.line) return;
      const { doc } = editor.state;
      const start = line && line <= doc.lines ? doc.line(line).from : null;
      editor.dispatch({ effects: marking.of(start) });
      if (start !== null) editor.dispatch({ effects: EditorView.scrollIntoView(start) });
    },
  };
}
