import { expect, it } from '@jest/globals';
import { reportOf } from './report.ts';

const report = {
  role: 'primary',
  state: 'running',
  isAhead: true,
  refusesData: false,
  parameters: { refused: {}, pending: [] },
};

const podWith = (text, status = 'True') => ({
  metadata: { annotations: { 'supacontrol.io/report': text } },
  status: { conditions: [{ type: 'Ready', status }] },
});

it('does not take the last words of a pod that is not ready for health', () => {
  expect(reportOf(podWith(JSON.stringify(report)))).toMatchObject({ role: 'primary', state: 'running' });
  expect(reportOf(podWith(JSON.stringify(report), 'False'))).toMatchObject({
    role: undefined,
    state: 'starting',
    isAhead: true,
  });
});

it.each([undefined, '{', 'null', '[]', JSON.stringify({ ...report, systemIdentifier: '1; drop' })])(
  'takes %j for no report',
  (text) => expect(reportOf(podWith(text))).toBeUndefined(),
);
