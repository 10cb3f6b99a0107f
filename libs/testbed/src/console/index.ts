export { press, shows } from './actions.ts';
export { launchBrowser, newPage, settled, sizes, violationsOn } from './browser.ts';
export { startConsole } from './server.ts';
export { viewsOfDemo } from './views.ts';
