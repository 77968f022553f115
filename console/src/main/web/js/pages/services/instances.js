import { h } from 'preact';
import { listInstances } from '../../api/services.js';
import { address, number } from '../../core/format.js';
import { t } from '../../core/i18n.js';
import { useLoad } from '../../core/load.js';
import { go, hrefWith, paging, param } from '../../core/router.js';
import { Search, select } from '../../ui/form.js';
import { badge, box, button, empty, iconButton, link, orDash, span, status } from '../../ui/parts.js';
import { noMatch, pagedTable } from '../../ui/table.js';
import { askToAdd, askToEdit, askToRemove, askToReset, askToSwitch } from './edits.js';
import { metadataBadges } from './metadata.js';
import { serviceUrl } from './service.js';

/** @import { Instance, ServiceKey } from '../../api/services.js' */

const FILTERS = new Map([
  ['unhealthy', { healthy: false }],
  ['offline', { enabled: false }],
  ['overridden', { overridden: true }],
]);

/** @param {import('./service.js').TabProps} props */
export function Instances({ service, writable }) {
  const [search, only] = [param('q'), param('only')];
  // A change of owner is no change of the service, so nothing announces it.
  const loaded = useLoad(listInstances, { ...service, search, ...FILTERS.get(only), ...paging() }, 10_000);
  /** @param {Instance} instance */
  const place = ({ ip, port }) => address(ip, port);
  return box(
    'card',
    box(
      'toolbar',
      h(Search, { name: 'q', label: t('instances.search') }),
      select(
        [
          ['', t('instances.all')],
          ['unhealthy', t('unhealthy')],
          ['offline', t('instances.offline')],
          ['overridden', t('instances.overridden')],
        ],
        {
          value: only,
          'aria-label': t('status'),
          onChange: (event) => go(hrefWith({ only: event.currentTarget.value, page: '' })),
        },
      ),
      writable &&
        box(
          'end',
          button(t('instances.add'), () => askToAdd(service), { icon: 'plus' }),
        ),
    ),
    pagedTable(
      loaded,
      (instance, index) => `${place(instance)} ${instance.clusterName} ${index}`,
      [
        [
          t('address'),
          (instance) => link(serviceUrl(service, 'timeline', place(instance)), span('mono', place(instance))),
          'main',
        ],
        [t('status'), state],
        [t('instances.weight'), weight, 'number'],
        [t('instances.cluster'), (instance) => instance.clusterName],
        [
          t('instances.owner'),
          ({ owner, kind }) => [box('mono', orDash(owner)), box('muted small', t(`kind.${kind}`))],
        ],
        [t('metadata'), (instance) => metadataBadges(instance.metadata, instance.override?.metadata)],
        ['', (instance) => writable && actions(service, instance), 'actions'],
      ],
      search || only
        ? noMatch()
        : empty(
            'services',
            t('instances.none'),
            t('instances.noneHint'),
            button(t('timeline'), () => go(serviceUrl(service, 'timeline'))),
          ),
    ),
  );
}

/** @param {Instance} instance */
function state({ kind, healthy, enabled, held, override }) {
  const health =
    kind === 'absent'
      ? status('plain', t('instances.gone'))
      : healthy
        ? status('good', t('healthy'))
        : status('bad', t('unhealthy'));
  const byOperator = override?.enabled !== undefined;
  return box(
    'row',
    health,
    byOperator
      ? badge('warn', t(enabled ? 'instances.forcedOnline' : 'instances.takenOffline'))
      : !enabled && badge('plain', t('instances.offline')),
    held && h('span', { title: t('instances.heldHint') }, badge('plain', t('instances.held'))),
  );
}

/** @param {Instance} instance */
function weight({ weight, registered, override }) {
  if (override?.weight === undefined) return number(weight);
  return [
    badge('warn', t('instances.override', { weight })),
    registered && box('muted small', t('instances.registeredAs', { weight: registered.weight })),
  ];
}

/**
 * @param {ServiceKey} service
 * @param {Instance} instance
 */
function actions(service, instance) {
  const present = instance.kind !== 'absent';
  return [
    instance.override && iconButton('undo', t('instances.reset'), () => askToReset(service, instance)),
    instance.kind === 'persistent' && iconButton('trash', t('instances.remove'), () => askToRemove(service, instance)),
    present && iconButton('edit', t('edit'), () => askToEdit(service, instance)),
    present &&
      button(t(instance.enabled ? 'instances.takeOffline' : 'instances.bringOnline'), () =>
        askToSwitch(service, instance),
      ),
  ];
}
