// The entry of every npm script. It runs on Node 20 with no packages, installs what the command needs, and hands over.
import { spawn } from 'node:child_process';
import { constants } from 'node:os';
import { StepFailure } from '../../libs/step-list/src/steps.mjs';
import { commands } from './commands.mjs';
import { workspaceEnvironment } from './environment.mjs';
import { install } from './install.mjs';
import { announce, SetupError } from './programs.mjs';

function handOver({ node, args, cwd }) {
  const child = spawn(node, args, { stdio: 'inherit', cwd, env: workspaceEnvironment() });
  // Stay until the command has cleaned up after itself.
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => child.kill(signal));
  child.on('exit', (code, signal) => process.exit(code ?? 128 + constants.signals[signal]));
}

async function main([name, ...args]) {
  if (!Object.hasOwn(commands, name)) throw new SetupError(`Expected one of: ${Object.keys(commands).join(', ')}.`);
  const command = commands[name](args);
  if (command.output) return console.log(command.output);
  if (command.message) return announce(command.message);
  await install(command.needs);
  if (command.node) handOver(command);
}

await main(process.argv.slice(2)).catch((error) => {
  if (error instanceof SetupError || error instanceof StepFailure) announce(error.message);
  else if (error.code === 'EACCES') announce(`${error.path} belongs to another user. Run this as that user.`);
  else throw error;
  process.exitCode = 1;
});
