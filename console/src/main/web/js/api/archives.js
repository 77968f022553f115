import { blurred } from './configs.js';
import { send, write } from './http.js';

/** @import { ConfigSummary, Filter } from './configs.js' */

/**
 * @typedef {object} Outcome
 * @property {number} succCount
 * @property {{ group: string, dataId: string }[]} [skipData]
 * @property {{ group: string, dataId: string, reason?: string }[]} [failData]
 * @property {{ itemName: string, reason?: string }[]} [unrecognizedData]
 */

/** @param {ConfigSummary[]} configs */
const idsOf = (configs) => configs.map(({ id }) => id).join(',');

/**
 * The chosen configs or, if there are none, all that match the filter.
 * @param {Filter} filter
 * @param {ConfigSummary[]} chosen
 */
export async function exportConfigs(filter, chosen) {
  const query = chosen.length ? { namespaceId: filter.namespaceId, ids: idsOf(chosen) } : blurred(filter);
  const response = await send('admin/cs/config/export', query, { signal: null });
  const name = /filename="?([\w.-]+)/.exec(response.headers.get('Content-Disposition') ?? '')?.[1];
  return new File([await response.blob()], name ?? 'configs.zip');
}

/** @type {(namespaceId: string, policy: string, file: File) => Promise<Outcome>} */
export function importConfigs(namespaceId, policy, file) {
  const form = new FormData();
  form.set('file', file);
  return write('POST', 'admin/cs/config/import', { namespaceId, policy }, form);
}

/** @type {(namespaceId: string, policy: string, copies: { configId: string, targetGroupName: string, targetDataId: string }[]) => Promise<Outcome>} */
export const cloneConfigs = (namespaceId, policy, copies) =>
  write(
    'POST',
    'admin/cs/config/clone',
    { namespaceId, policy },
    new Blob([JSON.stringify(copies)], { type: 'application/json' }),
  );

/** @param {ConfigSummary[]} configs */
export const deleteConfigs = (configs) => write('DELETE', 'admin/cs/config/batch', { ids: idsOf(configs) });
