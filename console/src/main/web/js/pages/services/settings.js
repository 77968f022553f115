import { deleteService, getService, saveCluster, saveService } from '../../api/services.js';
import { number } from '../../core/format.js';
import { t } from '../../core/i18n.js';
import { useLoad } from '../../core/load.js';
import { goAfter, href } from '../../core/router.js';
import { ask, confirm } from '../../ui/dialog.js';
import { choice, field, input } from '../../ui/form.js';
import { whenLoaded } from '../../ui/page.js';
import { box, button, card, empty, facts, iconButton, span } from '../../ui/parts.js';
import { table } from '../../ui/table.js';
import { metadataBadges, metadataField, metadataFrom } from './metadata.js';
import { serviceUrl } from './service.js';

/** @import { ClusterSettings, Service, ServiceKey } from '../../api/services.js' */
/** @import { Submitted } from '../../ui/form.js' */

/** @param {import('./service.js').TabProps} props */
export function Settings({ service, writable }) {
  return whenLoaded(useLoad(getService, service), (stored) => {
    if (!stored) return box('card', empty('services', t('services.absent'), t('instances.noneHint')));
    const clusters = Object.values(stored.clusterMap);
    return [
      card(
        t('service'),
        writable && [
          button(t('edit'), () => editService(service, stored), { icon: 'edit' }),
          button(t('delete'), () => askToDelete(service), { icon: 'trash' }),
        ],
        box(
          'card-body',
          facts([
            [t('services.threshold'), number(stored.protectThreshold)],
            [t('metadata'), metadataBadges(stored.metadata)],
          ]),
        ),
      ),
      clusters.length > 0 &&
        card(
          t('checks'),
          span('muted small', t('checks.about')),
          table(clusters, (cluster) => cluster.clusterName, [
            [t('instances.cluster'), (cluster) => cluster.clusterName, 'main'],
            [
              t('type'),
              ({ healthChecker: { type, path = '' } }) => (type === 'NONE' ? t('checks.none') : `${type} ${path}`),
            ],
            [
              t('port'),
              (cluster) => (cluster.useInstancePortForCheck ? t('checks.ownPort') : cluster.healthyCheckPort),
            ],
            ['', (cluster) => writable && iconButton('edit', t('edit'), () => editCheck(service, cluster)), 'actions'],
          ]),
        ),
    ];
  });
}

/** @param {Pick<Service, 'protectThreshold' | 'metadata'>} service */
function serviceFields({ protectThreshold, metadata }) {
  const threshold = input('threshold', {
    type: 'number',
    min: 0,
    max: 1,
    step: 'any',
    required: true,
    defaultValue: String(protectThreshold),
  });
  return [field(t('services.threshold'), threshold, t('services.thresholdHint')), metadataField(metadata)];
}

/** @param {string} namespaceId */
export function createService(namespaceId) {
  /** @param {Submitted} fields */
  async function run(fields) {
    const key = { namespaceId, groupName: fields.text('group'), serviceName: fields.text('name') };
    await goAfter(saveService(false, key, fields.text('threshold'), metadataFrom(fields)), serviceUrl(key));
  }
  ask(
    { title: t('services.create'), action: t('create'), done: t('saved'), run },
    field(t('services.name'), input('name', { required: true }), t('services.createHint')),
    field(t('group'), input('group', { required: true, defaultValue: 'DEFAULT_GROUP' })),
    serviceFields({ protectThreshold: 0, metadata: {} }),
  );
}

/**
 * @param {ServiceKey} key
 * @param {Service} stored
 */
function editService(key, stored) {
  /** @param {Submitted} fields */
  const run = (fields) => saveService(true, key, fields.text('threshold'), metadataFrom(fields));
  ask({ title: key.serviceName, action: t('save'), done: t('saved'), run }, serviceFields(stored));
}

/** @param {ServiceKey} key */
function askToDelete(key) {
  const run = () => goAfter(deleteService(key), href('/services', { ns: key.namespaceId }));
  confirm({ title: t('deleteNamed', { name: key.serviceName }), run }, t('services.deleteEffect'));
}

/**
 * @param {ServiceKey} key
 * @param {ClusterSettings} cluster
 */
function editCheck(key, cluster) {
  const { healthChecker, useInstancePortForCheck, healthyCheckPort } = cluster;
  /** @param {Submitted} fields */
  const run = ({ text }) =>
    saveCluster(key, {
      ...cluster,
      healthChecker: { ...healthChecker, type: text('type'), path: text('path') },
      useInstancePortForCheck: !text('port'),
      healthyCheckPort: Number(text('port') || healthyCheckPort),
    });
  const port = {
    type: 'number',
    min: 1,
    max: 65_535,
    placeholder: t('checks.ownPort'),
    defaultValue: useInstancePortForCheck ? '' : String(healthyCheckPort),
  };
  ask(
    { title: t('checks.editTitle', { name: cluster.clusterName }), action: t('save'), done: t('saved'), run },
    choice(
      t('type'),
      'type',
      [
        ['TCP', 'TCP'],
        ['HTTP', 'HTTP'],
        ['NONE', t('checks.none')],
      ],
      { initial: healthChecker.type },
    ),
    field(t('port'), input('port', port)),
    field(t('checks.path'), input('path', { placeholder: '/actuator/health', defaultValue: healthChecker.path })),
  );
}
