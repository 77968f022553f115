// The dialogs that change an instance.
import { addInstance, clearOverride, override, removeInstance } from '../../api/services.js';
import { address } from '../../core/format.js';
import { t } from '../../core/i18n.js';
import { ask, confirm } from '../../ui/dialog.js';
import { field, input } from '../../ui/form.js';
import { box, notice } from '../../ui/parts.js';
import { metadataField, metadataFrom } from './metadata.js';

/** @import { ComponentChildren as Children } from 'preact' */
/** @import { Instance, ServiceKey, Traits } from '../../api/services.js' */
/** @typedef {(service: ServiceKey, instance: Instance) => void} Edit */

/** @param {Instance} instance */
const named = ({ ip, port }) => ({ instance: address(ip, port) });

/** @type {(weight: number, hint?: string) => Children} */
const weightField = (weight, hint) =>
  field(
    t('instances.weight'),
    input('weight', { type: 'number', min: 0, max: 10_000, step: 'any', required: true, defaultValue: String(weight) }),
    hint,
  );

/**
 * A trait that is set back to its registered value loses its override, so that it follows the application again.
 * @param {ServiceKey} service
 * @param {Instance} instance
 * @param {Partial<Traits>} wanted only what the user changed
 */
async function change(service, instance, wanted) {
  const registered = instance.registered ?? instance;
  const { metadata, ...scalars } = wanted;
  /** @type {Partial<Traits>} */
  const differences = Object.fromEntries(
    Object.entries(scalars).filter(([trait, value]) => registered[/** @type {keyof Traits} */ (trait)] !== value),
  );
  if (metadata) {
    const lost = Object.keys(registered.metadata).find((key) => !Object.hasOwn(metadata, key));
    if (lost !== undefined) throw new Error(t('metadata.cannotRemove', { key: lost }));
    const changed = Object.entries(metadata).filter(([key, value]) => registered.metadata[key] !== value);
    if (changed.length) differences.metadata = Object.fromEntries(changed);
  }
  const restored = Object.keys(wanted).filter((trait) => !(trait in differences));
  if (Object.keys(differences).length) await override(service, instance, differences);
  if (restored.length) await clearOverride(service, instance, restored);
}

/** @type {Edit} */
export function askToEdit(service, instance) {
  /** @param {import('../../ui/form.js').Submitted} fields */
  function run(fields) {
    const [weight, metadata] = [Number(fields.text('weight')), metadataFrom(fields)];
    return change(service, instance, {
      ...(weight !== instance.weight && { weight }),
      ...(JSON.stringify(metadata) !== JSON.stringify(instance.metadata) && { metadata }),
    });
  }
  ask(
    { title: t('instances.editTitle', named(instance)), action: t('save'), done: t('saved'), run },
    weightField(instance.weight, t('instances.registeredAs', { weight: (instance.registered ?? instance).weight })),
    metadataField(instance.metadata),
    notice('plain', t('instances.overrideTitle'), t('instances.overrideHint')),
  );
}

/** @type {Edit} */
export function askToSwitch(service, instance) {
  const enabled = !instance.enabled;
  const action = t(enabled ? 'instances.bringOnline' : 'instances.takeOffline');
  confirm(
    { title: action, action, done: t('saved'), danger: !enabled, run: () => change(service, instance, { enabled }) },
    t(enabled ? 'instances.onlineEffect' : 'instances.offlineEffect', named(instance)),
  );
}

/** @type {Edit} */
export function askToReset(service, instance) {
  confirm(
    {
      title: t('instances.reset'),
      action: t('instances.reset'),
      done: t('saved'),
      run: () => clearOverride(service, instance),
    },
    t('instances.resetEffect', named(instance)),
  );
}

/** @type {Edit} */
export function askToRemove(service, instance) {
  confirm(
    { title: t('instances.remove'), run: () => removeInstance(service, instance) },
    t('instances.removeEffect', named(instance)),
  );
}

/** @param {ServiceKey} service */
export function askToAdd(service) {
  /** @param {import('../../ui/form.js').Submitted} fields */
  function run(fields) {
    const { text } = fields;
    const place = { ip: text('ip'), port: Number(text('port')), clusterName: text('cluster'), ephemeral: false };
    return addInstance(service, place, Number(text('weight')), metadataFrom(fields));
  }
  ask(
    { title: t('instances.add'), action: t('add'), done: t('saved'), run },
    box(
      'grid',
      field(t('instances.host'), input('ip', { required: true })),
      field(t('port'), input('port', { type: 'number', min: 0, max: 65_535, required: true })),
    ),
    box(
      'grid',
      field(t('instances.cluster'), input('cluster', { required: true, defaultValue: 'DEFAULT' })),
      weightField(1),
    ),
    metadataField({}),
    notice('plain', t('kind.persistent'), t('instances.addHint')),
  );
}
