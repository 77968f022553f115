import { get, write } from './http.js';

const PATH = 'admin/core/namespace';

/** @typedef {{ namespace: string, namespaceShowName: string, namespaceDesc?: string, configCount: number, created: boolean }} Namespace */

/**
 * A namespace need not have been created to be used, so those that hold configs or services are listed too.
 * @param {string[]} more ids to list in any case
 * @returns {Promise<Namespace[]>}
 */
export async function listNamespaces(more) {
  /** @type {[Namespace[], { namespaces: string[] }]} */
  const [known, withServices] = await Promise.all([
    get(`${PATH}/list`, { implicit: true }),
    get('console/service-namespaces'),
  ]);
  const others = new Set([...withServices.namespaces, ...more]);
  for (const { namespace } of known) others.delete(namespace);
  return [
    ...known,
    ...[...others].map((id) => ({ namespace: id, namespaceShowName: id, configCount: 0, created: false })),
  ];
}

/**
 * @param {boolean} exists
 * @param {{ namespaceId: string, namespaceName: string, namespaceDesc: string }} fields
 */
export const saveNamespace = (exists, fields) => write(exists ? 'PUT' : 'POST', PATH, fields);

/** @param {string} namespaceId */
export const deleteNamespace = (namespaceId) => write('DELETE', PATH, { namespaceId });
