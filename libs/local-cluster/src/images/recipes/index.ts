// Every image exported here is loaded by `npm start`.
export { bindImage } from './bind.ts';
export { busyboxImage } from './busybox.ts';
export { nginxImage } from './nginx.ts';
export { postgresMetaImage } from './postgres-meta.ts';
export { postgresImage } from './postgres.ts';
export { redisImage } from './redis.ts';
export { traefikImage } from './traefik.ts';
export { vaultImage } from './vault.ts';
