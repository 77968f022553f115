// What follows from the nodes' reports.
import { t, textOf } from '../../core/i18n.js';

/** @import { Cluster, Node, Report } from '../../api/cluster.js' */

/** @param {Cluster} cluster */
export function reportsOf({ nodes }) {
  return nodes.flatMap(({ report }) => report ?? []);
}

/**
 * The node that leads in the newest epoch that anyone reports.
 * @param {Cluster} cluster
 */
export function leaderOf(cluster) {
  const newest = Math.max(...reportsOf(cluster).map(({ epoch }) => epoch));
  return reportsOf(cluster)
    .filter(({ epoch }) => epoch === newest)
    .flatMap(({ members }) => members)
    .find(({ leader, up }) => leader && up)?.address;
}

/**
 * As the leader sees it or, without one, this node. `spare` is how many more may fail; below zero there is no majority.
 * @param {Cluster} cluster
 */
export function resilienceOf(cluster) {
  /** @param {string | undefined} wanted */
  const membersAt = (wanted) => cluster.nodes.find(({ address }) => address === wanted)?.report?.members;
  const voters = (membersAt(leaderOf(cluster)) ?? membersAt(cluster.self) ?? []).filter(({ voter }) => voter);
  const up = voters.filter((member) => member.up).length;
  return { up, voters: voters.length || cluster.nodes.length, spare: up - (Math.floor(voters.length / 2) + 1) };
}

/**
 * By how many entries a node is behind the one that has applied most.
 * @param {Cluster} cluster
 * @param {Report} report
 */
export function lagOf(cluster, report) {
  return Math.max(...reportsOf(cluster).map(({ appliedIndex }) => appliedIndex)) - report.appliedIndex;
}

/**
 * How one node's connection to another is going, if the first has said.
 * @param {Node} from
 * @param {Node} to
 */
export function linkOf(from, to) {
  return from.report?.links.find(({ address }) => address === to.address);
}

/**
 * @param {Cluster} cluster
 * @param {Node} node
 * @returns {[import('../../ui/parts.js').Tone, string]}
 */
export function standingOf(cluster, node) {
  if (node.report) return [node.report.obstacle ? 'warn' : 'good', textOf('role', node.report.role)];
  const seen = cluster.nodes.some((other) => linkOf(other, node)?.state === 'CONNECTED');
  return seen ? ['warn', t('cluster.noReport')] : ['bad', t('cluster.unreachable')];
}

/** @param {Cluster} cluster */
export const runsZab = (cluster) => reportsOf(cluster).some(({ engine }) => engine === 'zab');
