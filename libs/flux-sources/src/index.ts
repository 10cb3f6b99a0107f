export { ArchiveCache } from './archive-cache.ts';
export { Archive, archiveLimits, type ArchiveLimits, type Files } from './archive.ts';
export { downloadArtifact } from './flux-artifact.ts';
export { fluxKinds, isFluxKind, type Artifact } from './kinds.ts';
export { ArchiveTooLarge, ArtifactMissing, SourceError } from './source-error.ts';
export { fetchSource, sourcePending, WatchedSources } from './watched-sources.ts';
