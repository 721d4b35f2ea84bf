// The engine's account of one shot, in words and figures.
/* exported Panel */
'use strict';

/** @typedef {[string, string] | false} Fact A label and its value, or false to leave the line out. */

class Panel {
  #root = byId('panel', HTMLElement);
  #unitsPerMeter;

  /** @param {number} unitsPerMeter */
  constructor(unitsPerMeter) {
    this.#unitsPerMeter = unitsPerMeter;
  }

  /**
   * @param {Shot | undefined} shot
   * @param {boolean} isMirrored Whether the view has the other hand than the headlines were written for.
   */
  show(shot, isMirrored) {
    if (!shot) return this.#root.replaceChildren();
    const details = shot.verdict ? [this.#miss(shot), this.#time(shot), ...this.#victims(shot)] :
        [element('section', {id: 'more'}, ...this.#howToInspect(shot, 'For its picture and its details, run:'))];
    this.#root.replaceChildren(this.#summary(shot, isMirrored), ...details);
  }

  /**
   * @param {Shot} shot
   * @param {boolean} isMirrored
   */
  #summary(shot, isMirrored) {
    const {outcome = '', verdict = {}} = shot;
    return element('section', {id: 'summary'},
        element('h2', {'data-outcome': outcome}, (isMirrored && shot.mirroredHeadline) || (shot.headline ?? '')),
        this.#facts(
            ['Command', shot.commandId ?? '0'],
            ['Shooter', `Actor ${shot.shooterId ?? 0}`],
            !!shot.weapon && ['Weapon', shot.weapon],
            !!shot.action && ['Action', shot.action],
            !!verdict.outcome && ['Verdict', formatEnum(verdict.outcome)],
            !!verdict.halfAngleDegrees && ['Spread', `±${formatNumber(verdict.halfAngleDegrees, 2)}°`],
            verdict.ammoLeft !== undefined && ['Rounds left', String(verdict.ammoLeft)]),
        verdict.detail ? element('p', {}, verdict.detail) : '');
  }

  /**
   * @param {Shot} shot
   * @param {string} lead
   */
  #howToInspect({shooterId = 0, commandId = '0'}, lead) {
    return [
      element('p', {}, lead),
      element('code', {}, `hindsight inspect RECORDING --player ${shooterId} --command ${commandId}`),
    ];
  }

  /** @param {Shot} shot */
  #time(shot) {
    const rewind = shot.verdict?.rewind;
    const frame = micros(shot.frameTimeUs);
    /** @param {Int64 | undefined} time */
    const relative = (time) => {
      const us = micros(time);
      return formatClock(us) + (us === frame ? '' : ` (${formatOffset(us - frame)})`);
    };
    const used = rewind ? micros(rewind.usedUs) : frame;
    // A projectile or a swing meets its target some time after the command.
    const delayed = !!shot.paths && (micros(shot.seenUs) !== used || micros(shot.serverUs) !== frame);
    return element('section', {id: 'time'},
        element('h3', {}, 'Time'),
        this.#facts(
            ['Server frame', formatClock(frame)],
            !!rewind && ['Asked', relative(rewind.askedUs)],
            !!rewind && ['Used', relative(rewind.usedUs)],
            !!rewind?.limit && ['Limited by', formatEnum(rewind.limit)],
            delayed && ['Targets as at', relative(shot.seenUs)],
            delayed && ['Server then', relative(shot.serverUs)]),
        shot.rewindReason ? element('p', {}, shot.rewindReason) : '');
  }

  /** @param {Shot} shot */
  #miss(shot) {
    const {nearMiss, reruns} = shot;
    if (!nearMiss && !reruns) return '';
    return element('section', {id: 'miss'},
        element('h3', {}, nearMiss ? 'Nearest miss' : 'At other times'),
        this.#facts(
            !!nearMiss && ['Target', `Actor ${nearMiss.actorId ?? 0}`],
            !!nearMiss?.hitbox && ['Hitbox', nearMiss.hitbox],
            !!nearMiss?.gap && ['Gap', formatLength(nearMiss.gap, this.#unitsPerMeter)]),
        reruns?.account ? element('p', {}, reruns.account) : '',
        ...reruns?.skipped ? this.#howToInspect(shot, 'Other rewind times were not tried. To try them, run:') : []);
  }

  /** @param {Shot} shot */
  #victims({hits = [], damages = [], bodies = []}) {
    const ids = [...new Set([...hits, ...damages].map((each) => each.targetId ?? 0))];
    // The picture's first body is the one that the headline is about.
    return ids.sort((a, b) => Number(b === bodies[0]?.actorId) - Number(a === bodies[0]?.actorId)).map((id) => {
      /** @param {Hit | Damage} each */
      const own = (each) => (each.targetId ?? 0) === id;
      const strikes = hits.filter(own);
      return element('section', {class: 'victim'},
          element('h3', {}, `Damage to actor ${id}`),
          this.#facts(...this.#damage(damages.filter(own))),
          ...strikes.map((hit, i) => this.#hit(hit, i === 0, strikes.some((each) => each.pellet))));
    });
  }

  /**
   * @param {Damage[]} damages To one victim, in order.
   * @returns {Fact[]}
   */
  #damage(damages) {
    const {healthLeft} = damages.at(-1) ?? {};
    /** @type {Fact[]} */
    const facts = [...new Set(damages.map((damage) => damage.weapon))].map((weapon, i) => {
      const own = damages.filter((damage) => damage.weapon === weapon);
      const amount = formatNumber(own.reduce((sum, damage) => sum + (damage.amount ?? 0), 0));
      const type = own[0].damageType ? ` (${own[0].damageType})` : '';
      const fatal = own.some((damage) => damage.fatal) ? ', fatal' : '';
      return [i === 0 ? 'Dealt' : `By ${weapon}`, amount + type + fatal];
    });
    return [...facts, healthLeft !== undefined && ['Health left', formatNumber(healthLeft)]];
  }

  /**
   * @param {Hit} hit
   * @param {boolean} open
   * @param {boolean} numbered
   */
  #hit(hit, open, numbered) {
    const factors = hit.factors ?? [];
    const isDirect = ['CAUSE_HITSCAN', 'CAUSE_PROJECTILE', 'CAUSE_MELEE'].includes(hit.cause ?? '');
    const source = hit.cause === 'CAUSE_BLAST' ? 'blast' : hit.weapon;
    const name = (isDirect && hit.hitbox) || source || formatEnum(hit.cause);
    const about = [formatEnum(hit.cause), numbered && isDirect && `pellet ${hit.pellet ?? 0}`,
      hit.zone, !!hit.distance && formatLength(hit.distance, this.#unitsPerMeter)];
    /**
     * @param {'th' | 'td'} tag
     * @param {string[]} cells
     */
    const row = (tag, ...cells) => element('tr', {}, ...cells.map((cell) => element(tag, {}, cell)));
    return element('details', open ? {open: ''} : {},
        element('summary', {}, element('b', {}, formatNumber(hit.damage)), name),
        element('p', {class: 'aside'}, about.filter(Boolean).join(' · ')),
        element('table', {}, row('th', 'Factor', 'Figure', 'Damage'), ...factors.map((factor, i) =>
          row('td', factor.name ?? '', this.#figure(factor, factors[i - 1]), formatNumber(factor.damageAfter)))));
  }

  /**
   * A factor does not say whether it scales or subtracts, so the sign is read off what it did.
   * @param {Factor} factor
   * @param {Factor | undefined} previous
   */
  #figure({name, value = 0, damageAfter = 0}, previous) {
    const before = previous?.damageAfter ?? 0;
    if (before === 0) return formatNumber(value);
    /** @param {number} result */
    const gives = (result) => Math.abs(Math.max(result, 0) - damageAfter) <= 1e-12 * Math.max(before, damageAfter);
    const change = `${damageAfter > before ? '+' : '−'} ${formatNumber(Math.abs(value))}`;
    if (name === 'rounding') return change;
    if (gives(before * value)) return `× ${formatNumber(value)}`;
    return gives(before - value) || gives(before + value) ? change : formatNumber(value);
  }

  /** @param {Fact[]} facts */
  #facts(...facts) {
    return element('dl', {},
        ...facts.flatMap((fact) => fact ? [element('dt', {}, fact[0]), element('dd', {}, fact[1])] : []));
  }
}
