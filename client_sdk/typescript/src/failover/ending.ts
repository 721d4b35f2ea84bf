import type {Code} from './error.js';

const FINAL_CODES: Code[] = [
  'INVALID_ARGUMENT', 'PERMISSION_DENIED', 'UNIMPLEMENTED', 'NOT_FOUND', 'RESOURCE_EXHAUSTED',
];

/** How a stream ended. */
export interface Ending {
  code: Code;
  message: string;
  /** The server said that the refusal is its own, and not the match's fault. */
  tryElsewhere: boolean;
}

/** Whether every replica would say the same of this setup or frame, so that moving cannot help. */
export function isFinal({code, tryElsewhere}: Ending): boolean {
  return !tryElsewhere && FINAL_CODES.includes(code);
}

export function causeOf({code, message}: Ending): string {
  return code === 'OK' ? 'it closed the stream' : message;
}
