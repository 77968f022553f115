import { h } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { check, isChecked } from '../../content/syntax.js';
import { syntaxOf, TYPES } from '../../content/types.js';
import { t } from '../../core/i18n.js';
import { confirm } from '../../ui/dialog.js';
import { Editor } from '../../ui/editor.js';
import { field, input, select } from '../../ui/form.js';
import { box, button, status } from '../../ui/parts.js';

/** @import { ComponentChildren as Children } from 'preact' */
/** @import { Version } from '../../api/configs.js' */
/** @import { Problem } from '../../content/syntax.js' */

const CHECK_DELAY_MS = 250;

/** @param {Problem} problem */
export function describe({ line, message = '', code, key = '' }) {
  const what = code ? t(`syntax.${code}`, { key }) : message;
  return line ? t('syntax.atLine', { line, what }) : what;
}

/**
 * The editor with a config's attributes, its syntax check and its buttons. Without `editing` it only shows.
 * @param {object} props
 * @param {string} props.dataId
 * @param {Version} props.version
 * @param {{ changed: boolean, change: (parts: Partial<Version>) => void, discard: () => void, publish: () => void }} [props.editing]
 * @param {import('preact').ComponentChildren} [props.children] further fields
 */
export function Workbench({ dataId, version, editing, children }) {
  const { content, type } = version;
  const syntax = syntaxOf({ dataId, type });
  const [problem, setProblem] = useState(/** @type {Problem | null | undefined} */ (undefined));
  useEffect(() => {
    const timer = setTimeout(
      () => setProblem(isChecked(syntax) && content.trim() ? check(syntax, content) : undefined),
      CHECK_DELAY_MS,
    );
    return () => clearTimeout(timer);
  }, [syntax, content]);

  const publishable = Boolean(editing?.changed && content.trim());
  /** @param {KeyboardEvent} event */
  function onKeyDownCapture(event) {
    if (!(event.ctrlKey || event.metaKey) || event.key !== 's') return;
    event.preventDefault();
    if (publishable) editing?.publish();
  }
  /** @type {(label: string, part: 'desc' | 'appName' | 'configTags') => Children} */
  const attribute = (label, part) =>
    field(
      label,
      input(part, {
        value: version[part],
        disabled: !editing,
        onInput: (event) => editing?.change({ [part]: event.currentTarget.value }),
      }),
    );
  const discard = () =>
    confirm(
      { title: t('configs.discard'), action: t('configs.discard'), done: '', run: async () => editing?.discard() },
      t('configs.discardEffect'),
    );

  return h(
    'div',
    { class: 'card', onKeyDownCapture },
    box(
      'card-body attributes',
      children,
      field(
        t('type'),
        select(
          TYPES.map((name) => [name, name]),
          {
            value: type,
            disabled: !editing,
            onChange: (event) => editing?.change({ type: event.currentTarget.value }),
          },
        ),
      ),
      attribute(t('application'), 'appName'),
      attribute(t('configs.tags'), 'configTags'),
      attribute(t('description'), 'desc'),
    ),
    h(Editor, {
      value: content,
      syntax,
      label: t('content'),
      badLine: problem?.line,
      onChange: editing && ((/** @type {string} */ text) => editing.change({ content: text })),
    }),
    box(
      'editor-foot',
      h(
        'div',
        { class: 'grow', role: 'status' },
        problem
          ? status('bad', describe(problem))
          : problem === null &&
              status('good', t('syntax.valid', { syntax: syntax === 'properties' ? syntax : syntax.toUpperCase() })),
      ),
      editing && [
        editing.changed && button(t('configs.discard'), discard, { kind: 'quiet' }),
        button(t('configs.review'), editing.publish, { kind: 'primary', disabled: !publishable }),
      ],
    ),
  );
}
