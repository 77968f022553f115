import { h } from 'preact';
import { getCluster } from '../../api/cluster.js';
import { duration, number } from '../../core/format.js';
import { isChinese, t, textOf } from '../../core/i18n.js';
import { useLoad } from '../../core/load.js';
import { chineseRemedies } from '../../text/remedies.js';
import { colorOf } from '../../ui/chart.js';
import { Page, whenLoaded } from '../../ui/page.js';
import { badge, box, card, digest, notice, orDash, para, span, status } from '../../ui/parts.js';
import { table } from '../../ui/table.js';
import { mechanisms } from './mechanisms.js';
import { lagOf, resilienceOf, runsZab, standingOf } from './state.js';
import { topology } from './topology.js';
import { traffic } from './traffic.js';

/** @import { Cluster } from '../../api/cluster.js' */

/** Findings with which everything still works. */
const MILD = ['even-count', 'clock-skew', 'mixed-versions', 'member-lists-differ', 'claim-check-off'];

export function ClusterPage() {
  const loaded = useLoad(getCluster, null, 2000);
  const healthy = !loaded.error && loaded.data?.findings.length === 0;
  return h(
    Page,
    {
      title: t('cluster'),
      subtitle: loaded.data && t('cluster.seenFrom', { node: loaded.data.self }),
      actions: healthy && badge('good', status('good', t('cluster.noFindings'))),
    },
    whenLoaded(loaded, (cluster) => [
      findings(cluster),
      box('overview', picture(cluster, healthy), mechanisms(cluster)),
      traffic(cluster),
      nodes(cluster),
    ]),
  );
}

/**
 * One fault is often found by every node, so findings of a kind share a notice.
 * @param {Cluster} cluster
 */
function findings(cluster) {
  return [...new Set(cluster.findings.map(({ kind }) => kind))].map((kind) => {
    const found = cluster.findings.filter((finding) => finding.kind === kind);
    const remedies = new Set(found.map(({ remedy }) => (isChinese() && chineseRemedies[kind]) || remedy));
    return notice(MILD.includes(kind) ? 'warn' : 'bad', textOf('finding', kind), [
      found.map(({ problem }) => para(problem)),
      [...remedies].map((advice) => para(t('cluster.remedy', { advice }))),
    ]);
  });
}

/**
 * @param {Cluster} cluster
 * @param {boolean} healthy then the picture needs no legend
 */
function picture(cluster, healthy) {
  const { up, voters, spare } = resilienceOf(cluster);
  const verdict =
    spare < 0 ? badge('bad', t('cluster.noQuorum')) : badge(spare ? 'good' : 'warn', t('cluster.survives', { spare }));
  const alone = cluster.nodes[0].report?.standalone;
  return card(
    alone ? t('cluster.standalone') : t('cluster.votersUp', { up, voters }),
    verdict,
    topology(cluster),
    box(
      'row legend',
      alone
        ? span('muted small', t('cluster.standaloneHint'))
        : !healthy && [status('good', t('link.up')), status('bad', t('link.down')), status('plain', t('link.unknown'))],
    ),
  );
}

/** @param {Cluster} cluster */
function nodes(cluster) {
  const skews = cluster.nodes.find(({ address }) => address === cluster.self)?.report?.links ?? [];
  return card(
    t('cluster.nodes'),
    null,
    table(cluster.nodes, (node) => node.address, [
      [
        t('node'),
        (node) =>
          box(
            'row',
            h('span', { class: 'swatch', style: { background: colorOf(cluster.nodes.indexOf(node)) } }),
            span('mono', node.address),
            node.address === cluster.self && badge('plain', t('cluster.thisNode')),
          ),
        'main',
      ],
      [t('cluster.role'), (node) => status(...standingOf(cluster, node))],
      [t('version'), ({ report }) => orDash(report?.version)],
      [
        t('connections'),
        ({ samples }) => orDash(samples.length && number(samples[samples.length - 1].connections)),
        'number',
      ],
      [
        t(runsZab(cluster) ? 'cluster.lastZxid' : 'cluster.lastEntry'),
        ({ report }) => orDash(report?.lastEntry),
        'number',
      ],
      [t('cluster.logLag'), ({ report }) => orDash(report && number(lagOf(cluster, report))), 'number'],
      [t('cluster.checksum'), ({ report }) => digest(report?.checksum ?? '')],
      [t('cluster.syncDelay'), ({ report }) => orDash(report && duration(report.syncDelayMs)), 'number'],
      [
        t('cluster.skew'),
        (node) => {
          const link = skews.find(({ address, state }) => address === node.address && state === 'CONNECTED');
          return orDash(link && duration(link.clockSkewMs));
        },
        'number',
      ],
    ]),
  );
}
