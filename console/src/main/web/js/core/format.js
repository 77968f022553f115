import { locale, t } from './i18n.js';

/** @param {number} value */
export function number(value) {
  return value.toLocaleString(locale(), { maximumFractionDigits: Math.abs(value) < 100 ? 2 : 0 });
}

/**
 * In the browser's time zone, written as in a log.
 * @param {number} ms since 1970
 */
export function dateTime(ms) {
  return new Date(ms).toLocaleString('sv-SE');
}

/** @type {[Intl.RelativeTimeFormatUnit, number][]} */
const UNITS = [
  ['day', 86_400_000],
  ['hour', 3_600_000],
  ['minute', 60_000],
];

/** @param {number} ms since 1970 */
export function ago(ms) {
  const age = Date.now() - ms;
  if (age > 7 * 86_400_000) return dateTime(ms).slice(0, 10);
  const unit = UNITS.find(([, length]) => age >= length);
  return unit ? new Intl.RelativeTimeFormat(locale()).format(-Math.floor(age / unit[1]), unit[0]) : t('justNow');
}

/** @param {number} ms */
export function duration(ms) {
  return Math.abs(ms) < 1000 ? `${number(ms)} ms` : `${number(Math.round(ms / 100) / 10)} s`;
}

/**
 * @param {string} ip
 * @param {number} port
 */
export function address(ip, port) {
  return ip.includes(':') && !ip.startsWith('[') ? `[${ip}]:${port}` : `${ip}:${port}`;
}

/** @param {number} count */
export function bytes(count) {
  const power = Math.min(3, Math.floor(Math.log2(count || 1) / 10));
  return `${number(count / 1024 ** power)} ${['B', 'KiB', 'MiB', 'GiB'][power]}`;
}
