import type {Room} from '@colyseus/sdk';

import type {ToClient, ToRoom} from '../common/protocol.js';

/** One direction of a slow network. As on a WebSocket, nothing overtakes. */
class DelayLine {
  private readonly queue: {dueMs: number; deliver: () => void}[] = [];

  add(delayMs: number, deliver: () => void): void {
    const dueMs = Math.max(performance.now() + delayMs, this.queue.at(-1)?.dueMs ?? 0);
    this.queue.push({dueMs, deliver});
    setTimeout(() => {
      this.deliverUpTo(dueMs);
    }, dueMs - performance.now());
    // A hidden tab's timers are slow, but its messages still arrive.
    this.deliverUpTo(performance.now());
  }

  private deliverUpTo(timeMs: number): void {
    while (this.queue[0] && this.queue[0].dueMs <= timeMs) this.queue.shift()?.deliver();
  }
}

/** The connection to the room, with as much lag as the player asks for. The room is not told: it measures. */
export class Link {
  pingMs = 0;
  /** Each round trip is up to this much longer or shorter. */
  jitterMs = 0;
  private readonly up = new DelayLine();
  private readonly down = new DelayLine();
  private readonly listeners = new Map<string | number, ((message: never) => void)[]>();

  constructor(private readonly room: Room) {
    room.onMessage('*', (type, message) => {
      this.down.add(this.oneWayMs(), () => {
        for (const listener of this.listeners.get(type) ?? []) listener(message as never);
      });
    });
    this.on('ping', (token) => {
      this.send('pong', token);
    });
  }

  on<Type extends keyof ToClient>(type: Type, listener: (message: ToClient[Type]) => void): void {
    this.listeners.set(type, [...this.listeners.get(type) ?? [], listener]);
  }

  send<Type extends keyof ToRoom>(type: Type, message: ToRoom[Type]): void {
    this.up.add(this.oneWayMs(), () => {
      this.room.send(type as string, message);
    });
  }

  private oneWayMs(): number {
    return Math.max(this.pingMs + this.jitterMs * (2 * Math.random() - 1), 0) / 2;
  }
}
