import { h } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { CONFLICT, getConfig, listListeners, publishConfig, publishVariant } from '../../api/configs.js';
import { ApiError, reload } from '../../api/http.js';
import { check } from '../../content/syntax.js';
import { syntaxOf } from '../../content/types.js';
import { t } from '../../core/i18n.js';
import { useLoad } from '../../core/load.js';
import { go, replace } from '../../core/router.js';
import { Dialog } from '../../ui/dialog.js';
import { Diff } from '../../ui/diff.js';
import { choice, field, input } from '../../ui/form.js';
import { facts, notice, orDash, span } from '../../ui/parts.js';
import { toast } from '../../ui/toast.js';
import { authorOf, configUrl } from './config.js';
import { askToResolve } from './conflict.js';
import { dropDraft, isOvertaken } from './drafts.js';
import { describeAudience } from './gray.js';
import { describe } from './workbench.js';

/** @import { ConfigKey, Variant } from '../../api/configs.js' */
/** @import { Draft } from './drafts.js' */

const EVERYONE = 'all';

/**
 * Shows what a draft changes and for whom, and publishes it unless somebody else was quicker.
 * @param {{ configKey: ConfigKey, draft: Draft, variants: Variant[], setDraft: (draft: Draft | null) => void }} props
 */
export function Publish({ configKey, draft, variants, setDraft }) {
  const { base } = draft;
  const [type, setType] = useState(draft.variant?.audience.type ?? EVERYONE);
  const [typed, setTyped] = useState(draft.variant?.audience.expr ?? '');
  const audience = {
    type,
    expr:
      type === 'beta'
        ? typed
            .split(/[\s,，;]+/)
            .filter(Boolean)
            .join(',')
        : typed.trim(),
  };
  const replaced = variants.find(
    (variant) => variant.audience.type === type && (type === 'beta' || variant.audience.expr === audience.expr),
  );
  const undone = replaced && colleaguesChange(draft.variant, replaced);
  const problem = useMemo(() => check(syntaxOf({ ...configKey, type: draft.type }), draft.content), []);
  const listening = useLoad(listListeners, configKey).data?.listeners.length;

  const open = useRef(true);
  useLayoutEffect(
    () => () => {
      open.current = false;
    },
    [],
  );

  async function resolve() {
    reload();
    const latest = await getConfig(configKey);
    // Once this is closed the user may have typed on, and resolving would bring back the older draft.
    if (!open.current) throw new Error(t('code.20005'));
    askToResolve(draft, latest, setDraft);
  }

  async function run() {
    const from = location.hash;
    // Without a rule, the server would publish to everyone.
    if (type !== EVERYONE && !audience.expr) throw new Error(t('gray.noRule'));
    // The server compares only the content, and takes the compare-and-set of a deleted config as a creation.
    if (base && isOvertaken(draft, await getConfig(configKey))) return resolve();
    try {
      if (type === EVERYONE) await publishConfig(configKey, draft, base?.md5);
      else await publishVariant(configKey, draft, audience, replaced?.md5);
    } catch (error) {
      if (!(error instanceof ApiError && error.code === CONFLICT && type === EVERYONE)) throw error;
      if (draft.name) throw new Error(t('configs.exists', { name: configKey.dataId }));
      return resolve();
    }
    dropDraft(draft);
    toast(t('configs.published'));
    if (location.hash !== from) return;
    if (draft.name) replace(configUrl(configKey));
    else if (type !== EVERYONE) go(configUrl(configKey, 'gray'));
  }

  const rule = {
    required: true,
    value: typed,
    onInput: (/** @type {Event} */ event) => setTyped(/** @type {HTMLInputElement} */ (event.target).value),
  };
  return h(
    Dialog,
    {
      title: t('configs.publishTitle', { name: configKey.dataId }),
      action: t(problem ? 'configs.publishAnyway' : 'configs.publish'),
      danger: Boolean(problem || undone),
      wide: true,
      run,
    },
    problem && notice('bad', t('syntax.invalid'), describe(problem)),
    undone,
    h(Diff, {
      before: base?.content ?? '',
      after: draft.content,
      caption: t(base ? 'diff.publishedToYours' : 'diff.new'),
    }),
    base && attributeChanges(base, draft),
    base &&
      choice(
        t('gray.audience'),
        'audience',
        [
          [EVERYONE, t('gray.everyone')],
          ['beta', t('gray.byAddress')],
          ['tag', t('gray.byTag')],
        ],
        { initial: type, onChoose: setType },
      ),
    type === 'beta' && field(t('gray.addresses'), input('addresses', rule), t('gray.addressesHint')),
    type === 'tag' && field(t('gray.tag'), input('tag', rule), t('gray.tagHint')),
    replaced && notice('warn', t('gray.replaces', { audience: describeAudience(replaced.audience) })),
    type === EVERYONE && variants.length > 0 && notice('warn', t('gray.unaffected')),
    type === EVERYONE &&
      span('muted small', listening === undefined ? '\u00a0' : t('listeners.count', { count: listening })),
  );
}

/**
 * What somebody else has done to a gray variant since its edit began, if anything.
 * @param {Variant | undefined} begun
 * @param {Variant} latest
 */
function colleaguesChange(begun, latest) {
  if (begun?.grayName !== latest.grayName || begun.md5 === latest.md5) return null;
  const author = authorOf(latest);
  return [
    notice('bad', t('gray.changed', { author })),
    h(Diff, { before: begun.content, after: latest.content, caption: t('conflict.theirs', { author }) }),
  ];
}

/**
 * @param {import('../../api/configs.js').Version} base
 * @param {Draft} draft
 */
function attributeChanges(base, draft) {
  const parts = /** @type {const} */ ([
    ['type', 'type'],
    ['appName', 'application'],
    ['configTags', 'configs.tags'],
    ['desc', 'description'],
  ]);
  const changed = parts.filter(([part]) => base[part] !== draft[part]);
  return (
    changed.length > 0 &&
    facts(changed.map(([part, label]) => [t(label), [orDash(base[part]), ' → ', orDash(draft[part])]]))
  );
}
