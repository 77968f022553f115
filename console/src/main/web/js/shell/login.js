import { h } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { signIn } from '../api/access.js';
import { ApiError } from '../api/http.js';
import { t } from '../core/i18n.js';
import { field, input, useSubmit } from '../ui/form.js';
import { failure } from '../ui/page.js';
import { box, notice, span } from '../ui/parts.js';
import { Preferences } from './preferences.js';

/** Stands in for any view, which opens at its own URL afterwards. */
export function Login() {
  const form = useRef(/** @type {HTMLFormElement | null} */ (null));
  const { busy, error, onSubmit } = useSubmit(({ text, raw }) => signIn(text('username'), String(raw.get('password'))));
  useEffect(() => form.current?.querySelector('input')?.focus(), []);
  useEffect(() => {
    document.title = `${t('login.action')} · Muster`;
  });
  const wrong = error instanceof ApiError && [401, 403].includes(error.status);
  return h(
    'main',
    { class: 'login' },
    box('brand', h('img', { src: 'icon.svg', alt: '', width: 36, height: 36 }), 'Muster'),
    h(
      'form',
      { class: 'card stack', ref: form, onSubmit },
      h('h1', null, t('login.action')),
      field(t('username'), input('username', { required: true, autocomplete: 'username' })),
      field(t('password'), input('password', { type: 'password', required: true, autocomplete: 'current-password' })),
      error ? (wrong ? notice('bad', t('login.refused'), error.message) : failure(error)) : null,
      h('button', { type: 'submit', class: 'button primary', disabled: busy }, t('login.action')),
      span('muted small', t('login.hint')),
    ),
    h(Preferences, null),
  );
}
