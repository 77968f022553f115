// Names are spelled by the server, with \xNN for each byte that is not visible text.
import { get } from './http.js';

/** @typedef {'persistent' | 'ephemeral' | 'container' | 'ttl'} Kind */
/** @typedef {{ name: string, cut: boolean, kind: Kind, bytes: number, children: number }} Child */
/** @typedef {{ pageItems: Child[], next: string }} Children */

/**
 * @typedef {object} Figures
 * @property {string} zxid
 * @property {number} znodes
 * @property {number} ephemerals
 * @property {number} sessions
 * @property {number} bytes
 * @property {number} quotaBytes 0 if both of this node's ports are off
 * @property {number} port 0 if it is off
 * @property {number} securePort 0 if it is off
 */

/**
 * @typedef {object} Znode
 * @property {Kind} kind
 * @property {{ ctime: number, mtime: number, ephemeralOwner: string, dataLength: number, numChildren: number }} stat
 *   and its other fields, all as zkCli.sh names and orders them
 * @property {{ scheme: string, id: string, permissions: number }[]} acl
 * @property {number} descendants
 * @property {number} subtreeBytes with its own data
 * @property {import('../ui/stored.js').Value} [value] absent if the data is null
 * @property {number} [ttlMs]
 * @property {{ timeoutMs: number, ephemerals: number }} [session] the owner of an ephemeral
 */

/**
 * @typedef {object} Visit
 * @property {string[]} names the path
 * @property {number} found how many of the names exist
 * @property {Figures} tree
 * @property {Znode} [znode] absent, like the children, if there is none at the path
 * @property {Children} [children]
 */

/** @type {(query: { path: string, prefix: string, from: string, pageSize: number }) => Promise<Visit>} */
export const visitZnode = (query) => get('console/zookeeper/znode', query);
