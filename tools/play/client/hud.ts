import type {CosmeticBatch} from '@hindsight/sdk/browser';
import {type Camera, Vector3} from 'three';

import type {DamageReport, FighterState, GameSnapshot} from '../common/protocol.js';
import {byId, cssColor, element, setText} from './dom.js';

const NUMBER_MS = 900;
const FEED_MS = 6000;
const MOST_IN_FEED = 5;
const MOST_IN_SCORES = 8;

interface DamageNumber {
  label: HTMLElement;
  point: Vector3;
  sinceMs: number;
}

function nameOf(fighter: FighterState | undefined): HTMLElement {
  const name = element('b', '', fighter?.name ?? 'Somebody');
  if (fighter) name.style.setProperty('--team', cssColor(fighter.color));
  return name;
}

/** Health, scores, the kill feed, hit markers and damage numbers. */
export class Hud {
  private fighters: FighterState[] = [];
  private numbers: DamageNumber[] = [];
  private health = 0;
  private shownScores = '';

  constructor(private readonly actorId: number, private readonly camera: Camera) {}

  showSnapshot({fighters}: GameSnapshot): void {
    this.fighters = fighters;
    const {health = 0, diedUs} = fighters.find(({actorId}) => actorId === this.actorId) ?? {};
    if (health < this.health) byId('hurt', HTMLElement).animate({opacity: [1, 0]}, 500);
    this.health = health;
    setText('health-value', String(Math.ceil(health)));
    byId('health-bar', HTMLElement).style.width = `${health}%`;
    document.body.classList.toggle('dead', diedUs !== undefined);
    this.showScores();
  }

  showWeapon(weapon: string): void {
    for (const slot of byId('weapons', HTMLElement).children) slot.classList.toggle('held', slot.id === weapon);
  }

  showDamage({amount, point, isHeadshot, isFatal}: DamageReport): void {
    const marker = byId('marker', HTMLElement);
    marker.className = isFatal || isHeadshot ? 'critical' : '';
    marker.animate({opacity: [1, 1, 0], scale: [isFatal ? 1.8 : 1.3, 1, 1]}, isFatal ? 600 : 300);
    const label = element('div', isHeadshot ? 'critical' : '', String(Math.round(amount)));
    byId('numbers', HTMLElement).append(label);
    this.numbers.push({label, point: new Vector3().copy(point), sinceMs: performance.now()});
  }

  showDeaths(deaths: CosmeticBatch['deaths']): void {
    const feed = byId('feed', HTMLElement);
    const find = (id: number): FighterState | undefined => this.fighters.find(({actorId}) => actorId === id);
    for (const {actorId, killerId, weapon} of deaths) {
      const isMine = actorId === this.actorId || killerId === this.actorId;
      const words = [nameOf(find(killerId)), element('i', '', weapon), nameOf(find(actorId))];
      const line = element('li', isMine ? 'mine' : '', ...words);
      feed.append(line);
      setTimeout(() => {
        line.remove();
      }, FEED_MS);
      if (feed.children.length > MOST_IN_FEED) feed.firstElementChild?.remove();
      if (actorId === this.actorId) setText('killer', `${find(killerId)?.name ?? 'Somebody'} got you with a ${weapon}`);
    }
  }

  update(nowMs: number): void {
    for (const {label, point, sinceMs} of this.numbers) {
      const age = Math.max(nowMs - sinceMs, 0) / NUMBER_MS;
      const {x, y, z} = point.clone().project(this.camera);
      label.style.translate = `${50 + 50 * x}vw calc(${50 - 50 * y}vh - ${30 + 60 * Math.sqrt(age)}px)`;
      label.style.opacity = String(z < 1 ? 1 - age ** 3 : 0);
      if (age >= 1) label.remove();
    }
    this.numbers = this.numbers.filter(({label}) => label.isConnected);
  }

  private showScores(): void {
    const ranked = this.fighters.filter(({health}) => health !== undefined).sort((a, b) => b.kills - a.kills);
    const shown = ranked.filter(({actorId}, rank) => rank < MOST_IN_SCORES || actorId === this.actorId);
    const scores = shown.map(({actorId, kills, deaths}) => [actorId, kills, deaths]).join();
    if (scores === this.shownScores) return;
    this.shownScores = scores;
    byId('scores', HTMLElement).replaceChildren(...shown.map((fighter) => {
      const isMine = fighter.actorId === this.actorId;
      return element('li', isMine ? 'mine' : '', nameOf(fighter), `${fighter.kills} / ${fighter.deaths}`);
    }));
  }
}
