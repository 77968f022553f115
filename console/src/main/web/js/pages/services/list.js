import { h } from 'preact';
import { listServices } from '../../api/services.js';
import { number } from '../../core/format.js';
import { t } from '../../core/i18n.js';
import { useLoad } from '../../core/load.js';
import { mayWrite } from '../../core/rights.js';
import { go, paging, param } from '../../core/router.js';
import { useSession } from '../../core/session.js';
import { Connect } from '../../ui/connect.js';
import { Search } from '../../ui/form.js';
import { NamespacePicker } from '../../ui/namespace.js';
import { Page } from '../../ui/page.js';
import { badge, box, button, empty, link, status } from '../../ui/parts.js';
import { pagedTable } from '../../ui/table.js';
import { serviceUrl } from './service.js';
import { createService } from './settings.js';

/** @import { ServiceSummary } from '../../api/services.js' */

export function ServicesPage() {
  const namespaceId = param('ns');
  const [name, group] = [param('q'), param('inGroup')];
  const loaded = useLoad(
    listServices,
    { namespaceId, serviceNameParam: name, groupNameParam: group, ...paging() },
    3000,
  );
  const writable = mayWrite(useSession(), 'naming', { namespaceId });
  const vanished = { namespaceId, groupName: group || 'DEFAULT_GROUP', serviceName: name };
  const whenEmpty =
    name || group
      ? empty(
          'search',
          t('noMatch'),
          t('services.vanishedHint'),
          name && button(t('services.openTimeline', { name }), () => go(serviceUrl(vanished, 'timeline'))),
        )
      : empty(
          'services',
          t('services.none'),
          t('services.noneHint'),
          h(Connect, { kind: 'services', namespace: namespaceId }),
        );
  return h(
    Page,
    { title: t('services'), subtitle: t('services.about'), actions: h(NamespacePicker, null) },
    box(
      'card',
      box(
        'toolbar',
        h(Search, { name: 'q', label: t('services.name') }),
        h(Search, { name: 'inGroup', label: t('group') }),
        writable &&
          box(
            'end',
            button(t('services.create'), () => createService(namespaceId), { icon: 'plus' }),
          ),
      ),
      pagedTable(
        loaded,
        (service) => `${service.groupName}@@${service.name}`,
        [
          [
            t('service'),
            ({ groupName, name }) => link(serviceUrl({ namespaceId, groupName, serviceName: name }), name),
            'main',
          ],
          [t('group'), (service) => service.groupName],
          [t('status'), health],
          [t('services.healthyOfAll'), share, 'number'],
          [t('services.clusters'), (service) => number(service.clusterCount), 'extra'],
        ],
        whenEmpty,
      ),
    ),
  );
}

/** @param {ServiceSummary} service */
function health({ ipCount, healthyInstanceCount, triggerFlag }) {
  if (ipCount === 0) return status('plain', t('instances.none'));
  if (healthyInstanceCount === ipCount) return status('good', t('healthy'));
  return box(
    'row',
    status(healthyInstanceCount ? 'warn' : 'bad', t('services.unhealthy', { count: ipCount - healthyInstanceCount })),
    triggerFlag === 'true' && h('span', { title: t('services.thresholdHint') }, badge('warn', t('services.protected'))),
  );
}

/** @param {ServiceSummary} service */
function share({ ipCount, healthyInstanceCount }) {
  const width = `${(100 * healthyInstanceCount) / (ipCount || 1)}%`;
  const meter = h(
    'span',
    { class: `meter ${healthyInstanceCount < ipCount ? 'warn' : 'good'}` },
    h('span', { style: { width } }),
  );
  return box('row', meter, `${number(healthyInstanceCount)} / ${number(ipCount)}`);
}
