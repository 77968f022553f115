import { h } from 'preact';
import { t } from '../../core/i18n.js';
import { go } from '../../core/router.js';
import { openDialog } from '../../ui/dialog.js';
import { box, button, empty, notice } from '../../ui/parts.js';
import { authorOf, configUrl } from './config.js';
import { askToResolve } from './conflict.js';
import { isOvertaken, useDraft } from './drafts.js';
import { describeAudience } from './gray.js';
import { Publish } from './publish.js';
import { Workbench } from './workbench.js';

/** @param {import('./config.js').TabProps} props */
export function Content({ configKey, config, variants, writable }) {
  const [draft, setDraft] = useDraft(configKey);
  const shown = draft ?? (config && { ...config, base: config });
  if (!shown) {
    const history = button(t('history'), () => go(configUrl(configKey, 'history')));
    return box('card', empty('configs', t('configs.absent'), t('configs.absentHint'), history));
  }
  const overtaken = isOvertaken(shown, config);
  const resolve = () => askToResolve(shown, config, setDraft);
  const encrypted = Boolean(config?.encryptedDataKey);
  /** @type {Parameters<typeof Workbench>[0]['editing']} */
  const editing = {
    changed: Boolean(draft),
    change: (parts) => setDraft({ ...shown, ...parts }),
    discard: () => setDraft(null),
    publish: overtaken ? resolve : () => openDialog(h(Publish, { configKey, draft: shown, variants, setDraft })),
  };
  return [
    overtaken &&
      notice(
        'warn',
        config ? t('conflict.changed', { author: authorOf(config) }) : t('conflict.deleted'),
        t('conflict.hint'),
        button(t('conflict.resolve'), resolve),
      ),
    draft?.variant && notice('accent', t('gray.editing', { audience: describeAudience(draft.variant.audience) })),
    encrypted && notice('plain', t('configs.encrypted'), t('configs.encryptedHint')),
    h(Workbench, { dataId: configKey.dataId, version: shown, editing: writable && !encrypted ? editing : undefined }),
  ];
}
