// The client's half of combat. This is the file to copy.
import {type CosmeticBatch, SnapshotBuffer, unpackCosmetics, type Vec3, type View} from '@hindsight/sdk/browser';

import type {GameSnapshot} from '../common/protocol.js';
import type {Link} from './link.js';

export class Combat {
  readonly snapshots = new SnapshotBuffer<GameSnapshot>();
  /** What is on the screen. */
  private view?: View<GameSnapshot>;
  private waiting: {timeUs: number; batch: CosmeticBatch}[] = [];

  constructor(
    private readonly link: Link,
    private readonly actorId: number,
    private readonly show: (batch: CosmeticBatch) => void,
  ) {
    link.on('snapshot', (snapshot) => {
      this.snapshots.add(snapshot);
    });
    link.on('cosmetics', ({timeUs, packets}) => {
      for (const packet of packets) this.onCosmetics(timeUs, unpackCosmetics(packet));
    });
  }

  /** Once a frame. Draw exactly this, since shots are judged against it. */
  nextView(): View<GameSnapshot> | undefined {
    this.view = this.snapshots.view();
    const drawnUs = this.view?.stamp.clientTimeUs ?? -Infinity;
    for (const {timeUs, batch} of this.waiting) if (timeUs <= drawnUs) this.show(batch);
    this.waiting = this.waiting.filter(({timeUs}) => timeUs > drawnUs);
    return this.view;
  }

  /** The stamp is that of the picture which the player aimed at, and not of the present. */
  fire(weapon: string, origin: Vec3, direction: Vec3): void {
    if (this.view) this.link.send('fire', {weapon, origin, direction, ...this.view.stamp});
  }

  /** The player's own impacts are late already. The rest wait until the bodies are drawn at their time. */
  private onCosmetics(timeUs: number, batch: CosmeticBatch): void {
    // A hidden tab draws nothing, and must not get it all at once when it is shown again.
    if (document.hidden) return;
    const ownShots = batch.shots.filter(({shooterId}) => shooterId === this.actorId);
    const otherShots = batch.shots.filter(({shooterId}) => shooterId !== this.actorId);
    this.show({...batch, shots: ownShots, detonations: [], actions: [], reactions: [], deaths: [], areas: []});
    this.waiting.push({timeUs, batch: {...batch, shots: otherShots, flights: []}});
  }
}
