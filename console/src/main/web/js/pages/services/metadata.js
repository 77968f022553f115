import { h } from 'preact';
import { readPairs, writePairs } from '../../content/pairs.js';
import { t } from '../../core/i18n.js';
import { field } from '../../ui/form.js';
import { badge, box, orDash } from '../../ui/parts.js';

/** @import { Metadata } from '../../api/services.js' */

const SHOWN = 2;
const MAX_LENGTH = 32;

/**
 * The overridden pairs and a few short ones, and all of them on request.
 * @param {Metadata} metadata
 * @param {Metadata} [overridden]
 */
export function metadataBadges(metadata, overridden = {}) {
  const count = Object.keys(metadata).length;
  /** @param {Metadata} pairs */
  const short = (pairs) =>
    Object.entries(pairs)
      .map((pair) => pair.join('='))
      .filter((text) => text.length <= MAX_LENGTH);
  const changed = short(overridden);
  const shown = [...new Set([...changed, ...short(metadata).filter((text) => !text.startsWith('preserved.'))])].slice(
    0,
    SHOWN,
  );
  const changes = Object.keys(overridden).length;
  const label =
    changes > Math.min(changed.length, SHOWN)
      ? t('metadata.allWithOverrides', { count, changes })
      : t('metadata.all', { count });
  return orDash(
    count &&
      box(
        'row',
        shown.map((text) =>
          changed.includes(text)
            ? h('span', { title: t('instances.overridden') }, badge('warn', text))
            : badge('plain', text),
        ),
        shown.length < count && h('details', null, h('summary', null, label), h('pre', null, writePairs(metadata))),
      ),
  );
}

/** @param {Metadata} metadata */
export function metadataField(metadata) {
  const rows = Math.min(10, Math.max(3, Object.keys(metadata).length + 1));
  return field(
    t('metadata'),
    h('textarea', { name: 'metadata', rows, spellcheck: false, defaultValue: writePairs(metadata) }),
    t('metadata.hint'),
  );
}

/** @param {import('../../ui/form.js').Submitted} fields */
export function metadataFrom({ raw }) {
  const read = readPairs(String(raw.get('metadata')));
  if ('badLine' in read) throw new Error(t('metadata.badLine', read));
  return read.pairs;
}
