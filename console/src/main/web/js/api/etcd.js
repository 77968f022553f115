// Keys are spelled by the server, with \xNN for each byte that is not visible text.
import { get } from './http.js';

/** @typedef {{ created: number, modified: number, version: number, bytes: number, lease: string }} Stamp */
/** @typedef {Stamp & { key: string, cut: boolean }} Row */

/**
 * @typedef {object} Figures
 * @property {number} revision
 * @property {number} compacted
 * @property {number} keys
 * @property {number} leases
 * @property {number} bytes
 * @property {number} quotaBytes
 * @property {number} port 0 if this node's is off
 */

/** @typedef {import('./http.js').Page<Row> & { skipped: number, next: string, store: Figures }} Keys */

/**
 * @typedef {object} Key
 * @property {Stamp[]} versions the newest first
 * @property {Stamp} [shown] absent if the key did not exist at the revision, or that is no longer known
 * @property {import('../ui/stored.js').Value} [value]
 * @property {{ ttl: number, keys: number }} [lease] absent once it has ended
 */

/** @type {(query: { prefix: string, from: string, pageSize: number }) => Promise<Keys>} */
export const listKeys = (query) => get('console/etcd/keys', query);

/** @type {(query: { key: string, revision: string }) => Promise<Key>} */
export const getKey = (query) => get('console/etcd/key', query);
