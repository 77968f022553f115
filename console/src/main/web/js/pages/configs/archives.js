// What is done to many configs at once.
import { h } from 'preact';
import { cloneConfigs, deleteConfigs, exportConfigs, importConfigs } from '../../api/archives.js';
import { t } from '../../core/i18n.js';
import { ask, confirm } from '../../ui/dialog.js';
import { choice, field, input, select } from '../../ui/form.js';
import { namespaceName, namespaceOptions } from '../../ui/namespace.js';
import { box, notice } from '../../ui/parts.js';
import { toast, toastFailure } from '../../ui/toast.js';

/** @import { ComponentChildren as Children } from 'preact' */
/** @import { Outcome } from '../../api/archives.js' */
/** @import { ConfigSummary, Filter } from '../../api/configs.js' */
/** @import { Session } from '../../core/session.js' */
/** @import { Submitted } from '../../ui/form.js' */

const MAX_NAMES = 200;

/** @param {string[]} all */
function names(all) {
  const shown = all.length > MAX_NAMES ? [...all.slice(0, MAX_NAMES), '…'] : all;
  return h(
    'ul',
    { class: 'names mono', tabIndex: 0 },
    shown.map((name) => h('li', null, name)),
  );
}

/** @param {ConfigSummary[]} configs */
const namesOf = (configs) => names(configs.map(({ groupName, dataId }) => `${groupName} / ${dataId}`));

const policy = () =>
  choice(t('archives.policy'), 'policy', [
    ['ABORT', t('archives.abort')],
    ['SKIP', t('archives.skip')],
    ['OVERWRITE', t('archives.overwrite')],
  ]);

/**
 * @param {Filter} filter
 * @param {ConfigSummary[]} chosen
 */
export async function download(filter, chosen) {
  try {
    const file = await exportConfigs(filter, chosen);
    const url = URL.createObjectURL(file);
    Object.assign(document.createElement('a'), { href: url, download: file.name }).click();
    URL.revokeObjectURL(url);
    toast(t('archives.exported', { name: file.name }));
  } catch (error) {
    toastFailure(error);
  }
}

/**
 * @param {Session} session
 * @param {string} namespaceId
 */
export function askToImport(session, namespaceId) {
  /** @param {Submitted} fields */
  const run = ({ text, raw }) =>
    importConfigs(namespaceId, text('policy'), /** @type {File} */ (raw.get('file'))).then(report);
  ask(
    {
      title: t('archives.importTitle', { name: namespaceName(session, namespaceId) }),
      action: t('configs.import'),
      run,
    },
    field(t('archives.file'), input('file', { type: 'file', accept: '.zip', required: true }), t('archives.fileHint')),
    policy(),
  );
}

/**
 * @param {Session} session
 * @param {ConfigSummary[]} configs
 * @param {() => void} [afterwards]
 */
export function askToClone(session, configs, afterwards) {
  const [first] = configs;
  /** @param {Submitted} fields */
  async function run({ text }) {
    const copies = configs.map((config) => ({
      configId: config.id,
      targetGroupName: text('group') || config.groupName,
      targetDataId: text('dataId') || config.dataId,
    }));
    report(await cloneConfigs(text('namespace'), text('policy'), copies));
    afterwards?.();
  }
  ask(
    { title: t('archives.cloneTitle', { count: configs.length }), action: t('configs.clone'), run },
    namesOf(configs),
    field(
      t('archives.target'),
      select(namespaceOptions(session, first.namespaceId), { name: 'namespace', value: first.namespaceId }),
    ),
    box(
      'grid',
      field(t('group'), input('group', { placeholder: t('archives.unchanged') })),
      configs.length === 1 && field(t('dataId'), input('dataId', { placeholder: t('archives.unchanged') })),
    ),
    policy(),
  );
}

/**
 * @param {ConfigSummary[]} configs
 * @param {() => void} afterwards
 */
export function askToDeleteAll(configs, afterwards) {
  const run = () => deleteConfigs(configs).then(afterwards);
  confirm(
    { title: t('archives.deleteTitle', { count: configs.length }), run },
    t('configs.deleteEffect'),
    namesOf(configs),
  );
}

/** @param {Outcome} outcome */
function report({ succCount, skipData = [], failData = [], unrecognizedData = [] }) {
  /** @param {{ group?: string, dataId?: string, itemName?: string, reason?: string }} item */
  const line = ({ group, dataId, itemName, reason }) =>
    `${itemName ?? `${group} / ${dataId}`}${reason ? `: ${reason}` : ''}`;
  /** @type {(label: import('../../core/i18n.js').TextKey, items: Parameters<typeof line>[0][]) => Children} */
  const section = (label, items) =>
    items.length > 0 && h('div', null, box('label', t(label, { count: items.length })), names(items.map(line)));
  ask(
    { title: t('archives.result') },
    notice(failData.length ? 'bad' : succCount ? 'good' : 'warn', t('archives.written', { count: succCount })),
    section('archives.failed', failData),
    section('archives.skipped', skipData),
    section('archives.unrecognized', unrecognizedData),
  );
}
