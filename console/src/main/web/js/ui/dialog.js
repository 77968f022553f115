import { h } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { t } from '../core/i18n.js';
import { createStore } from '../core/store.js';
import { useSubmit } from './form.js';
import { failure } from './page.js';
import { box, button, iconButton, para } from './parts.js';
import { toast, toastFailure } from './toast.js';

/** @import { ComponentChildren as Children, VNode } from 'preact' */

const current = createStore(/** @type {VNode<any> | null} */ (null));

/**
 * Takes the place of the dialog that is open, if any.
 * @param {VNode<any>} dialog
 */
export function openDialog(dialog) {
  current.set(h('div', { key: {} }, dialog));
}

export function closeDialog() {
  current.set(null);
}

addEventListener('hashchange', closeDialog);

export function Dialogs() {
  // When the login ends, the next user must not find this one's dialog.
  useLayoutEffect(() => closeDialog, []);
  return current.use();
}

/**
 * @typedef {object} DialogProps
 * @property {string} title
 * @property {string} [action] the label of the button that submits it
 * @property {(fields: import('./form.js').Submitted) => Promise<unknown>} [run] a failure is shown in the dialog
 * @property {string} [done] said after a success
 * @property {boolean} [danger] Enter then cancels
 * @property {boolean} [wide]
 * @property {Children} [buttons] further ones
 * @property {Children} [children]
 */

/** @param {DialogProps} props */
export function Dialog({ title, action, run, done, danger, wide, buttons, children }) {
  const element = useRef(/** @type {HTMLDialogElement | null} */ (null));
  useLayoutEffect(() => {
    const dialog = element.current;
    dialog?.showModal();
    const first = danger
      ? 'footer .button'
      : '.dialog-body input:not([type=radio]), .dialog-body select, [type=submit]';
    /** @type {HTMLElement | null | undefined} */ (dialog?.querySelector(first))?.focus();
    // Closing, unlike mere removal, gives the focus back to what opened the dialog.
    return () => dialog?.close();
  }, []);
  const close = () => element.current?.isConnected && closeDialog();
  const { busy, error, onSubmit } = useSubmit(async (fields) => {
    const self = current.get();
    try {
      await run?.(fields);
    } catch (failed) {
      // Closing a dialog does not stop its work, so the failure needs another place.
      if (current.get() !== self) toastFailure(failed);
      throw failed;
    }
    if (current.get() === self) closeDialog();
    if (done) toast(done);
  });
  return h(
    'dialog',
    { ref: element, class: wide ? 'wide' : '', 'aria-label': title, onClose: close },
    h(
      'form',
      { onSubmit },
      h('header', null, h('h2', null, title), iconButton('close', t('close'), close)),
      box('dialog-body stack', children),
      error ? failure(error) : null,
      h(
        'footer',
        null,
        button(t(action ? 'cancel' : 'done'), close),
        buttons,
        action &&
          h('button', { type: 'submit', class: `button ${danger ? 'danger' : 'primary'}`, disabled: busy }, action),
      ),
    ),
  );
}

/**
 * @param {DialogProps} props
 * @param {Children[]} body
 */
export function ask(props, ...body) {
  openDialog(h(Dialog, props, ...body));
}

/**
 * Asks before something that destroys or disturbs.
 * @param {DialogProps} props
 * @param {string} consequence
 * @param {Children[]} more
 */
export function confirm(props, consequence, ...more) {
  ask({ action: t('delete'), done: t('deleted'), danger: true, ...props }, para(consequence), ...more);
}
