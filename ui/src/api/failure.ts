/** A refusal or a fault, as tieout words it. */
export class Failure extends Error {
  constructor(
    readonly code: string,
    message: string,
    readonly hint: string = "",
    /** What a passkey must sign for the call to go on. */
    readonly challenge: string = "",
  ) {
    super(message);
  }
}

export function failureOf(thrown: unknown): Failure {
  return thrown instanceof Failure ? thrown : new Failure("internal", String(thrown));
}

/** The person closed a dialog. It ends the action, and is not shown. */
export function cancelled(): Failure {
  return new Failure("cancelled", "nothing was done");
}
