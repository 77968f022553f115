import { h } from 'preact';
import { typeOfName } from '../../content/types.js';
import { t } from '../../core/i18n.js';
import { href, param } from '../../core/router.js';
import { openDialog } from '../../ui/dialog.js';
import { field, input } from '../../ui/form.js';
import { Whereabouts } from '../../ui/namespace.js';
import { Page } from '../../ui/page.js';
import { useDraft } from './drafts.js';
import { Publish } from './publish.js';
import { Workbench } from './workbench.js';

/** @import { ComponentChildren as Children } from 'preact' */

/** @type {import('./drafts.js').Draft} */
const BLANK = { base: null, content: '', type: 'text', desc: '', appName: '', configTags: '' };

export function NewConfigPage() {
  const namespaceId = param('ns');
  const [saved, setDraft] = useDraft({ namespaceId, groupName: '', dataId: '' });
  const draft = saved ?? BLANK;
  const name = draft.name ?? { groupName: 'DEFAULT_GROUP', dataId: '' };
  const configKey = { namespaceId, groupName: name.groupName.trim(), dataId: name.dataId.trim() };

  /** @type {(label: string, part: keyof typeof name, placeholder?: string) => Children} */
  const nameField = (label, part, placeholder) =>
    field(
      label,
      input(part, {
        value: name[part],
        placeholder,
        required: true,
        pattern: '\\s*[\\p{L}\\p{N}_\\-:.]+\\s*',
        title: t('configs.nameRule'),
        onInput: ({ currentTarget: { value } }) =>
          setDraft({
            ...draft,
            name: { ...name, [part]: value },
            type: (part === 'dataId' && typeOfName(value.trim())) || draft.type,
          }),
      }),
    );
  function publish() {
    const valid = Array.from(document.querySelectorAll('input')).every((each) => each.reportValidity());
    if (valid) openDialog(h(Publish, { configKey, draft, variants: [], setDraft }));
  }
  return h(
    Page,
    {
      title: t('configs.create'),
      subtitle: h(Whereabouts, { namespaceId }),
      parent: { label: t('configs'), url: href('/configs', { ns: namespaceId }) },
    },
    h(
      Workbench,
      {
        dataId: configKey.dataId,
        version: draft,
        editing: {
          changed: Boolean(saved),
          change: (parts) => setDraft({ ...draft, ...parts }),
          discard: () => setDraft(null),
          publish,
        },
      },
      nameField(t('dataId'), 'dataId', 'orders.yaml'),
      nameField(t('group'), 'groupName'),
    ),
  );
}
