/** Why a bot or a worker may not use the queue. Only a person can put it right. */
export type Rejection =
  | { code: 'wrong-password' }
  | { code: 'other-bot' | 'name-taken' | 'name-of-bot'; name: string }
  | { code: 'other-version'; ours: string; theirs: string }
  | { code: 'too-many'; most: number };

export class Rejected extends Error {
  readonly rejection: Rejection;

  constructor(rejection: Rejection) {
    super(rejection.code);
    this.rejection = rejection;
  }
}
