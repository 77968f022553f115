import { h } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { failure } from './page.js';

/** @import { Ace } from 'ace-builds' */

/** @param {string} name */
const aceFile = (name) => import(`../../lib/ace/${name}.js`);

/** @param {HTMLElement} element */
async function createEditor(element) {
  await aceFile('ace');
  window.ace.config.set('useStrictCSP', true);
  await aceFile('ext-searchbox');
  const editor = window.ace.edit(element, {
    useWorker: false,
    tabSize: 2,
    showPrintMargin: false,
    showFoldWidgets: false,
    displayIndentGuides: false,
    // Escape leaves the editor, so that Tab can move on.
    enableKeyboardAccessibility: true,
  });
  editor.renderer.setPadding(8);
  // These would fetch parts of Ace that are not shipped.
  for (const command of ['showSettingsMenu', 'openCommandPallete', 'gotoline', 'goToNextError', 'goToPreviousError']) {
    editor.commands.removeCommand(command);
  }
  return editor;
}

/**
 * Ace, which is fetched when it is first shown. Without `onChange` it is read-only.
 * @param {object} props
 * @param {string} props.value
 * @param {string} props.syntax
 * @param {string} props.label
 * @param {number} [props.badLine]
 * @param {(value: string) => void} [props.onChange] called for the user's edits only
 */
export function Editor({ value, syntax, label, badLine, onChange }) {
  const element = useRef(/** @type {HTMLDivElement | null} */ (null));
  const [editor, setEditor] = useState(/** @type {Ace.Editor | null} */ (null));
  const [error, setError] = useState(/** @type {unknown} */ (null));
  const shown = useRef(/** @type {string | null} */ (null));
  const listener = useRef(onChange);
  listener.current = onChange;

  useEffect(() => {
    const created = createEditor(/** @type {HTMLElement} */ (element.current));
    created.then((ace) => {
      ace.on('change', () => {
        if (shown.current === null) return;
        shown.current = ace.getValue();
        listener.current?.(shown.current);
      });
      setEditor(ace);
    }, setError);
    return () => created.then((ace) => ace.destroy(), setError);
  }, []);

  useLayoutEffect(() => {
    if (!editor || shown.current === value) return;
    shown.current = null;
    // Otherwise a paste over everything would change the line endings.
    editor.session.setNewLineMode(value.includes('\r\n') ? 'windows' : 'unix');
    editor.session.setValue(value);
    shown.current = value;
  }, [editor, value]);

  useLayoutEffect(() => {
    editor?.setReadOnly(!onChange);
    editor?.container.querySelector('textarea')?.setAttribute('aria-label', label);
  }, [editor, !onChange, label]);

  useEffect(() => {
    let current = true;
    if (editor) aceFile(`mode-${syntax}`).then(() => current && editor.session.setMode(`ace/mode/${syntax}`), setError);
    return () => {
      current = false;
    };
  }, [editor, syntax]);

  useEffect(() => {
    if (!editor || !badLine) return;
    const { session } = editor;
    const row = Math.min(badLine, session.getLength()) - 1;
    const marker = session.addMarker(new window.ace.Range(row, 0, row, 1), 'bad-line', 'fullLine');
    return () => session.removeMarker(marker);
  }, [editor, badLine]);

  return h('div', { class: 'editor' }, error ? failure(error) : h('div', { ref: element }));
}
