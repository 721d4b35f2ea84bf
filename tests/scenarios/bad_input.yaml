# One bad item is refused with its cause, and the rest of the frame resolves.
shared:
  rules: &rules
    tags: [State.Ready, State.Stunned]
    rigs: [{id: ball, bones: [core], hitboxes: [{name: ball, bone: core, sphere: {radius: 0.5}}]}]
    archetypes:
      - {id: ball, rig: ball, max_health: 100, loadout: [gun]}
      - {id: soldier, max_health: 100, loadout: [gun, fussy], must_equip: true}
    weapons:
      - {id: gun, damage: 10, pellets: 2, magazine: 9, hitscan: {range: 100}}
      - {id: fussy, magazine: 1, fire_interval_ms: 5000, reload_ms: 500, equip_ms: 200, fire_mode: SINGLE,
         required_tags: [State.Ready], blocking_tags: [State.Stunned], hitscan: {range: 100}}
      - {id: club, melee: {reach: 1}}
    fairness: {late_policy: REJECT}
  setup: &setup {ruleset: *rules}
  start: &start
    ms: 0
    spawns: [{actor_id: 1, archetype: ball}, {actor_id: 2, archetype: ball}]
    poses: [{actor_id: 1}, {actor_id: 2, position: [10, 0, 0]}]
  x: &x {direction: [1, 0, 0]}
  fire: &fire {<<: *x, weapon: gun}
  shot: &shot {actor_id: 1, fire: *fire}
  fussy: &fussy {actor_id: 1, fire: {<<: *x, weapon: fussy}}
  held: &held {actor_id: 1, fire: {<<: *x, weapon: fussy, trigger_held: true}}
  afar: &afar {<<: *x, weapon: fussy, origin: [50, 0, 0]}
  ok: &ok {outcome: ACCEPTED}
  malformed: &m {outcome: MALFORMED}
scenarios:
  - name: MalformedShotNamesItsFieldAndCostsNothing
    setup: *setup
    frames:
      - <<: *start
        commands:
          - {actor_id: 1, fire: {<<: *fire, direction: [0, 0, 0]}}
          - {actor_id: 1, fire: {<<: *fire, direction: [1, NaN, 0]}}
          - {actor_id: 1, fire: {<<: *fire, origin: [Infinity, 0, 0]}}
          - {actor_id: 1, fire: {<<: *fire, origin: [0, 0, -2e9]}}
          - {actor_id: 1, fire: {<<: *fire, damage_scale: -1}}
          - {actor_id: 1, fire: {<<: *fire, half_angle_degrees: 181}}
          - {actor_id: 1, fire: {<<: *fire, speed_scale: NaN}}
          - {actor_id: 1, fire: {weapon: gun, pellets: [*x, *x, *x]}}
          - {actor_id: 1, fire: {weapon: gun, pellets: [*x, {}]}}
          - {actor_id: 1, fire: {weapon: gun, pellets: [{<<: *x, blocked_at: -1}]}}
          - *shot
        expect:
          verdicts:
            - {<<: *m, detail: direction}
            - {<<: *m, detail: direction}
            - {<<: *m, detail: origin}
            - {<<: *m, detail: origin}
            - {<<: *m, detail: damage_scale}
            - {<<: *m, detail: half_angle_degrees}
            - {<<: *m, detail: speed_scale}
            - {<<: *m, detail: pellets}
            - {<<: *m, detail: direction}
            - {<<: *m, detail: blocked_at}
            - {<<: *ok, ammo_left: 8}
          damages: [{amount: 20, health_left: 80}]

  - name: BadTimesCentresAndEmptyCommandsAreMalformed
    setup: *setup
    frames:
      - <<: *start
        commands:
          - {<<: *shot, client_time_us: 9007199254740993}
          - {<<: *shot, client_time_us: -9223372036854775808}
          - {<<: *shot, latency: {rtt_us: -1}}
          - {<<: *shot, latency: {interp_delay_us: 60000001}}
          - {explode: {weapon: gun, center: [NaN, 0, 0]}}
          - {actor_id: 1}
        expect: {verdicts: [*m, *m, {<<: *m, detail: latency}, *m, {<<: *m, detail: center}, *m], hits: []}

  - name: DirectionMayHaveAnyLengthButZero
    setup: *setup
    frames:
      - <<: *start
        commands:
          - {actor_id: 1, fire: {<<: *fire, direction: [1e300, 0, 0]}}
          - {actor_id: 1, fire: {<<: *fire, direction: [1e-300, 0, 0]}}
        expect: {damages: [{amount: 20}, {amount: 20}]}

  - name: BadPosesAreSkippedAndTheOldOneStands
    tolerance: 1e-4
    setup: *setup
    frames:
      - *start
      - ms: 20
        poses:
          - {actor_id: 2, position: [2e9, 0, 0]}
          - {actor_id: 2, rotation: [0, 0, 0, Infinity]}
          - {actor_id: 2, bones: [0, 0, 0, 0, 0, 1]}
          - {actor_id: 2, bones: [0, NaN, 0, 0, 0, 0, 1]}
          - {actor_id: 8}
          - {actor_id: 1, position: [1, 0, 0]}
        commands: [*shot]
        expect:
          problems:
            - {actor_id: 2, kind: KIND_POSE, detail: 1e9}
            - {actor_id: 2, detail: not finite}
            - {actor_id: 2, detail: 6 floats}
            - {actor_id: 2, detail: bones}
            - {actor_id: 8, detail: no such actor}
          hits: [{distance: 8.5}, {distance: 8.5}]

  - name: PackedPosesOfAnotherFormatOrCutShortAreSkipped
    setup: *setup
    frames:
      - {<<: *start, packed_poses: Aw==, expect: {problems: [{detail: format 3}]}}
      - {ms: 20, packed_poses: AQAA, commands: [*shot], expect: {problems: [{detail: header}], damages: [{}]}}

  - name: BadLifeEventsAreSkippedAndEndNoLife
    setup: *setup
    frames:
      - *start
      - ms: 20
        deaths: [8]
        despawns: [9]
        spawns: [{actor_id: 0, archetype: ball}, {actor_id: 2, archetype: bal}]
        commands: [*shot]
        expect:
          problems:
            - {actor_id: 8, kind: KIND_DEATH}
            - {actor_id: 9, kind: KIND_DESPAWN}
            - {actor_id: 0, kind: KIND_SPAWN}
            - {actor_id: 2, kind: KIND_SPAWN, detail: 'did you mean "ball"'}
          damages: [{target_id: 2, health_left: 80}]
      - {ms: 40, deaths: [2, 2], expect: {problems: [{detail: already dead}], cosmetics: {deaths: [{actor_id: 2}]}}}

  # Each command has the fault that it is refused for, and the next one too.
  - name: RefusalsComeInOrderFromMalformedToNotEquipped
    setup: *setup
    frames:
      - {<<: *start, spawns: [{actor_id: 1, archetype: soldier}, {actor_id: 2, archetype: soldier}]}
      - ms: 1000
        deaths: [2]
        commands:
          - {actor_id: 9, fire: {weapon: nothing}}
          - {actor_id: 9, fire: {<<: *x, weapon: nothing}}
          - {actor_id: 2, fire: {<<: *x, weapon: club}}
          - {actor_id: 1, give_item: {item: club}}
          - {actor_id: 1, client_time_us: 0, fire: {<<: *x, weapon: club}}
          - {actor_id: 2, client_time_us: 0, fire: *afar}
          - {actor_id: 1, client_time_us: 0, fire: *afar}
          - {actor_id: 1, fire: *afar}
          - *fussy
          - {actor_id: 1, explode: {weapon: gun}}
        expect:
          verdicts:
            - *m
            - {outcome: UNKNOWN_ACTOR}
            - {outcome: UNKNOWN_WEAPON, detail: does not hold}
            - *ok
            - {outcome: WRONG_KIND}
            - {outcome: ACTOR_DEAD}
            - {outcome: TOO_LATE}
            - {outcome: BAD_ORIGIN}
            - {outcome: NOT_EQUIPPED}
            - {outcome: UNKNOWN_WEAPON, detail: no blast}

  - name: RefusalsComeInOrderFromSwappingToTooFast
    setup: *setup
    frames:
      - ms: 0
        spawns: [{actor_id: 1, archetype: soldier}]
        poses: [{actor_id: 1}]
        commands: [{actor_id: 1, equip: {weapon: fussy}}, {actor_id: 1, set_tags: {add: [State.Stunned]}}, *fussy]
        expect: {verdicts: [*ok, *ok, {outcome: SWAPPING}]}
      - ms: 200
        commands: [*fussy, {actor_id: 1, set_tags: {add: [State.Ready]}}, *fussy]
        expect:
          verdicts:
            [{outcome: MISSING_TAG, detail: State.Ready}, *ok, {outcome: BLOCKED_BY_TAG, detail: State.Stunned}]
      - ms: 300
        commands:
          - {actor_id: 1, set_tags: {remove: [State.Stunned]}}
          - *fussy
          - *held
          - {actor_id: 1, reload: {weapon: fussy}}
          - *held
        expect: {verdicts: [*ok, *ok, {outcome: OUT_OF_AMMO}, *ok, {outcome: RELOADING}]}
      - ms: 900
        commands: [*held, *fussy]
        expect: {verdicts: [{outcome: TRIGGER_NOT_RELEASED}, {outcome: TOO_FAST}]}

  - name: FrameTimeUpToASecondBackIsHeld
    setup: *setup
    frames:
      - {ms: 2000}
      - {ms: 1999.999, expect: {time_us: 2000000, problems: [{kind: TIME, detail: 1 us before}]}}
      - {ms: 1000, expect: {time_us: 2000000, problems: [{kind: TIME}]}}
      - {ms: 2001, expect: {time_us: 2001000}}

  - name: FrameTimeOverASecondBackEndsTheMatch
    setup: *setup
    frames: [{ms: 2000}, {ms: 999}]
    fails: {code: INVALID_ARGUMENT, mentions: ["999000", "2000000", restart]}

  - name: FrameTimeBeyondTwoToThe53EndsTheMatch
    setup: *setup
    frames: [{ms: 9100000000000}]
    fails: {code: INVALID_ARGUMENT, mentions: ["2^53"]}
