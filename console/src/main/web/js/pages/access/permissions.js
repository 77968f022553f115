import { h } from 'preact';
import { grant } from '../../api/access.js';
import { t, textOf } from '../../core/i18n.js';
import { resourceOf, scopeOf } from '../../core/rights.js';
import { useSession } from '../../core/session.js';
import { Dialog } from '../../ui/dialog.js';
import { choice, field, input, select } from '../../ui/form.js';
import { namespaceName, namespaceOptions } from '../../ui/namespace.js';
import { badge, box, span } from '../../ui/parts.js';

/**
 * In words, with the resource as the API spells it in the tooltip.
 * @param {import('../../core/session.js').Session} session
 * @param {import('../../api/access.js').Permission} permission
 */
export function describePermission(session, { resource, action }) {
  const { namespace, group, kind, name } = scopeOf(resource);
  const parts = [
    namespace === '*' ? t('permissions.anyNamespace') : namespaceName(session, namespace),
    group !== '*' && span('mono', group),
    kind !== '*' && textOf('permissions', kind),
    name !== '*' && span('mono', name),
  ].filter(Boolean);
  return [
    badge(action === 'r' ? 'plain' : 'accent', textOf('permissions', action)),
    h(
      'span',
      { title: resource },
      parts.map((part, index) => [index > 0 && span('faint', ' › '), part]),
    ),
  ];
}

/** @param {{ role: string }} props */
export function Grant({ role }) {
  const namespaces = namespaceOptions(useSession(), 'public');
  /** @param {import('../../ui/form.js').Submitted} fields */
  function run({ text }) {
    const scope = { namespace: text('namespace'), group: text('group'), kind: text('kind'), name: text('name') };
    return grant(role, { resource: resourceOf(scope), action: text('action') });
  }
  const pattern = { required: true, defaultValue: '*' };
  return h(
    Dialog,
    { title: t('permissions.grantTo', { role }), action: t('save'), done: t('saved'), run },
    field(t('namespace'), select([...namespaces, ['*', t('permissions.anyNamespace')]], { name: 'namespace' })),
    choice(t('permissions.kind'), 'kind', [
      ['*', t('permissions.anyKind')],
      ['config', t('permissions.config')],
      ['naming', t('permissions.naming')],
    ]),
    box(
      'grid',
      field(t('group'), input('group', pattern), t('permissions.patternHint')),
      field(t('permissions.name'), input('name', pattern)),
    ),
    choice(t('permissions.action'), 'action', [
      ['r', t('permissions.r')],
      ['rw', t('permissions.rw')],
      ['w', t('permissions.w')],
    ]),
  );
}
