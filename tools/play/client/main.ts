// Joins the room, and runs the frame.
import {Client} from '@colyseus/sdk';

import {directionOf} from '../common/movement.js';
import {interpolationDelayMs, type ToClient} from '../common/protocol.js';
import {Combat} from './combat.js';
import {Controls} from './controls.js';
import {byId, setText} from './dom.js';
import {Hud} from './hud.js';
import {Link} from './link.js';
import {Panel} from './panel.js';
import {PredictedSelf} from './predicted_self.js';
import {Bodies} from './scenery/bodies.js';
import {loadCharacter} from './scenery/character.js';
import {Effects} from './scenery/effects.js';
import {HeldGun} from './scenery/held_gun.js';
import {HitboxOverlay} from './scenery/hitbox_overlay.js';
import {Stage} from './scenery/stage.js';

const GRENADE_LOFT_RADIANS = 0.15;

function stopWith(message: string): void {
  document.exitPointerLock();
  document.body.classList.add('stopped');
  setText('prompt', message);
}

async function play(stage: Stage, link: Link, welcome: ToClient['welcome']): Promise<void> {
  const {actorId, matchId, look, fireIntervalsMs} = welcome;
  const {scene, camera} = stage;
  const bodies = new Bodies(scene, await loadCharacter(look), look, actorId);
  const controls = new Controls(stage.canvas);
  const self = new PredictedSelf(link, controls, actorId);
  const panel = new Panel(link);
  const hud = new Hud(actorId, camera);
  const gun = new HeldGun(camera);
  const overlay = new HitboxOverlay(scene);
  const effects = new Effects(scene, (shooterId) => shooterId === actorId ? gun.muzzle() : bodies.muzzleOf(shooterId));
  const combat = new Combat(link, actorId, (batch) => {
    effects.show(batch);
    hud.showDeaths(batch.deaths);
  });
  link.on('snapshot', hud.showSnapshot.bind(hud));
  link.on('damage', hud.showDamage.bind(hud));
  link.on('hitboxes', overlay.add.bind(overlay));

  const readyAtMs = new Map<string, number>();
  const fire = (weapon: string): void => {
    if (!controls.isPlaying || !self.isAlive || performance.now() < (readyAtMs.get(weapon) ?? 0)) return;
    readyAtMs.set(weapon, performance.now() + (fireIntervalsMs[weapon] ?? 0));
    const pitch = controls.pitch + (weapon === 'grenade' ? GRENADE_LOFT_RADIANS : 0);
    const {x, y, z} = self.eye;
    combat.fire(weapon, {x, y, z}, directionOf(controls.yaw, pitch));
    // The flash is predicted. Where the pellets went comes from the service.
    gun.kick(weapon);
  };
  for (const [code, weapon] of [['Digit1', 'rifle'], ['Digit2', 'shotgun']] as const) {
    controls.bind(code, () => {
      gun.hold(weapon);
      hud.showWeapon(weapon);
    });
  }
  controls.bind('Trigger', () => {
    fire(gun.weapon);
  });
  controls.bind('KeyG', fire.bind(null, 'grenade'));
  controls.bind('KeyR', panel.toggle.bind(panel, 'rewind'));
  controls.bind('KeyH', panel.toggle.bind(panel, 'hitboxes'));
  controls.bind('KeyI', () => {
    if (panel.lastCommandId !== undefined) open(`/matches/${matchId}/shots/${panel.lastCommandId}`);
  });

  stage.run((nowMs, elapsedMs) => {
    self.update(elapsedMs);
    camera.position.copy(self.eye);
    camera.rotation.set(controls.pitch, controls.yaw, 0, 'YXZ');
    combat.snapshots.delayMs = interpolationDelayMs(panel.settings);
    const view = combat.nextView();
    if (!view) return;
    if (controls.isTriggerDown) fire(gun.weapon);
    bodies.draw(view);
    overlay.draw(view.stamp.clientTimeUs, panel.settings.showsHitboxes);
    effects.update(elapsedMs, view.stamp.clientTimeUs);
    gun.update(elapsedMs, self.speed, self.isAlive);
    hud.update(nowMs);
  });
  setText('prompt', 'Click to play');
  // For the browser's console, and for tests.
  Object.assign(globalThis, {game: {scene, camera, link}});
}

async function join(): Promise<void> {
  const stage = new Stage(byId('view', HTMLCanvasElement), new URLSearchParams(location.search).has('plain'));
  const room = await new Client(location.origin).joinOrCreate('arena');
  room.reconnection.enabled = false;
  room.onLeave(() => {
    stopWith('The room has closed. Reload to join again.');
  });
  const link = new Link(room);
  await play(stage, link, await new Promise((resolve) => {
    link.on('welcome', resolve);
  }));
}

addEventListener('error', ({message}) => {
  stopWith(`The game has stopped: ${message}`);
});
join().catch((error: unknown) => {
  stopWith(`The game cannot start: ${error instanceof Error ? error.message : String(error)}`);
});
