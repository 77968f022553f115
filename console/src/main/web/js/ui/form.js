import { h } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { hrefWith, param, replace } from '../core/router.js';
import { icon } from './icons.js';
import { span } from './parts.js';

/** @import { ComponentChildren as Children, JSX } from 'preact' */

/**
 * @typedef {object} Submitted
 * @property {(name: string) => string} text without the spaces around it
 * @property {FormData} raw
 */

/** @param {(fields: Submitted) => Promise<unknown>} run */
export function useSubmit(run) {
  const [state, setState] = useState(/** @type {{ busy: boolean, error?: unknown }} */ ({ busy: false }));
  /** @param {JSX.TargetedEvent<HTMLFormElement>} event */
  async function onSubmit(event) {
    event.preventDefault();
    if (state.busy) return;
    const raw = new FormData(event.currentTarget);
    setState({ busy: true });
    try {
      await run({ raw, text: (name) => String(raw.get(name) ?? '').trim() });
      setState({ busy: false });
    } catch (error) {
      setState({ busy: false, error });
    }
  }
  return { ...state, onSubmit };
}

/**
 * @param {string} label
 * @param {Children} control
 * @param {string} [hint]
 */
export function field(label, control, hint) {
  return h('div', { class: 'field' }, h('label', null, span('label', label), control), hint && h('small', null, hint));
}

/**
 * @param {string} name
 * @param {JSX.InputHTMLAttributes<HTMLInputElement>} [attributes]
 */
export function input(name, attributes = {}) {
  return h('input', { name, autocomplete: 'off', autocapitalize: 'off', spellcheck: false, ...attributes });
}

/**
 * @param {[value: string, label: string][]} options
 * @param {JSX.SelectHTMLAttributes<HTMLSelectElement>} attributes
 */
export function select(options, attributes) {
  return h(
    'select',
    attributes,
    options.map(([value, label]) => h('option', { key: value, value }, label)),
  );
}

/**
 * Radio buttons.
 * @param {string} legend
 * @param {string} name
 * @param {[value: string, label: string][]} options
 * @param {{ initial?: string, onChoose?: (value: string) => void }} [more]
 */
export function choice(legend, name, options, { initial = options[0][0], onChoose } = {}) {
  const radios = options.map(([value, label]) =>
    h(
      'label',
      null,
      input(name, { type: 'radio', value, defaultChecked: value === initial, onChange: () => onChoose?.(value) }),
      label,
    ),
  );
  return h('fieldset', { class: 'choice' }, h('legend', { class: 'label' }, legend), radios);
}

/**
 * A search box that is bound to a parameter of the URL.
 * @param {{ name: string, label: string }} props
 */
export function Search({ name, label }) {
  const inUrl = param(name);
  const [typed, setTyped] = useState(inUrl);
  const timer = useRef(0);
  useEffect(() => setTyped((text) => (text.trim() === inUrl ? text : inUrl)), [inUrl]);
  useEffect(() => () => clearTimeout(timer.current), []);
  /** @param {JSX.TargetedEvent<HTMLInputElement>} event */
  function onInput({ currentTarget: { value } }) {
    setTyped(value);
    clearTimeout(timer.current);
    timer.current = setTimeout(() => replace(hrefWith({ [name]: value.trim(), page: '' })), 200);
  }
  const attributes = { type: 'search', value: typed, placeholder: label, 'aria-label': label, onInput };
  return span('search', icon('search'), input(name, attributes));
}
