# The body that the demo's bots have: 1.8 m tall, in metres, Z up, facing +X, with its root
# between the feet. Each bone's own +Z runs along its limb.
tags: [Hit.Zone.Head, Hit.Zone.Chest, Hit.Zone.Stomach, Hit.Zone.Limb.Arm, Hit.Zone.Limb.Leg]
rigs:
  - id: humanoid
    character: humanoid
    aim_joints: [spine, chest]
    masks:
      - {id: upper_body, joints: [spine]}
    # Directions are to the left, and speeds in metres a second.
    blend_spaces:
      - id: locomotion
        clips:
          - {clip: idle}
          - {clip: walk, speed: 1.5, direction_degrees: 0}
          - {clip: walk_forward_left, speed: 1.5, direction_degrees: 45}
          - {clip: walk_left, speed: 1.5, direction_degrees: 90}
          - {clip: walk_back_left, speed: 1.5, direction_degrees: 135}
          - {clip: walk_back, speed: 1.5, direction_degrees: 180}
          - {clip: walk_back_right, speed: 1.5, direction_degrees: -135}
          - {clip: walk_right, speed: 1.5, direction_degrees: -90}
          - {clip: walk_forward_right, speed: 1.5, direction_degrees: -45}
          - {clip: run, speed: 5, direction_degrees: 0}
          - {clip: sprint, speed: 8, direction_degrees: 0}
    bones: [pelvis, spine, chest, neck, head,
            clavicle_l, upperarm_l, forearm_l, hand_l, clavicle_r, upperarm_r, forearm_r, hand_r,
            thigh_l, calf_l, foot_l, thigh_r, calf_r, foot_r]
    hitboxes:
      - {name: pelvis, bone: pelvis, tags: [Hit.Zone.Stomach], surface: flesh,
         capsule: {b: [0, 0, 0.14], radius: 0.15}}
      - {name: spine, bone: spine, tags: [Hit.Zone.Stomach], surface: flesh,
         capsule: {b: [0, 0, 0.18], radius: 0.15}}
      - {name: chest, bone: chest, tags: [Hit.Zone.Chest], surface: flesh,
         capsule: {b: [0, 0, 0.12], radius: 0.17}}
      - {name: neck, bone: neck, tags: [Hit.Zone.Chest], surface: flesh,
         capsule: {b: [0, 0, 0.08], radius: 0.06}}
      # A raised arm does not turn a headshot into an arm shot.
      - {name: head, bone: head, tags: [Hit.Zone.Head], surface: flesh, priority: 1,
         sphere: {center: [0, 0, 0.1], radius: 0.12}}
      - {name: clavicle_l, bone: clavicle_l, tags: [Hit.Zone.Chest], surface: flesh,
         capsule: {b: [0, 0, 0.2], radius: 0.07}}
      - {name: upperarm_l, bone: upperarm_l, tags: [Hit.Zone.Limb.Arm], surface: flesh,
         capsule: {b: [0, 0, 0.29], radius: 0.055}}
      - {name: forearm_l, bone: forearm_l, tags: [Hit.Zone.Limb.Arm], surface: flesh,
         capsule: {b: [0, 0, 0.26], radius: 0.045}}
      - {name: hand_l, bone: hand_l, tags: [Hit.Zone.Limb.Arm], surface: flesh,
         sphere: {center: [0, 0, 0.06], radius: 0.055}}
      - {name: clavicle_r, bone: clavicle_r, tags: [Hit.Zone.Chest], surface: flesh,
         capsule: {b: [0, 0, 0.2], radius: 0.07}}
      - {name: upperarm_r, bone: upperarm_r, tags: [Hit.Zone.Limb.Arm], surface: flesh,
         capsule: {b: [0, 0, 0.29], radius: 0.055}}
      - {name: forearm_r, bone: forearm_r, tags: [Hit.Zone.Limb.Arm], surface: flesh,
         capsule: {b: [0, 0, 0.26], radius: 0.045}}
      - {name: hand_r, bone: hand_r, tags: [Hit.Zone.Limb.Arm], surface: flesh,
         sphere: {center: [0, 0, 0.06], radius: 0.055}}
      - {name: thigh_l, bone: thigh_l, tags: [Hit.Zone.Limb.Leg], surface: flesh,
         capsule: {b: [0, 0, 0.44], radius: 0.085}}
      - {name: calf_l, bone: calf_l, tags: [Hit.Zone.Limb.Leg], surface: flesh,
         capsule: {b: [0, 0, 0.43], radius: 0.06}}
      - {name: foot_l, bone: foot_l, tags: [Hit.Zone.Limb.Leg], surface: flesh,
         box: {center: [0, 0, 0.07], half_extents: [0.04, 0.05, 0.13]}}
      - {name: thigh_r, bone: thigh_r, tags: [Hit.Zone.Limb.Leg], surface: flesh,
         capsule: {b: [0, 0, 0.44], radius: 0.085}}
      - {name: calf_r, bone: calf_r, tags: [Hit.Zone.Limb.Leg], surface: flesh,
         capsule: {b: [0, 0, 0.43], radius: 0.06}}
      - {name: foot_r, bone: foot_r, tags: [Hit.Zone.Limb.Leg], surface: flesh,
         box: {center: [0, 0, 0.07], half_extents: [0.04, 0.05, 0.13]}}
