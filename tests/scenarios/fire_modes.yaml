# Triggers, bloom and recoil. There is no time tolerance here, so that each boundary is the weapon's own.
shared:
  rules: &rules
    tags: [State.Aiming, State.Moving.Walk, State.Moving.Sprint]
    archetypes: [{id: gunner, any_weapon: true}]
    fairness: {time_tolerance_ms: 0}
  gun: &gun {id: gun, fire_interval_ms: 100, hitscan: {range: 50}}
  burst: &burst {ruleset: {<<: *rules, weapons: [{<<: *gun, fire_mode: BURST, burst_rounds: 3, burst_delay_ms: 400}]}}
  blooming: &blooming
    ruleset:
      <<: *rules
      weapons:
        - <<: *gun
          recoil: {pitch_degrees: 1.5, yaw_degrees: -0.25, recovery_degrees_per_second: 6}
          spread:
            half_angle_degrees: 1
            bloom_degrees: 0.5
            max_bloom_degrees: 1.25
            recovery_degrees_per_second: 2
            recovery_delay_ms: 200
            tag_scales: {State.Aiming: 0.5, State.Moving: 2, State.Moving.Sprint: 5}
  fire: &fire {weapon: gun, direction: [1, 0, 0]}
  pull: &pull {actor_id: 1, fire: *fire}
  hold: &hold {actor_id: 1, fire: {<<: *fire, trigger_held: true}}
  start: &start {ms: 0, spawns: [{actor_id: 1, archetype: gunner}], poses: [{actor_id: 1}], commands: [*pull]}
scenarios:
  - name: AutomaticFireGoesOnWhileTheTriggerIsHeld
    setup: {ruleset: {<<: *rules, weapons: [{<<: *gun, fire_mode: AUTOMATIC}]}}
    frames: [*start, {ms: 100, commands: [*hold]}, {ms: 200, commands: [*hold]}, {ms: 300, commands: [*hold]}]

  - name: SingleFireNeedsAFreshPull
    setup: {ruleset: {<<: *rules, weapons: [{<<: *gun, fire_mode: SINGLE}]}}
    frames:
      - *start
      - {ms: 500, commands: [*hold, *pull], expect: {verdicts: [{outcome: TRIGGER_NOT_RELEASED}, {outcome: ACCEPTED}]}}

  - name: BurstIsThreeRoundsAndThenItsDelay
    tick_rates: [30, 64, 128]
    setup: *burst
    frames:
      - *start
      - {ms: 100, commands: [*hold]}
      - {ms: 200, commands: [*hold]}
      - {ms: 599, commands: [*hold, *pull], expect: {verdicts: [{outcome: TRIGGER_NOT_RELEASED}, {outcome: TOO_FAST}]}}
      - {ms: 600, commands: [*pull]}
      - {ms: 700, commands: [*hold]}

  - name: TappingABurstWeaponIsNoFasterThanHoldingIt
    setup: *burst
    frames:
      - *start
      - {ms: 100, commands: [*pull]}
      - {ms: 200, commands: [*pull]}
      - {ms: 300, commands: [*pull], expect: {verdicts: [{outcome: TOO_FAST}]}}

  - name: BloomGrowsToItsCapAndRecoversAfterItsDelay
    tick_rates: [30, 64, 128]
    setup: *blooming
    frames:
      - {<<: *start, expect: {verdicts: [{half_angle_degrees: 1}]}}
      - {ms: 100, commands: [*hold], expect: {verdicts: [{half_angle_degrees: 1.5}]}}
      - {ms: 200, commands: [*hold], expect: {verdicts: [{half_angle_degrees: 2}]}}
      - {ms: 250, commands: [*hold], expect: {verdicts: [{outcome: TOO_FAST}]}}
      - {ms: 300, commands: [*hold], expect: {verdicts: [{half_angle_degrees: 2.25}]}}
      - {ms: 900, commands: [*pull], expect: {verdicts: [{half_angle_degrees: 1.45}]}}  # 2.25 - 2 x (0.6 - 0.2)
      - {ms: 3000, commands: [*pull], expect: {verdicts: [{half_angle_degrees: 1}]}}

  - name: ShootersTagsScaleTheConeAndItsBloom
    setup: *blooming
    frames:
      - <<: *start
        commands: [{actor_id: 1, set_tags: {add: [State.Moving.Walk]}}, *pull]
        expect: {verdicts: [{}, {half_angle_degrees: 2}]}
      - ms: 100
        commands:
          - {actor_id: 1, set_tags: {add: [State.Moving.Sprint, State.Aiming], remove: [State.Moving.Walk]}}
          - *hold
        expect: {verdicts: [{}, {half_angle_degrees: 3.75}]}  # (1 + 0.5) x 5 x 0.5

  - name: RecoilRidesAlongAndMovesNoPellet
    setup: *blooming
    frames:
      - <<: *start
        commands: [{actor_id: 1, fire: {<<: *fire, half_angle_degrees: 0}}]
        expect:
          cosmetics:
            shots:
              - recoil: {pitch_degrees: 1.5, yaw_degrees: -0.25, recovery_degrees_per_second: 6}
                misses: [[50, 0, 0]]
