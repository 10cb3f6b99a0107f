import { rcloneImage, resticImage } from './backup-tools.ts';
import { bindImage } from './bind.ts';
import { busyboxImage } from './busybox.ts';
import { databaseToolsImage } from './database-tools.ts';
import { nginxImage } from './nginx.ts';
import { postgresMetaImage } from './postgres-meta.ts';
import { postgresImage } from './postgres.ts';
import { prometheusImage } from './prometheus.ts';
import { redisImage } from './redis.ts';
import { traefikImage } from './traefik.ts';
import { vaultImage } from './vault.ts';

/** `npm start` loads every one of these. */
export const images = {
  bindImage,
  busyboxImage,
  databaseToolsImage,
  nginxImage,
  postgresMetaImage,
  postgresImage,
  prometheusImage,
  rcloneImage,
  redisImage,
  resticImage,
  traefikImage,
  vaultImage,
};
