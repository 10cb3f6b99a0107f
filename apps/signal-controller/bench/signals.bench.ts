import { benchOptions, Report } from '@trimtab/testbed/bench';
import { benchPolicy } from './policy.ts';
import { benchStorm } from './storm.ts';

const options = benchOptions(['storm', 'policy']);
const report = new Report();
if (options.wants('storm')) await benchStorm(report, options);
if (options.wants('policy')) await benchPolicy(report, options);
report.print();
