// The only file that speaks gRPC.
import {
  type ChannelCredentials, type ChannelOptions, Client, type ClientDuplexStream, Metadata, status, type StatusObject,
} from '@grpc/grpc-js';

import type {Endpoint} from '../failover/actions.js';
import type {Ending} from '../failover/ending.js';
import type {Code} from '../failover/error.js';

const SERVICE = '/hindsight.v1.CombatService';
const GRACEFUL_CLOSE_MS = 1000;
const CHANNEL_OPTIONS: ChannelOptions = {
  'grpc.max_receive_message_length': -1,
  // Each stream gets a connection of its own. So a balancer can place it anew, and a dead replica leaves no backoff.
  'grpc.use_local_subchannel_pool': 1,
  'grpc.enable_retries': 0,
  'grpc.enable_http_proxy': 0,
  'grpc.enable_channelz': 0,
  // Keeps a quiet lobby's connection open through balancers.
  'grpc.keepalive_time_ms': 20_000,
};

/** One call, or one lane of a call. */
export interface Stream {
  write(request: Uint8Array): void;
  close(gently: boolean): void;
}

/** Where a call goes, and how it proves who it is. */
export interface Destination {
  endpoint: Endpoint;
  credentials: ChannelCredentials;
  serverName: string | undefined;
  /** Empty for none. */
  token: string;
}

export interface StreamListener {
  onResponse(bytes: Uint8Array): void;
  /** After the last response. */
  onEnd(ending: Ending): void;
}

/** Certificates and balancers go by the name, and not by the address that it stood for. */
function namesFor({name}: Endpoint, serverName: string | undefined): ChannelOptions {
  if (serverName) return {'grpc.ssl_target_name_override': serverName};
  if (!name) return {};
  return {'grpc.ssl_target_name_override': name.slice(0, name.lastIndexOf(':')), 'grpc.default_authority': name};
}

/** The library's words for a mismatch of TLS do not say so. */
function explained(details: string): string {
  if (details.includes('wrong version number')) return 'it does not speak TLS, and the client has `tls`';
  const message = details.replace(/\.? Resolution note: $/, '');
  if (!message.includes('Failed to connect')) return message;
  return `${message}; if the server has TLS, the client needs \`tls\`, and a certificate if it asks for one`;
}

function asBuffer(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}

export function nameOfCode(code: number): Code {
  return (status[code] ?? 'UNKNOWN') as Code;
}

export class Call implements Stream {
  private readonly call: ClientDuplexStream<Uint8Array, Uint8Array>;

  constructor(method: 'RunMatch' | 'RunMatches', destination: Destination, listener: StreamListener) {
    const {endpoint, credentials, serverName, token} = destination;
    const client = new Client(endpoint.address, credentials, {...CHANNEL_OPTIONS, ...namesFor(endpoint, serverName)});
    const metadata = new Metadata();
    if (token) metadata.set('authorization', `Bearer ${token}`);
    this.call = client.makeBidiStreamRequest(`${SERVICE}/${method}`, asBuffer, (bytes) => bytes, metadata);
    this.call.on('data', (bytes: Uint8Array) => {
      listener.onResponse(bytes);
    });
    // The status has the same news.
    this.call.on('error', () => undefined);
    const lastRead = new Promise((resolve) => this.call.once('end', resolve));
    this.call.once('status', ({code, details, metadata: trailers}: StatusObject) => {
      client.close();
      const tryElsewhere = trailers.get('hindsight-retry').length > 0;
      void lastRead.then(() => {
        listener.onEnd({code: nameOfCode(code), message: explained(details), tryElsewhere});
      });
    });
  }

  write(request: Uint8Array): void {
    this.call.write(request);
  }

  close(gently: boolean): void {
    if (!gently) {
      this.call.cancel();
      return;
    }
    this.call.end();
    setTimeout(() => {
      this.call.cancel();
    }, GRACEFUL_CLOSE_MS).unref();
  }
}
