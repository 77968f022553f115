import { h } from 'preact';
import { createUser, deleteUser, listUsers, setPassword } from '../../api/access.js';
import { t } from '../../core/i18n.js';
import { useLoad } from '../../core/load.js';
import { href, paging, param } from '../../core/router.js';
import { useSession } from '../../core/session.js';
import { ask, confirm } from '../../ui/dialog.js';
import { field, input, Search } from '../../ui/form.js';
import { Page } from '../../ui/page.js';
import { badge, box, button, iconButton, link, notice, span } from '../../ui/parts.js';
import { noMatch, pagedTable } from '../../ui/table.js';
import { ADMINISTRATOR, askToAssign, askToUnassign } from './roles.js';

/** @import { User } from '../../api/access.js' */
/** @import { Submitted } from '../../ui/form.js' */

export function UsersPage() {
  const self = useSession().username;
  return h(
    Page,
    { title: t('users'), subtitle: t('users.about') },
    box(
      'card',
      box(
        'toolbar',
        h(Search, { name: 'q', label: t('username') }),
        box('end', button(t('users.create'), askToCreate, { kind: 'primary', icon: 'plus' })),
      ),
      pagedTable(
        useLoad(listUsers, { search: param('q'), ...paging() }),
        (user) => user.username,
        [
          [
            t('username'),
            ({ username, enabled }) =>
              box(
                'row',
                username,
                username === self && badge('plain', t('users.you')),
                !enabled && badge('bad', t('users.disabled')),
              ),
            'main',
          ],
          [t('users.roles'), roles],
          [
            '',
            ({ username, roles: held }) => [
              !held.includes(ADMINISTRATOR) && button(t('users.assign'), () => askToAssign({ username })),
              iconButton('key', t('users.changePassword'), () => changePassword(username, username === self)),
              !held.includes(ADMINISTRATOR) && iconButton('trash', t('delete'), () => askToDelete(username)),
            ],
            'actions',
          ],
        ],
        noMatch(),
      ),
    ),
  );
}

/** @param {User} user */
function roles({ username, roles: held }) {
  if (held.length === 0) return span('muted', t('users.noRole'));
  return box(
    'row',
    held.map((role) =>
      role === ADMINISTRATOR
        ? badge('warn', t('administrator'))
        : badge(
            'accent',
            link(href('/roles', { q: role }), role),
            iconButton('close', t('roles.unassign', { role, username }), () => askToUnassign(role, username)),
          ),
    ),
  );
}

/** @param {string} label */
function passwordFields(label) {
  const attributes = { type: 'password', required: true, autocomplete: 'new-password' };
  return [field(label, input('password', attributes)), field(t('users.repeat'), input('repeated', attributes))];
}

/** @param {Submitted} fields */
function passwordFrom({ raw }) {
  if (raw.get('password') !== raw.get('repeated')) throw new Error(t('users.mismatch'));
  return String(raw.get('password'));
}

function askToCreate() {
  /** @param {Submitted} fields */
  const run = (fields) => createUser(fields.text('username'), passwordFrom(fields));
  ask(
    { title: t('users.create'), action: t('create'), done: t('saved'), run },
    field(t('username'), input('username', { required: true })),
    passwordFields(t('password')),
  );
}

/**
 * @param {string} username
 * @param {boolean} own
 */
export function changePassword(username, own) {
  /** @param {Submitted} fields */
  const run = (fields) => setPassword(username, passwordFrom(fields));
  ask(
    { title: t('users.passwordOf', { username }), action: t('users.changePassword'), done: t('saved'), run },
    passwordFields(t('users.newPassword')),
    notice('warn', t(own ? 'users.ownPasswordEffect' : 'users.passwordEffect')),
  );
}

/** @param {string} username */
function askToDelete(username) {
  confirm({ title: t('deleteNamed', { name: username }), run: () => deleteUser(username) }, t('users.deleteEffect'));
}
