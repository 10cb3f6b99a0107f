/** The kinds of source that lead to files. */
export const fileSourceKinds = ['GitRepository', 'OCIRepository', 'Bucket', 'Application'] as const;

/** Any other kind is taken to export credentials, by the contract of the event `credentials.changed`. */
export function isFileSource(kind: string): kind is (typeof fileSourceKinds)[number] {
  return fileSourceKinds.some((known) => known === kind);
}
