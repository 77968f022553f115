import { h } from 'preact';
import { getChange, listChanges, restore } from '../../api/configs.js';
import { dateTime } from '../../core/format.js';
import { t, textOf } from '../../core/i18n.js';
import { useLoad } from '../../core/load.js';
import { goAfter, hrefWith, paging, param } from '../../core/router.js';
import { ask } from '../../ui/dialog.js';
import { Diff } from '../../ui/diff.js';
import { whenLoaded } from '../../ui/page.js';
import { badge, box, button, card, empty, orDash, para, status, timeAt } from '../../ui/parts.js';
import { pagedTable } from '../../ui/table.js';
import { configUrl } from './config.js';

/** @import { Change } from '../../api/configs.js' */
/** @import { TabProps } from './config.js' */

/** @param {Change} change */
function kindOf({ opType, grayName }) {
  const tone = opType === 'I' ? 'good' : opType === 'D' ? 'bad' : 'accent';
  return box(
    'row',
    status(tone, textOf('history', opType)),
    grayName && badge('warn', t('history.ofGray', { name: grayName })),
  );
}

/** @param {TabProps} props */
export function History(props) {
  const { configKey, config } = props;
  const loaded = useLoad(listChanges, { ...configKey, ...paging() }, 10_000);
  // Until one is chosen, the newest change is open.
  const open = param('entry') || loaded.data?.pageItems[0]?.id;
  return box(
    open ? 'history' : '',
    box(
      'card',
      pagedTable(
        loaded,
        (change) => change.id,
        [
          [
            t('time'),
            (change) =>
              h(
                'a',
                { href: hrefWith({ entry: change.id }), 'aria-current': change.id === open || undefined },
                timeAt(change.modifyTime),
              ),
            'main',
          ],
          [t('timeline.change'), kindOf],
          [t('history.by'), ({ srcUser, srcIp }) => [orDash(srcUser), srcIp && box('muted small', srcIp)]],
        ],
        empty('clock', t('history.none'), t(config ? 'history.noneHint' : 'history.neverHint')),
      ),
    ),
    open && h(Entry, { ...props, key: open, id: open }),
  );
}

/** @param {TabProps & { id: string }} props */
function Entry({ configKey, config, writable, id }) {
  return box(
    'entry',
    whenLoaded(useLoad(getChange, { ...configKey, nid: id }), (change) => {
      const created = change.opType === 'I';
      const content = created ? change.updatedContent : change.originalContent;
      const label = t(created ? 'history.restoreThis' : 'history.restoreBefore');
      const run = () => goAfter(restore(configKey, id, config?.md5), configUrl(configKey));
      const askToRestore = () =>
        ask(
          { title: label, action: t('history.restore'), done: t('history.restored'), wide: true, run },
          para(t('history.restoreEffect')),
          h(Diff, { before: config?.content ?? '', after: content, caption: t('diff.publishedToRestored') }),
        );
      return card(
        dateTime(change.modifyTime),
        writable &&
          !change.grayName &&
          button(label, askToRestore, { icon: 'undo', disabled: content === config?.content }),
        box(
          'card-body',
          h(Diff, { before: change.originalContent, after: change.updatedContent, caption: t('diff.ofChange') }),
        ),
      );
    }),
  );
}
