import {randomUUID} from 'node:crypto';

import {type Client, Room} from '@colyseus/core';
import type {Client as Hindsight, Match, Vec3} from '@hindsight/sdk';

import {BLOCKS, FIRST_SPAWN, SPAWNS, TRACK} from '../common/arena.js';
import {TICK_MS, TICKS_PER_SECOND} from '../common/movement.js';
import type {FireMessage} from '../common/protocol.js';
import {Bot, type Brain, Runner} from './bots.js';
import {Combat} from './combat.js';
import {Fighter} from './fighter.js';
import type {Hero} from './hero.js';
import {askForHitboxes} from './hitbox_overlay.js';
import {INPUTS, Player, SETTINGS} from './player.js';

const RESPAWN_US = 2_500_000;
/** After a longer stall, the missed ticks are skipped. */
const MOST_TICKS_BEHIND = 15;
const RUNNER_COLOR = 0xffd23f;
const PLAYER_COLOR = 0x2f7bff;
const BOTS = Object.entries({Red: 0xe5383b, Teal: 0x0fb5ae, Violet: 0x8e5cf7, Lime: 0x74c424, Pink: 0xf45fae});

export interface ArenaOptions {
  hindsight: Hindsight;
  hero: Hero;
  botCount: number;
}

/** One match: who is in it, and what happens in a tick. */
export class ArenaRoom extends Room {
  override maxClients = 16;
  override maxMessagesPerSecond = 5 * TICKS_PER_SECOND;

  private readonly matchId = randomUUID();
  /** These two are by actor id. */
  private readonly fighters = new Map<number, Fighter>();
  private readonly players = new Map<number, Player>();
  private readonly playersByClient = new Map<Client, Player>();
  private readonly brains: Brain[] = [];
  private lastActorId = 0;
  private playersSoFar = 0;
  private tick = 0;
  // Colyseus makes a room with no arguments, and then calls onCreate.
  private hero!: Hero;
  private match!: Match;
  private combat!: Combat;

  override async onCreate({hindsight, hero, botCount}: ArenaOptions): Promise<void> {
    this.hero = hero;
    // The SDK picks the seed. It stays secret, since a client that knew it could cancel the spread.
    const blocks = BLOCKS.map(({surface, ...box}) => ({surface, box}));
    this.match = hindsight.open({matchId: this.matchId, rulesetName: 'arena', level: {blocks}});
    this.combat = new Combat(this.match, await this.match.ready, this.fighters, this.players);
    this.match.on('failed', (error) => {
      console.error(`The match has failed: ${error.message}`);
      void this.disconnect();
    });
    this.addBots(botCount);
    this.listen();

    const startMs = performance.now();
    this.setSimulationInterval(() => {
      const dueTick = Math.floor((performance.now() - startMs) / TICK_MS);
      if (dueTick - this.tick > MOST_TICKS_BEHIND) this.tick = dueTick;
      for (; this.tick <= dueTick && !this.match.error; this.tick += 1) this.playTick();
    }, TICK_MS / 4);
  }

  override onJoin(client: Client): void {
    this.playersSoFar += 1;
    const fighter = this.addFighter('fighter', `Player ${this.playersSoFar}`, PLAYER_COLOR);
    // Side by side, so that people in two tabs find each other.
    this.spawn(fighter, {...FIRST_SPAWN, x: FIRST_SPAWN.x + 2 * (this.players.size % 3)}, 0);
    const player = new Player(client, fighter);
    this.players.set(fighter.actorId, player);
    this.playersByClient.set(client, player);
    const {look, fireIntervalsMs} = this.hero;
    player.send('welcome', {actorId: fighter.actorId, matchId: this.matchId, look, fireIntervalsMs});
  }

  override onLeave(client: Client): void {
    const actorId = this.playersByClient.get(client)?.fighter.actorId;
    if (actorId === undefined) return;
    this.playersByClient.delete(client);
    this.players.delete(actorId);
    this.fighters.delete(actorId);
    this.combat.despawn(actorId);
  }

  override onDispose(): void {
    this.match.close();
  }

  private listen(): void {
    this.onMessage('fire', (client, message?: Partial<FireMessage>) => {
      const player = this.playersByClient.get(client);
      if (player) this.combat.fire(player, message);
    });
    this.onMessage('inputs', INPUTS, (client, inputs) => this.playersByClient.get(client)?.onInputs(inputs));
    this.onMessage('pong', (client, token: number) => this.playersByClient.get(client)?.onPong(token));
    this.onMessage('settings', SETTINGS, (client, settings) => {
      const player = this.playersByClient.get(client);
      if (player) player.settings = settings;
    });
  }

  private addBots(count: number): void {
    const runner = this.addFighter('runner', 'Runner', RUNNER_COLOR);
    this.spawn(runner, {x: 0, y: 0, z: TRACK.z});
    this.brains.push(new Runner(runner));
    for (let index = 0; index < count; index += 1) {
      const [name, color] = BOTS[index % BOTS.length] ?? ['Bot', 0];
      const round = Math.floor(index / BOTS.length);
      const bot = this.addFighter('fighter', round === 0 ? name : `${name} ${round + 1}`, color);
      this.spawn(bot, this.loneliestSpawn());
      this.brains.push(new Bot(bot));
    }
  }

  private addFighter(archetype: Fighter['archetype'], name: string, color: number): Fighter {
    this.lastActorId += 1;
    return new Fighter(this.lastActorId, archetype, name, color);
  }

  private spawn(fighter: Fighter, position: Vec3, yaw?: number): void {
    fighter.beginLife(position, yaw);
    this.fighters.set(fighter.actorId, fighter);
    this.combat.spawn(fighter);
  }

  private loneliestSpawn(): Vec3 {
    const places = [...this.fighters.values()].map(({motion}) => motion.position);
    const roomAt = ({x, z}: Vec3): number => Math.min(...places.map((place) => Math.hypot(place.x - x, place.z - z)));
    return SPAWNS.reduce((best, spawn) => roomAt(spawn) > roomAt(best) ? spawn : best);
  }

  private playTick(): void {
    const timeUs = Math.round(this.tick * TICK_MS * 1000);
    const fighters = [...this.fighters.values()];
    for (const fighter of fighters) {
      if (timeUs - (fighter.diedUs ?? timeUs) > RESPAWN_US) this.spawn(fighter, this.loneliestSpawn());
    }
    for (const brain of this.brains) {
      const command = brain.think(fighters);
      if (command) this.combat.ask(command);
    }
    for (const player of this.players.values()) player.onTick(this.tick);
    this.combat.submit(timeUs, fighters.map((fighter) => fighter.nextPose(this.hero, timeUs)));
    for (const player of this.players.values()) {
      if (this.tick % (TICKS_PER_SECOND / player.settings.snapshotsPerSecond) === 0) this.sendSnapshot(player);
    }
  }

  private sendSnapshot(player: Player): void {
    const {fighter, inputsApplied, roundTripMs, lastSnapshotUs} = player;
    const snapshot = this.combat.snapshots.take(lastSnapshotUs);
    player.lastSnapshotUs = snapshot.timeUs;
    player.send('snapshot', {
      ...snapshot,
      fighters: [...this.fighters.values()].map(({state}) => state),
      you: {life: fighter.life, motion: fighter.motion, yaw: fighter.yaw, inputsApplied, roundTripMs},
    });
    if (!player.settings.showsHitboxes || lastSnapshotUs === undefined) return;
    const others = [...this.fighters.keys()].filter((actorId) => actorId !== fighter.actorId);
    askForHitboxes(this.combat, player, others, lastSnapshotUs, snapshot.timeUs);
  }
}
