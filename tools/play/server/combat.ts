// The server's half of combat. This is the file to copy.
import {
  type Command, type FrameResult, type Match, type MatchReady, packCosmetics, type Pose, SnapshotWriter, type Spawn,
  type Verdict,
} from '@hindsight/sdk';

import {type FireMessage, interpolationDelayMs} from '../common/protocol.js';
import type {Fighter} from './fighter.js';
import type {Player} from './player.js';

const HEAD = 'Hit.Zone.Head';

type VerdictHandler = (verdict: Verdict, result: FrameResult) => void;

export class Combat {
  readonly snapshots: SnapshotWriter;
  private spawns: Spawn[] = [];
  private despawns: number[] = [];
  private commands: Command[] = [];
  private nextCommandId = 1;
  private readonly handlers = new Map<number, VerdictHandler>();

  constructor(
    private readonly match: Match,
    ready: MatchReady,
    private readonly fighters: Map<number, Fighter>,
    private readonly players: Map<number, Player>,
  ) {
    this.snapshots = new SnapshotWriter(ready);
    match.on('result', (result) => {
      this.apply(result);
    });
  }

  spawn({actorId, archetype, life}: Fighter): void {
    this.spawns.push({actorId, archetype, life});
  }

  despawn(actorId: number): void {
    // A frame applies its despawns first, so a spawn that is still waiting would outlive this.
    const others = this.spawns.filter((spawn) => spawn.actorId !== actorId);
    if (others.length === this.spawns.length) this.despawns.push(actorId);
    this.spawns = others;
  }

  /** The id is the server's own, since it seeds the spread. */
  ask(command: Command, onVerdict?: VerdictHandler): void {
    const id = this.nextCommandId;
    this.nextCommandId += 1;
    this.commands.push({...command, id});
    if (onVerdict) this.handlers.set(id, onVerdict);
  }

  /**
   * Takes these five fields from a player, and no others. The SDK checks their types, and the service checks the
   * weapon, the rate, the origin and the time, against a latency that the server has measured.
   */
  fire(player: Player, message: Partial<FireMessage> | undefined): void {
    const {weapon, origin, direction, clientTimeUs, drawnBetween} = message ?? {};
    const latency = {rttUs: player.roundTripMs * 1000, interpDelayUs: interpolationDelayMs(player.settings) * 1000};
    const wasRewound = player.settings.rewinds;
    const times = wasRewound ? {clientTimeUs, drawnBetween, latency} : {};
    this.ask({actorId: player.fighter.actorId, ...times, fire: {weapon, origin, direction}}, (verdict, result) => {
      const hits = result.hits.filter(({commandId, damage}) => commandId === verdict.commandId && damage > 0);
      player.send('shot', {
        commandId: verdict.commandId,
        weapon: typeof weapon === 'string' ? weapon : '',
        refusal: verdict.outcome === 'OUTCOME_ACCEPTED' ? undefined : verdict.detail,
        wasRewound,
        wasClamped: verdict.rewind?.askedUs !== verdict.rewind?.usedUs,
        rewindMs: (result.timeUs - (verdict.rewind?.usedUs ?? result.timeUs)) / 1000,
        isHit: hits.length > 0,
        isHeadshot: hits.some(({zone}) => zone === HEAD),
      });
    });
  }

  /** Once a tick, after movement. It does not wait for the result. */
  submit(timeUs: number, poses: Pose[]): void {
    const frame = {timeUs, poses, despawns: this.despawns, spawns: this.spawns, commands: this.commands};
    this.match.submit(frame);
    this.snapshots.add(frame);
    this.spawns = [];
    this.despawns = [];
    this.commands = [];
  }

  private apply(result: FrameResult): void {
    for (const verdict of result.verdicts) {
      this.handlers.get(verdict.commandId)?.(verdict, result);
      this.handlers.delete(verdict.commandId);
    }
    for (const {commandId, sourceId, targetId, targetLife, amount, healthLeft, fatal} of result.damages) {
      const victim = this.fighters.get(targetId);
      // A result can be late, and must not hurt the next life.
      if (victim?.life !== targetLife) continue;
      victim.health = healthLeft;
      if (fatal) victim.die(result.timeUs, this.fighters.get(sourceId));
      const hits = result.hits.filter((hit) => hit.commandId === commandId && hit.targetId === targetId);
      const point = hits[0]?.point ?? victim.motion.position;
      const isHeadshot = hits.some(({zone}) => zone === HEAD);
      this.players.get(sourceId)?.send('damage', {amount, point, isHeadshot, isFatal: fatal});
    }
    for (const [playerId, player] of this.players) {
      const packets = packCosmetics(result.cosmetics, {playerId});
      if (packets.length > 0) player.send('cosmetics', {timeUs: result.timeUs, packets});
    }
  }
}
