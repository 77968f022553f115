import { h } from 'preact';
import { t } from '../../core/i18n.js';
import { ICONS } from '../../ui/icons.js';
import { leaderOf, linkOf, standingOf } from './state.js';

/** @import { Cluster, Node } from '../../api/cluster.js' */
/** @typedef {{ node: Node, x: number, y: number }} Placed */

const RADIUS = 26;
const MAX_LABEL = 24;

/**
 * A long host name, as in Kubernetes, is known by its first label.
 * @param {string} address
 */
function shortened(address) {
  if (address.length <= MAX_LABEL) return address;
  const short = address.replace(/\..*:/, ':');
  return short.length <= MAX_LABEL ? short : `…${short.slice(1 - MAX_LABEL)}`;
}

/**
 * The nodes on a ring. Each draws its own half of a link, so a link that works one way only shows as such.
 * @param {Cluster} cluster
 */
export function topology(cluster) {
  const count = cluster.nodes.length;
  const spread = count === 1 ? 0 : Math.max(1, count / 5);
  const placed = cluster.nodes.map((node, index) => {
    const angle = (2 * Math.PI * (index + (count === 2 ? 0.5 : 0))) / count;
    return {
      node,
      x: Math.round((count > 4 ? 190 : 150) * spread * Math.sin(angle)),
      y: Math.round(-100 * spread * Math.cos(angle)),
    };
  });
  const top = Math.min(-50, ...placed.map(({ y }) => y)) - 80;
  const bottom = Math.max(50, ...placed.map(({ y }) => y)) + 80;
  const half = Math.max(120, ...placed.map(({ x }) => x)) + 90;
  return h(
    'svg',
    {
      class: 'topology',
      viewBox: `${-half} ${top} ${2 * half} ${bottom - top}`,
      style: { maxHeight: `${bottom - top}px` },
      role: 'group',
      'aria-label': t('cluster.picture'),
    },
    placed.flatMap((from) => placed.map((to) => from !== to && halfLink(from, to))),
    placed.map((each) => figure(cluster, each)),
  );
}

/**
 * @param {Placed} from
 * @param {Placed} to
 */
function halfLink(from, to) {
  const link = linkOf(from.node, to.node);
  const tone = link ? (link.state === 'CONNECTED' ? 'good' : 'bad') : 'plain';
  const story = link ? link.detail || t('link.up') : t('link.unknown');
  return h(
    'line',
    { class: tone, x1: from.x, y1: from.y, x2: (from.x + to.x) / 2, y2: (from.y + to.y) / 2 },
    h('title', null, `${from.node.address} → ${to.node.address}: ${story}`),
  );
}

/**
 * @param {Cluster} cluster
 * @param {Placed} placed
 */
function figure(cluster, { node, x, y }) {
  const [tone, standing] = standingOf(cluster, node);
  const { address } = node;
  const leads = address === leaderOf(cluster);
  // Labels stand on the outer side, clear of the links.
  const labelY = y < 0 ? -RADIUS - 30 : RADIUS + 24;
  return h(
    'g',
    { class: tone, transform: `translate(${x} ${y})`, role: 'img', 'aria-label': `${address}: ${standing}` },
    h('title', null, node.report?.obstacle || address),
    leads && h('circle', { class: 'halo', r: RADIUS + 5 }),
    h('circle', { r: RADIUS }),
    h('path', {
      d: ICONS[leads ? 'crown' : tone === 'bad' ? 'close' : 'server'],
      transform: 'scale(1.2) translate(-10 -10)',
    }),
    h('text', { y: labelY }, shortened(address)),
    h('text', { class: 'role', y: labelY + 16 }, standing),
  );
}
