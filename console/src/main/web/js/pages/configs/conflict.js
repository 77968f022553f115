import { h } from 'preact';
import { merge } from '../../content/changes.js';
import { t } from '../../core/i18n.js';
import { ask, closeDialog } from '../../ui/dialog.js';
import { Diff } from '../../ui/diff.js';
import { button, notice } from '../../ui/parts.js';
import { authorOf } from './config.js';

/** @import { ComponentChildren as Children } from 'preact' */
/** @import { Config } from '../../api/configs.js' */
/** @import { Draft } from './drafts.js' */

/**
 * For a draft whose config has been published or deleted by somebody else. Every way out leads back to the editor,
 * so nothing is published unseen.
 * @param {Draft} draft
 * @param {Config | null} latest
 * @param {(draft: Draft | null) => void} setDraft
 */
export function askToResolve(draft, latest, setDraft) {
  const before = draft.base?.content ?? '';
  const merged = latest && merge(before, draft.content, latest.content);
  /** @param {'type' | 'desc' | 'appName' | 'configTags'} part theirs, unless the draft changes it */
  const newest = (part) => (latest && draft[part] === draft.base?.[part] ? latest[part] : draft[part]);
  /** @param {string} content */
  const goOnWith = async (content) =>
    setDraft({
      ...draft,
      base: latest,
      content,
      type: newest('type'),
      desc: newest('desc'),
      appName: newest('appName'),
      configTags: newest('configTags'),
    });
  /** @type {(label: string, act: () => unknown) => Children} */
  const option = (label, act) =>
    button(label, () => {
      act();
      closeDialog();
    });
  const author = latest ? authorOf(latest) : t('somebody');
  ask(
    {
      title: latest ? t('conflict.changed', { author }) : t('conflict.deleted'),
      wide: true,
      action: t(merged === null ? 'conflict.keep' : 'conflict.merge'),
      run: () => goOnWith(merged ?? draft.content),
      done: t('conflict.next'),
      buttons: [
        option(t('conflict.discard'), () => setDraft(null)),
        merged !== null && option(t('conflict.keep'), () => goOnWith(draft.content)),
      ],
    },
    latest &&
      notice(merged === null ? 'warn' : 'accent', t(merged === null ? 'conflict.overlap' : 'conflict.mergeable')),
    latest && h(Diff, { before, after: latest.content, caption: t('conflict.theirs', { author }) }),
    h(Diff, { before, after: draft.content, caption: t('conflict.yours') }),
  );
}
