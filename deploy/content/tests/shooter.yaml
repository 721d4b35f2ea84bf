# Run these with `hindsight test`. docs/testing.md gives the format.
shared:
  range: &range
    spawns: [{actor_id: 1, archetype: rifleman, team: 1}, {actor_id: 2, archetype: rifleman, team: 2}]
    poses: [{actor_id: 1}, {actor_id: 2, position: [10, 0, 0], rotation: [0, 0, 1, 0]}]
  at_the_head: &at_the_head {actor_id: 1, fire: {weapon: rifle, direction: [1, 0, 0], half_angle_degrees: 0}}

scenarios:
  - name: TwoRifleHeadshotsKill
    setup: {ruleset_name: shooter}
    frames:
      - <<: *range
        commands: [*at_the_head]
        expect: {hits: [{hitbox: head, damage: 70}]}
        mirror: {2: {attributes: {Health: 30}}}
      - ms: 100
        commands: [*at_the_head]
        expect: {damages: [{target_id: 2, fatal: true}]}

  - name: TheRifleKeepsItsFireRate
    setup: {ruleset_name: shooter}
    frames:
      - <<: *range
        commands: [*at_the_head]
      - ms: 20
        commands: [*at_the_head]
        expect: {verdicts: [{outcome: TOO_FAST}]}
