hindsight_library(attacks
  SOURCES actions.cc blasts.cc discharge.cc fairness.cc firearms.cc melee.cc pellets.cc
          projectiles.cc request.cc swing.cc targets.cc
  LINK hindsight_effects)
