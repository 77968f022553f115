import { get, write } from './http.js';

const PATH = 'admin/core/namespace';

/** @typedef {{ namespace: string, namespaceShowName: string, namespaceDesc?: string, configCount: number, created: boolean }} Namespace */

/**
 * Also those that hold configs and have not been created.
 * @returns {Promise<Namespace[]>}
 */
export const listNamespaces = () => get(`${PATH}/list`, { implicit: true });

/**
 * @param {boolean} exists
 * @param {{ namespaceId: string, namespaceName: string, namespaceDesc: string }} fields
 */
export const saveNamespace = (exists, fields) => write(exists ? 'PUT' : 'POST', PATH, fields);

/** @param {string} namespaceId */
export const deleteNamespace = (namespaceId) => write('DELETE', PATH, { namespaceId });
