# The team of an actor that has left. Actors 1 and 2 are of team 1, and 3 is of team 2.
shared:
  setup: &setup
    ruleset:
      rigs: [{id: ball, hitboxes: [{name: ball, sphere: {radius: 0.5}}]}]
      archetypes: [{id: ball, rig: ball, max_health: 100}]
      effects: [{id: sting, damage: 5}]
      weapons: [{id: bomb, hitscan: {range: 1}, blast: {damage: 10, inner_radius: 5, outer_radius: 5}}]
  timed: &timed {setup: *setup, tick_rates: [30, 64, 128]}
  one: &one {actor_id: 1, archetype: ball, team: 1}
  start: &start
    ms: 0
    spawns: [*one, {<<: *one, actor_id: 2}, {<<: *one, actor_id: 3, team: 2}]
    poses: [{actor_id: 2, position: [2, 0, 0]}, {actor_id: 3, position: [-2, 0, 0]}]
  boom: &boom {actor_id: 1, explode: {weapon: bomb, center: [0, 0, 0]}}
  harm: &harm
    commands:
      - *boom
      - {actor_id: 2, deal_damage: {amount: 1, source_id: 1}}
      - {actor_id: 3, deal_damage: {amount: 1, source_id: 1}}
      - {actor_id: 2, apply_effect: {effect: sting, source_id: 1}}
      - {actor_id: 3, apply_effect: {effect: sting, source_id: 1}}
    expect: {damages: [{target_id: 3, cause: BLAST}, {target_id: 3, cause: GAME}, {target_id: 3, cause: EFFECT}]}
scenarios:
  - name: AlliesAreSparedAtOnceAndLongAfterTheRewindWindow
    <<: *timed
    frames: [*start, {<<: *harm, ms: 100, despawns: [1]}, {<<: *harm, ms: 5000}]

  - name: LatestTeamCounts
    <<: *timed
    frames:
      - *start
      - {ms: 100, despawns: [1]}
      - {ms: 1000, spawns: [{<<: *one, team: 2}], commands: [*boom], expect: {damages: [{target_id: 2}]}}
      - {ms: 1100, despawns: [1]}
      - {ms: 2000, commands: [*boom], expect: {damages: [{target_id: 2}]}}
      - {ms: 2100, spawns: [{<<: *one, team: 0}]}
      - {ms: 2200, despawns: [1]}
      - {ms: 3000, commands: [*boom], expect: {damages: [{target_id: 2}, {target_id: 3}]}}

  - name: TeamThatExplodeNamesComesFirst
    setup: *setup
    frames:
      - *start
      - ms: 100
        despawns: [1]
        commands: [{actor_id: 1, explode: {weapon: bomb, center: [0, 0, 0], team: 2}}]
        expect: {damages: [{target_id: 2}]}
