import type {status} from '@grpc/grpc-js';

/** A gRPC status code, by name. */
export type Code = keyof typeof status;

export class HindsightError extends Error {
  override readonly name = 'HindsightError';

  constructor(readonly code: Code, message: string) {
    super(message);
  }
}
