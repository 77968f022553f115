import { h } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { reload } from '../../api/http.js';
import { nextRevision } from '../../api/services.js';
import { t } from '../../core/i18n.js';
import { mayWrite } from '../../core/rights.js';
import { href, param } from '../../core/router.js';
import { useSession } from '../../core/session.js';
import { Whereabouts } from '../../ui/namespace.js';
import { Page } from '../../ui/page.js';
import { badge, status, tabs } from '../../ui/parts.js';
import { Instances } from './instances.js';
import { Settings } from './settings.js';
import { Subscribers } from './subscribers.js';
import { Timeline } from './timeline.js';

/** @import { ServiceKey } from '../../api/services.js' */
/** @typedef {{ service: ServiceKey, writable: boolean }} TabProps */

const TABS = { instances: Instances, timeline: Timeline, subscribers: Subscribers, settings: Settings };

/**
 * @param {ServiceKey} service
 * @param {string} [tab]
 * @param {string} [search]
 */
export function serviceUrl({ namespaceId, groupName, serviceName }, tab, search) {
  return href('/services/detail', { ns: namespaceId, group: groupName, name: serviceName, tab, q: search });
}

export function ServicePage() {
  const service = {
    namespaceId: param('ns'),
    groupName: param('group') || 'DEFAULT_GROUP',
    serviceName: param('name'),
  };
  const writable = mayWrite(useSession(), 'naming', service);
  const live = useWatch(service);
  const names = /** @type {(keyof typeof TABS)[]} */ (Object.keys(TABS));
  const tab = names.find((name) => name === param('tab')) ?? 'instances';
  return h(
    Page,
    {
      title: service.serviceName,
      subtitle: [h(Whereabouts, service), !writable && badge('plain', t('readOnly'))],
      parent: { label: t('services'), url: href('/services', { ns: service.namespaceId }) },
      actions: live ? status('good', t('live')) : status('warn', t('reconnecting')),
    },
    tabs(
      tab,
      names.map((name) => ({ name, label: t(name), url: serviceUrl(service, name) })),
    ),
    h(TABS[tab], { service, writable }),
  );
}

/**
 * Reloads the page's data as soon as the service changes, and tells whether the node is answering. A tab that cannot
 * be seen does not wait, because a browser has only six connections to a host.
 * @param {ServiceKey} service
 */
function useWatch(service) {
  const [live, setLive] = useState(true);
  useEffect(() => {
    let round = new AbortController();
    /** @param {AbortSignal} signal */
    async function watch(signal) {
      let known = '';
      while (!signal.aborted) {
        const answer = await nextRevision(service, known, signal).catch(() => null);
        if (signal.aborted) return;
        setLive(answer !== null);
        if (answer && answer.revision !== known) reload();
        known = answer?.revision ?? '';
        await new Promise((resume) => setTimeout(resume, answer ? 500 : 3000));
      }
    }
    function restart() {
      round.abort();
      round = new AbortController();
      if (!document.hidden) watch(round.signal);
    }
    restart();
    document.addEventListener('visibilitychange', restart);
    return () => {
      document.removeEventListener('visibilitychange', restart);
      round.abort();
    };
  }, []);
  return live;
}
