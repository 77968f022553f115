// Edits that have not been published. They outlast a move to another view and a new login. Configs hold secrets, so
// they are kept in memory only.
import { useSession } from '../../core/session.js';
import { createStore } from '../../core/store.js';

/** @import { Audience, Config, ConfigKey, Version } from '../../api/configs.js' */

/**
 * @typedef {object} Origin
 * @property {Config | null} base the version that the edit started from; null for a new config
 * @property {Audience} [audience] of the gray variant that is being edited
 * @property {{ groupName: string, dataId: string }} [name] of a new config
 */

/** @typedef {Version & Origin} Draft */

export const drafts = createStore(/** @type {Map<string, Draft>} */ (new Map()));

addEventListener('beforeunload', (event) => drafts.get().size > 0 && event.preventDefault());

/**
 * @param {Version} a
 * @param {Version} b
 */
function isSame(a, b) {
  return /** @type {const} */ (['content', 'type', 'desc', 'appName', 'configTags']).every(
    (part) => a[part] === b[part],
  );
}

/**
 * Whether the config has moved on from the version that the draft started from.
 * @param {Draft} draft
 * @param {Config | null} latest
 */
export function isOvertaken({ base }, latest) {
  return base && latest ? latest.modifyTime >= base.modifyTime && !isSame(base, latest) : base !== latest;
}

/**
 * This user's draft of a config, and a way to replace or drop it. One that changes nothing is dropped.
 * @param {ConfigKey} key
 * @returns {[Draft | undefined, (draft: Draft | null) => void]}
 */
export function useDraft({ namespaceId, groupName, dataId }) {
  const slot = JSON.stringify([useSession().username, namespaceId, groupName, dataId]);
  return [
    drafts.use().get(slot),
    (draft) => {
      const all = new Map(drafts.get());
      if (!draft || (draft.base && isSame(draft, draft.base))) all.delete(slot);
      else all.set(slot, draft);
      drafts.set(all);
    },
  ];
}
