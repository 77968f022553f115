import { get } from './http.js';

/**
 * What one node says of itself and its cluster.
 * @typedef {object} Report
 * @property {string} version
 * @property {boolean} standalone
 * @property {string} engine
 * @property {string} role
 * @property {number} epoch
 * @property {string} lastEntry of the log, as epoch:index
 * @property {number} appliedIndex
 * @property {string} obstacle why a durable write would fail
 * @property {{ address: string, voter: boolean, leader: boolean, up: boolean }[]} members
 * @property {{ address: string, state: string, detail: string, clockSkewMs: number }[]} links
 * @property {string} checksum
 * @property {number} syncDelayMs
 * @property {{ kind: string, location?: string, problem: string, syncAgeMs: number }} store only the administrator
 *   gets the location
 */

/** @typedef {{ requests: number, latencyMs: number, connections: number, pushes: number }} Sample Counts are for each second. */

/**
 * @typedef {object} Node
 * @property {string} address
 * @property {Report} [report] absent if it did not answer
 * @property {Sample[]} samples the newest last
 */

/**
 * @typedef {object} Cluster
 * @property {string} self the address of the node that serves this page
 * @property {Node[]} nodes
 * @property {{ kind: string, problem: string, remedy: string }[]} findings
 * @property {number} sampleMs
 */

/** @returns {Promise<Cluster>} */
export const getCluster = () => get('console/cluster');

/** @returns {Promise<{ mainPort: number, contextPath: string, tls: boolean }>} */
export const getClientEndpoint = () => get('console/endpoint');
