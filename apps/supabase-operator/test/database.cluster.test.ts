// These tests mostly wait for pods, so they share one node and all run at once. Each pauses its projects when it is done.
import './database/backups.ts';
import './database/buckets.ts';
import './database/healing.ts';
import './database/major-upgrade.ts';
import './database/openshift.ts';
import './database/recovery.ts';
import './database/replicas.ts';
import './database/storage-files.ts';
