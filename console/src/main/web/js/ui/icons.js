import { h } from 'preact';

/** @type {(x: number, y: number, r: number) => string} */
const circle = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;

/** Strokes on a grid of 20. */
export const ICONS = {
  cluster: `${circle(10, 4.5, 2.2)}${circle(4.5, 15, 2.2)}${circle(15.5, 15, 2.2)}M9 6.5 5.5 13M11 6.5l3.5 6.5M6.7 15h6.6`,
  services: 'M10 2.5l6.5 3.6v7.8L10 17.5l-6.5-3.6V6.1zM3.5 6.1 10 9.8l6.5-3.7M10 9.8v7.7',
  configs: 'M5 2.5h6.5l4 4v11H5zM11.5 2.5v4h4M7.5 10.5h5.5M7.5 13.5h5.5',
  namespaces: 'M10 3l7.5 3.7L10 10.4 2.5 6.7zM2.5 10.2 10 13.9l7.5-3.7M2.5 13.6 10 17.3l7.5-3.7',
  user: `${circle(10, 6.5, 3.2)}M3.8 17c.5-3.2 3-4.7 6.2-4.7s5.7 1.5 6.2 4.7`,
  roles: 'M10 2.5l6 2.2v5c0 3.8-2.5 6.4-6 7.8-3.5-1.4-6-4-6-7.8v-5zM7.5 10l1.8 1.8 3.3-3.6',
  clock: `${circle(10, 10, 7.3)}M10 5.8V10l2.8 1.8`,
  search: `${circle(9, 9, 5.3)}M13 13l4 4`,
  plus: 'M10 4v12M4 10h12',
  close: 'M5 5l10 10M15 5 5 15',
  check: 'M4 10.5l4 4 8-9',
  alert: 'M10 3l7.8 13.5H2.2zM10 8.2v3.6M10 14.2v.1',
  info: `${circle(10, 10, 7.3)}M10 9.3v4.2M10 6.6v.1`,
  edit: 'M3.5 16.5l.8-3.6 9.3-9.4 2.9 2.9-9.4 9.3zM11.6 5.5l2.9 2.9',
  trash: 'M3.5 5.5h13M7.5 5.5V3h5v2.5M5.2 5.5 6 17h8l.8-11.5M8.5 9v4.5M11.5 9v4.5',
  copy: 'M7 7h10v10H7zM13 7V3H3v10h4',
  download: 'M10 3v10M6 9.5l4 4 4-4M3.5 17h13',
  upload: 'M10 13.5v-10M6 7l4-4 4 4M3.5 17h13',
  undo: 'M7 4 3.5 7.5 7 11M3.5 7.5H12a4.3 4.3 0 0 1 0 8.6H8',
  key: `${circle(6.5, 13.5, 3.4)}M9 11l7.5-7.5M14 6l2.3 2.3`,
  tree: 'M3 3h6v4H3zM11 8.5h6v3h-6zM11 14h6v3h-6zM6 7v8.5h5M6 10h5',
  exit: 'M8 3.5H4v13h4M13 6.5l3.5 3.5-3.5 3.5M16.5 10H8',
  sun: `${circle(10, 10, 3.2)}M10 2v2M10 16v2M2 10h2M16 10h2M4.3 4.3l1.4 1.4M14.3 14.3l1.4 1.4M4.3 15.7l1.4-1.4M14.3 5.7l1.4-1.4`,
  moon: 'M16.8 11.8A7 7 0 0 1 8.2 3.2a7 7 0 1 0 8.6 8.6z',
  menu: 'M3 5.5h14M3 10h14M3 14.5h14',
  left: 'M12 5l-5 5 5 5',
  right: 'M8 5l5 5-5 5',
  server: 'M3 4h14v5H3zM3 11h14v5H3zM6 6.5h.1M6 13.5h.1',
  crown: 'M3 6.5l3.8 3.3L10 4.5l3.2 5.3L17 6.5 15.5 15h-11z',
  branch: `${circle(6, 15, 2)}${circle(14, 5, 2)}M6 3v10M14 7c0 4-8 2-8 6`,
};

/** @typedef {keyof typeof ICONS} IconName */

/** @param {IconName} name */
export function icon(name) {
  return h('svg', { class: 'icon', viewBox: '0 0 20 20', 'aria-hidden': 'true' }, h('path', { d: ICONS[name] }));
}
