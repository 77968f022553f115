import { h } from 'preact';
import { t } from '../core/i18n.js';
import { go, hrefWith, param } from '../core/router.js';
import { useSession } from '../core/session.js';
import { savedStore } from '../core/store.js';
import { select } from './form.js';
import { icon } from './icons.js';
import { badge } from './parts.js';

/** @import { Session } from '../core/session.js' */

const lastChosen = savedStore('namespace');

/**
 * The one to show when the URL names none.
 * @param {Session} session
 */
export function usualNamespace({ namespaces }) {
  return (namespaces.find(({ namespace }) => namespace === lastChosen.get()) ?? namespaces[0])?.namespace ?? 'public';
}

/**
 * Ids are often UUIDs, so people know a namespace by its name.
 * @param {Session} session
 * @param {string} id
 */
export function namespaceName({ namespaces }, id) {
  return namespaces.find(({ namespace }) => namespace === id)?.namespaceShowName || id;
}

/**
 * @param {Session} session
 * @param {string} current is offered even if it has not been created
 * @returns {[string, string][]}
 */
export function namespaceOptions(session, current) {
  const ids = new Set([...session.namespaces.map(({ namespace }) => namespace), current]);
  return [...ids].map((id) => [id, namespaceName(session, id)]);
}

export function NamespacePicker() {
  return h(
    'label',
    { class: 'picker' },
    t('namespace'),
    select(namespaceOptions(useSession(), param('ns')), {
      value: param('ns'),
      onChange({ currentTarget: { value } }) {
        lastChosen.set(value);
        go(hrefWith({ ns: value, page: '' }));
      },
    }),
  );
}

/**
 * Says where a service or config is.
 * @param {{ namespaceId: string, groupName?: string }} props
 */
export function Whereabouts({ namespaceId, groupName }) {
  return [
    badge('accent', icon('namespaces'), namespaceName(useSession(), namespaceId)),
    groupName && badge('plain', groupName),
  ];
}
