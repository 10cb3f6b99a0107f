// Takes a zone from its objects to the version that is served.
import { sameJson, type Run } from '@trimtab/reconcile-kit';
import type { Apex } from '@trimtab/zone-data/apex';
import { chooseSerial, contradicts, isAfter } from '@trimtab/zone-data/serial';
import { apexSchema } from '@trimtab/zone-data/specs';
import type { Zone } from '../api/zone.ts';
import type { TermContext } from '../leader/context.ts';
import { serialsIn } from '../leader/fleet.ts';
import type { Publication } from '../leader/publication.ts';
import { apexOf } from '../objects/selection.ts';
import { dnssecStatusOf } from './signing-status.ts';
import { addSigningRecords, planSigning, type SigningPlan } from './signing.ts';

/** Serials follow the Unix time, so one write reserves those of about the next ten minutes. */
const RESERVED_AHEAD = 600;

interface Step {
  readonly zone: Zone;
  readonly publication: Publication;
  readonly run: Run<Zone>;
  readonly context: TermContext;
  /** Makes the status draft whole, before it is written. */
  readonly describe: (plan: SigningPlan) => void;
}

/** New pods need the zone too, and after a restart only the running ones have it. */
async function keepServing({ zone, publication, run, context: { term } }: Step, { name }: Apex): Promise<void> {
  if (publication.served || zone.status?.serial === undefined) return;
  const copy = await term.fleet.fetchCopy(run.status.servedBy ?? [], name);
  if (copy && !isAfter(zone.status.serial, copy.serial)) term.publications.adopt(publication, copy);
}

export async function publish(step: Step, apex: Apex): Promise<SigningPlan> {
  const { zone, publication, run, context, describe } = step;
  const { term } = context;
  term.publications.compile(zone, apex);
  const plan = await planSigning(zone, publication, run, context);
  run.status.dnssec = dnssecStatusOf(zone, apex.name, plan);
  if (plan.isFrozen) {
    await keepServing(step, apex);
    return plan;
  }
  addSigningRecords(plan, publication, context);

  const served = publication.servedVersion;
  // Within its own reservation a leader is ahead of the status. Another's reservation may have been used to its end.
  const isOurs = publication.reservedSerial !== undefined && publication.reservedSerial === run.status.reservedSerial;
  const versions = { recorded: isOurs && served.serial !== undefined ? served : run.status, served };
  const seen = serialsIn(term.publications.readings(publication));
  const isOvertaken = seen.some((serial) => isAfter(serial, versions.recorded.serial ?? serial));
  if (isOvertaken || contradicts(publication.hashWith(plan.signing), versions)) {
    await term.ensureFresh(run.signal);
    // If status was restored from a backup, only the pods know which serials have been used.
    seen.push(...(await term.fleet.askSerials(run.status.servedBy ?? [], apex.name)));
    term.publications.compile(zone, apex);
    addSigningRecords(plan, publication, context);
  }
  const contentHash = publication.hashWith(plan.signing);
  const serial = chooseSerial(contentHash, {
    ...{ ...versions, seen, floor: zone.spec.soaRecord.serial },
    reserved: isOurs ? undefined : run.status.reservedSerial,
    unixTime: Math.floor(run.now().getTime() / 1000),
  });

  const isCovered = isOurs ? !isAfter(serial, publication.reservedSerial ?? 0) : serial === run.status.serial;
  const publishedApex = apexOf(zone).problem === undefined ? apexSchema.parse(zone.spec) : run.status.publishedApex;
  const mustRecord =
    !isCovered || !sameJson([publishedApex, run.status.dnssec], [zone.status?.publishedApex, zone.status?.dnssec]);
  Object.assign(run.status, { serial, contentHash, publishedApex });
  if (mustRecord) {
    if (!isCovered) run.status.reservedSerial = (serial + RESERVED_AHEAD) >>> 0;
    describe(plan);
    // Of two leaders that chose one serial, only one gets past this.
    await run.checkpoint('PublishSerial', run.status);
    if (!isCovered) publication.reservedSerial = run.status.reservedSerial;
  }
  run.signal.throwIfAborted();
  await term.publications.publish(publication, serial, plan.signing);
  return plan;
}
