/** GitHub said no, and will again until something changes. The message is in GitHub's own words. */
export class GitHubRefusal extends Error {
  override readonly name = 'GitHubRefusal';
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

export class GitHubRateLimit extends Error {
  override readonly name = 'GitHubRateLimit';
  /** When to ask again, in milliseconds since the epoch. */
  readonly notBefore: number;

  constructor(notBefore: number, message: string) {
    super(message);
    this.notBefore = notBefore;
  }
}

/** No usable answer came. What was asked for may have been done all the same. */
export class GitHubOutage extends Error {
  override readonly name = 'GitHubOutage';
}

export function isRefusal(error: unknown, ...statuses: number[]): error is GitHubRefusal {
  return error instanceof GitHubRefusal && statuses.includes(error.status);
}
