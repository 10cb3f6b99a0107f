import { dirname, join } from 'node:path';
import { workspaceRoot } from '@trimtab/testbed';

/** The text of an `npm` whose `install` only links each package to the workspace's, and adds its name to `record`. */
export const linkingNpm = (record) => `#!${process.execPath}
const fs = process.getBuiltinModule('fs');
if (process.argv[2] !== 'install') process.execve(process.execPath, ['node', '${join(dirname(process.execPath), 'npm')}', ...process.argv.slice(2)]);
for (const name of Object.keys(JSON.parse(fs.readFileSync('package.json')).dependencies)) {
  fs.appendFileSync('${record}', name + '\\n');
  fs.mkdirSync(('node_modules/' + name).replace(/[^/]+$/, ''), { recursive: true });
  if (!fs.existsSync('node_modules/' + name)) fs.symlinkSync('${workspaceRoot}/node_modules/' + name, 'node_modules/' + name);
}`;
