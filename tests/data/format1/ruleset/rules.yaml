format_version: 1
include: [bodies.json]
units_per_meter: 100
tables:
  - file: guns.csv
    into: items
    decimal_mark: ","
    columns:
      Gun: id
      Harm: damage
      Rate: {field: fire_interval_ms, unit: PER_MINUTE}
      Reach: {field: range, unit: METERS}
      Skull: tag_multipliers.Zone.Head
weapons: [{id: pistol, falloff: {curve: {points: [[0, 1], [2000, 0.5]]}}, hitscan: {range: 1}}]
