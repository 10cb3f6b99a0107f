/** The source could not be read. That is not an empty source: nothing is written or removed. */
export class SourceError extends Error {
  /** `InvalidArchive` stays until the source changes; `FetchFailed` may pass by itself. */
  readonly reason: 'FetchFailed' | 'InvalidArchive';

  constructor(reason: SourceError['reason'], message: string) {
    super(message);
    this.reason = reason;
  }
}

/** The server answers, and does not have the artifact that the source's status names. */
export class ArtifactMissing extends SourceError {
  constructor(url: string) {
    super('FetchFailed', `${url} answered 404`);
  }
}

/** Over one of `limits` on bytes. The same version will always be. */
export class ArchiveTooLarge extends SourceError {
  readonly limits: object;

  constructor(limits: object, message: string) {
    super('InvalidArchive', message);
    this.limits = limits;
  }
}
