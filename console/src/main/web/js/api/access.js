import { get, token, write } from './http.js';

/** @import { Page, Paging } from './http.js' */

/** @typedef {{ resource: string, action: string }} Permission */
/** @typedef {{ username: string, globalAdmin: boolean, permissions: Permission[] }} Account */
/** @typedef {{ username: string, enabled: boolean, roles: string[] }} User */
/** @typedef {{ name: string, users: string[], permissions: Permission[] }} Role */

/**
 * @typedef {object} AuditEntry
 * @property {number} id
 * @property {number} timeMs
 * @property {string} user
 * @property {string} ip
 * @property {string} operation a route with its method, or the type of a gRPC request
 * @property {string} resource
 * @property {string} detail
 * @property {'ok' | 'denied' | 'failed' | 'unsure'} outcome
 * @property {string} node
 */

/**
 * @param {string} username
 * @param {string} password
 */
export async function signIn(username, password) {
  token.set((await write('POST', 'auth/user/login', { username, password })).accessToken);
}

/** @returns {Promise<Account>} */
export const whoAmI = () => get('auth/user/self');

/** @type {(query: { search: string } & Paging) => Promise<Page<User>>} */
export const listUsers = ({ search, ...paging }) =>
  get('auth/user/list', { ...paging, search: 'blur', username: `*${search}*` });

/** @type {(username: string, password: string) => Promise<unknown>} */
export const createUser = (username, password) => write('POST', 'auth/user', { username, password });

/** @type {(username: string, newPassword: string) => Promise<unknown>} */
export const setPassword = (username, newPassword) => write('PUT', 'auth/user', { username, newPassword });

/** @param {string} username */
export const deleteUser = (username) => write('DELETE', 'auth/user', { username });

/**
 * The API has no roles as such, only rows that give one to a user and rows that give one a permission.
 * @returns {Promise<Role[]>}
 */
export async function listRoles() {
  const all = { pageNo: 1, pageSize: 1_000_000 };
  const [bindings, grants] = await Promise.all([get('auth/role/list', all), get('auth/permission/list', all)]);
  /** @type {Map<string, Role>} */
  const roles = new Map();
  /** @param {string} name */
  function named(name) {
    const role = roles.get(name) ?? { name, users: [], permissions: [] };
    roles.set(name, role);
    return role;
  }
  for (const { role, username } of bindings.pageItems) named(role).users.push(username);
  for (const { role, resource, action } of grants.pageItems) named(role).permissions.push({ resource, action });
  return [...roles.values()].sort((a, b) => a.name.localeCompare(b.name));
}

/** @type {(role: string, username: string) => Promise<unknown>} */
export const assign = (role, username) => write('POST', 'auth/role', { role, username });

/** @type {(role: string, username: string) => Promise<unknown>} */
export const unassign = (role, username) => write('DELETE', 'auth/role', { role, username });

/** @param {string} role */
export const deleteRole = (role) => write('DELETE', 'auth/role', { role });

/** @type {(role: string, permission: Permission) => Promise<unknown>} */
export const grant = (role, permission) => write('POST', 'auth/permission', { role, ...permission });

/** @type {(role: string, permission: Permission) => Promise<unknown>} */
export const revoke = (role, permission) => write('DELETE', 'auth/permission', { role, ...permission });

/**
 * @param {{ text: string, outcome: string, before: string }} query `before` is the `next` of the page before
 * @returns {Promise<{ pageItems: AuditEntry[], next?: number, missing: { node: string }[] }>}
 */
export const listAudit = (query) => get('admin/core/audit', { ...query, pageSize: 50 });
