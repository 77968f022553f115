import { get, orNull, write } from './http.js';

/** @import { Page, Paging } from './http.js' */

const NOT_FOUND = 20004;
export const CONFLICT = 20005;

/** @typedef {{ namespaceId: string, groupName: string, dataId: string }} ConfigKey */
/** @typedef {{ content: string, type: string, desc: string, appName: string, configTags: string } & Extras} Version */
/** @typedef {{ use?: string, effect?: string, schema?: string }} Extras Not edited here, but kept. */
/** @typedef {{ id: string, md5: string, modifyTime: number, createUser?: string, createIp?: string, encryptedDataKey?: string }} Stamp */
/** @typedef {ConfigKey & { id: string, type: string, appName: string, desc: string, modifyTime: number, grayCount?: number }} ConfigSummary */
/** @typedef {ConfigKey & Version & Stamp} Config */

/** @typedef {{ type: string, expr: string }} Audience `beta` with a list of addresses, or `tag` with a tag. */
/** @typedef {Stamp & { grayName: string, audience: Audience, content: string }} Variant */

/**
 * @typedef {object} Change
 * @property {string} id
 * @property {string} opType I, U or D
 * @property {string} [grayName]
 * @property {number} modifyTime
 * @property {string} [srcUser]
 * @property {string} [srcIp]
 */

/** @typedef {{ ip: string, app: string, version: string, node: string, md5: string, servedMd5: string, grayName: string }} Listener */

/** @typedef {{ namespaceId: string, dataId: string, groupName: string, configDetail: string }} Filter */

/** @param {string} text */
const anywhere = (text) => (!text || text.includes('*') ? text : `*${text}*`);

/** @param {Filter} filter */
export function blurred({ namespaceId, dataId, groupName, configDetail }) {
  return { search: 'blur', namespaceId, dataId: anywhere(dataId), groupName: anywhere(groupName), configDetail };
}

/** @type {(query: Filter & Paging) => Promise<Page<ConfigSummary>>} */
export const listConfigs = ({ pageNo, pageSize, ...filter }) =>
  get('admin/cs/config/list', { ...blurred(filter), pageNo, pageSize });

/** @type {(key: ConfigKey) => Promise<Config | null>} */
export const getConfig = (key) => orNull(get('admin/cs/config', key), NOT_FOUND);

/** No config has this md5, and a compare-and-set creates what is missing: so it creates, and never overwrites. */
const NO_MD5 = 'none';

/** @param {Version} version */
const fieldsOf = ({ content, type, desc, appName, configTags, use, effect, schema }) => ({
  content,
  type,
  desc,
  appName,
  configTags,
  use,
  effect,
  schema,
});

/**
 * Every write of content names the version that the user saw, and fails with CONFLICT if that has been replaced.
 * @type {(key: ConfigKey, version: Version, seenMd5?: string) => Promise<unknown>}
 */
export const publishConfig = (key, version, seenMd5 = NO_MD5) =>
  write('POST', 'admin/cs/config', { ...key, ...fieldsOf(version), casMd5: seenMd5 });

/** @param {ConfigKey} key */
export const deleteConfig = (key) => write('DELETE', 'admin/cs/config', key);

/** @type {(key: ConfigKey) => Promise<Variant[]>} */
export async function listVariants(key) {
  /** @type {(Variant & { grayRule: string })[]} */
  const variants = await get('admin/cs/config/gray/list', key);
  return variants.map((variant) => ({ ...variant, audience: JSON.parse(variant.grayRule) }));
}

/** @type {(key: ConfigKey, version: Version, audience: Audience, seenMd5?: string) => Promise<unknown>} */
export const publishVariant = (key, version, { type, expr }, seenMd5 = NO_MD5) =>
  write('POST', 'admin/cs/config', {
    ...key,
    ...fieldsOf(version),
    casMd5: seenMd5,
    [type === 'beta' ? 'betaIps' : 'tag']: expr,
  });

/** @type {(key: ConfigKey, variant: Variant, seenMd5?: string) => Promise<unknown>} */
export const promoteVariant = (key, { grayName, md5 }, seenMd5 = NO_MD5) =>
  write('POST', 'admin/cs/config/gray/promote', { ...key, grayName, grayMd5: md5, casMd5: seenMd5 });

/** @type {(key: ConfigKey, variant: Variant) => Promise<unknown>} */
export const stopVariant = (key, { grayName }) => write('DELETE', 'admin/cs/config/gray', { ...key, grayName });

/** @type {(query: ConfigKey & Paging) => Promise<Page<Change>>} */
export const listChanges = (query) => get('admin/cs/history/list', query);

/** @type {(query: ConfigKey & { nid: string }) => Promise<Change & { originalContent: string, updatedContent: string }>} */
export const getChange = (query) => get('admin/cs/history/detail', query);

/** @type {(key: ConfigKey, nid: string, seenMd5?: string) => Promise<unknown>} */
export const restore = (key, nid, seenMd5 = NO_MD5) =>
  write('POST', 'admin/cs/history/restore', { ...key, nid, casMd5: seenMd5 });

/** @type {(key: ConfigKey) => Promise<{ listeners: Listener[], truncated: boolean, silentNodes: string[] }>} */
export const listListeners = (key) => get('admin/cs/config/listener', key);
