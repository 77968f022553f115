import { h } from 'preact';
import { assign, deleteRole, listRoles, listUsers, revoke, unassign } from '../../api/access.js';
import { t } from '../../core/i18n.js';
import { useLoad } from '../../core/load.js';
import { param } from '../../core/router.js';
import { useSession } from '../../core/session.js';
import { ask, confirm, openDialog } from '../../ui/dialog.js';
import { field, input, Search } from '../../ui/form.js';
import { Page } from '../../ui/page.js';
import { badge, box, button, iconButton, span } from '../../ui/parts.js';
import { noMatch, pagedTable, pageOf } from '../../ui/table.js';
import { describePermission, Grant } from './permissions.js';

/** @import { Permission, Role } from '../../api/access.js' */

export const ADMINISTRATOR = 'ROLE_ADMIN';

export function RolesPage() {
  const session = useSession();
  const search = param('q').toLowerCase();
  /** @param {Role} role */
  const wanted = ({ name, users }) => [name, ...users].some((text) => text.toLowerCase().includes(search));
  /** @param {Role} role */
  const members = ({ name: role, users }) =>
    box(
      'row',
      users.length === 0 && span('muted', t('roles.noUser')),
      users.map((username) =>
        badge(
          'plain',
          username,
          role !== ADMINISTRATOR &&
            iconButton('close', t('roles.unassign', { role, username }), () => askToUnassign(role, username)),
        ),
      ),
    );
  /** @param {Role} role */
  function permissions({ name, permissions: all }) {
    if (name === ADMINISTRATOR) return badge('warn', t('roles.everything'));
    if (all.length === 0) return span('muted', t('roles.noPermission'));
    return all.map((permission) =>
      box(
        'permission',
        describePermission(session, permission),
        iconButton('close', t('roles.revoke'), () => askToRevoke(name, permission)),
      ),
    );
  }
  /** @param {Role} role */
  const actions = ({ name: role }) =>
    role !== ADMINISTRATOR && [
      button(t('roles.grant'), () => openDialog(h(Grant, { role }))),
      iconButton('user', t('roles.addUser'), () => askToAssign({ role })),
      iconButton('trash', t('delete'), () =>
        confirm({ title: t('deleteNamed', { name: role }), run: () => deleteRole(role) }, t('roles.deleteEffect')),
      ),
    ];
  return h(
    Page,
    { title: t('roles'), subtitle: t('roles.about') },
    box(
      'card',
      box(
        'toolbar',
        h(Search, { name: 'q', label: t('roles.search') }),
        box(
          'end',
          button(t('roles.create'), () => askToAssign({}), { kind: 'primary', icon: 'plus' }),
        ),
      ),
      pagedTable(
        pageOf(useLoad(listRoles, null), wanted),
        (role) => role.name,
        [
          [t('role'), (role) => role.name, 'main'],
          [t('users'), members],
          [t('roles.permissions'), permissions],
          ['', actions, 'actions'],
        ],
        noMatch(),
      ),
    ),
  );
}

/**
 * A text field that suggests the names that exist.
 * @param {{ name: 'role' | 'username' }} props
 */
function Suggesting({ name }) {
  const suggest = async () =>
    name === 'role'
      ? (await listRoles()).map((role) => role.name).filter((role) => role !== ADMINISTRATOR)
      : (await listUsers({ search: '', pageNo: 1, pageSize: 500 })).pageItems.map((user) => user.username);
  const options = useLoad(suggest, null).data?.map((value) => h('option', { value }));
  return [input(name, { required: true, list: `known-${name}` }), h('datalist', { id: `known-${name}` }, options)];
}

/**
 * A role comes into being when its first user is given it.
 * @param {{ role?: string, username?: string }} known
 */
export function askToAssign({ role, username }) {
  /** @param {import('../../ui/form.js').Submitted} fields */
  const run = ({ text }) => assign(role ?? text('role'), username ?? text('username'));
  const title = role
    ? t('roles.addUserTo', { role })
    : username
      ? t('users.assignTo', { username })
      : t('roles.create');
  ask(
    { title, action: t('save'), done: t('saved'), run },
    !role && field(t('role'), h(Suggesting, { name: 'role' }), t('roles.nameHint')),
    !username && field(t('user'), h(Suggesting, { name: 'username' })),
  );
}

/**
 * @param {string} role
 * @param {string} username
 */
export function askToUnassign(role, username) {
  confirm(
    {
      title: t('roles.unassign', { role, username }),
      action: t('remove'),
      done: t('saved'),
      run: () => unassign(role, username),
    },
    t('roles.atOnce'),
  );
}

/**
 * @param {string} role
 * @param {Permission} permission
 */
function askToRevoke(role, permission) {
  confirm(
    { title: t('roles.revoke'), action: t('remove'), done: t('saved'), run: () => revoke(role, permission) },
    t('roles.atOnce'),
    box('names mono', `${role}: ${permission.resource} (${permission.action})`),
  );
}
