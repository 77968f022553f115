import { h } from 'preact';
import { promoteVariant, stopVariant } from '../../api/configs.js';
import { t } from '../../core/i18n.js';
import { go } from '../../core/router.js';
import { ask, confirm } from '../../ui/dialog.js';
import { Diff } from '../../ui/diff.js';
import { box, button, card, empty, para, span, timeAgo } from '../../ui/parts.js';
import { authorOf, configUrl } from './config.js';
import { useDraft } from './drafts.js';

/** @import { Audience, Variant } from '../../api/configs.js' */

/** @param {Audience} audience */
export function describeAudience({ type, expr }) {
  if (type === 'beta') return t('gray.forAddresses', { addresses: expr.replaceAll(',', ', ') });
  return type === 'tag' ? t('gray.forTag', { tag: expr }) : `${type}: ${expr}`;
}

/** @param {import('./config.js').TabProps} props */
export function Gray({ configKey, config, variants, writable }) {
  const [draft, setDraft] = useDraft(configKey);
  if (variants.length === 0) return box('card', empty('branch', t('gray.none'), t('gray.noneHint')));

  /** @param {Variant} variant */
  const changes = (variant) =>
    h(Diff, { before: config?.content ?? '', after: variant.content, caption: t('diff.publishedToGray') });
  /** @param {Variant} variant */
  const promote = (variant) =>
    ask(
      {
        title: t('gray.promote'),
        action: t('gray.promote'),
        done: t('configs.published'),
        wide: true,
        run: () => promoteVariant(configKey, variant, config?.md5),
      },
      para(t('gray.promoteEffect')),
      changes(variant),
    );
  /** @param {Variant} variant */
  const stop = (variant) =>
    confirm(
      {
        title: t('gray.stop'),
        action: t('gray.stop'),
        done: t('gray.stopped'),
        run: () => stopVariant(configKey, variant),
      },
      t('gray.stopEffect', { audience: describeAudience(variant.audience) }),
    );
  /** @param {Variant} variant */
  function edit(variant) {
    const run = async () => {
      if (config) setDraft({ ...config, base: config, content: variant.content, variant });
      go(configUrl(configKey));
    };
    if (draft)
      confirm({ title: t('configs.discard'), action: t('configs.discard'), done: '', run }, t('configs.discardEffect'));
    else run();
  }

  return variants.map((variant) =>
    card(
      [
        describeAudience(variant.audience),
        h('br', null),
        span(
          'muted small',
          t('configs.publishedBy', { author: authorOf(variant) }),
          ' · ',
          timeAgo(variant.modifyTime),
        ),
      ],
      writable && [
        config && !variant.encryptedDataKey && button(t('edit'), () => edit(variant), { icon: 'edit' }),
        button(t('gray.stop'), () => stop(variant)),
        button(t('gray.promote'), () => promote(variant), { kind: 'primary' }),
      ],
      box('card-body', changes(variant)),
    ),
  );
}
