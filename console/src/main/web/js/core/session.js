import { createContext } from 'preact';
import { useContext } from 'preact/hooks';

/**
 * Who is signed in, and what they can see.
 * @typedef {import('../api/access.js').Account & { namespaces: import('../api/namespaces.js').Namespace[] }} Session
 */

export const SessionContext = createContext(/** @type {Session} */ ({}));

export function useSession() {
  return useContext(SessionContext);
}
