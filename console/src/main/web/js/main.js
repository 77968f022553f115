import { h, render } from 'preact';
import { App } from './shell/app.js';

// The content security policy makes the browser refuse every string that is assigned as markup. Ace empties
// elements that way, so the empty string alone is let through.
window.trustedTypes?.createPolicy('default', { createHTML: (markup) => (markup === '' ? '' : null) });

render(h(App, null), document.body);
