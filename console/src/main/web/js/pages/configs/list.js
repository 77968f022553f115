import { h } from 'preact';
import { useState } from 'preact/hooks';
import { listConfigs } from '../../api/configs.js';
import { t } from '../../core/i18n.js';
import { useLoad } from '../../core/load.js';
import { mayWrite } from '../../core/rights.js';
import { go, href, paging, param } from '../../core/router.js';
import { useSession } from '../../core/session.js';
import { Connect } from '../../ui/connect.js';
import { input, Search } from '../../ui/form.js';
import { NamespacePicker } from '../../ui/namespace.js';
import { Page } from '../../ui/page.js';
import { badge, box, button, empty, link, orDash, span, timeAgo } from '../../ui/parts.js';
import { pagedTable } from '../../ui/table.js';
import { askToClone, askToDeleteAll, askToImport, download } from './archives.js';
import { configUrl } from './config.js';

/** @import { ConfigSummary, Filter } from '../../api/configs.js' */

export function ConfigsPage() {
  const session = useSession();
  const namespaceId = param('ns');
  const filter = { namespaceId, dataId: param('q'), groupName: param('inGroup'), configDetail: param('content') };
  // A search of all content is too much work to repeat unasked.
  const loaded = useLoad(listConfigs, { ...filter, ...paging() }, filter.configDetail ? 0 : 10_000);
  const writable = mayWrite(session, 'config', { namespaceId });
  const [chosen, setChosen] = useState(/** @type {ConfigSummary[]} */ ([]));
  const shown = loaded.data?.pageItems ?? [];

  /** @type {(configs: ConfigSummary[], label: string) => import('preact').VNode<any>} */
  function picker(configs, label) {
    const others = chosen.filter(({ id }) => !configs.some((config) => config.id === id));
    const checked = configs.length > 0 && chosen.length - others.length === configs.length;
    return input('chosen', {
      type: 'checkbox',
      checked,
      'aria-label': label,
      onChange: () => setChosen(checked ? others : [...others, ...configs]),
    });
  }
  const clear = () => setChosen([]);
  const exporting = button(t('configs.export'), () => download(filter, chosen), {
    icon: 'download',
    disabled: !shown.length && !chosen.length,
  });
  const actions = chosen.length
    ? [
        span('muted small', t('configs.chosen', { count: chosen.length })),
        exporting,
        button(t('configs.clone'), () => askToClone(session, chosen, clear), { icon: 'copy' }),
        writable && button(t('delete'), () => askToDeleteAll(chosen, clear), { icon: 'trash' }),
        button(t('cancel'), clear, { kind: 'quiet' }),
      ]
    : [
        exporting,
        writable && button(t('configs.import'), () => askToImport(session, namespaceId), { icon: 'upload' }),
        writable &&
          button(t('configs.create'), () => go(href('/configs/new', { ns: namespaceId })), {
            kind: 'primary',
            icon: 'plus',
          }),
      ];

  return h(
    Page,
    { title: t('configs'), subtitle: t('configs.about'), actions: h(NamespacePicker, null) },
    box(
      'card',
      box(
        'toolbar',
        h(Search, { name: 'q', label: t('dataId') }),
        h(Search, { name: 'inGroup', label: t('group') }),
        h(Search, { name: 'content', label: t('configs.inContent') }),
        box('row end', actions),
      ),
      pagedTable(
        loaded,
        (config) => config.id,
        [
          [
            picker(shown, t('configs.chooseAll')),
            (config) => picker([config], t('configs.choose', { name: config.dataId })),
            'pick',
          ],
          [t('dataId'), title, 'main'],
          [t('group'), (config) => config.groupName],
          [t('type'), (config) => badge('plain', config.type), 'extra'],
          [t('application'), (config) => orDash(config.appName), 'extra'],
          [t('configs.modified'), (config) => timeAgo(config.modifyTime)],
        ],
        whenEmpty(filter),
      ),
    ),
  );
}

/** @param {ConfigSummary} config */
function title(config) {
  return [
    box('row', link(configUrl(config), config.dataId), Boolean(config.grayCount) && badge('warn', t('gray.running'))),
    config.desc && box('muted small', config.desc),
  ];
}

/** @param {Filter} filter */
function whenEmpty({ namespaceId, dataId, groupName, configDetail }) {
  if (!dataId && !groupName && !configDetail) {
    return empty(
      'configs',
      t('configs.none'),
      t('configs.noneHint'),
      h(Connect, { kind: 'configs', namespace: namespaceId }),
    );
  }
  const open = () => go(configUrl({ namespaceId, groupName: groupName || 'DEFAULT_GROUP', dataId }, 'history'));
  return empty(
    'search',
    t('noMatch'),
    t('configs.deletedHint'),
    dataId && button(t('configs.openHistory', { name: dataId }), open),
  );
}
