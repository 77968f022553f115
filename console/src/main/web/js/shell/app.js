import { Fragment, h } from 'preact';
import { useEffect, useErrorBoundary, useLayoutEffect, useRef } from 'preact/hooks';
import { whoAmI } from '../api/access.js';
import { token } from '../api/http.js';
import { listNamespaces } from '../api/namespaces.js';
import { chosenLanguage, locale, t } from '../core/i18n.js';
import { useLoad } from '../core/load.js';
import { scopeOf } from '../core/rights.js';
import { hrefWith, param, replace, route } from '../core/router.js';
import { SessionContext, useSession } from '../core/session.js';
import { useTheme } from '../core/theme.js';
import { Dialogs } from '../ui/dialog.js';
import { usualNamespace } from '../ui/namespace.js';
import { failure, Page, whenLoaded } from '../ui/page.js';
import { box, button, empty } from '../ui/parts.js';
import { Toasts } from '../ui/toast.js';
import { Login } from './login.js';
import { Sidebar } from './sidebar.js';
import { VIEWS } from './views.js';

addEventListener('keydown', (event) => {
  if (event.key !== '/' || /** @type {Element} */ (event.target).closest('input, textarea, select, dialog')) return;
  event.preventDefault();
  /** @type {HTMLElement | null} */ (document.querySelector('input[type=search]'))?.focus();
});

export function App() {
  chosenLanguage.use();
  route.use();
  const theme = useTheme();
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = theme;
    document.documentElement.lang = locale();
  });
  return h(Fragment, null, token.use() ? h(SignedIn, { key: token.get() }) : h(Login, null), h(Toasts, null));
}

async function loadSession() {
  const account = await whoAmI();
  const permitted = account.permissions
    .map(({ resource }) => scopeOf(resource).namespace)
    .filter((id) => !id.includes('*'));
  return { ...account, namespaces: await listNamespaces(permitted) };
}

function SignedIn() {
  const main = useRef(/** @type {HTMLElement | null} */ (null));
  const session = useLoad(loadSession, null);
  // Once there is a session, the view reports for itself that the node cannot be reached.
  return whenLoaded(session.data ? { ...session, error: undefined } : session, (value) =>
    h(
      SessionContext.Provider,
      { value },
      box(
        'skip',
        button(t('nav.skip'), () => main.current?.focus()),
      ),
      box('shell', h(Sidebar, null), h('main', { ref: main, tabIndex: -1 }, h(View, null))),
      h(Dialogs, null),
    ),
  );
}

function View() {
  const session = useSession();
  const { path } = route.get();
  const view = VIEWS.find((candidate) => candidate.path === path);
  const lacksNamespace = view?.inNamespace && !param('ns');
  useEffect(() => {
    if (path === '/')
      replace(session.globalAdmin ? '#/cluster' : session.namespaces.length ? '#/configs' : '#/namespaces');
    else if (lacksNamespace) replace(hrefWith({ ns: usualNamespace(session) }));
  });
  useEffect(() => {
    scrollTo(0, 0);
  }, [path, param('page')]);
  if (path === '/' || lacksNamespace) return null;
  if (!view || (view.forAdministrator && !session.globalAdmin)) {
    const [title, hint] = view
      ? [t('http.403'), t('nav.forAdministrator')]
      : [t('nav.notFound'), t('nav.notFoundHint')];
    return h(Page, { title }, box('card', empty(view ? 'roles' : 'search', title, hint)));
  }
  // No state of a view survives a move to another thing.
  return h(Boundary, { key: JSON.stringify([path, ...['ns', 'group', 'name'].map(param)]) }, h(view.page, null));
}

/**
 * A view that fails says so, and leaves the menu working.
 * @param {{ children?: import('preact').ComponentChildren }} props
 */
function Boundary({ children }) {
  const [error] = useErrorBoundary((thrown) => reportError(thrown));
  return error ? h(Page, { title: t('error.page') }, failure(error)) : children;
}
