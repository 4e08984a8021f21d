export interface ErrorDetail {
  resource: string;
  code: string;
  field?: string;
  message?: string;
}

/** An error as GitHub words it. */
export class Refusal extends Error {
  readonly status: number;
  readonly body: object;

  constructor(status: number, message: string, errors?: ErrorDetail[]) {
    super(message);
    this.status = status;
    this.body = { message, errors, documentation_url: 'https://docs.github.com/rest', status: String(status) };
  }
}

export function found<T>(thing: T | undefined): T {
  if (thing === undefined) throw new Refusal(404, 'Not Found');
  return thing;
}

export const invalid = (detail: Partial<ErrorDetail>) =>
  new Refusal(422, 'Validation Failed', [{ resource: 'PullRequest', code: 'custom', ...detail }]);
