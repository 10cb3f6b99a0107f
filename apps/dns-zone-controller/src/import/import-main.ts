// `dns-zone-controller import` and `diff`, as a program that loads nothing of the controller.
import { runCommand } from './command.ts';

const { exitCode, stdout, stderr } = await runCommand(process.argv.slice(2));
process.stdout.write(stdout);
process.stderr.write(stderr);
process.exitCode = exitCode;
