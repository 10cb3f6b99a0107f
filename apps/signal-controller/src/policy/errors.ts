export const rejections = ['unreadable', 'compile_error', 'unsupported_builtin', 'evaluation_error'] as const;
type Rejection = (typeof rejections)[number];

/** A policy that cannot be used at all. */
export class PolicyRejected extends Error {
  override readonly name = 'PolicyRejected';
  readonly reason: Rejection;

  constructor(reason: Rejection, message: string) {
    super(message);
    this.reason = reason;
  }
}

/** A policy that gave no usable answer for one input. Asking again would not help. */
export class DecisionError extends Error {
  override readonly name = 'DecisionError';
  readonly kind: 'undefined' | 'invalid' | 'aborted';
  /** Unknown if the whole evaluation was stopped. */
  readonly rule: string | undefined;

  constructor(kind: DecisionError['kind'], rule: string | undefined, problem: string) {
    super(`${rule ? `The rule ${rule}` : 'The policy'} ${problem}`);
    this.kind = kind;
    this.rule = rule;
  }
}
