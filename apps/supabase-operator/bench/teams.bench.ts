// Teams' projects, beside bare instances and the same work by hand. The method is in docs/benchmarks.md.
import { benchOptions, interleave, Report } from '@trimtab/testbed/bench';
import { measureOnNode } from './teams-cluster.ts';
import { timeProjects } from './teams-growth.ts';

const onNode = ['start', 'migrations', 'preview'];
const options = benchOptions([...onNode, 'growth']);
const report = new Report();

if (onNode.some(options.wants)) await measureOnNode(report, options);
if (options.wants('growth')) {
  const count = options.small ? 20 : 300;
  const { all, tenth } = await interleave(
    { all: () => timeProjects(count), tenth: () => timeProjects(count / 10) },
    options.runs,
  );
  report.ratio(`Time for ${count} projects, against ${count / 10}`, 's', all, tenth, { atMost: 11 });
}
report.print();
