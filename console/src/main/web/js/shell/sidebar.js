import { h } from 'preact';
import { useState } from 'preact/hooks';
import { token } from '../api/http.js';
import { t } from '../core/i18n.js';
import { href, param, route } from '../core/router.js';
import { useSession } from '../core/session.js';
import { changePassword } from '../pages/access/users.js';
import { drafts } from '../pages/configs/drafts.js';
import { confirm } from '../ui/dialog.js';
import { icon } from '../ui/icons.js';
import { box, iconButton, span } from '../ui/parts.js';
import { Preferences } from './preferences.js';
import { VIEWS } from './views.js';

async function signOut() {
  drafts.set(new Map());
  token.set('');
}

function askToSignOut() {
  if (drafts.get().size === 0) signOut();
  else confirm({ title: t('nav.signOut'), action: t('nav.signOut'), done: '', run: signOut }, t('nav.signOutDrafts'));
}

export function Sidebar() {
  const session = useSession();
  const [open, setOpen] = useState(false);
  /** @param {boolean} access */
  const links = (access) =>
    VIEWS.map(
      ({ path, menu, inNamespace, forAdministrator, underAccess = false }) =>
        menu &&
        underAccess === access &&
        (session.globalAdmin || !forAdministrator) &&
        h(
          'a',
          {
            href: href(path, { ns: inNamespace ? param('ns') : '' }),
            'aria-current': route.get().path.startsWith(path) ? 'page' : undefined,
            onClick: () => setOpen(false),
          },
          icon(menu.icon),
          t(menu.label),
        ),
    );
  return h(
    'aside',
    { class: open ? 'sidebar open' : 'sidebar' },
    box(
      'brand',
      h('img', { src: 'icon.svg', alt: '', width: 28, height: 28 }),
      'Muster',
      iconButton(open ? 'close' : 'menu', t('nav.menu'), () => setOpen(!open)),
    ),
    h(
      'nav',
      { class: 'menu', 'aria-label': t('nav.menu') },
      links(false),
      session.globalAdmin && [h('h2', null, t('nav.access')), links(true)],
      h(Preferences, null),
      box(
        'account',
        box(
          'grow',
          h('strong', { title: session.username }, session.username),
          span('muted small', t(session.globalAdmin ? 'administrator' : 'user')),
        ),
        iconButton('key', t('users.changePassword'), () => changePassword(session.username, true)),
        iconButton('exit', t('nav.signOut'), askToSignOut),
      ),
    ),
  );
}
