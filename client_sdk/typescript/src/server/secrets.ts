import {readFileSync} from 'node:fs';

import {ChannelCredentials} from '@grpc/grpc-js';

import type {ClientOptions} from './options.js';

function checkedToken(token: string): string {
  if (!/^[ -~]*$/.test(token)) throw new TypeError('a bearer token must be printable ASCII, with no line end');
  return token;
}

function firstTokenIn(file: string): string {
  // A token is ASCII. So with no byte-order marks, zeros and end-of-file marks, any Unicode encoding reads the same.
  const marks = ['\0', '\xEF\xBB\xBF', '\xFF\xFE', '\xFE\xFF', '\x1A'];
  const text = marks.reduce((rest, mark) => rest.replaceAll(mark, ''), readFileSync(file, 'latin1'));
  const token = text.split(/[\r\n]/).map((line) => line.trim()).find((line) => line && !line.startsWith('#'));
  if (!token) throw new TypeError(`${file} has no token`);
  return checkedToken(token);
}

function credentialsFor(tls: ClientOptions['tls']): ChannelCredentials {
  if (!tls) return ChannelCredentials.createInsecure();
  const read = (file?: string): Buffer | null => file ? readFileSync(file) : null;
  const files = [tls.caFile, tls.keyFile, tls.certFile];
  const [authority, key, certificate] = files.map(read);
  try {
    return ChannelCredentials.createSsl(authority, key, certificate);
  } catch (cause) {
    throw new TypeError(`TLS cannot use ${files.filter(Boolean).join(', ')}: ${String(cause)}`, {cause});
  }
}

/** A client's token and certificates. Their files are read for each connection, so that they can be rotated. */
export class Secrets {
  private tokenFile: string | undefined;
  private lastToken: string;
  private lastCredentials: ChannelCredentials;

  /** Throws if a file cannot be used. Later, one that is half written leaves the last good one in force. */
  constructor(private readonly options: ClientOptions) {
    this.tokenFile = options.bearerTokenFile;
    this.lastToken = this.tokenFile ? firstTokenIn(this.tokenFile) : checkedToken(options.bearerToken ?? '');
    this.lastCredentials = credentialsFor(options.tls);
  }

  setToken(token: string): void {
    this.lastToken = checkedToken(token);
    this.tokenFile = undefined;
  }

  /** Empty for none. */
  token(): string {
    try {
      if (this.tokenFile) this.lastToken = firstTokenIn(this.tokenFile);
    } catch {
      // The last good one stands.
    }
    return this.lastToken;
  }

  credentials(): ChannelCredentials {
    try {
      this.lastCredentials = credentialsFor(this.options.tls);
    } catch {
      // The last good ones stand.
    }
    return this.lastCredentials;
  }
}
