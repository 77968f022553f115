import { chosenLanguage, isChinese, t } from '../core/i18n.js';
import { chosenTheme, useTheme } from '../core/theme.js';
import { box, button, iconButton } from '../ui/parts.js';

export function Preferences() {
  const dark = useTheme() === 'dark';
  return box(
    'preferences',
    button(isChinese() ? 'English' : '中文', () => chosenLanguage.set(isChinese() ? 'en' : 'zh'), { kind: 'quiet' }),
    iconButton(dark ? 'sun' : 'moon', t(dark ? 'nav.light' : 'nav.dark'), () =>
      chosenTheme.set(dark ? 'light' : 'dark'),
    ),
  );
}
