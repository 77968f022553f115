import { createStore, savedStore } from '../core/store.js';

const TIMEOUT_MS = 60_000;

/** @typedef {Record<string, string | number | boolean | undefined>} Fields */

/**
 * @template T
 * @typedef {{ totalCount: number, pageItems: T[] }} Page
 */

/** @typedef {{ pageNo: number, pageSize: number }} Paging */

export const token = savedStore('token');

/** Goes up whenever what the pages show may be out of date. */
export const revision = createStore(0);

export function reload() {
  revision.set(revision.get() + 1);
}

export class ApiError extends Error {
  /**
   * @param {number} status 0 if no answer came
   * @param {number} code of the Nacos API
   * @param {string} reason in the server's words
   */
  constructor(status, code, reason) {
    super(reason);
    this.status = status;
    this.code = code;
  }
}

/** @param {Fields} fields */
function encode(fields) {
  const given = Object.entries(fields).filter(([, value]) => value !== undefined);
  return new URLSearchParams(given.map(([name, value]) => [name, String(value)]));
}

/**
 * Resolves only to a successful response. A token that the server no longer takes is forgotten.
 * @param {string} path below /v3/
 * @param {Fields} query
 * @param {RequestInit} [init]
 */
export async function send(path, query, init = {}) {
  const sent = token.get();
  const response = await fetch(`v3/${path}?${encode(query)}`, {
    signal: AbortSignal.timeout(TIMEOUT_MS),
    ...init,
    // Not Authorization, which a proxy in front may need for a login of its own.
    headers: sent ? { accessToken: sent } : {},
  }).catch(() => {
    throw new ApiError(0, 0, '');
  });
  if (response.ok) return response;
  if (response.status === 401 && token.get() === sent) token.set('');
  const body = await response.json().catch(() => ({}));
  const reason = typeof body.data === 'string' ? body.data : body.message;
  throw new ApiError(response.status, body.code ?? 0, reason ?? `HTTP ${response.status}`);
}

/**
 * @param {Response} response
 * @returns {Promise<any>} the caller states the shape
 */
export async function unwrap(response) {
  const body = await response.json();
  if (body.code) throw new ApiError(response.status, body.code, body.message);
  return body.code === undefined ? body : body.data;
}

/**
 * @param {string} path
 * @param {Fields} [query]
 * @param {RequestInit} [init]
 */
export async function get(path, query = {}, init = {}) {
  return unwrap(await send(path, query, init));
}

/**
 * Resolves to null if the server says that there is no such thing.
 * @template T
 * @param {Promise<T>} answer
 * @param {number} absentCode
 */
export function orNull(answer, absentCode) {
  return answer.catch((error) => (error.code === absentCode ? null : Promise.reject(error)));
}

/**
 * The pages reload afterwards, also after a failure, which often means that they were out of date.
 * @param {'POST' | 'PUT' | 'DELETE'} method
 * @param {string} path
 * @param {Fields} fields
 * @param {BodyInit} [body] if there is one, the fields go in the query
 */
export async function write(method, path, fields, body) {
  try {
    // An upload takes as long as it takes, and some proxies drop the body of a DELETE.
    if (body) return await get(path, fields, { method, body, signal: null });
    return await (method === 'DELETE'
      ? get(path, fields, { method })
      : get(path, {}, { method, body: encode(fields) }));
  } finally {
    reload();
  }
}
