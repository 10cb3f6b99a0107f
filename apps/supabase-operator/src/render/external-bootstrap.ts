import type { ExternalDatabase } from '../api/external-database.ts';
import { bootstrapSql } from '../bootstrap/bootstrap-sql.ts';
import { jwtExpirySeconds } from '../services/auth.ts';
import { envVars, key, scratchMount, scriptContainer, unprivileged } from '../stack/containers.ts';
import { databaseCaMounts, libpqTlsEnv } from '../stack/database-tls.ts';
import type { Part, Project } from '../stack/project.ts';

const filesPath = '/etc/bootstrap';

/** The bootstrap, for a Job that logs in to the user's own server. */
export function externalBootstrap(project: Project, external: ExternalDatabase): Part {
  const { names, database, state } = project;
  // What it prints is what the server cannot do, which the operator reads from the pod's status.
  const command = `exec psql --no-psqlrc --quiet --no-password --file ${filesPath}/bootstrap.sql >/dev/termination-log`;
  const container = {
    ...scriptContainer('bootstrap', state.image, command),
    env: envVars(project, {
      PGHOST: database.host,
      PGPORT: database.port,
      PGDATABASE: database.name,
      ...libpqTlsEnv(project),
      PGCONNECT_TIMEOUT: 20,
      PGUSER: external.username,
      PGPASSWORD: external.passwordSecretRef,
      EXTERNAL_PROJECT: names.project,
      PGCLIENTENCODING: 'UTF8',
      ROLE_PASSWORD: key(project, 'postgres-password'),
      JWT_EXP: { configMapKeyRef: { name: names.of('database-files'), key: 'jwt-exp' } },
    }),
    securityContext: unprivileged(65534),
    volumeMounts: [scratchMount, { name: 'files', mountPath: filesPath }, ...databaseCaMounts(project)],
  };
  return {
    containers: [container],
    ports: {},
    files: { 'bootstrap.sql': bootstrapSql, 'jwt-exp': String(jwtExpirySeconds(project)) },
  };
}
