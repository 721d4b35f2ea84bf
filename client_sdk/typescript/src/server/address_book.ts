import {lookup} from 'node:dns/promises';
import {isIP} from 'node:net';

import type {Endpoint} from '../failover/actions.js';

const FRESH_FOR_MS = 1000;
/** After this, what a name stood for before will do. */
const LONGEST_WAIT_FOR_LOOKUP_MS = 100;

export type Resolver = (host: string) => Promise<string[]>;

async function resolveWithSystem(host: string): Promise<string[]> {
  const found = await lookup(host, {all: true});
  return found.map(({address}) => address);
}

class Name {
  endpoints: Endpoint[] = [];
  fault = 'there is no answer yet';
  /** Set while a lookup is under way. */
  askedMs?: number;
  answeredMs = -Infinity;

  constructor(readonly host: string, private readonly port: string) {}

  async lookUp(resolver: Resolver): Promise<void> {
    this.askedMs = performance.now();
    try {
      // Sorted, since DNS rotates them and a match takes them in turn.
      const addresses = [...new Set(await resolver(this.host))].sort();
      const name = `${this.host}:${this.port}`;
      this.endpoints = addresses.map((ip) => ({address: `${ip.includes(':') ? `[${ip}]` : ip}:${this.port}`, name}));
    } catch (error) {
      // While DNS is down, the replicas may well be up.
      this.fault = String(error);
    }
    this.askedMs = undefined;
    this.answeredMs = performance.now();
  }
}

/** A client's addresses, with each DNS name replaced by all of its own. gRPC would nearly always choose the same. */
export class AddressBook {
  private readonly literal: Endpoint[] = [];
  private readonly names: Name[] = [];

  constructor(addresses: string[], private readonly resolver: Resolver = resolveWithSystem) {
    for (const address of addresses) {
      const [, host, port] = /^(?:dns:\/\/\/)?([^:]+):(\d+)$/.exec(address) ?? [];
      if (host && port && host !== 'unix' && !isIP(host)) {
        this.names.push(new Name(host, port));
      } else if (port ?? /^(unix:.+|\[.+\]:\d+)$/.test(address)) {
        this.literal.push({address});
      } else {
        throw new TypeError(`the address ${JSON.stringify(address)} is neither HOST:PORT nor unix:PATH`);
      }
    }
  }

  /** Never waits. While a lookup is young, or nothing has been found, it says why: ask again shortly. */
  endpoints(): Endpoint[] | string {
    const nowMs = performance.now();
    for (const name of this.names) {
      if (name.askedMs === undefined && nowMs - name.answeredMs > FRESH_FOR_MS) void name.lookUp(this.resolver);
    }
    const isWorthWaiting = this.names.some(({askedMs = -Infinity}) => nowMs - askedMs < LONGEST_WAIT_FOR_LOOKUP_MS);
    const endpoints = [...this.literal, ...this.names.flatMap((name) => name.endpoints)];
    if (endpoints.length > 0 && !isWorthWaiting) return endpoints;
    return this.names.map(({host, fault}) => `looking up ${host}: ${fault}`).join('; ');
  }
}
