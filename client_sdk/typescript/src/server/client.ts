import {randomBytes, randomInt} from 'node:crypto';

import {Failover} from '../failover/failover.js';
import {LevelCopies} from '../failover/levels.js';
import type {MatchSetup} from '../generated/requests.js';
import {AddressBook} from './address_book.js';
import {check} from './check.js';
import {Match, type MatchHost} from './match.js';
import {type ClientOptions, type CompleteOptions, completeOptions} from './options.js';
import {Secrets} from './secrets.js';
import {StreamPool} from './stream_pool.js';

const TICK_MS = 25;
/** All that a number holds. */
const SEED_BITS = 53;

/** Opens matches. One is enough for a process, and it needs no closing. */
export class Client {
  private readonly options: CompleteOptions;
  private readonly secrets: Secrets;
  private readonly host: MatchHost;
  private readonly levels = new LevelCopies();
  private readonly tickers = new Set<() => void>();
  private timer?: NodeJS.Timeout;
  // Most game servers open one match, and they must not all choose the first replica.
  private nextAddress = randomInt(2 ** 32);

  /** Checks the options and their files, and connects to nothing. */
  constructor(options: ClientOptions = {}) {
    this.options = completeOptions(options);
    this.secrets = new Secrets(this.options);
    this.host = {
      addresses: new AddressBook(this.options.addresses),
      log: this.options.log,
      streams: new StreamPool(this.options, this.secrets),
      watch: (tick) => this.watch(tick),
    };
  }

  /**
   * Returns at once. A setup with no `seed` gets a random one. A value of the wrong type throws a TypeError, and a
   * setup that the service refuses shows as the match's failure.
   */
  open(setup: MatchSetup): Match {
    // A copy, since it is sent again at each failover.
    const own = structuredClone(check('MatchSetup', setup, 'setup'));
    own.seed ??= Number(BigInt.asUintN(SEED_BITS, randomBytes(8).readBigUInt64LE()));
    this.nextAddress += 1;
    return new Match(new Failover(this.options, this.levels, own, this.nextAddress, performance.now()), this.host);
  }

  /** Replaces the options' token or token file, for running matches too. Each uses it from its next connection on. */
  setBearerToken(token: string): void {
    this.secrets.setToken(token);
  }

  private watch(tick: () => void): () => void {
    this.tickers.add(tick);
    this.timer ??= setInterval(() => {
      for (const ticker of this.tickers) ticker();
    }, TICK_MS);
    return () => {
      this.tickers.delete(tick);
      if (this.tickers.size > 0) return;
      clearInterval(this.timer);
      this.timer = undefined;
    };
  }
}
