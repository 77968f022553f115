import { duration, number } from '../../core/format.js';
import { t, textOf } from '../../core/i18n.js';
import { box, card, facts, orDash, status } from '../../ui/parts.js';
import { lagOf, leaderOf, reportsOf, runsZab } from './state.js';

/** @import { ComponentChildren as Children } from 'preact' */
/** @import { Cluster } from '../../api/cluster.js' */

/**
 * One card for each way in which data is kept.
 * @param {Cluster} cluster
 */
export function mechanisms(cluster) {
  return box('stack mechanisms', distro(cluster), log(cluster), store(cluster));
}

/** @type {(title: string, state: import('preact').VNode<any>, pairs: Parameters<typeof facts>[0]) => Children} */
const mechanism = (title, state, pairs) => card(title, state, box('card-body', facts(pairs)));

/** @param {Cluster} cluster */
function distro(cluster) {
  const reports = reportsOf(cluster);
  const checksums = new Set(reports.map(({ checksum }) => checksum)).size;
  const diverged = cluster.findings.some(({ kind }) => kind === 'checksums-diverged');
  const state = diverged
    ? status('bad', t('distro.diverged'))
    : status('good', t(checksums > 1 ? 'distro.syncing' : 'distro.inSync'));
  return mechanism(t('distro'), state, [
    [
      t('distro.checksums'),
      checksums > 1 ? t('distro.differ', { checksums }) : t('distro.agree', { nodes: reports.length }),
    ],
    [t('distro.longestDelay'), duration(Math.max(...reports.map(({ syncDelayMs }) => syncDelayMs)))],
  ]);
}

/** @param {Cluster} cluster */
function log(cluster) {
  const reports = reportsOf(cluster);
  const blocked = reports.filter(({ obstacle }) => obstacle).length;
  const state =
    blocked === 0
      ? status('good', t('log.writable'))
      : blocked < reports.length
        ? status('warn', t('log.partly'))
        : status('bad', t('log.blocked'));
  const epoch = Math.max(...reports.map((report) => report.epoch));
  const leader = leaderOf(cluster);
  return mechanism(t('log', { engine: runsZab(cluster) ? 'ZAB' : 'Raft' }), state, [
    [t('role.leader'), orDash(leader && t('log.leaderInEpoch', { leader, epoch }))],
    [t('log.applied'), number(Math.max(...reports.map(({ appliedIndex }) => appliedIndex)))],
    [t('log.longestLag'), t('log.entries', { count: Math.max(...reports.map((report) => lagOf(cluster, report))) })],
  ]);
}

/** @param {Cluster} cluster */
function store(cluster) {
  const reports = reportsOf(cluster);
  const { kind, location } = reports[0].store;
  const inDatabase = kind === 'database';
  const failing = reports.filter((report) => (inDatabase ? report.store.problem : report.obstacle)).length;
  const state = failing
    ? status(failing < reports.length ? 'warn' : 'bad', t('store.readOnly', { nodes: failing }))
    : status('good', t('log.writable'));
  return mechanism(
    t('store'),
    state,
    inDatabase
      ? [
          [t('store.database'), orDash(location)],
          [t('store.compared'), duration(Math.max(...reports.map((report) => report.store.syncAgeMs)))],
        ]
      : [[t('store.keptIn'), textOf('store', kind)]],
  );
}
