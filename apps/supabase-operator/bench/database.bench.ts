// A real Postgres on a one-node cluster. The method is in docs/benchmarks.md.
import { client, laterImages, node, operator, report, runInstance, runs, wants } from './database-cluster.ts';
import { measureDumps } from './dumps.ts';
import { measureFailover } from './failover.ts';
import { measureRecovery } from './recovery.ts';
import { measureThroughput } from './throughput.ts';

try {
  if (wants('backups')) await measureDumps();
  if (wants('recovery')) await measureRecovery();
  if (wants('throughput')) await measureThroughput();
  if (wants('failover')) await measureFailover({ node, client, report, runs, runInstance, laterImages });
  report.print();
} finally {
  await operator.stop();
  await client.close();
  await node.stop();
}
