import { listSubscribers } from '../../api/services.js';
import { t } from '../../core/i18n.js';
import { useLoad } from '../../core/load.js';
import { paging } from '../../core/router.js';
import { box, empty, notice, orDash, span } from '../../ui/parts.js';
import { pagedTable } from '../../ui/table.js';

/** @param {import('./service.js').TabProps} props */
export function Subscribers({ service }) {
  const loaded = useLoad(listSubscribers, { ...service, ...paging() }, 3000);
  const nodes = loaded.data?.silentNodes;
  return box(
    'card',
    nodes && notice('warn', t('incomplete', { nodes })),
    pagedTable(
      loaded,
      (_, index) => index,
      [
        [t('client'), ({ ip }) => span('mono', ip), 'main'],
        [t('application'), ({ appName }) => orDash(appName)],
        [t('clientVersion'), ({ agent }) => orDash(agent)],
        [t('connectedTo'), ({ node }) => span('mono', node)],
      ],
      empty('user', t('subscribers.none'), t('subscribers.noneHint')),
    ),
  );
}
