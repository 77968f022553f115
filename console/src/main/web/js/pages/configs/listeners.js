import { listListeners } from '../../api/configs.js';
import { t } from '../../core/i18n.js';
import { useLoad } from '../../core/load.js';
import { badge, box, digest, empty, notice, orDash, span, status } from '../../ui/parts.js';
import { pagedTable, pageOf } from '../../ui/table.js';

/** @param {import('./config.js').TabProps} props */
export function Listeners({ configKey }) {
  const loaded = useLoad(listListeners, configKey, 3000);
  const { listeners, silentNodes = [], truncated } = loaded.data ?? {};
  /** @param {import('../../api/configs.js').Listener} listener */
  const current = ({ md5, servedMd5 }) => Number(md5 === servedMd5);
  // Those that hold another version are what one looks for.
  const sorted = listeners?.toSorted((a, b) => current(a) - current(b) || (a.ip < b.ip ? -1 : Number(a.ip > b.ip)));
  return box(
    'card',
    silentNodes.length > 0 && notice('warn', t('incomplete', { nodes: silentNodes.join(', ') })),
    truncated && notice('warn', t('listeners.truncated')),
    pagedTable(
      pageOf({ ...loaded, data: sorted }),
      (_, index) => index,
      [
        [t('client'), ({ ip }) => span('mono', ip), 'main'],
        [
          t('status'),
          ({ md5, servedMd5, grayName }) =>
            box(
              'row',
              md5 === servedMd5 ? status('good', t('listeners.current')) : status('warn', t('listeners.behind')),
              grayName && badge('warn', t('history.ofGray', { name: grayName })),
            ),
        ],
        [t('listeners.holds'), ({ md5 }) => digest(md5)],
        [t('application'), ({ app }) => orDash(app)],
        [t('clientVersion'), ({ version }) => orDash(version)],
        [t('connectedTo'), ({ node }) => span('mono', node)],
      ],
      empty('user', t('listeners.none'), t('listeners.noneHint')),
    ),
  );
}
