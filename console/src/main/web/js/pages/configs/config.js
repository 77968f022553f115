import { h } from 'preact';
import { deleteConfig, getConfig, listVariants } from '../../api/configs.js';
import { t } from '../../core/i18n.js';
import { useLoad } from '../../core/load.js';
import { mayWrite } from '../../core/rights.js';
import { goAfter, href, param } from '../../core/router.js';
import { useSession } from '../../core/session.js';
import { confirm } from '../../ui/dialog.js';
import { Whereabouts } from '../../ui/namespace.js';
import { Page, whenLoaded } from '../../ui/page.js';
import { badge, button, span, tabs, timeAgo } from '../../ui/parts.js';
import { askToClone } from './archives.js';
import { Content } from './content.js';
import { Gray } from './gray.js';
import { History } from './history.js';
import { Listeners } from './listeners.js';

/** @import { Config, ConfigKey, Stamp, Variant } from '../../api/configs.js' */
/** @typedef {{ configKey: ConfigKey, config: Config | null, variants: Variant[], writable: boolean }} TabProps */

const TABS = { content: Content, gray: Gray, listeners: Listeners, history: History };

/**
 * @param {ConfigKey} key
 * @param {string} [tab]
 */
export function configUrl({ namespaceId, groupName, dataId }, tab) {
  return href('/configs/detail', { ns: namespaceId, group: groupName, name: dataId, tab });
}

/** @param {Stamp} stamp */
export function authorOf({ createUser, createIp }) {
  return createUser || createIp || t('somebody');
}

/** @param {{ key: ConfigKey, tab: string }} view the tab is here so that opening one asks again */
async function load({ key }) {
  const [config, variants] = await Promise.all([getConfig(key), listVariants(key)]);
  return { config, variants };
}

export function ConfigPage() {
  const session = useSession();
  const key = { namespaceId: param('ns'), groupName: param('group') || 'DEFAULT_GROUP', dataId: param('name') };
  const loaded = useLoad(load, { key, tab: param('tab') }, 5000);
  const config = loaded.data?.config;
  const writable = mayWrite(session, 'config', key);
  const listUrl = href('/configs', { ns: key.namespaceId });
  const names = /** @type {(keyof typeof TABS)[]} */ (Object.keys(TABS));
  const tab = names.find((name) => name === param('tab')) ?? 'content';
  const askToDelete = () =>
    confirm(
      { title: t('deleteNamed', { name: key.dataId }), run: () => goAfter(deleteConfig(key), listUrl) },
      t('configs.deleteEffect'),
    );
  return h(
    Page,
    {
      title: key.dataId,
      subtitle: [
        h(Whereabouts, key),
        !writable && badge('plain', t('readOnly')),
        config &&
          span('small', t('configs.publishedBy', { author: authorOf(config) }), ' · ', timeAgo(config.modifyTime)),
      ],
      parent: { label: t('configs'), url: listUrl },
      actions: config &&
        writable && [
          button(t('configs.clone'), () => askToClone(session, [config]), { icon: 'copy' }),
          button(t('delete'), askToDelete, { icon: 'trash' }),
        ],
    },
    tabs(
      tab,
      names.map((name) => ({
        name,
        label: t(name),
        url: configUrl(key, name),
        count: name === 'gray' ? loaded.data?.variants.length : 0,
      })),
    ),
    whenLoaded(loaded, (data) => h(TABS[tab], { configKey: key, writable, ...data })),
  );
}
