// Edits that have not been published. They outlast a move to another view and a new login. Configs hold secrets, so
// they are kept in memory only.
import { useSession } from '../../core/session.js';
import { createStore } from '../../core/store.js';

/** @import { Config, ConfigKey, Variant, Version } from '../../api/configs.js' */

/**
 * @typedef {object} Origin
 * @property {Config | null} base the version that the edit started from; null for a new config
 * @property {Variant} [variant] the gray one that is being edited, as it was when the edit began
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
 * Drops a draft that has been published. One that was edited further while that took its time stays.
 * @param {Draft} published
 */
export function dropDraft(published) {
  drafts.set(new Map([...drafts.get()].filter(([, draft]) => draft !== published)));
}

/**
 * This user's draft of a config, and a way to replace or drop it. One that changes nothing is dropped, unless it is
 * of a gray variant: the next keystroke would then begin a draft for all clients.
 * @param {ConfigKey} key
 * @returns {[Draft | undefined, (draft: Draft | null) => void]}
 */
export function useDraft({ namespaceId, groupName, dataId }) {
  const slot = JSON.stringify([useSession().username, namespaceId, groupName, dataId]);
  return [
    drafts.use().get(slot),
    (draft) => {
      const all = new Map(drafts.get());
      if (!draft || (draft.base && !draft.variant && isSame(draft, draft.base))) all.delete(slot);
      else all.set(slot, draft);
      drafts.set(all);
    },
  ];
}
