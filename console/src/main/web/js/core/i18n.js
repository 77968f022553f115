import { texts } from '../text/index.js';
import { savedStore } from './store.js';

/** @typedef {keyof typeof texts} TextKey */

export const chosenLanguage = savedStore('language');

export function isChinese() {
  return (chosenLanguage.get() || navigator.language).startsWith('zh');
}

export function locale() {
  return isChinese() ? 'zh-CN' : 'en';
}

/**
 * In a text, `{name}` stands for a value, and `{name|one|other}` for the word that suits that number.
 * @param {TextKey} key
 * @param {Record<string, string | number>} [values]
 */
export function t(key, values = {}) {
  return texts[key][isChinese() ? 1 : 0].replace(/\{(\w+)(?:\|(.*?)\|(.*?))?\}/g, (_, name, one, other) => {
    const value = values[name];
    if (other !== undefined) return value === 1 ? one : other;
    return typeof value === 'number' ? value.toLocaleString(locale()) : value;
  });
}

/**
 * The text for a code that the server sent. A newer node may send one that this page does not know.
 * @param {string} family
 * @param {string | number} code
 */
export function textOf(family, code, fallback = String(code)) {
  const key = `${family}.${code}`;
  return key in texts ? t(/** @type {TextKey} */ (key)) : fallback;
}
