import { join } from 'node:path';
import { withSteps } from '../../libs/step-list/src/steps.mjs';
import { planCommandBundle } from './command-bundle.mjs';
import { planCompiledKit } from './compile-kit.mjs';
import { planDebianPackages } from './debian.mjs';
import { localFolder } from './environment.mjs';
import { whileLocked } from './lock.mjs';
import { planNpmPackages } from './npm.mjs';
import { announce } from './programs.mjs';
import { planToolchain } from './toolchain.mjs';

const listOptions = {
  log: join(localFolder, 'install.log'),
  whenInterrupted: 'Run the command again to finish installing.',
  whenFailed: 'It is safe to run this again.',
  waitForSteps: true,
};

/** A plan has a `title` and an `install` if something is missing, and may have a `note` for the user. */
function plansFor({ toolchain = [], npm, bundle, kit, debian = {} }) {
  return [
    planToolchain(toolchain),
    npm ? planNpmPackages(npm) : {},
    bundle ? planCommandBundle(bundle) : {},
    kit ? planCompiledKit() : {},
    planDebianPackages(debian),
  ];
}

const hasWork = (plans) => plans.some((plan) => plan.install);

function carryOut([toolchainPlan, ...others]) {
  return withSteps(listOptions, (step) => {
    const start = async (plan) => plan.install && step(plan.title, plan.install);
    const toolchain = start(toolchainPlan);
    const rest = others.map((plan) => (plan.afterToolchain ? toolchain.then(() => start(plan)) : start(plan)));
    return Promise.all([toolchain, ...rest]);
  });
}

/** Installs what is missing of a command's needs, side by side. If nothing is, it prints and writes nothing. */
export async function install(needs) {
  const plans = plansFor(needs);
  for (const { note } of plans) if (note) announce(note);
  if (!hasWork(plans)) return;
  await whileLocked(join(localFolder, 'install.lock'), async () => {
    // The command that held the lock may have done some of the work.
    const remaining = plansFor(needs);
    if (hasWork(remaining)) await carryOut(remaining);
  });
}
