import type { ModelTrouble } from '../team/records/values.ts';

export class TurnFailed extends Error {
  /** Set if the cause lies with the model's API, not with this conversation. */
  readonly trouble: ModelTrouble | undefined;

  constructor(detail: string, trouble: ModelTrouble | undefined) {
    super(detail);
    this.trouble = trouble;
  }
}
