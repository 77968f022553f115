import { get, orNull, send, unwrap, write } from './http.js';

/** @import { Page, Paging } from './http.js' */

const NO_SUCH_SERVICE = 21008;

/** @typedef {{ namespaceId: string, groupName: string, serviceName: string }} ServiceKey */
/** @typedef {Record<string, string>} Metadata */
/** @typedef {{ weight: number, enabled: boolean, metadata: Metadata }} Traits */
/** @typedef {{ ip: string, port: number, clusterName: string, ephemeral: boolean }} Place */

/**
 * @typedef {object} ServiceSummary
 * @property {string} name
 * @property {string} groupName
 * @property {number} clusterCount
 * @property {number} ipCount
 * @property {number} healthyInstanceCount
 * @property {string} triggerFlag `true` while the protection threshold applies
 */

/**
 * @typedef {object} ClusterSettings
 * @property {string} clusterName
 * @property {{ type: string, path?: string, headers?: string, expectedResponseCode?: number }} healthChecker
 * @property {number} healthyCheckPort
 * @property {boolean} useInstancePortForCheck
 * @property {Metadata} metadata
 */

/** @typedef {{ protectThreshold: number, metadata: Metadata, clusterMap: Record<string, ClusterSettings> }} Service */

/**
 * @typedef {object} Standing
 * @property {boolean} healthy
 * @property {'connection' | 'heartbeat' | 'persistent' | 'absent'} kind `absent` is an override whose instance has gone
 * @property {string} [owner]
 * @property {boolean} [held] kept only so that its client can come back
 * @property {Traits} [registered]
 * @property {Partial<Traits>} [override]
 */

/** @typedef {Place & Traits & Standing} Instance With the traits that are in effect. */
/** @typedef {{ time: number, change: string, cause: string, detail?: string } & Partial<Place>} Change */
/** @typedef {{ ip: string, agent: string, appName: string, clientId: string, node: string }} Subscriber */

/**
 * @param {{ namespaceId: string, serviceNameParam: string, groupNameParam: string } & Paging} query
 * @returns {Promise<Page<ServiceSummary>>}
 */
export const listServices = (query) => get('admin/ns/service/list', { ...query, ignoreEmptyService: false });

/** @type {(key: ServiceKey) => Promise<Service | null>} */
export const getService = (key) => orNull(get('admin/ns/service', key), NO_SUCH_SERVICE);

/** @type {(exists: boolean, key: ServiceKey, protectThreshold: string, metadata: Metadata) => Promise<unknown>} */
export const saveService = (exists, key, protectThreshold, metadata) =>
  write(exists ? 'PUT' : 'POST', 'admin/ns/service', { ...key, protectThreshold, metadata: JSON.stringify(metadata) });

/** @param {ServiceKey} key */
export const deleteService = (key) => write('DELETE', 'admin/ns/service', key);

/** @type {(key: ServiceKey, cluster: ClusterSettings) => Promise<unknown>} */
export const saveCluster = (key, cluster) =>
  write('PUT', 'admin/ns/cluster', {
    ...key,
    clusterName: cluster.clusterName,
    checkPort: cluster.healthyCheckPort,
    useInstancePort4Check: cluster.useInstancePortForCheck,
    healthChecker: JSON.stringify(cluster.healthChecker),
    metadata: JSON.stringify(cluster.metadata),
  });

/**
 * @param {ServiceKey & Paging & { search: string, healthy?: boolean, enabled?: boolean, overridden?: boolean }} query
 * @returns {Promise<Page<Instance>>}
 */
export const listInstances = (query) => get('admin/ns/instance/page', query);

/** @type {(key: ServiceKey, place: Place) => import('./http.js').Fields} */
const at = (key, { ip, port, clusterName, ephemeral }) => ({ ...key, ip, port, clusterName, ephemeral });

/** @type {(key: ServiceKey, place: Place, weight: number, metadata: Metadata) => Promise<unknown>} */
export const addInstance = (key, place, weight, metadata) =>
  write('POST', 'admin/ns/instance', { ...at(key, place), weight, metadata: JSON.stringify(metadata) });

/** @type {(key: ServiceKey, place: Place) => Promise<unknown>} */
export const removeInstance = (key, place) => write('DELETE', 'admin/ns/instance', at(key, place));

/** @type {(key: ServiceKey, place: Place, traits: Partial<Traits>) => Promise<unknown>} */
export const override = (key, place, { weight, enabled, metadata }) =>
  write('PUT', 'admin/ns/instance/partial', { ...at(key, place), weight, enabled, metadata: JSON.stringify(metadata) });

/** @type {(key: ServiceKey, place: Place, traits?: string[]) => Promise<unknown>} */
export const clearOverride = (key, place, traits) =>
  write('DELETE', 'admin/ns/instance/override', { ...at(key, place), fields: traits?.join(',') });

/** @type {(query: ServiceKey & Paging & { search: string }) => Promise<Page<Change>>} */
export const listChanges = (query) => get('admin/ns/service/timeline', query);

/** @type {(query: ServiceKey & Paging) => Promise<Page<Subscriber> & { silentNodes: string | null }>} */
export async function listSubscribers(query) {
  const response = await send('admin/ns/service/subscribers', query);
  return { ...(await unwrap(response)), silentNodes: response.headers.get('Muster-Silent-Nodes') };
}

/**
 * Answers when the service's revision is no longer this one, or after 25 s.
 * @type {(key: ServiceKey, revision: string, signal: AbortSignal) => Promise<{ revision: string }>}
 */
export const nextRevision = (key, revision, signal) => get('admin/ns/service/watch', { ...key, revision }, { signal });
