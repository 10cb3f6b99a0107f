/** Whether serial `a` is later than `b`, in the circular arithmetic of RFC 1982. */
export function isAfter(a: number, b: number): boolean {
  return ((a - b) | 0) > 0;
}

/** The latest of some serials, or undefined if there is none. */
function latest(serials: readonly (number | undefined)[]): number | undefined {
  return serials.reduce(
    (best, next) => (best === undefined || (next !== undefined && isAfter(next, best)) ? next : best),
    undefined,
  );
}

/** Whether a serial can be raised to `floor` in one step that secondaries will follow. */
function canRaise(serial: number, floor: number): boolean {
  return floor > serial && isAfter(floor, serial);
}

/** The serial for new content: after `previous`, and no lower than any floor that is within reach. */
function nextSerial(previous: number | undefined, floors: readonly number[]): number {
  if (previous === undefined) return Math.max(1, ...floors);
  // Zero is skipped because some secondaries read it as "no serial".
  const following = (previous + 1) >>> 0 || 1;
  return Math.max(following, ...floors.filter((floor) => canRaise(previous, floor)));
}

export interface Version {
  readonly serial?: number | undefined;
  readonly contentHash?: string | undefined;
}

export interface SerialEvidence {
  /** What status says. */
  readonly recorded: Version;
  /** What this process serves, if anything. */
  readonly served: Version;
  /** What pods answer. One that is ahead means that status was lost or restored from a backup. */
  readonly seen: readonly number[];
  /** An earlier leader may have used the serials up to this one. */
  readonly reserved?: number | undefined;
  /** The user's `soaRecord.serial`. */
  readonly floor: number;
  readonly unixTime: number;
}

/** The serial for some content: the recorded one if it stands for just this content, or else one never used. */
export function chooseSerial(contentHash: string, evidence: SerialEvidence): number {
  const { recorded, served, seen, reserved, floor, unixTime } = evidence;
  const highest = latest([recorded.serial, served.serial, ...seen]);
  const isAmbiguous = served.serial === recorded.serial && served.contentHash !== contentHash;
  const isRecorded = recorded.contentHash === contentHash && recorded.serial === highest && !isAmbiguous;
  return highest !== undefined && isRecorded && !canRaise(highest, floor)
    ? highest
    : nextSerial(latest([highest, reserved]), [unixTime, floor]);
}

/** Whether publishing this content would overrule a version that someone else recorded. */
export function contradicts(
  contentHash: string,
  { recorded, served }: Pick<SerialEvidence, 'recorded' | 'served'>,
): boolean {
  return ![undefined, contentHash, served.contentHash].includes(recorded.contentHash);
}
