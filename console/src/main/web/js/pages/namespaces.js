import { h } from 'preact';
import { deleteNamespace, saveNamespace } from '../api/namespaces.js';
import { number } from '../core/format.js';
import { t } from '../core/i18n.js';
import { href, param } from '../core/router.js';
import { useSession } from '../core/session.js';
import { ask, confirm } from '../ui/dialog.js';
import { field, input, Search } from '../ui/form.js';
import { Page } from '../ui/page.js';
import { badge, box, button, empty, iconButton, link, orDash, span } from '../ui/parts.js';
import { noMatch, pagedTable, pageOf } from '../ui/table.js';

/** @import { Namespace } from '../api/namespaces.js' */

export function NamespacesPage() {
  const { namespaces, globalAdmin } = useSession();
  const search = param('q').toLowerCase();
  /** @param {Namespace} each */
  const wanted = (each) => `${each.namespace} ${each.namespaceShowName}`.toLowerCase().includes(search);
  return h(
    Page,
    { title: t('namespaces'), subtitle: t('namespaces.about') },
    box(
      'card',
      box(
        'toolbar',
        h(Search, { name: 'q', label: t('namespaces.search') }),
        globalAdmin &&
          box(
            'end',
            button(t('namespaces.create'), () => edit(), { kind: 'primary', icon: 'plus' }),
          ),
      ),
      pagedTable(
        pageOf({ data: namespaces, stale: false }, wanted),
        (each) => each.namespace,
        [
          [
            t('name'),
            (each) =>
              box(
                'row',
                each.namespaceShowName,
                each.namespace === 'public'
                  ? badge('plain', t('namespaces.default'))
                  : !each.created && badge('plain', t('namespaces.unnamed')),
              ),
            'main',
          ],
          [t('namespaces.id'), (each) => span('mono', each.namespace)],
          [t('description'), (each) => orDash(each.namespaceDesc)],
          [
            t('namespaces.contents'),
            ({ namespace: ns, configCount }) =>
              box(
                'row',
                link(href('/configs', { ns }), t('configs.count', { count: configCount })),
                span('faint', '·'),
                link(href('/services', { ns }), t('services')),
              ),
          ],
          [
            '',
            (each) =>
              globalAdmin &&
              each.namespace !== 'public' && [
                iconButton('edit', t('edit'), () => edit(each)),
                each.created && iconButton('trash', t('delete'), () => askToDelete(each)),
              ],
            'actions',
          ],
        ],
        search ? noMatch() : empty('roles', t('namespaces.none'), t('namespaces.noneHint')),
      ),
    ),
  );
}

/** @param {Namespace} [existing] */
function edit(existing) {
  /** @param {import('../ui/form.js').Submitted} fields */
  const run = ({ text }) =>
    saveNamespace(Boolean(existing?.created), {
      namespaceId: existing?.namespace ?? text('id'),
      namespaceName: text('name'),
      namespaceDesc: text('about'),
    });
  const id = { required: true, maxLength: 64, pattern: '\\s*[\\w\\-]+\\s*' };
  ask(
    {
      title: existing?.namespace ?? t('namespaces.create'),
      action: t(existing ? 'save' : 'create'),
      done: t('saved'),
      run,
    },
    !existing && field(t('namespaces.id'), input('id', id), t('namespaces.idHint')),
    field(t('name'), input('name', { required: true, defaultValue: existing?.namespaceShowName })),
    field(t('description'), input('about', { defaultValue: existing?.namespaceDesc })),
  );
}

/** @param {Namespace} doomed */
function askToDelete({ namespace, namespaceShowName: name, configCount }) {
  confirm(
    { title: t('deleteNamed', { name }), run: () => deleteNamespace(namespace) },
    t('namespaces.deleteEffect', { count: number(configCount) }),
  );
}
