import type {Severity} from '../failover/actions.js';
import type {FailoverOptions} from '../failover/failover.js';
import type * as Sent from '../generated/requests.js';
import {check} from './check.js';

const CPP_ONLY = ['spinUs', 'packPosesUnitsPerMeter', 'recordFolder', 'recordBudgetMib', 'contentFolder'] as const;

export type Log = (severity: Severity, message: string) => void;

export interface ClientOptions extends Omit<Sent.ClientOptions, typeof CPP_ONLY[number]> {
  /** Hears of failovers, divergence and likely mistakes. By default, all but `info` goes to standard error. */
  log?: Log;
}

export interface CompleteOptions extends ClientOptions, FailoverOptions {
  addresses: string[];
  checkpointIntervalMs: number;
  silenceTimeoutMs: number;
  giveUpMs: number;
  maxBufferedMib: number;
  matchesPerStream: number;
  log: Log;
}

function logToStandardError(severity: Severity, message: string): void {
  if (severity !== 'info') console.error('hindsight: %s', message);
}

/** As in Protobuf, 0 stands for a field that is not set. */
function orDefault(value: number | undefined, byDefault: number): number {
  return value === undefined || value === 0 ? byDefault : value;
}

export function completeOptions({log = logToStandardError, ...given}: ClientOptions): CompleteOptions {
  const options: Sent.ClientOptions = check('ClientOptions', given, 'options');
  const foreign = CPP_ONLY.find((name) => options[name] !== undefined);
  if (foreign) throw new TypeError(`options.${foreign} is only in the C++ SDK`);
  if (options.bearerToken && options.bearerTokenFile) {
    throw new TypeError('give bearerToken or bearerTokenFile, but not both');
  }
  if (!options.tls?.certFile !== !options.tls?.keyFile) {
    throw new TypeError('mutual TLS needs both certFile and keyFile');
  }
  return {
    ...options,
    addresses: options.addresses?.length ? options.addresses : ['127.0.0.1:50051'],
    checkpointIntervalMs: options.checkpointIntervalMs ?? 500,
    silenceTimeoutMs: orDefault(options.silenceTimeoutMs, 1000),
    giveUpMs: orDefault(options.giveUpMs, 10_000),
    maxBufferedMib: orDefault(options.maxBufferedMib, 256),
    matchesPerStream: orDefault(options.matchesPerStream, 256),
    log,
  };
}
